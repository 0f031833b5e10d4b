"""`evaluate --task authors`: compare authors' stored topics with those that they are known to have."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import mean

from newsgraph.core.errors import BadInput, NotFound
from newsgraph.graph.authors.accounts import Account
from newsgraph.graph.store.database import Store
from newsgraph.ingest.entities.social import social_kind, social_reader
from newsgraph.ingest.options import ReadOptions
from newsgraph.io.sources import find_sources
from newsgraph.pipeline.pipeline import Pipeline
from newsgraph.queries.authors import author_key
from newsgraph.stages.topics.model import TopicModel
from newsgraph.stages.topics.stage import MODEL
from newsgraph.training.common.metrics import Scores, summarise
from newsgraph.training.common.tables import open_table

_STATED = "SELECT 1 FROM accounts CROSS JOIN account_profiles ON account = key WHERE author = ? AND topics NOT NULL"
_FOUND = "SELECT id FROM interests CROSS JOIN topics ON key = topic WHERE author = ?"


def evaluate_authors(pipeline: Pipeline, store: Store, path: Path) -> Scores:
    """Over the topics that the labels use. An author whose topics were loaded is left out: those are no guess."""
    model = TopicModel(pipeline.models.read(MODEL))
    numbers, gold, unknown = model.numbers(), defaultdict[int, set[str]](set), 0
    with store.snapshot() as db:
        if not store.value("SELECT 1 FROM interests"):
            raise BadInput("no author has topics yet. Run `newsgraph authors` first")
        for account in _accounts(path):
            try:
                key = author_key(store, account.owner or account.handle)
            except NotFound:
                unknown += 1
                continue
            for label in account.topics:
                number = numbers.get(label, numbers.get(label.casefold()))
                gold[key].add(label.casefold() if number is None else model.ids[number].casefold())
        scored = {key: wanted for key, wanted in gold.items() if not store.value(_STATED, key)}
        if not scored:
            raise BadInput(f"{path} has no author who is in the graph, and whose topics were not loaded for training")
        used = set[str]().union(*scored.values())
        pairs = [({id.casefold() for (id,) in db.execute(_FOUND, [key])} & used, each) for key, each in scored.items()]
    right = Counter(topic for found, wanted in pairs for topic in found & wanted)
    given = Counter(topic for found, wanted in pairs for topic in (*found, *wanted))
    return {
        "authors": len(scored),
        **summarise([(len(found & wanted), len(found), len(wanted)) for found, wanted in pairs]),
        "macro_f1": round(mean(200 * right[topic] / given[topic] for topic in used), 1),
        "trained_on": len(gold) - len(scored),
        "not_in_graph": unknown,
    }


def _accounts(path: Path) -> Iterator[Account]:
    for source in find_sources([path]):
        with open_table(source, lambda columns: social_kind(columns) == "accounts") as table:
            if social_kind(table.columns) != "accounts":
                raise BadInput("it needs the columns author and topics")
            read = social_reader(source, table, "accounts", ReadOptions()).read
            yield from (account for row in table.rows for account in read(row) if account.topics)
