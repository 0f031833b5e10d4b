"""`train relations`: learn to read a graph's own edges in its own articles, with no labelling."""

from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from typing import NamedTuple

import numpy as np

from newsgraph.core.arrays import Bools, Floats, Ints, group_max, pair_hashes
from newsgraph.core.errors import BadInput
from newsgraph.core.records import OnProgress, Progress
from newsgraph.graph.articles.writer import stored_articles
from newsgraph.graph.facts.statements import SYMMETRIC
from newsgraph.graph.store.database import Store, to_json
from newsgraph.linking.batch import LinkedBatch
from newsgraph.linking.linker import UNLINKED
from newsgraph.models import write_model
from newsgraph.pipeline.overrides import OverrideSource
from newsgraph.pipeline.pipeline import Pipeline
from newsgraph.stages.relations.candidates import Candidates, every_pairing, find_candidates
from newsgraph.stages.relations.model import Model, Weights, chances, logits
from newsgraph.stages.relations.stage import OWN, SHIPPED
from newsgraph.text.alphabet import TEXT_VERSION
from newsgraph.text.language import ENGLISH, code_of
from newsgraph.training.relations.examples import Course, Notebook
from newsgraph.training.relations.fit import Examples, Hyperparams, fit

MIN_FACTS = 40  # edges of a type whose two ends share a sentence
MIN_MERIT = 0.6  # against the graph, which lacks some true facts
_MOST_TYPES = 24
_MOST_SENTENCES = 12  # of one pair of entities, so that the famous do not drown the rest
_MOST_NEGATIVES = 400_000  # pairs with no edge
_LEAK, _SUSPECT = 0.02, 0.5
_BATCH = 200  # articles
_KEPT = 12_000_000  # tokens that are linked only once, and held in memory meanwhile
_EDGES = """SELECT pair.key, iif(edge.type = 'RELATED_TO', predicate, edge.type),
    head = json_extract(pair.value, '$[0]')
    FROM json_each(?) AS pair CROSS JOIN trusted_relations AS edge
    ON head = json_extract(pair.value, '$[{}]') AND tail = json_extract(pair.value, '$[{}]')
    WHERE edge.type != 'RELATED_TO' OR predicate NOT NULL"""

Fact = tuple[str, int, int]  # type, head and tail


class Trial(NamedTuple):
    """Of one type. The figures are percentages of held-out facts, and None if there were too few to train on."""

    type: str
    facts: int
    outcome: str
    precision: float | None = None
    recall: float | None = None
    adopted: bool = False
    label: str | None = None  # of a predicate


class _Sighting(NamedTuple):
    """The candidates of a batch that have a known entity at both ends."""

    batch: LinkedBatch
    candidates: Candidates
    entities: Ints  # a row for each pair
    edges: set[tuple[int, str, bool]]  # the pair, the type, and whether the left end is the head

    def fact(self, pair: int, type: str, forwards: bool) -> Fact:
        left, right = self.entities[pair].tolist()
        return (type, left, right) if (left < right if type in SYMMETRIC else forwards) else (type, right, left)


def train_distant(
    store: Store, pipeline: Pipeline, types: Sequence[str], language: str, limit: int, progress: OnProgress
) -> list[Trial]:
    """The model is kept for the types that it reads well, and better than the shipped one."""
    language = code_of(language)
    newest = "SELECT key FROM articles WHERE coalesce(language, 'en') || '-' LIKE ? || '-%' ORDER BY key DESC LIMIT ?"
    keys = [key for (key,) in store.db.execute(newest, [language, limit])]
    if not keys:
        raise BadInput(f"there is no stored article in the language {language!r} to learn from. `link` some first")

    kept: dict[int, _Sighting] = {}  # from the first reading, for the second

    def sightings(task: str, keeping: int = 0) -> Iterator[_Sighting]:
        for at in range(0, len(keys), _BATCH):
            progress(Progress(task, at, "articles", at / len(keys)))
            seen = kept.pop(at, None) or _sight(store, pipeline, keys[at : at + _BATCH], language)
            if (keeping := keeping - len(seen.batch.texts.tokens.word)) > 0:
                kept[at] = seen
            yield seen

    facts, pairs = set(), 0
    for seen in sightings("Looking for the graph's edges", _KEPT):
        facts |= {seen.fact(*edge) for edge in seen.edges}
        pairs += len(seen.entities)
    counts = Counter(type for type, _, _ in facts)
    if types and OWN + language in pipeline.models.paths:  # a new type adds to those that were learned before
        types = [*types, *Model.from_arrays(pipeline.models.read(OWN + language)).in_use]
    asked = sorted(dict.fromkeys(types or counts), key=lambda type: (-counts[type], type))
    learnable = list(islice((type for type in asked if counts[type] >= MIN_FACTS), _MOST_TYPES))
    trials = {
        type: Trial(type, counts[type], f"too few examples: it takes {MIN_FACTS} edges whose ends share a sentence")
        if counts[type] < MIN_FACTS
        else Trial(type, counts[type], f"only the {_MOST_TYPES} commonest types are tried. Name it with --type")
        for type in asked
    }
    if learnable:
        course, entities = _course(sightings("Reading their sentences"), learnable, _MOST_NEGATIVES / pairs)
        progress(Progress("Training"))
        trials |= _try(course, entities, {type: counts[type] for type in learnable}, pipeline, language)
    label = "SELECT label FROM predicates WHERE id = ?"
    return [trial._replace(label=store.value(label, trial.type)) for trial in trials.values()]


def _sight(store: Store, pipeline: Pipeline, keys: list[int], language: str) -> _Sighting:
    articles = [article for _, article in stored_articles(store, keys)]
    batch = pipeline.linked(articles, [language] * len(articles), OverrideSource(store)(articles))
    candidates = find_candidates(batch, every_pairing())
    entities = batch.links.entity[candidates.ends.link[np.column_stack([candidates.left, candidates.right])]]
    known = np.flatnonzero((entities != UNLINKED).all(axis=1))
    pairs = [to_json(entities[known].tolist())]
    edges = {edge for ends in ((0, 1), (1, 0)) for edge in store.db.execute(_EDGES.format(*ends), pairs)}
    return _Sighting(batch, candidates.keeping(known), entities[known], edges)


def _course(sightings: Iterator[_Sighting], types: list[str], share: float) -> tuple[Course, Ints]:
    """Also the two entities of each pair. `share` is how many of the pairs with no edge are taken."""
    notebook, taken, met = Notebook(types), [], Counter[int]()
    for seen in sightings:
        couple = pair_hashes(seen.entities.min(axis=1), seen.entities.max(axis=1))
        edges = sorted(edge for edge in seen.edges if edge[1] in types)
        wanted = (couple >> 8) % 1000 < 1000 * share
        wanted[[pair for pair, _, _ in edges]] = True
        for pair in np.flatnonzero(wanted).tolist():
            met[couple[pair]] += 1
            wanted[pair] = met[couple[pair]] <= _MOST_SENTENCES
        for pair, type, forwards in edges:
            notebook.may_state(pair, notebook.label(type, forwards), seen.fact(pair, type, forwards), _LEAK)
        weights = wanted[:, None].repeat(notebook.labels, axis=1).astype(np.float32)
        notebook.add(seen.batch, seen.candidates, weights, couple % 5 == 0)
        taken.append(seen.entities[wanted])
    return notebook.course(), np.concatenate(taken)


def _try(course: Course, entities: Ints, counts: dict[str, int], pipeline: Pipeline, language: str) -> dict[str, Trial]:
    types = list(counts)
    with ThreadPoolExecutor(2) as pool:  # the kernels let go of the interpreter
        tried, final = pool.map(_fit, [course.without_held_out(), course.lessons])
    own = Model(types, tried, np.zeros(len(types)), course.fits)
    shipped = Model.from_arrays(pipeline.models.read(SHIPPED))
    scores, theirs = (chances(logits(model.weights, course.lessons.features)) for model in (own, shipped))
    trials, thresholds = {}, np.full(len(types), np.inf)
    for number, type in enumerate(types):
        threshold, precision, recall = _best_cut(*_held_out(course, entities, type, number, scores, number))
        outcome = "adopted"
        if _merit(precision, recall) < MIN_MERIT:
            outcome = "the articles do not state it clearly enough"
        elif language == ENGLISH and type in shipped.types:
            at = shipped.types.index(type)
            chance, true = _held_out(course, entities, type, number, theirs, at)
            if _merit(*_precision_and_recall(chance >= shipped.thresholds[at], true)) >= _merit(precision, recall):
                outcome = "the shipped model reads it as well"
        thresholds[number] = threshold if outcome == "adopted" else np.inf
        figures = round(100 * precision, 1), round(100 * recall, 1)
        trials[type] = Trial(type, counts[type], outcome, *figures, adopted=outcome == "adopted")
    if np.isfinite(thresholds).any():
        model = own._replace(weights=final, thresholds=thresholds)
        write_model(pipeline.models.folder / f"{OWN}{language}.npz", model.to_arrays(), TEXT_VERSION)
    return trials


def _fit(lessons: Examples) -> Weights:
    """A pair that reads like an edge but has none may be a fact that the graph lacks, so it is no lesson.

    A first model finds those: one too coarse to learn a pair by heart.
    """
    coarse = fit(lessons, Hyperparams(epochs=3, rate=0.03, min_count=20))
    suspect = chances(logits(coarse, lessons.features)) > _SUSPECT
    suspect[lessons.bags.pair] = False
    epochs = min(max(200_000 // len(suspect), 8), 40)  # few lessons need more rounds to make it sure
    return fit(lessons._replace(weights=lessons.weights * ~suspect), Hyperparams(epochs, rate=0.05))


def _held_out(course: Course, entities: Ints, type: str, own: int, scores: Floats, at: int) -> tuple[Floats, Bools]:
    """For each fact that held-out pairs could state: its best score, and whether the graph has it.

    `own` is the type's number in the course, and `at` in the scores.
    """
    bags, facts, said, true = course.lessons.bags, [], [], []
    for way in range(1 if type in SYMMETRIC else 2):
        ends = np.sort(entities) if type in SYMMETRIC else entities[:, :: 1 - 2 * way]
        fact = pair_hashes(*ends.T)
        true.append(fact[bags.pair[bags.label == 2 * own + way]])
        facts.append(fact[course.held_out])
        said.append(scores[course.held_out, 2 * at + way])
    distinct, first, number = np.unique(np.concatenate(facts), return_index=True, return_inverse=True)
    return group_max(np.concatenate(said), number)[first], np.isin(distinct, np.concatenate(true))


def _best_cut(chance: Floats, true: Bools) -> tuple[float, float, float]:
    """A threshold, with its precision and recall."""
    cuts = [(cut / 100, *_precision_and_recall(chance >= cut / 100, true)) for cut in range(30, 100, 5)]
    return max(cuts, key=lambda cut: (round(_merit(*cut[1:]), 2), -abs(cut[0] - 0.5)))


def _precision_and_recall(said: Bools, true: Bools) -> tuple[float, float]:
    right = int((said & true).sum())
    return right / max(int(said.sum()), 1), right / max(int(true.sum()), 1)


def _merit(precision: float, recall: float) -> float:
    """F0.5, since a wrong edge is worse than a missing one."""
    return 1.25 * precision * recall / max(0.25 * precision + recall, 1e-9)
