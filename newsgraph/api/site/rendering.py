"""From what the library gives to HTML."""

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import partial
from urllib.parse import urlencode

from fastapi import Response
from fastapi.responses import HTMLResponse

from newsgraph import __version__
from newsgraph.api.common import in_path
from newsgraph.api.site import charts
from newsgraph.api.site.viewer import VIEWER
from newsgraph.core.record_types import ArticleFact, Mention, Reason, StatedRelation
from newsgraph.core.records import EVENT_STATUSES, EVENT_TYPES, RELATIONS, TYPES, Json
from newsgraph.display.events import event_pieces, money, reported_in
from newsgraph.display.relations import grouped_relations
from newsgraph.display.rendering import templates
from newsgraph.display.wording import pieces, terms, to_text, why_unlinked
from newsgraph.review.unknown import MARKED

_SLIGHT = 0.05  # an effect on the log odds that is not worth telling


def address(path: str, parameters: Mapping[str, object] = {}, **changes: object) -> str:
    """Without the parameters that have their defaults: `provisional` is true by default, and the rest are empty."""
    given = {**parameters, **changes}
    kept = {name: value for name, value in given.items() if (value is False if name == "provisional" else value)}
    query = urlencode(kept, doseq=True)
    return f"{path}?{query}" if query else path


def _page_url(id: str, kind: str) -> str:
    return _FOLDERS[kind] + in_path(id)


def _marked(text: str, mentions: list[Mention], field: str = "text") -> list[tuple[str, object]]:
    return pieces(text, ((each["start"], each["end"], each) for each in mentions if each.get("field", "text") == field))


def _unsure(mentions: list[Mention]) -> list[Mention]:
    """Each name once, however often it is mentioned."""
    return list({(each["text"], *each["maybe"]): each for each in mentions if "maybe" in each}.values())


def _bracketed(context: str) -> list[tuple[str, bool]]:
    """A review question's context, cut where it marks the name."""
    before, after = map(re.escape, MARKED.split("{}"))
    return [(text, bool(at % 2)) for at, text in enumerate(re.split(f"{before}(.+?){after}", context))]


def _distinct_names(mentions: list[Mention]) -> list[Mention]:
    """The first mention of each name with each link."""
    return list({(each["text"], each["entity"]): each for each in reversed(mentions)}.values())[::-1]


def _by_theme(reasons: list[Reason]) -> dict[str, list[str]]:
    """What spoke for a candidate and what against, the weightiest first."""
    effects = defaultdict[str, float](float)
    for reason in reasons:
        effects[reason["about"]] += reason["effect"]
    ordered = sorted((about for about in effects if abs(effects[about]) >= _SLIGHT), key=lambda it: -abs(effects[it]))
    return {side: [it for it in ordered if effects[it] * sign > 0] for side, sign in (("For", 1), ("Against", -1))}


def _claims(relations: list[StatedRelation], facts: list[ArticleFact]) -> list[Json]:
    """Each once, however many sentences make it, with the `fact` of the graph that it is evidence of."""
    first, by_number = dict[tuple[object, ...], Json](), {fact["number"]: fact for fact in facts}
    for number, relation in enumerate(relations):
        ends = (end.get("entity") or end.get("text") for end in (relation["head"], relation["tail"]))
        claim = first.setdefault((*ends, relation["type"], *terms(relation)), {**relation, "fact": None})
        claim["fact"] = claim["fact"] or by_number.get(number)
    return list(first.values())


_FOLDERS = {
    "entity": "/entities/",
    "event": "/events/",
    "article": "/articles/",
    "cluster": "/clusters/",
    "topic": "/topics/",
    "author": "/authors/",
}
_TEMPLATES = templates("newsgraph.api.site", "newsgraph.display")
_TEMPLATES.globals |= {
    "address": address,
    "viewer": VIEWER.get,
    "version": __version__,
    "TYPES": TYPES,
    "STATED_TYPES": [type for type in RELATIONS if type not in ("INSTANCE_OF", "SUBCLASS_OF")],
    "EVENT_TYPES": EVENT_TYPES,
    "EVENT_STATUSES": EVENT_STATUSES,
}
_TEMPLATES.filters |= {f"{kind}_url": partial(_page_url, kind=kind) for kind in _FOLDERS}
_TEMPLATES.filters |= {
    "page_url": _page_url,
    "number": "{:,}".format,
    "zip": zip,
    "without_ids": lambda label: re.sub(r" \[[^\s\]]+\]", "", label),
    "text": to_text,
    "grouped": grouped_relations,
    "sentence": lambda text: text[:1].upper() + text[1:],
    "by_theme": _by_theme,
    "distinct_names": _distinct_names,
    "marked": _marked,
    "highlighted": lambda text, marks: pieces(text, ((start, end, True) for start, end in marks)),
    "bracketed": _bracketed,
    "claims": _claims,
    "reported": reported_in,
    "event_pieces": event_pieces,
    "event_name": lambda type: "IPO" if type == "ipo" else type.capitalize(),
    "money": money,
    "why_unlinked": why_unlinked,
    "unsure": _unsure,
    "bars": charts.bars,
    "lines": charts.lines,
    "neighbourhood": charts.neighbourhood,
}


def html(name: str, context: Json) -> str:
    return _TEMPLATES.get_template(f"{name}.html").render(context, section=name)


def page(name: str, context: Json, status: int = 200) -> Response:
    return HTMLResponse(html(name, context), status)
