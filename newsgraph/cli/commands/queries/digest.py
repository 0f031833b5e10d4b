"""The command that writes a digest."""

import sys
from contextlib import nullcontext, redirect_stdout
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from newsgraph.cli.opening import working_on
from newsgraph.cli.options import DEFAULT_DB, Db, Encoding, Format, Subsidiaries, Until
from newsgraph.cli.output import note, print_rows, printable
from newsgraph.core.errors import BadInput
from newsgraph.display.rendering import templates
from newsgraph.display.tables import ARTICLE_COLUMNS
from newsgraph.display.wording import counted

if TYPE_CHECKING:
    from newsgraph.queries.types.briefing import Digest

_SUFFIXES = {".html": "html", ".htm": "html", ".json": "json", ".csv": "csv"}


class DigestFormat(StrEnum):
    markdown = "markdown"
    html = "html"
    table = "table"
    json = "json"
    csv = "csv"


def digest(
    db: Db = DEFAULT_DB,
    entities: Annotated[Path | None, Option(metavar="FILE", help="Ids or names: a table, or one a line.")] = None,
    origin: Annotated[str | None, Option(metavar="NAME", help="Every entity of this origin.")] = None,
    since: Annotated[str, Option(metavar="DATE|last", help="last: what no earlier digest has listed.")] = "last",
    until: Until = None,
    name: Annotated[str | None, Option(help="Whose last digest that is. Default: the file's or origin's.")] = None,
    limit: Annotated[int, Option(min=1, max=10**9, metavar="N", help="Stories for each entity.")] = 20,
    subsidiaries: Subsidiaries = False,
    out: Annotated[Path | None, Option(metavar="FILE", help="A new file to write it to.")] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Do not count it as the last digest.")] = False,
    catch_up: Annotated[
        bool, Option("--catch-up", help="Drop what is beyond --limit, from later digests too.")
    ] = False,
    encoding: Encoding = "utf-8",
    format: Annotated[DigestFormat | None, Option(help="Default: by the suffix of --out, or else markdown.")] = None,
) -> None:
    """Write a briefing on some entities: events, clusters, quotes, changes, share of voice and all that is new."""
    chosen = format or DigestFormat(_SUFFIXES.get(out.suffix.lower() if out else "", "markdown"))
    if out and out.exists():
        raise BadInput(f"{out} exists, and may hold news that no later digest repeats. Choose another name")

    def deliver(found: "Digest") -> None:
        with out.open("x", encoding="utf-8") if out else nullcontext(sys.stdout) as file, redirect_stdout(file):
            _print_digest(found, chosen)
            file.flush()

    with working_on(db) as (graph, _):
        found = graph.digest(
            entities,
            origin=origin,
            since=since,
            until=until,
            name=name,
            limit=limit,
            subsidiaries=subsidiaries,
            encoding=encoding,
            deliver=deliver,
            dry_run=dry_run,
            catch_up=catch_up,
        )
    if out:
        note(f"Wrote the news of {counted(len(found['entities']), 'entity')} to {out}.")


def _print_digest(found: "Digest", format: DigestFormat) -> None:
    if format in (DigestFormat.markdown, DigestFormat.html):
        name = "digest.html" if format is DigestFormat.html else "digest.md"
        sys.stdout.write(printable(templates("newsgraph.display").get_template(name).render(digest=found), lines=True))
    else:
        rows = ({**it, "entity": of["id"], "name": of["name"]} for of in found["entities"] for it in of["articles"])
        print_rows(rows, Format(format), ["entity", "name", *ARTICLE_COLUMNS], as_json=found)
