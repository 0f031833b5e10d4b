"""The commands that list the facts that articles state."""

from typing import Annotated

from typer import Argument, Option

import newsgraph
from newsgraph.cli.options import DEFAULT_DB, Db, Format, FormatOption
from newsgraph.cli.output import Row, note, print_json, print_rows, printable
from newsgraph.cli.progress import progress_shown
from newsgraph.display.wording import counted

_COLUMNS = (
    *("head", "head_name", "relation", "tail", "tail_name", "status", "score", "stories", "sentences", "since"),
    *("first_published", "last_published", "amount", "currency", "date", "known_to", "review", "article", "sentence"),
)
_OF_EVIDENCE = ("published", "article", "status", "score", "repeated", "sentence", "url")


def facts(
    entity: Annotated[str | None, Argument(metavar="[ID_OR_NAME]", help="Only this entity's.")] = None,
    new: Annotated[bool, Option("--new", help="Only what the loaded sources lack.")] = False,
    since: Annotated[str | None, Option(metavar="DATE", help="Only what became news on this date or later.")] = None,
    type: Annotated[str | None, Option("--type", metavar="TYPE", help="Only this type, such as ACQUIRED.")] = None,
    limit: Annotated[int | None, Option(min=1, metavar="N", help="The most to list. Default: all.")] = None,
    db: Db = DEFAULT_DB,
    format: FormatOption = Format.table,
) -> None:
    """List what the stored articles say: who bought, funded, founded or joined whom. The latest come first."""
    with newsgraph.open(db, create=False) as graph, progress_shown():
        found = graph.facts(entity, type=type, new=new, since=since, limit=limit)
    if format is Format.json:
        print_json(found)
    elif format is Format.csv:
        print_rows(list(map(_flat, found)), format, _COLUMNS)
    else:
        for fact in found:
            print(printable(_headline(fact)))
            print(printable("    “{sentence}” ({article})".format(**fact["evidence"][0])))
        hint = " `newsgraph evidence HEAD TYPE TAIL` lists every sentence of one." if found else ""
        note(f"{counted(len(found), 'fact')}.{hint}")


def evidence(
    head: Annotated[str, Argument(metavar="HEAD", help="An entity's id or name.")],
    type: Annotated[str, Argument(metavar="TYPE", help="Such as ACQUIRED.")],
    tail: Annotated[str, Argument(metavar="TAIL", help="An entity's id or name.")],
    limit: Annotated[int, Option(min=1, metavar="N", help="The most to list.")] = 100,
    db: Db = DEFAULT_DB,
    format: FormatOption = Format.table,
) -> None:
    """List the sentences that state one extracted edge, the latest first."""
    with newsgraph.open(db, create=False) as graph, progress_shown():
        fact = graph.fact(graph.identify(head), type, graph.identify(tail), limit=limit)
    rows = fact["evidence"]
    if format is Format.table:
        print(printable(_headline(fact)), end="\n\n")
        rows = [{column: row[column] for column in _OF_EVIDENCE} for row in rows]
    print_rows(rows, format)
    if fact["sentences"] > limit:
        note(f"These are {limit:,} of {fact['sentences']:,} sentences. Raise --limit for more.")


def _headline(fact: Row) -> str:
    head, tail = ("{name} [{id}]".format(**fact[end]) for end in ("head", "tail"))
    details = [
        fact["status"] != "current" and fact["status"],
        fact["amount"] and f"{fact['amount']:,.0f} {fact['currency'] or ''}".rstrip(),
        fact["date"] and f"dated {fact['date']}",
        f"score {fact['score']:.2f}",
        counted(fact["stories"], "story"),
        fact["review"],
        fact["known_to"] and f"also in {', '.join(fact['known_to'])}",
    ]
    day = fact["since"][:10] if fact["first_published"] else "undated"
    return f"{day:<10}  {head} {fact['relation']} {tail}  ({'; '.join(filter(None, details))})"


def _flat(fact: Row) -> Row:
    head, tail = fact["head"], fact["tail"]
    ends = {"head": head["id"], "head_name": head["name"], "tail": tail["id"], "tail_name": tail["name"]}
    cells = fact | ends | fact["evidence"][0] | {"known_to": "|".join(fact["known_to"])}
    return {column: cells[column] for column in _COLUMNS}
