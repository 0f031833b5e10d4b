"""The masked sentences that the extractor learns from, each with what it should say."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from newsgraph.core.arrays import Floats
from newsgraph.core.iterables import batches
from newsgraph.encoder.word_pieces import word_pieces
from newsgraph.linking.batch import LinkedBatch
from newsgraph.pipeline.pipeline import Pipeline
from newsgraph.stages.extraction.candidates import Candidates, every_pairing, find_candidates
from newsgraph.stages.extraction.inputs import MAX_TOKENS, MaskedSentence, masked_sentences
from newsgraph.stages.extraction.labels import DETAILS
from newsgraph.text.embeddings import Embeddings
from newsgraph.training.common.batches import BATCH
from newsgraph.training.extraction.datasets import LabelledSet
from newsgraph.training.extraction.targets import Targets, targets_of
from newsgraph.training.sentiment.examples import placed_targets
from newsgraph.training.sentiment.labels import GoldSentiment

_PLAIN = 0.5  # how much rarer a sentence is drawn in which no pair is related, if pairs are all that it teaches


class Wanted(NamedTuple):
    labels: Floats  # by row of the sentence's pairs
    label_weights: Floats
    tones: Floats  # by piece: the chances of negative, neutral and positive, times their weight
    details: Floats  # by piece
    detail_weights: Floats


class Tones(NamedTuple):
    """What is wanted of a batch, as in `Wanted`."""

    of_tokens: Floats
    of_sentences: Floats


class Example(NamedTuple):
    given: MaskedSentence
    wanted: Wanted
    chance: float  # how often it is drawn in an epoch


class LabelledBatch(NamedTuple):
    source: LabelledSet  # with this batch's documents
    batch: LinkedBatch
    candidates: Candidates
    targets: Targets


def labelled_batches(sets: Sequence[LabelledSet], pipeline: Pipeline) -> Iterator[LabelledBatch]:
    for source in sets:
        for documents in batches(source.documents, BATCH):
            batch = pipeline.linked([document.article() for document in documents])
            candidates = find_candidates(batch, every_pairing(), unresolved=source.pronouns)
            targets = targets_of(batch, candidates, documents, source.pronouns)
            yield LabelledBatch(source._replace(documents=documents), batch, candidates, targets)


def examples_of(labelled: LabelledBatch, pipeline: Pipeline, tones: Tones) -> Iterator[Example]:
    (source, batch, candidates, targets), (of_tokens, of_sentences) = labelled, tones
    numbers = np.flatnonzero(np.diff(batch.sentences) <= MAX_TOKENS)
    words = pipeline.models.once(word_pieces), Embeddings(pipeline.models.read("meanings"))
    for given, tokens, positions, ends, pairs in masked_sentences(batch, candidates, numbers, *words):
        labels = np.concatenate([targets.pairs[pairs], targets.ends[ends]])
        weights = np.concatenate([targets.pair_weights[pairs], targets.end_weights[ends]])
        known = weights.any(axis=1)
        given = given._replace(left=given.left[known], right=given.right[known])
        toned, details = np.zeros((len(given.pieces), 3), np.float32), np.zeros((2, len(given.pieces), len(DETAILS)))
        toned[0], toned[positions] = of_sentences[batch.sentences.searchsorted(tokens.start)], of_tokens[tokens]
        details[:, positions] = targets.details[tokens], targets.detail_weights[tokens]
        if known.any() or toned.any():
            columns = labels[known], weights[known] * source.weight, toned, *details
            wanted = Wanted(*(each.astype(np.float16) for each in columns))
            yield Example(given, wanted, source.chance * (1 if labels.any() or toned.any() else _PLAIN))


def labelled_tones(labelled: LabelledBatch) -> Tones:
    source, batch, _, _ = labelled
    of_tokens, of_sentences = np.zeros((len(batch.texts.tokens.word), 3)), np.zeros((len(batch.sentences), 3))
    documents = [GoldSentiment(each.text, each.targets) for each in source.documents]
    for first, last, sign, whole in placed_targets(batch, documents):
        if whole:
            start, end = batch.sentences.searchsorted([first, last - 1], "right") - 1
            of_sentences[start : end + 1, sign + 1] = source.tone_weight / (end + 1 - start)
        else:
            of_tokens[last - 1, sign + 1] = source.tone_weight
    return Tones(of_tokens, of_sentences)
