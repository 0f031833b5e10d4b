"""Write a small store in the present format, as the fixture that later releases must be able to open.

python -m dev.formats    # once for each format, just before its first release
"""

import gzip
import json
import sys
import tempfile
from pathlib import Path

import newsgraph
from newsgraph.cli.commands.demo import SAMPLE
from newsgraph.graph.store.database import FORMAT, STORE_FILE
from newsgraph.library import Graph

FIXTURES = Path(__file__).parents[1] / "tests" / "data" / "formats"


def write_fixture(home: Path) -> Path:
    """It has a merge, a decision and a removal, so that a migration meets those too."""
    with tempfile.TemporaryDirectory() as folder:
        with newsgraph.open(folder) as graph:
            graph.neo4j = None
            graph.load(SAMPLE / "entities.csv", SAMPLE / "edges.csv")
            Path(folder, "mine.csv").write_text("id,name,qid\nfb,Facebook,Q355\n")
            graph.load(Path(folder, "mine.csv"))
            graph.link(SAMPLE / "articles.jsonl")
            graph.link([{"id": "gone", "text": "Microsoft has bought Zyntrel, a start-up in Seattle."}])
            graph.dismiss("Zyntrel")
            for fact in graph.facts(limit=1):
                graph.decide_edge(fact["head"]["id"], fact["relation"], fact["tail"]["id"], holds=True)
            graph.remove(article="gone")
            expected = contents(graph)
            graph.store.db.execute("VACUUM")
        home.mkdir(parents=True, exist_ok=True)
        (home / f"{FORMAT}.json").write_text(json.dumps(expected, indent=1) + "\n")
        path = home / f"{FORMAT}.sqlite.gz"
        path.write_bytes(gzip.compress(Path(folder, STORE_FILE).read_bytes(), mtime=0))
    return path


def contents(graph: Graph) -> dict[str, object]:
    """What no migration may change."""
    stats, page = graph.stats(), graph.entity("Q355")
    return {name: stats[name] for name in ("entities", "edges", "articles", "mentions", "removed", "merged")} | {
        "entity": [page["id"], page["name"], page["article_count"]],
        "facts": [[fact["head"]["id"], fact["relation"], fact["tail"]["id"]] for fact in graph.facts()],
        "decisions": len(graph.decisions()),
    }


if __name__ == "__main__":
    print(write_fixture(Path(sys.argv[1]) if sys.argv[1:] else FIXTURES))
