"""Score relations on the test sets, from raw text, and measure distant supervision.

    python -m benchmarks.relations DATA DB [PART...]

DB holds the standard graph. The parts are sets and distant; the default is both.
"""

import gzip
import json
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np

import newsgraph
from benchmarks.accuracy import records_of, run, show
from newsgraph.library import Graph
from newsgraph.models import SHIPPED
from newsgraph.training.common.gold import read_documents, read_gold
from newsgraph.training.common.split import is_held_out
from newsgraph.training.relations.evaluate import count_relations
from newsgraph.training.relations.labels import GoldRelations

SETS = ("knowledgenet.dev", "core.test", "fire.test", "redocred.test")


def sets(graph: Graph, data: Path) -> None:
    documents = {it: read_documents(data / f"labelled/relations-gold/{it}.jsonl.gz", GoldRelations) for it in SETS}
    for effort in ("fast", "normal"):
        for name, gold in documents.items():
            records = records_of(graph.pipeline().at(effort), gold, "relations")
            show(f"{effort}: {name}", map(count_relations, gold, records))


def distant(_: Graph, data: Path) -> None:
    """A graph of the headlines' companies that lacks a fifth of the acquisitions, with the shipped model turned off."""
    with gzip.open(data / "labelled/relations/acquisition-headlines.train.jsonl.gz") as lines:
        rows = [json.loads(line) for line in lines]
    deals = defaultdict(list)
    for row in rows:
        for fact in row["facts"]:
            deals[fact["head"], fact["tail"]].append(row["text"])
    hidden = {deal for deal in deals if is_held_out(repr(sorted(deal)))}
    secret = {text for deal in hidden for text in deals[deal]}
    asked = [(deal, text) for deal in hidden for text in deals[deal] if all(n.lower() in text.lower() for n in deal)]
    tables = {
        "entities": [{"id": name, "name": name, "type": "organization"} for name in {n for d in deals for n in d}],
        "edges": [{"source": head, "type": "ACQUIRED", "target": tail} for head, tail in deals.keys() - hidden],
    }
    news = [gold.text for gold in read_gold(data / "news/allsides-tech-business.jsonl.gz")]
    for title, texts in (
        ("the other headlines, and news", [row["text"] for row in rows if row["text"] not in secret] + news),
        ("all headlines, so that the hidden ones are false negatives", [row["text"] for row in rows] + news),
    ):
        with tempfile.TemporaryDirectory() as scratch, newsgraph.open(f"{scratch}/db") as graph:
            for name, table in tables.items():
                Path(scratch, f"{name}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in table))
                graph.load(f"{scratch}/{name}.jsonl")
            (graph.folder / "models").mkdir(exist_ok=True)
            with np.load(SHIPPED / "fast-pairs.npz") as file:
                np.savez(graph.folder / "models/fast-pairs.npz", **{**file, "thresholds": file["thresholds"] + 1})
            graph.link(({"text": text, "language": "en"} for text in texts), only=["links"], workers=1)
            print(f"{title}: {graph.train_relations('ACQUIRED')[0]}")
            linked = right = reversed_ = 0
            for deal, text in asked:
                record = graph.annotate({"text": text, "language": "en"})
                said = {(each["head"]["entity"], each["tail"]["entity"]) for each in record["relations"]}
                linked += {entity["id"] for entity in record["entities"]} >= set(deal)
                right, reversed_ = right + (deal in said), reversed_ + (deal[::-1] in said)
            print(
                f"  of {len(asked):,} hidden: both names linked {linked / len(asked):.1%}, "
                f"recovered {right / len(asked):.1%}, the wrong way round {reversed_ / len(asked):.1%}"
            )


if __name__ == "__main__":
    run(__doc__, sets, distant)
