"""Print an article's record, or a list of articles, events or quotes."""

import json
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from newsgraph.cli.options import Format
from newsgraph.cli.output import Row, print_json, print_pairs, print_rows, printable
from newsgraph.display.events import event_date, event_line, reported_in
from newsgraph.display.wording import byline, counted, leaning, terms, why_unlinked

if TYPE_CHECKING:
    from newsgraph.core.record_types import Record
    from newsgraph.queries.types.articles import Listed
    from newsgraph.queries.types.statements import Event, MergedEvent, Quote

_CANDIDATES_SHOWN = 5


def print_record(record: "Record", maybe_names: Mapping[str, str], format: Format) -> None:
    if format is Format.json:
        print_json(record)
        return
    entities: dict[str | None, Row] = {entity["id"]: entity for entity in record["entities"]}
    mentions = record["mentions"]
    explained = any("candidates" in mention for mention in mentions)
    columns = ["text", "start", "end", "type", "entity", "name", "score"]
    columns += ["relevance", "relevant"] * any("relevance" in entity for entity in record["entities"])
    columns += ["sentiment"] * any(mention.get("sentiment") for mention in mentions)
    columns += ["candidates"] * (explained and format is Format.csv)
    columns += ["maybe"] * (bool(maybe_names) and format is Format.csv)
    columns += ["tone"] * any(mention.get("tone") is not None for mention in mentions)
    rows = [{**entities.get(mention["entity"], {}), **mention} for mention in mentions]
    for row in rows:
        if not row["entity"] and format is Format.table:
            row["name"] = f"({why_unlinked(row, maybe_names)})"
    print_rows(rows, format, columns)
    if format is Format.table and (findings := _findings(record)):
        print("", *(f"{name:<10} {printable(text)}" for name, text in findings), sep="\n")
    if explained and format is Format.table:
        print("\nEach reason is a feature, its value, and what it adds to the candidate's log odds.")
        for mention in mentions:
            print("", *map(printable, _explanation(mention)), sep="\n")


def print_articles(articles: list["Listed"]) -> None:
    from rich.text import Text

    lines = []
    for article in articles:
        day, *details = byline(article)
        details += [leaning(article)] * (article["sentiment"] in ("negative", "positive"))
        details += (
            [f"one of {n:,} stories"] if (n := article["cluster"]["stories"] if "cluster" in article else 0) > 1 else []
        )
        excerpt = Text(printable(article["excerpt"]), "dim")
        for start, end in article["marks"]:
            excerpt.stylize("not dim bold", start, end)
        rest = Text(printable(f"  {' · '.join([*details, article['id']])}"), "dim")
        lines.append((day, Text(printable(article["title"] or "")) + rest + Text("\n") + excerpt))
    print_pairs(lines)


def print_events(events: Sequence["Event"]) -> None:
    for event in events:
        print(printable(event_headline(event)))
        print(printable("    “{sentence}” ({article})".format(**event["evidence"][0])))


def event_headline(event: "MergedEvent") -> str:
    stories, score = counted(event["stories"], "story"), f"score {event['score']:.2f}"
    details = [event["status"], event_date(event), stories, score, event["review"]]
    if provisional := [each["name"] for each in (event["subject"], *event["parties"]) if each.get("provisional")]:
        details.append(f"provisional: {', '.join(provisional)}")
    return f"{event['summary']}  ({'; '.join(filter(None, details))})  {event['id']}"


def print_quotes(quotes: Sequence["Quote"]) -> None:
    for quote in quotes:
        day, speaker = (quote["published"] or "undated")[:10], quote["speaker"]
        who = speaker["name"] + (f" [{speaker['id']}]" if speaker["id"] else "")
        print(printable(f"{day:<10}  {who}  ({'; '.join(filter(None, [quote['source'], quote['article']]))})"))
        print(printable(f"    “{quote['text']}”"))


def _findings(record: "Record") -> list[tuple[str, str]]:
    from newsgraph.core.record_types import Record

    lines = []
    for relation in record.get("relations") or ():
        head, tail = relation["head"]["text"], relation["tail"]["text"]
        said = ", ".join([*terms(relation), f"score {relation['score']:.2f}"])
        lines.append(("relation", f"{head} {relation['type']} {tail} ({said})"))
    for event in reported_in(record):
        said = ", ".join(filter(None, [event["status"], event["date"], f"score {event['score']:.2f}"]))
        lines.append(("event", f"{event_line(event)} ({said})"))
    lines += [("quote", f"{quote['speaker']['text']}: “{quote['text']}”") for quote in record.get("quotes") or ()]
    lines += [
        ("sentiment", leaning(record)),
        ("aspects", ", ".join(f"{each['aspect']} ({each['sentiment']})" for each in record.get("aspects") or ())),
        ("topics", "; ".join(f"{each['name']} ({each['score']:.2f})" for each in record.get("topics") or ())),
        ("phrases", ", ".join(record.get("phrases") or ())),
        ("summary", " ".join(each["text"] for each in record.get("summary") or ())),
    ]
    others = {name: found for name, found in record.items() if name not in Record.__annotations__}
    lines += [
        (name, json.dumps(found, ensure_ascii=False)) for name, found in others.items() if found not in (None, [])
    ]
    return [line for line in lines if line[1]]


def _explanation(mention: Row) -> list[str]:
    candidates = mention["candidates"]
    unlinked = "not linked: unsure" if "maybe" in mention else "not linked"
    outcome = mention["entity"] or (unlinked if candidates else "no entity has a name like it")
    lines = [f"{mention['text']} ({mention['start']}-{mention['end']}): {outcome}"]
    for candidate in candidates[:_CANDIDATES_SHOWN]:
        span = "" if candidate["text"] == mention["text"] else f", for {candidate['text']!r}"
        lines.append(f"  {candidate['score']:.3f}  {candidate['name']} ({candidate['entity']}){span}")
        lines += [
            f"         {reason['effect']:+6.2f}  {reason['about']} ({reason['feature']} = {reason['value']:g})"
            for reason in candidate["reasons"]
        ]
    if (more := len(candidates) - _CANDIDATES_SHOWN) > 0:
        lines.append(f"  and {more} more, which --format json lists")
    return lines
