"""B-cubed F1 of the clusters, on the sets of articles that are grouped by what they report.

    python -m benchmarks.clusters STANDARD_GRAPH DATA [dev|test]

The last set is a real feed, in which most articles stand alone: some days of the Dow's headlines, with the groups of
`feed-clusters.json`. Those are model-labelled, and leave out round-ups of the whole market.
"""

import json
import sys
from pathlib import Path

from benchmarks.common import b_cubed, copy_of, read
from newsgraph.library import Graph

FEED = Path(__file__).with_name("feed-clusters.json")


def labels_in(graph: Graph, rows: list[dict]) -> dict[str, str]:
    fields = {"id": "id", "title": "title", "published": "date", "source": "publisher"}
    graph.link([{"text": row.get("text", ""), **{ours: row.get(it) for ours, it in fields.items()}} for row in rows])
    return {id: cluster["id"] for cluster in graph.clusters(limit=None, min_stories=1) for id in cluster["articles"]}


def main(standard: str, data: str, split: str = "test") -> None:
    for name in ("ecbplus", "aggregator", "allsides"):
        with copy_of(Path(standard)) as graph:
            found = labels_in(graph, rows := read(Path(data, f"stories/{name}.{split}.jsonl.gz")))
        print(name, b_cubed([(found[row["id"]], row["story"]) for row in rows]))
    if split == "test":
        days, news = json.loads(FEED.read_text()), read(Path(data, "timeseries/dow.news.test.jsonl.gz"))
        rows = [row | {"date": row["time"]} for row in news if row["time"][:10] in days]
        gold = {id: group[0] for day in days.values() for group in day["groups"] for id in group}
        kept = [row["id"] for row in rows if row["id"] not in days[row["time"][:10]]["left_out"]]
        with copy_of(Path(standard)) as graph:
            found = labels_in(graph, rows)
        print(f"a feed of {len(kept)}", b_cubed([(found[str(id)], gold.get(id, id)) for id in kept]))
        print("  each alone", b_cubed([(id, gold.get(id, id)) for id in kept]))


if __name__ == "__main__":
    main(*sys.argv[1:])
