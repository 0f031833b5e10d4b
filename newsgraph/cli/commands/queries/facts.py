"""The commands that list the facts that articles state."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from newsgraph.cli.opening import working_on
from newsgraph.cli.options import DEFAULT_DB, Db, Format, FormatOption, LimitOrAll, Provisional, Until
from newsgraph.cli.output import Row, note, print_rows, printable
from newsgraph.display.wording import counted

if TYPE_CHECKING:
    from newsgraph.queries.types.statements import ExtractedEdge, Fact

_COLUMNS = (
    *("head", "head_name", "relation", "tail", "tail_name", "status", "score", "stories", "sentences", "since"),
    *("first_published", "last_published", "amount", "currency", "date", "known_to", "review", "article", "sentence"),
)
_OF_EVIDENCE = ("published", "article", "status", "score", "repeated", "sentence", "url")


def facts(
    entity: Annotated[str | None, Argument(metavar="[ID_OR_NAME]", help="Only this entity's.")] = None,
    new: Annotated[bool, Option("--new", help="Only what the loaded sources lack.")] = False,
    since: Annotated[str | None, Option(metavar="DATE", help="Only what became news on this date or later.")] = None,
    until: Until = None,
    type: Annotated[str | None, Option("--type", metavar="TYPE", help="Only this type, such as ACQUIRED.")] = None,
    provisional: Provisional = True,
    limit: LimitOrAll = None,
    db: Db = DEFAULT_DB,
    format: FormatOption = Format.table,
) -> None:
    """List what the stored articles say: who bought, funded, founded or joined whom. The latest come first."""
    with working_on(db) as (graph, _):
        found = graph.facts(entity, type=type, new=new, since=since, until=until, provisional=provisional, limit=limit)
    if format is not Format.table:
        print_rows(map(_flat, found), format, _COLUMNS, as_json=found)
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
    with working_on(db) as (graph, _):
        fact = graph.fact(graph.identify(head), type, graph.identify(tail), limit=limit)
    if format is Format.table:
        print(printable(_headline(fact)), end="\n\n")
    print_rows(fact["evidence"], format, _OF_EVIDENCE if format is Format.table else ())
    if fact["sentences"] > limit:
        note(f"These are {limit:,} of {fact['sentences']:,} sentences. Raise --limit for more.")


def _headline(fact: "ExtractedEdge") -> str:
    head, tail = ("{name} [{id}]".format(**end) for end in (fact["head"], fact["tail"]))
    details: list[object] = [
        fact["status"] != "current" and fact["status"],
        fact["amount"] and f"{fact['amount']:,.0f} {fact['currency'] or ''}".rstrip(),
        fact["date"] and f"dated {fact['date']}",
        f"score {fact['score']:.2f}",
        counted(fact["stories"], "story"),
        fact["review"],
        fact["withheld"] and f"withheld as {fact['withheld']}",
        fact["known_to"] and f"also in {', '.join(fact['known_to'])}",
    ]
    day = fact["since"][:10] if fact["first_published"] else "undated"
    return f"{day:<10}  {head} {fact['relation']} {tail}  ({'; '.join(str(each) for each in details if each)})"


def _flat(fact: "Fact") -> Row:
    head, tail = fact["head"], fact["tail"]
    ends = {"head": head["id"], "head_name": head["name"], "tail": tail["id"], "tail_name": tail["name"]}
    return {**fact, **ends, **fact["evidence"][0], "known_to": "|".join(fact["known_to"])}
