"""Templates, with the filters that pages and digests share."""

from typing import TYPE_CHECKING

from newsgraph.display import briefing
from newsgraph.display.events import event_date
from newsgraph.display.wording import (
    byline,
    counted,
    dateline,
    heading,
    how_many,
    leaning,
    markdown,
    relation_of,
    signed,
    terms,
    verb,
    web_address,
)

if TYPE_CHECKING:
    from jinja2 import Environment


def templates(*packages: str) -> "Environment":
    """Those in the packages' `templates` folders. Any but a Markdown one escapes what it prints."""
    from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined, select_autoescape

    environment = Environment(
        loader=ChoiceLoader(list(map(PackageLoader, packages))),
        autoescape=select_autoescape(disabled_extensions=["md"], default=True),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    filters = (
        relation_of,
        heading,
        verb,
        counted,
        how_many,
        terms,
        event_date,
        leaning,
        signed,
        byline,
        dateline,
        web_address,
        markdown,
    )
    environment.filters |= {it.__name__: it for it in (*filters, *briefing.FILTERS)}
    return environment
