"""Score relations on the test sets, from raw text, and measure distant supervision.

    python -m benchmarks.relations DATA DB [PART...]

DB holds the standard graph. The parts are sets, sources, baseline and distant; the default is all.
The baseline needs scikit-learn.
"""

import gzip
import json
import tempfile
from collections import defaultdict
from pathlib import Path
from unittest.mock import patch

import numpy as np

import newsgraph
from benchmarks.accuracy import records_of, run, show, with_models
from newsgraph.core.records import quiet
from newsgraph.library import Graph
from newsgraph.models import SHIPPED
from newsgraph.pipeline.pipeline import Pipeline
from newsgraph.stages.relations import stage
from newsgraph.stages.relations.candidates import NAME
from newsgraph.stages.relations.features import ROWS
from newsgraph.stages.relations.model import Model
from newsgraph.training.common.datasets import DataFolder
from newsgraph.training.common.gold import read_documents, read_gold
from newsgraph.training.common.split import is_held_out
from newsgraph.training.relations.datasets import labelled_sets
from newsgraph.training.relations.evaluate import count_relations
from newsgraph.training.relations.labels import TYPES, GoldRelations
from newsgraph.training.relations.shipped import dataset_of

SETS = ("knowledgenet.dev", "core.test", "fire.test", "redocred.test")


def read(pipeline: Pipeline, data: Path) -> dict[str, list[tuple[GoldRelations, dict]]]:
    sets = {name: read_documents(data / f"labelled/relations-gold/{name}.jsonl.gz", GoldRelations) for name in SETS}
    return {name: list(zip(gold, records_of(pipeline, gold, "relations"), strict=True)) for name, gold in sets.items()}


def show_sets(title: str, pipeline: Pipeline, data: Path) -> list[tuple[GoldRelations, dict]]:
    sets = read(pipeline, data)
    sets["pooled"] = [each for pairs in sets.values() for each in pairs]
    for name, pairs in sets.items():
        show(f"{title}: {name}", [count_relations(*each) for each in pairs])
    return sets["pooled"]


def sets(graph: Graph, data: Path) -> None:
    pooled = show_sets("shipped", graph.pipeline(), data)
    for type in TYPES:
        show(f"pooled: {type}", [count_relations(*each, [type]) for each in pooled])


def sources(graph: Graph, data: Path) -> None:
    """The two kinds of candidate, each alone."""
    find = stage.find_candidates
    for title, named in (("two names", True), ("a name and a pronoun", False)):

        def only(*given, named=named):
            found = find(*given)
            forms = found.ends.form
            return found.keeping(((forms[found.left] == NAME) & (forms[found.right] == NAME)) == named)

        with patch.object(stage, "find_candidates", only):
            show_sets(title, graph.pipeline(), data)


def baseline(graph: Graph, data: Path) -> None:
    """The hashed model without its LSTM, and a cost-sensitive linear SVM on the same features and examples."""
    from scipy.sparse import csr_array
    from sklearn.svm import LinearSVC

    def matrix(features):
        rows = features.rows.astype(np.int32)
        return csr_array((np.ones(len(rows)), rows, features.bounds.astype(np.int32)), (len(features.bounds) - 1, ROWS))

    shipped = graph.pipeline()
    alone = Model.from_arrays(shipped.models.read("relations"))._replace(network=None)
    with with_models(shipped, {"relations": alone.to_arrays()}) as pipeline:
        show_sets("hashed model alone", pipeline, data)
    features, weights, bags = dataset_of(labelled_sets(DataFolder(data)), shipped, quiet).examples
    inputs, planes, biases = matrix(features), np.zeros((ROWS, weights.shape[1])), np.full(weights.shape[1], -9.0)
    for label in np.unique(bags.label):
        known = np.flatnonzero(weights[:, label])
        svm = LinearSVC(C=0.05, class_weight={False: 1, True: 3})
        svm.fit(inputs[known], np.isin(known, bags.pair[bags.label == label]), weights[known, label])
        planes[:, label], biases[label] = svm.coef_[0], svm.intercept_[0]
    unbiased = alone._replace(thresholds=np.full(len(TYPES), 0.5))
    with (
        with_models(shipped, {"relations": unbiased.to_arrays()}) as pipeline,
        patch.object(stage, "logits", lambda _, features: matrix(features) @ planes + biases),
    ):
        show_sets("linear SVM", pipeline, data)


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
            with np.load(SHIPPED / "relations.npz") as file:
                np.savez(graph.folder / "models/relations.npz", **{**file, "thresholds": file["thresholds"] + 1})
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
    run(__doc__, sets, sources, baseline, distant)
