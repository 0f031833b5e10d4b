"""The command that writes a digest."""

import sys
from contextlib import redirect_stdout
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Option

import newsgraph
from newsgraph.cli.options import DEFAULT_DB, Db, Encoding, Format
from newsgraph.cli.output import Row, note, print_json, print_rows, printable
from newsgraph.cli.progress import progress_shown
from newsgraph.core.errors import BadInput
from newsgraph.display.wording import counted, templates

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
    since: Annotated[str, Option(metavar="DATE|last", help="last: what has arrived since the last digest.")] = "last",
    name: Annotated[str | None, Option(help="Whose last digest that is. Default: the file's or origin's.")] = None,
    limit: Annotated[int, Option(min=1, max=10**9, metavar="N", help="Stories for each entity.")] = 20,
    out: Annotated[Path | None, Option(metavar="FILE", help="A new file to write it to.")] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Do not count it as the last digest.")] = False,
    encoding: Encoding = "utf-8",
    format: Annotated[DigestFormat | None, Option(help="Default: by the suffix of --out, or else markdown.")] = None,
) -> None:
    """Write what is new about some entities: their stories, and their new edges with evidence."""
    chosen = format or DigestFormat(_SUFFIXES.get(out.suffix.lower() if out else "", "markdown"))
    if out and out.exists():
        raise BadInput(f"{out} exists, and may hold news that no later digest repeats. Choose another name")

    def deliver(found: Row) -> None:
        if out:
            with out.open("x", encoding="utf-8") as file, redirect_stdout(file):
                _print_digest(found, chosen)
        else:
            _print_digest(found, chosen)
            sys.stdout.flush()

    with newsgraph.open(db, create=False) as graph, progress_shown():
        found = graph.digest(
            entities,
            origin=origin,
            since=since,
            name=name,
            limit=limit,
            encoding=encoding,
            deliver=deliver,
            dry_run=dry_run,
        )
    if out:
        note(f"Wrote the news of {counted(len(found['entities']), 'entity')} to {out}.")


def _print_digest(found: Row, format: DigestFormat) -> None:
    from newsgraph.queries.listing import COLUMNS

    if format in (DigestFormat.markdown, DigestFormat.html):
        name = "digest.html" if format is DigestFormat.html else "digest.md"
        sys.stdout.write(printable(templates("newsgraph.display").get_template(name).render(found), lines=True))
    elif format is DigestFormat.json:
        print_json(found)
    else:
        rows = [
            {"entity": entity["id"], "name": entity["name"]} | {column: article.get(column) for column in COLUMNS}
            for entity in found["entities"]
            for article in entity["articles"]
        ]
        print_rows(rows, Format(format), ["entity", "name", *COLUMNS])
