"""How the pages, the digest and the terminal put things, with what came from users' data kept as text."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

AnyEdge = Mapping[str, Any]  # a fact, a step of a path, or a relation of an entity or of a record

# Each type of edge as a heading on its head's page, and on its tail's.
_HEADINGS = {
    "FOUNDED_BY": ("Founded by", "Founder of"),
    "CEO_OF": ("Chief executive of", "Chief executives"),
    "WORKS_FOR": ("Works for", "People"),
    "ADVISES": ("Advises", "Advisers"),
    "MEMBER_OF": ("Member of", "Members"),
    "ACQUIRED": ("Acquired", "Acquired by"),
    "SUBSIDIARY_OF": ("Subsidiary of", "Subsidiaries"),
    "INVESTED_IN": ("Invested in", "Investors"),
    "COMPETES_WITH": ("Competes with", "Competes with"),
    "PARTNERS_WITH": ("Partners with", "Partners with"),
    "PRODUCT_OF": ("Product of", "Products"),
    "HEADQUARTERED_IN": ("Headquartered in", "Headquarters of"),
    "LOCATED_IN": ("Located in", "Contains"),
    "EDUCATED_AT": ("Educated at", "Alumni"),
    "BORN_IN": ("Born in", "Birthplace of"),
    "CITIZEN_OF": ("Citizen of", "Citizens"),
    "SPOUSE_OF": ("Spouse of", "Spouse of"),
    "INSTANCE_OF": ("Instance of", "Instances"),
    "SUBCLASS_OF": ("Subclass of", "Subclasses"),
}
_MARKDOWN = re.compile(r"[\\`*_\[\]<>|~#$]|&(?=#?\w+;)|^[-+=]|(?<=\d)[.)](?= )")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_LARGE = ((1e12, "trillion"), (1e9, "billion"), (1e6, "million"))


def relation_of(edge: AnyEdge) -> str:
    """Its type, or the predicate of a RELATED_TO."""
    return str((edge["type"] == "RELATED_TO" and edge.get("predicate")) or edge["type"])


def heading(edge: AnyEdge) -> str:
    """For the list that an entity's edge stands in."""
    inward = edge.get("direction") == "in"
    if edge["type"] in _HEADINGS:
        return _HEADINGS[edge["type"]][inward]
    name = edge.get("label") or edge.get("predicate") or edge["type"].replace("RELATED_TO", "related to")
    return f"{name[0].upper()}{name[1:]}{' (inverse)' * inward}"


def verb(edge: AnyEdge) -> str:
    """To stand between an edge's head and its tail."""
    words = heading({**edge, "direction": "out"})
    return words[0].lower() + words[1:]


def counted(count: int, noun: str) -> str:
    plural = f"{noun[:-1]}ies" if noun.endswith("y") else f"{noun}es" if noun.endswith("s") else f"{noun}s"
    return f"{count:,} {noun if count == 1 else plural}"


def how_many(found: Mapping[str, Any]) -> str:
    """Of a search's results, which list each story once."""
    articles = f"{'' if found['counted_all'] else 'Over '}{counted(found['total'], 'article')}"
    return (
        articles
        if found["stories"] in (None, found["total"])
        else f"{articles} in {counted(found['stories'], 'story')}"
    )


def terms(edge: AnyEdge) -> list[str]:
    """Its status unless it is current, its amount, and its date or years."""
    stated = {**{name.lower(): it for name, it in (edge.get("properties") or {}).items()}, **edge}
    said = [stated["status"]] if stated.get("status") not in (None, "current") else []
    if not stated.get("amount") and stated.get("amount_usd"):
        stated |= {"amount": stated["amount_usd"], "currency": "USD"}
    if isinstance(amount := stated.get("amount"), int | float):
        figure = next((f"{amount / size:.4g} {name}" for size, name in _LARGE if amount >= size), f"{amount:,.0f}")
        said.append(f"{stated.get('currency') or ''} {figure}".strip())
    start, end = (str(stated.get(name) or "")[:4] for name in ("start", "end")) if "properties" in edge else ("", "")
    years = f"{start} to {end}" if start and end else f"since {start}" if start else f"until {end}" if end else ""
    return [*said, *filter(None, [str(stated.get("date") or ""), years])]


def marked_name(entity: Mapping[str, Any]) -> str:
    """For where its id is not shown, which would say so."""
    return f"{entity['name']}{' (provisional)' if entity.get('provisional') else ''}"


def why_unlinked(mention: Mapping[str, Any], names: Mapping[str, str]) -> str:
    """`names` has those of the entities that it may mean, by id."""
    maybe = " or ".join(names[id] for id in mention.get("maybe", ()))
    return f"unsure: maybe {maybe}" if maybe else "provisional" if "provisional" in mention else "not in the graph"


def leaning(judged: Mapping[str, Any]) -> str:
    """Its sentiment with its tone, as far as it has them: "negative -0.62"."""
    tone = judged.get("tone")
    return " ".join(filter(None, [judged.get("sentiment"), None if tone is None else signed(tone)]))


def signed(tone: float) -> str:
    return f"{tone:+.2f}" if round(tone, 2) else "0.00"


def byline(article: Mapping[str, Any]) -> list[str]:
    copies = article["copies"] > 1 and counted(article["copies"], "copy")
    return [*dateline(article), *filter(None, [copies])]


def dateline(article: Mapping[str, Any]) -> list[str]:
    return list(filter(None, [(article["published"] or "undated")[:10], article["source"]]))


def web_address(url: object) -> str | None:
    """Only what leads to a web page may be a link."""
    return url if isinstance(url, str) and re.fullmatch(r"https?://[^\s<>\x00-\x1f]+", url, re.IGNORECASE) else None


def pieces(text: str, spans: Iterable[tuple[int, int, object]]) -> list[tuple[str, object]]:
    """The text, cut at spans in order. What lies between them comes with None."""
    cut, done = list[tuple[str, object]](), 0
    for start, end, mark in spans:
        if start >= done:
            cut += [(text[done:start], None), (text[start:end], mark)]
            done = end
    return [*cut, (text[done:], None)]


def to_text(value: object) -> str:
    """A value of any kind, as a cell shows it."""
    import msgspec

    return value if isinstance(value, str) else msgspec.json.encode(value, enc_hook=str).decode()


def markdown(text: object) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", " ".join(_CONTROL.sub(" ", str(text)).split()))
