"""Train the shipped relation model on labelled sets."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from zlib import crc32

import numpy as np

from newsgraph.core.arrays import Floats, group_offsets
from newsgraph.core.records import OnProgress, Progress
from newsgraph.pipeline.pipeline import Pipeline
from newsgraph.stages.relations.candidates import NAME, Candidates, every_pairing, find_candidates
from newsgraph.stages.relations.model import ANNOUNCED, PAST, Model, logits
from newsgraph.stages.relations.stage import LIKELY
from newsgraph.text.embeddings import Embeddings
from newsgraph.training.common.datasets import Corpus
from newsgraph.training.relations.datasets import LabelledSet, labelled_sets
from newsgraph.training.relations.examples import Course, Notebook
from newsgraph.training.relations.fit import Examples, Hyperparams, fit, shares
from newsgraph.training.relations.labels import TYPES, Judged, Span

_BATCH = 300  # documents
_COMMON = 12  # uses of a feature
_EPOCHS = 16
# About where a held-out edge between two known entities is as often right as wrong. Most lie far above it.
THRESHOLDS = dict.fromkeys(TYPES, 0.45) | {
    "WORKS_FOR": 0.75,
    "FOUNDED_BY": 0.7,
    "BORN_IN": 0.6,
    "CEO_OF": 0.6,
    "HEADQUARTERED_IN": 0.6,
    "SPOUSE_OF": 0.6,
    "SUBSIDIARY_OF": 0.5,
}


def train_relations(corpus: Corpus, pipeline: Pipeline, with_torch: bool, progress: OnProgress) -> Model:
    """Without torch it has no network, and is the less accurate for it."""
    course = course_of(labelled_sets(corpus), pipeline, progress)
    return model_of(
        course, course.lessons, Embeddings(pipeline.models.read("meanings")) if with_torch else None, progress
    )


def model_of(course: Course, lessons: Examples, embeddings: Embeddings | None, progress: OnProgress) -> Model:
    progress(Progress("Training the relation model"))
    thresholds = np.array([THRESHOLDS[type] for type in TYPES])
    model = Model(TYPES, fit(lessons, Hyperparams(min_count=_COMMON)), thresholds, course.fits)
    if not embeddings:
        return model
    from newsgraph.training.relations.lstm import fit_reader

    scores, targets = logits(model.weights, lessons.features), np.zeros_like(lessons.weights)
    targets[lessons.bags.pair, lessons.bags.label] = shares(scores, lessons.bags)
    # It will read only what the first model lets through.
    likely = (scores[:, :PAST].max(axis=1) > LIKELY - 1.5) | (targets.max(axis=1) > 0.3)
    weights = lessons.weights * likely[:, None]
    return model._replace(network=fit_reader(course.passages, targets, weights, embeddings, _EPOCHS, progress))


def is_held_out(document: Judged) -> bool:
    return crc32(str(document.id).encode()) % 5 == 0


def course_of(sets: Sequence[LabelledSet], pipeline: Pipeline, progress: OnProgress) -> Course:
    notebook = Notebook(TYPES)
    for labelled in sets:
        progress(Progress(f"Reading the relations of {labelled.name}"))
        for at in range(0, len(labelled.documents), _BATCH):
            _note(notebook, labelled._replace(documents=labelled.documents[at : at + _BATCH]), pipeline)
    return notebook.course()


def _note(notebook: Notebook, labelled: LabelledSet, pipeline: Pipeline) -> None:
    batch = pipeline.linked([document.article() for document in labelled.documents])
    candidates = find_candidates(batch, every_pairing(), unresolved=labelled.pronouns)
    text, start, end = batch.locate(candidates.ends.first, candidates.ends.last)
    spans, article = list(map(Span, start.tolist(), end.tolist())), text // 2
    weights = np.zeros((len(candidates.left), notebook.labels), np.float32)
    bounds = (pairwise(group_offsets(rows, len(batch.articles))) for rows in (article, article[candidates.left]))
    for document, ends, pairs in zip(labelled.documents, *bounds, strict=True):
        _judge(notebook, labelled, document, candidates, {at: spans[at] for at in range(*ends)}, range(*pairs), weights)
    held_out = np.array(list(map(is_held_out, labelled.documents)))[article[candidates.left]]
    notebook.add(batch, candidates, weights, held_out)


def _judge(
    notebook: Notebook,
    labelled: LabelledSet,
    document: Judged,
    candidates: Candidates,
    spans: dict[int, Span],
    pairs: range,
    weights: Floats,
) -> None:
    """Fill in the weights of one document's pairs, and put those that may state a fact into its bag."""
    ends, by_chains = candidates.ends, defaultdict(list)
    labels = [2 * TYPES.index(type) + way for type in document.judged for way in (0, 1)]
    for pair in pairs:
        left, right = candidates.left[pair], candidates.right[pair]
        judged = document.has_judged(spans[left], spans[right])
        if judged or document.judged_pair:
            by_chains[ends.chain[left], ends.chain[right]].append(pair)
        if judged:
            weights[pair, labels] = labelled.weight
    for fact in document.relations:
        heads, tails = (
            {
                ends.chain[at]
                for at, span in spans.items()
                if span.is_in(side) and (labelled.pronouns or ends.form[at] == NAME)
            }
            for side in (fact.head, fact.tail)
        )
        for forwards, lefts, rights in ((True, heads, tails), (False, tails, heads)):
            label = notebook.label(fact.type, forwards)
            for pair in (pair for left in lefts for right in rights for pair in by_chains[left, right]):
                weights[pair, label] = 0 if fact.optional else labelled.weight
                if not fact.optional:
                    notebook.may_state(pair, label, (labelled.name, id(fact)), labelled.leak)
                if fact.status and spans[candidates.left[pair]].is_in(fact.head + fact.tail):
                    weights[pair, PAST:] = labelled.weight
                    if fact.status != "current":
                        tense = notebook.labels + (PAST if fact.status == "past" else ANNOUNCED)
                        notebook.may_state(pair, tense, (labelled.name, id(fact), fact.status), 0)
