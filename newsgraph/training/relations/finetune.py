"""`train relations`: learn to read a graph's own edges in its own articles, by distant supervision."""

from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np

from newsgraph.core.arrays import Bools, Floats, Ints, group_max, pair_hashes
from newsgraph.core.errors import BadInput, option
from newsgraph.core.records import OnProgress, Progress
from newsgraph.graph.articles.writer import stored_articles
from newsgraph.graph.store.database import Store, to_json
from newsgraph.graph.store.triples import SYMMETRIC
from newsgraph.linking.batch import LinkedBatch
from newsgraph.linking.linker import UNLINKED
from newsgraph.pipeline.overrides import OverrideSource
from newsgraph.pipeline.pipeline import Pipeline
from newsgraph.stages.extraction.candidates import Candidates, every_pairing, find_candidates
from newsgraph.stages.extraction.hashed import Model, Weights, chances, logits
from newsgraph.stages.extraction.labels import RELATION_TYPES
from newsgraph.stages.extraction.own_models import OWN
from newsgraph.stages.extraction.scores import Scorer
from newsgraph.text.language import ENGLISH, code_of
from newsgraph.training.common.adopt import adopt, is_better
from newsgraph.training.common.metrics import f_score
from newsgraph.training.common.split import FOLDS, HELD_OUT
from newsgraph.training.relations.examples import Dataset, DatasetBuilder
from newsgraph.training.relations.fit import Examples, Hyperparams, fit

MIN_FACTS = 40  # edges of a type whose two ends share a sentence
MIN_SCORE = 60  # against the graph, which lacks some true facts
_MOST_TYPES = 24
_MOST_SENTENCES = 12  # of one pair of entities, so that the best known do not drown the rest
_MOST_NEGATIVES = 400_000  # pairs with no edge
_LEAK, _LIKELY_TRUE = 0.02, 0.5
_BATCH = 200  # articles
_KEPT = 12_000_000  # tokens that are linked only once, and held in memory meanwhile
_EDGES = """SELECT pair.key, iif(edge.type = 'RELATED_TO', predicate, edge.type),
    head = json_extract(pair.value, '$[0]')
    FROM json_each(?) AS pair CROSS JOIN trusted_relations AS edge
    ON head = json_extract(pair.value, '$[{}]') AND tail = json_extract(pair.value, '$[{}]')
    WHERE edge.type != 'RELATED_TO' OR predicate NOT NULL"""

_score = partial(f_score, beta=0.5)  # a wrong edge is worse than a missing one

Fact = tuple[str, int, int]  # type, head and tail


class RelationReport(NamedTuple):
    """Of one type. The figures are percentages of held-out facts, and None if there were too few to train on."""

    type: str
    facts: int
    outcome: str
    precision: float | None = None
    recall: float | None = None
    adopted: bool = False
    label: str | None = None  # of a predicate


class _Pairs(NamedTuple):
    """The candidates of a batch that have a known entity at both ends."""

    batch: LinkedBatch
    candidates: Candidates
    entities: Ints  # a row for each pair
    edges: set[tuple[int, str, bool]]  # the pair, the type, and whether the left end is the head

    def fact(self, pair: int, type: str, forwards: bool) -> Fact:
        left, right = self.entities[pair].tolist()
        return (type, left, right) if (left < right if type in SYMMETRIC else forwards) else (type, right, left)


def train_relations(
    store: Store, pipeline: Pipeline, types: Sequence[str], language: str, limit: int, progress: OnProgress
) -> list[RelationReport]:
    """The model is kept for the types that it reads well, and better than the shipped one."""
    language = code_of(language)
    newest = "SELECT key FROM articles WHERE coalesce(language, 'en') || '-' LIKE ? || '-%' ORDER BY key DESC LIMIT ?"
    keys = [key for (key,) in store.db.execute(newest, [language, limit])]
    if not keys:
        raise BadInput(f"there is no stored article in the language {language!r} to learn from. `link` some first")

    kept: dict[int, _Pairs] = {}  # from the first reading, for the second

    def pair_batches(task: str, keeping: int = 0) -> Iterator[_Pairs]:
        for at in range(0, len(keys), _BATCH):
            progress(Progress(task, at, "articles", at / len(keys)))
            found = kept.pop(at, None) or _pairs_of(store, pipeline, keys[at : at + _BATCH], language)
            if (keeping := keeping - len(found.batch.texts.tokens.word)) > 0:
                kept[at] = found
            yield found

    facts, pairs = set(), 0
    for found in pair_batches("Looking for the graph's edges", _KEPT):
        facts |= {found.fact(*edge) for edge in found.edges}
        pairs += len(found.entities)
    counts = Counter(type for type, _, _ in facts)
    if types and f"{OWN}-{language}" in pipeline.models.paths:  # a new type adds to those that were learned before
        types = [*types, *Model.from_arrays(pipeline.models.read(f"{OWN}-{language}")).in_use]
    asked = sorted(dict.fromkeys(types or counts), key=lambda type: (-counts[type], type))
    learnable = list(islice((type for type in asked if counts[type] >= MIN_FACTS), _MOST_TYPES))
    too_few = f"too few examples: it takes {MIN_FACTS} edges whose ends share a sentence"
    too_many = f"only the {_MOST_TYPES} commonest types are tried. Name it with {option('types', flag='--type')}"
    outcomes = {type: too_few if counts[type] < MIN_FACTS else too_many for type in asked}
    reports = {type: RelationReport(type, counts[type], outcome) for type, outcome in outcomes.items()}
    if learnable:
        shipped = Scorer(pipeline.models, with_own=False)
        read = _dataset(pair_batches("Reading their sentences"), learnable, _MOST_NEGATIVES / pairs, shipped)
        progress(Progress("Training"))
        reports |= _train(*read, {type: counts[type] for type in learnable}, pipeline, language)
    label = "SELECT label FROM predicates WHERE id = ?"
    return [report._replace(label=store.value(label, report.type)) for report in reports.values()]


def _pairs_of(store: Store, pipeline: Pipeline, keys: list[int], language: str) -> _Pairs:
    articles = [article for _, article in stored_articles(store, keys)]
    batch = pipeline.linked(articles, [language] * len(articles), OverrideSource(store)(articles))
    candidates = find_candidates(batch, every_pairing())
    entities = batch.links.entity[candidates.ends.link[np.column_stack([candidates.left, candidates.right])]]
    known = np.flatnonzero((entities != UNLINKED).all(axis=1))
    pairs = [to_json(entities[known].tolist())]
    edges = {edge for ends in ((0, 1), (1, 0)) for edge in store.db.execute(_EDGES.format(*ends), pairs)}
    return _Pairs(batch, candidates.keeping(known), entities[known], edges)


def _dataset(
    pair_batches: Iterator[_Pairs], types: list[str], share: float, shipped: Scorer
) -> tuple[Dataset, Ints, Bools]:
    """Also the two entities of each pair, and the labels that the shipped models give it.

    `share` is how many of the pairs with no edge are taken.
    """
    builder, taken, theirs, met = DatasetBuilder(types), [], [], Counter[int]()
    for found in pair_batches:
        couple = pair_hashes(found.entities.min(axis=1), found.entities.max(axis=1))
        edges = sorted(edge for edge in found.edges if edge[1] in types)
        wanted = (couple >> 8) % 1000 < 1000 * share
        wanted[[pair for pair, _, _ in edges]] = True
        for pair in np.flatnonzero(wanted).tolist():
            met[couple[pair]] += 1
            wanted[pair] = met[couple[pair]] <= _MOST_SENTENCES
        for pair, type, forwards in edges:
            builder.may_state(pair, type, forwards, found.fact(pair, type, forwards), _LEAK)
        weights = wanted[:, None].repeat(builder.labels, axis=1).astype(np.float32)
        builder.add(found.batch, found.candidates, weights, couple % FOLDS == HELD_OUT)
        taken.append(found.entities[wanted])
        theirs.append(_stated(shipped, found, types)[wanted])
    return builder.build(), np.concatenate(taken), np.concatenate(theirs)


def _stated(shipped: Scorer, found: _Pairs, types: list[str]) -> Bools:
    """By pair and label."""
    stated = np.zeros((len(found.entities), 2 * len(types)), np.bool_)
    if known := [type for type in types if type in RELATION_TYPES]:
        scores = shipped.scores(found.batch)
        scored = scores.candidates.keeping(scores.pairs.rows)
        ours, its = (pair_hashes(each.left, each.right) for each in (found.candidates, scored))
        _, mine, theirs = np.intersect1d(ours, its, return_indices=True)
        for type in known:
            own, at = 2 * types.index(type), 2 * scores.types.index(type)
            stated[mine, own : own + 2] = scores.pairs.of_types[theirs, at : at + 2] > 0
    return stated


def _train(
    dataset: Dataset, entities: Ints, theirs: Bools, counts: dict[str, int], pipeline: Pipeline, language: str
) -> dict[str, RelationReport]:
    """All types are trained at once and adopted one by one, so this takes the steps of `Trainer.run` itself."""
    types = list(counts)
    with ThreadPoolExecutor(2) as pool:  # the kernels let go of the interpreter
        tried, final = pool.map(_fit, [dataset.without_held_out(), dataset.examples])
    own = Model(types, tried, np.zeros(len(types)), dataset.fits)
    scores = chances(logits(own.weights, dataset.examples.features))
    reports, thresholds = {}, np.full(len(types), np.inf)
    for number, type in enumerate(types):
        chance, true = _held_out(dataset, entities, type, number, scores)
        threshold, rival = _best_threshold(chance, true), language == ENGLISH and type in RELATION_TYPES
        new, old = (
            _count(chance >= threshold, true),
            _count(_held_out(dataset, entities, type, number, theirs)[0] > 0, true),
        )
        clear = _score(new.sum(axis=0)) >= MIN_SCORE
        if adopted := bool(clear and is_better(new, old, _score)):
            thresholds[number], outcome = threshold, "adopted"
        elif clear and rival:
            outcome = "the shipped model reads it as well"
        else:
            outcome = "the articles do not state it clearly enough"
        right, predicted, wanted = new.sum(axis=0).tolist()
        precision, recall = (round(100 * right / max(total, 1), 1) for total in (predicted, wanted))
        reports[type] = RelationReport(type, counts[type], outcome, precision, recall, adopted)
    if np.isfinite(thresholds).any():
        adopt(
            pipeline.models.folder, f"{OWN}-{language}", own._replace(weights=final, thresholds=thresholds).to_arrays()
        )
    return reports


def _fit(examples: Examples) -> Weights:
    """A pair that reads like an edge but has none may be a fact that the graph lacks, so it is left out.

    A first model finds those: one too coarse to memorise a pair.
    """
    coarse = fit(examples, Hyperparams(epochs=3, rate=0.03, min_count=20))
    likely_true = chances(logits(coarse, examples.features)) > _LIKELY_TRUE
    likely_true[examples.bags.pair] = False
    epochs = min(max(200_000 // len(likely_true), 8), 40)  # few examples need more rounds to make it sure
    return fit(examples._replace(weights=examples.weights * ~likely_true), Hyperparams(epochs, rate=0.05))


def _held_out(dataset: Dataset, entities: Ints, type: str, number: int, scores: Floats | Bools) -> tuple[Floats, Bools]:
    """For each fact that held-out pairs could state: its best score, and whether the graph has it."""
    bags, facts, said, true = dataset.examples.bags, [], [], []
    for way in range(1 if type in SYMMETRIC else 2):
        ends = np.sort(entities) if type in SYMMETRIC else entities[:, :: 1 - 2 * way]
        fact = pair_hashes(*ends.T)
        true.append(fact[bags.pair[bags.label == 2 * number + way]])
        facts.append(fact[dataset.held_out])
        said.append(scores[dataset.held_out, 2 * number + way])
    distinct, first, group = np.unique(np.concatenate(facts), return_index=True, return_inverse=True)
    return group_max(np.concatenate(said), group)[first], np.isin(distinct, np.concatenate(true))


def _best_threshold(chance: Floats, true: Bools) -> float:
    """Of those that score alike, the nearest to a half."""
    scores = {cut / 100: _score(_count(chance >= cut / 100, true).sum(axis=0)) for cut in range(30, 100, 5)}
    return max(scores, key=lambda cut: (round(float(scores[cut])), -abs(cut - 0.5)))


def _count(said: Bools, true: Bools) -> Ints:
    """The `Counts` of each fact."""
    return np.column_stack([said & true, said, true]).astype(int)
