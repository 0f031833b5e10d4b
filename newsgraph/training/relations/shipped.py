"""Rebuild the shipped relation model from labelled sets."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from newsgraph.core.arrays import Floats, group_offsets
from newsgraph.core.iterables import batches
from newsgraph.core.records import OnProgress, Progress
from newsgraph.models import Arrays
from newsgraph.pipeline.pipeline import Pipeline
from newsgraph.stages.relations.candidates import NAME, Candidates, every_pairing, find_candidates
from newsgraph.stages.relations.model import ANNOUNCED, PAST, Model, logits
from newsgraph.stages.relations.stage import LIKELY, SHIPPED
from newsgraph.text.embeddings import Embeddings
from newsgraph.training.common.datasets import Build
from newsgraph.training.common.split import is_held_out
from newsgraph.training.relations.datasets import LabelledSet, labelled_sets
from newsgraph.training.relations.examples import Dataset, DatasetBuilder
from newsgraph.training.relations.fit import Hyperparams, fit, shares
from newsgraph.training.relations.labels import TYPES, GoldRelations, Span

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


def rebuild_relations(build: Build) -> dict[str, Arrays]:
    """Without the teacher's torch it has no LSTM, and is the less accurate for it."""
    pipeline = build.pipeline()
    dataset = dataset_of(labelled_sets(build.data), pipeline, build.progress)
    examples, thresholds = dataset.examples, np.array([THRESHOLDS[type] for type in TYPES])
    build.progress(Progress("Training the relation model"))
    model = Model(TYPES, fit(examples, Hyperparams(min_count=_COMMON)), thresholds, dataset.fits)
    if build.teacher:
        from newsgraph.training.relations.lstm import fit_lstm

        scores, targets = logits(model.weights, examples.features), np.zeros_like(examples.weights)
        targets[examples.bags.pair, examples.bags.label] = shares(scores, examples.bags)
        # It will read only what the first model lets through.
        likely = (scores[:, :PAST].max(axis=1) > LIKELY - 1.5) | (targets.max(axis=1) > 0.3)
        weights, embeddings = examples.weights * likely[:, None], Embeddings(pipeline.models.read("meanings"))
        lstm = fit_lstm(dataset.passages, targets, weights, embeddings, _EPOCHS, build.progress)
        model = model._replace(network=lstm)
    return {SHIPPED: model.to_arrays()}


def dataset_of(sets: Sequence[LabelledSet], pipeline: Pipeline, progress: OnProgress) -> Dataset:
    builder = DatasetBuilder(TYPES)
    for labelled in sets:
        progress(Progress(f"Reading the relations of {labelled.name}"))
        for documents in batches(labelled.documents, _BATCH):
            _add_batch(builder, labelled._replace(documents=documents), pipeline)
    return builder.build()


def _add_batch(builder: DatasetBuilder, labelled: LabelledSet, pipeline: Pipeline) -> None:
    batch = pipeline.linked([document.article() for document in labelled.documents])
    candidates = find_candidates(batch, every_pairing(), unresolved=labelled.pronouns)
    text, start, end = batch.locate(candidates.ends.first, candidates.ends.last)
    spans, article = list(map(Span, start.tolist(), end.tolist())), text // 2
    weights = np.zeros((len(candidates.left), builder.labels), np.float32)
    bounds = (pairwise(group_offsets(rows, len(batch.articles))) for rows in (article, article[candidates.left]))
    for document, ends, pairs in zip(labelled.documents, *bounds, strict=True):
        own = {at: spans[at] for at in range(*ends)}
        _label_pairs(builder, labelled, document, candidates, own, range(*pairs), weights)
    held_out = np.array([is_held_out(document.id) for document in labelled.documents])[article[candidates.left]]
    builder.add(batch, candidates, weights, held_out)


def _label_pairs(
    builder: DatasetBuilder,
    labelled: LabelledSet,
    document: GoldRelations,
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
        judged = document.covers(spans[left], spans[right])
        if judged or document.judged_pair:
            by_chains[ends.chain[left], ends.chain[right]].append(pair)
        if judged:
            weights[pair, labels] = labelled.weight
    named = {at: span for at, span in spans.items() if labelled.pronouns or ends.form[at] == NAME}
    for fact in document.relations:
        heads, tails = ({ends.chain[at] for at in named if named[at].is_in(side)} for side in (fact.head, fact.tail))
        for forwards, lefts, rights in ((True, heads, tails), (False, tails, heads)):
            label = builder.label(fact.type, forwards)
            for pair in (pair for left in lefts for right in rights for pair in by_chains[left, right]):
                weights[pair, label] = 0 if fact.optional else labelled.weight
                if not fact.optional:
                    builder.may_state(pair, label, (labelled.name, id(fact)), labelled.leak)
                if fact.status and spans[candidates.left[pair]].is_in(fact.head + fact.tail):
                    weights[pair, PAST:] = labelled.weight
                    if fact.status != "current":
                        tense = builder.labels + (PAST if fact.status == "past" else ANNOUNCED)
                        builder.may_state(pair, tense, (labelled.name, id(fact), fact.status), 0)
