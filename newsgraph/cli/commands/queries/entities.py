"""The commands that show an entity, and list its loaded edges."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import newsgraph
from newsgraph.cli.options import DEFAULT_DB, Db, Format, FormatOption, LimitOrAll
from newsgraph.cli.output import Row, note, plain_console, print_pairs, print_rows, printable, sparkline
from newsgraph.cli.records import print_articles
from newsgraph.core.errors import NotFound
from newsgraph.display.events import event_date
from newsgraph.display.relations import grouped_relations
from newsgraph.display.wording import counted, marked_name, relation_of, signed, terms

if TYPE_CHECKING:
    from rich.text import Text

    from newsgraph.queries.types.entities import EntityPage, FoundEntity, Relation
    from newsgraph.queries.types.statements import Event

_ALIASES_SHOWN, _ENDS_SHOWN, _ARTICLES_SHOWN, _POINTS_SHOWN = 12, 8, 5, 40


def show(
    entity: Annotated[str, Argument(metavar="ID_OR_NAME")], db: Db = DEFAULT_DB, format: FormatOption = Format.table
) -> None:
    """Show an entity's facts, events and quotes, and the articles that are about it."""
    namesakes: list[FoundEntity] = []
    with newsgraph.open(db, create=False) as graph:
        try:
            page = graph.entity(entity)
        except NotFound:
            if not (found := graph.entities(entity, limit=6, complete=False) or graph.entities(entity, limit=6)):
                raise
            id = graph.identify(entity) if found[0]["match"] in ("name", "short form") else found[0]["id"]
            page, namesakes = graph.entity(id), [other for other in found if other["id"] != id]
    if format is Format.table:
        print_page(page)
    else:
        print_rows(_csv_rows(page), format, ["fact", "value", "id"], as_json=page)
    if namesakes:
        note("\nNot the one you meant?")
        for other in namesakes:
            described = other["description"] or other["type"] or "undescribed"
            note(printable(f"  {other['id']}  {other['name']}: {described}"))


def relations(
    entity: Annotated[str, Argument(metavar="ID_OR_NAME")],
    type: Annotated[str | None, Option("--type", metavar="TYPE", help="Or the predicate of a RELATED_TO.")] = None,
    direction: Annotated[str | None, Option(metavar="out|in")] = None,
    limit: LimitOrAll = None,
    db: Db = DEFAULT_DB,
    format: FormatOption = Format.table,
) -> None:
    """List all that the loaded sources say of an entity."""
    with newsgraph.open(db, create=False) as graph:
        found = graph.relations(entity, type=type, direction=direction, limit=limit)
    edges = found["relations"]
    rows = ({**edge, **edge["entity"], "relation": _label(edge), "type": relation_of(edge)} for edge in edges)
    print_rows(rows, format, ["relation", "name", "id", "status", "origin", "type"], as_json=edges)
    note(f"{len(edges):,} of {counted(found['total'], 'edge')}.")


def print_page(page: "EntityPage") -> None:
    console = plain_console()
    console.print(printable(f"{page['name']}  ({', '.join(filter(None, [page['id'], page['type']]))})"), style="bold")
    if page["description"]:
        console.print(printable(page["description"]))
    if page["provisional"]:
        console.print("Provisional: the articles name it, and no source has it.", style="dim")
    print_pairs(_summary(page))
    heading = f"{counted(page['mention_count'], 'mention')} in {counted(page['article_count'], 'article')}"
    if page["story_count"] < page["article_count"]:
        heading += f", copies of {counted(page['story_count'], 'story')}"
    console.print(f"\n{heading}")
    print_pairs(_coverage(page))
    _print_events_and_quotes(page)
    if stated := [edge for edge in page["relations"] if edge["stated"]]:
        console.print("\nWhat the news says", style="bold")
        stated.sort(key=lambda edge: -edge["properties"]["stories"])
        print_pairs([(_label(edge), _with_evidence(edge)) for edge in stated[:_ENDS_SHOWN]])
    for label, articles in (("About it", page["articles"]), ("Named in passing", page["named_in"])):
        if articles:
            console.print(f"\n{label}", style="bold")
            print_articles(articles[:_ARTICLES_SHOWN])


def _print_events_and_quotes(page: "EntityPage") -> None:
    console, events, counts = plain_console(), page["reported_events"], page["event_counts"]
    if events:
        console.print("\nEvents", style="bold")
        print_pairs([(event_date(event), _event_with_evidence(event)) for event in events])
    if more := sum(each["count"] for each in counts) - len(events):
        at_least = "" if counts[0]["counted_all"] else "over "
        console.print(f"and {at_least}{more:,} more, which `newsgraph events` lists", style="dim")
    if page["quotes"]:
        console.print("\nQuotes", style="bold")
        print_pairs(
            [((it["published"] or "undated")[:10], f"“{it['text']}” ({it['article']})") for it in page["quotes"]]
        )
    if page["more_quotes"]:
        console.print("and more, which `newsgraph quotes` lists", style="dim")


def _event_with_evidence(event: "Event") -> "Text":
    said = f"{event['status']}, {counted(event['stories'], 'story')}"
    return _above(f"{event['summary']} ({said})", event["evidence"][0]["sentence"])


def _with_evidence(edge: "Relation") -> "Text":
    said = ", ".join([*terms(edge), counted(edge["properties"]["stories"], "story")])
    return _above(f"{marked_name(edge['entity'])} ({said})", edge["properties"]["evidence"][0])


def _above(claim: str, sentence: str) -> "Text":
    from rich.text import Text

    return Text.assemble(printable(claim), (f"\n“{printable(sentence)}”", "dim"))


def _coverage(page: "EntityPage") -> list[tuple[str, str]]:
    lines = []
    if len(points := page["timeline"]["points"][-_POINTS_SHOWN:]) > 1:
        chart = sparkline([point["articles"] for point in points])
        lines.append((f"by {page['timeline']['unit']}", f"{points[0]['period']} {chart} {points[-1]['period']}"))
    lines.append(("sentiment", ", ".join(f"{count:,} {name}" for name, count in page["sentiment"].items() if count)))
    lines.append(("tone", "" if page["tone"] is None else signed(page["tone"])))
    lists: tuple[Sequence[Row], ...] = page["topics"], page["co_mentioned"], page["similar"], page["authors"]
    for label, listed in zip(("topics", "named with", "similar", "authors"), lists, strict=True):
        lines.append((label, ", ".join(map(marked_name, listed[:_ENDS_SHOWN]))))
    return [line for line in lines if line[1]]


def _summary(page: "EntityPage") -> list[tuple[str, str]]:
    lines = [("also called", _some(page["aliases"], len(page["aliases"]), _ALIASES_SHOWN))] if page["aliases"] else []
    lines += [(name, str(value)) for name, value in page["properties"].items()]
    lines += [
        (event["kind"], ", ".join(f"{name} {value}" for name, value in event.items() if name != "kind"))
        for event in page["events"][-_ENDS_SHOWN:]
    ]
    for group in grouped_relations(page):
        ends = [e["entity"]["name"] + ("" if e["status"] == "current" else f" ({e['status']})") for e in group.edges]
        listed = _some(ends, group.total, _ENDS_SHOWN) + " (now or earlier)" * group.perhaps_past
        lines.append((_label(group.edges[0]), listed))
    lines += [("same as", ", ".join(page["same_as"]))] if page["same_as"] else []
    lines += [
        ("perhaps", f"{twin['id']} ({counted(twin['article_count'], 'article')}). If so, join them with `merge`")
        for twin in page["twins"]
    ]
    return lines if page["provisional"] else [*lines, ("from", ", ".join(page["origins"]))]


def _label(edge: Row) -> str:
    name = (edge["type"] == "RELATED_TO" and edge["label"]) or edge["type"]
    return f"{name} →" if edge["direction"] == "out" else f"← {name}"


def _some(texts: list[str], total: int | None, most: int) -> str:
    shown = texts[:most]
    more = " and perhaps more" if total is None else f" and {total - len(shown):,} more" * (total > len(shown))
    return ", ".join(shown) + more


def _csv_rows(page: "EntityPage") -> list[Row]:
    own = "name", "type", "description", "popularity", "tone"
    rows: list[tuple[str, object, str | None]] = [(name, page.get(name), page["id"]) for name in own]
    rows += [("alias", alias, None) for alias in page["aliases"]]
    rows += [(name, value, None) for name, value in page["properties"].items()]
    rows += [(_label(edge), edge["entity"]["name"], edge["entity"]["id"]) for edge in page["relations"]]
    rows += [("event", event["summary"], event["id"]) for event in page["reported_events"]]
    rows += [("quote", quote["text"], quote["article"]) for quote in page["quotes"]]
    rows += [("article", article["title"] or article["excerpt"], article["id"]) for article in page["articles"]]
    return [{"fact": fact, "value": value, "id": id} for fact, value, id in rows if value is not None]
