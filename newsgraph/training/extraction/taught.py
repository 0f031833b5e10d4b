"""What the extractor makes of labelled and plain texts, for the fast models to learn from."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from newsgraph.core.arrays import Ints
from newsgraph.core.records import Article, OnProgress, Progress
from newsgraph.linking.batch import LinkedBatch
from newsgraph.pipeline.pipeline import Pipeline
from newsgraph.stages.extraction.candidates import Candidates, every_pairing, find_candidates
from newsgraph.stages.extraction.extractor import Extracted
from newsgraph.stages.extraction.inputs import MAX_TOKENS
from newsgraph.stages.extraction.scores import Scorer, doubtful_findings
from newsgraph.training.common.batches import linked_batches
from newsgraph.training.common.datasets import DataFolder
from newsgraph.training.extraction.datasets import labelled_sets
from newsgraph.training.extraction.examples import labelled_batches
from newsgraph.training.extraction.targets import Targets

# By kind of text, the share that is read of the sentences that look plain.
_SHARES = {"news": 0.12, "business": 0.25, "posts": 1.0, "world": 0.1, "reviews": 1.0}


class Taught(NamedTuple):
    """A batch, and what the extractor made of some of its sentences."""

    batch: LinkedBatch
    candidates: Candidates
    extracted: Extracted
    labelled: Targets | None = None


def taught_labelled(data: DataFolder, pipeline: Pipeline) -> Iterator[Taught]:
    extractor = pipeline.models.once(Scorer).extractor
    sets = [each for each in labelled_sets(data) if any(document.judged for document in each.documents)]
    for _, batch, candidates, targets in labelled_batches(sets, pipeline):
        judged = candidates.sentence[candidates.left[targets.pair_weights.any(axis=1)]]
        sentences = _short(batch, np.union1d(judged, candidates.sentence[targets.end_weights.any(axis=1)]))
        yield Taught(batch, candidates, extractor.read(batch, candidates, sentences), targets)


def taught_texts(texts: Mapping[str, list[Article]], pipeline: Pipeline, progress: OnProgress) -> Iterator[Taught]:
    """The extractor reads every sentence that the present fast models find likely, and a share of the others."""
    scorer, random, done = pipeline.models.once(Scorer), np.random.default_rng(0), 0
    for kind, articles in texts.items():
        for batch in linked_batches(pipeline.at("fast"), articles):
            progress(Progress("Reading news with the extractor", done := done + len(batch.articles), "articles"))
            candidates, count = find_candidates(batch, every_pairing()), len(batch.boilerplate)
            likely = doubtful_findings(candidates, scorer.fast.propose(batch, candidates), count) > 0
            chosen = likely | (random.random(count) < _SHARES[kind])
            sentences = _short(batch, np.flatnonzero(chosen & ~batch.boilerplate))
            yield Taught(batch, candidates, scorer.extractor.read(batch, candidates, sentences))


def _short(batch: LinkedBatch, sentences: Ints) -> Ints:
    return sentences[np.diff(batch.sentences)[sentences] <= MAX_TOKENS]
