"""The command that shows the main job on a bundled sample."""

import json
import shlex
from pathlib import Path
from typing import Annotated

from typer import Option

import newsgraph
from newsgraph.cli.commands.queries.entities import print_page
from newsgraph.cli.options import Format
from newsgraph.cli.output import note, print_rows
from newsgraph.cli.progress import progress_shown
from newsgraph.cli.records import print_events, print_quotes, print_record
from newsgraph.cli.reports import link_summary, load_summary
from newsgraph.core.errors import BadInput

SAMPLE = Path(newsgraph.__file__).parent / "sample"
_ORIGIN = "sample"
_LISTED = 3
_QUESTION = """MATCH (buyer:Entity)-[:ACQUIRED]->(target:Entity)<-[:MENTIONS]-(article:Article)
RETURN buyer.name AS buyer, target.name AS target, count(DISTINCT article) AS articles
ORDER BY articles DESC, target LIMIT 5"""
_NAMESAKES = "Amazon, which Jeff Bezos founded near Seattle, is named after a river."


def demo(
    # Not NEWSGRAPH_DB: the sample must not land in someone's own graph unasked.
    db: Annotated[Path, Option(metavar="DIR", help="The database folder to make.")] = Path("newsgraph-demo"),
) -> None:
    """Load a small sample, link it and show the result."""
    from newsgraph.queries.labels import maybe_names

    with newsgraph.open(db) as graph:
        if set(graph.stats()["origins"]) - {_ORIGIN, "direct"}:
            raise BadInput(f"{db} holds data of your own, which the sample would mix with. Choose another --db")
        graph.neo4j = None  # nor in their Neo4j
        with progress_shown() as progress:
            loaded = graph.load(SAMPLE / "entities.csv", SAMPLE / "edges.csv", origin=_ORIGIN, progress=progress)
            linked = graph.link(SAMPLE / "articles.jsonl", origin=_ORIGIN, progress=progress)
        note(f"{load_summary(loaded)}\n{link_summary(linked, stored=True)}")
        text = json.loads((SAMPLE / "articles.jsonl").read_bytes().splitlines()[0])["text"]
        print(f"\n{text}\n")
        record = graph.annotate(text)
        print_record(record, maybe_names(graph.store, record), Format.table)
        print()
        print_page(graph.entity(record["entities"][0]["id"]))
        print("\nThe latest events")
        print_events(graph.events(limit=_LISTED))
        print("\nThe latest quotes")
        print_quotes(graph.quotes(limit=_LISTED))
        print(f"\n{_QUESTION}\n")
        print_rows(graph.query(_QUESTION), Format.table)
    where = f"--db {shlex.quote(str(db))}"
    print(
        f"""
Try next:
  newsgraph link {where} --no-store --text "{_NAMESAKES}"
  newsgraph show {where} Jaguar
  newsgraph events {where} --type acquisition --since 2016
  newsgraph query {where} "MATCH (a)-[:FOUNDED_BY]->(b) RETURN DISTINCT a.name, b.name LIMIT 10"
  newsgraph serve {where}
Then with your own files:
  newsgraph load entities.csv
  newsgraph link articles.jsonl"""
    )
