"""Read the pages of a MediaWiki export, such as Wikinews, as articles."""

import re
from contextlib import suppress
from urllib.parse import quote

from newsgraph.core.errors import BadInput
from newsgraph.core.records import Article, Json
from newsgraph.io.value_parser import ValueParser

_APPENDIX = re.compile(
    r"^==+\s*(sources?|references|related (news|stories)|external links|see also|sister links)\s*==", re.I | re.M
)
_NOT_PROSE = ("file:", "image:", "category:")


def wiki_articles(page: Json) -> list[Article]:
    import mwparserfromhell

    if page["redirect"]:
        return []
    # Bold and italics that are left open would derail the parser, so they are cut out afterwards.
    code = mwparserfromhell.parse(_APPENDIX.split(page["text"], maxsplit=1)[0], skip_style_tags=True)
    published = None  # the last edit is not the day of publication
    kept = []
    for node in code.nodes:
        if isinstance(node, mwparserfromhell.nodes.Template) and (
            given := [p for p in node.params if p.name.strip().isdigit()]
        ):
            if node.name.matches(["date", "Date"]):
                with suppress(BadInput):
                    published = ValueParser().moment(str(given[0].value), "date")
            elif node.name.matches(["w", "W"]):  # Wikinews links names to Wikipedia this way
                kept.append(given[-1].value.strip_code())
        elif isinstance(node, mwparserfromhell.nodes.Wikilink) and node.title.lower().startswith(_NOT_PROSE):
            continue
        elif not (isinstance(node, mwparserfromhell.nodes.Tag) and node.tag.lower() in ("ref", "table", "gallery")):
            kept.append(str(node.__strip__(normalize=True) or ""))
    text = re.sub(r"\n{3,}", "\n\n", re.sub("''+", "", "".join(kept))).strip()
    url = f"{page['base']}/{quote(page['title'].replace(' ', '_'))}" if page["base"] else None
    return [Article(text, title=page["title"], url=url, published=published)] if text else []
