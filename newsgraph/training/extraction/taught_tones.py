"""Plain sentences with the tone teacher's labels: people labelled too few for so small a model as the extractor."""

from collections.abc import Iterable, Iterator
from random import Random

import numpy as np

from newsgraph.core.arrays import Ints, ranges
from newsgraph.core.records import Article, OnProgress, Progress
from newsgraph.graph.index.variants import ORGANIZATION, PERSON
from newsgraph.pipeline.pipeline import Pipeline
from newsgraph.stages.extraction.inputs import MAX_TOKENS
from newsgraph.text.articles import article_and_field
from newsgraph.training.common.batches import linked_batches
from newsgraph.training.common.datasets import DataFolder
from newsgraph.training.extraction.datasets import LabelledSet, unlabelled_texts
from newsgraph.training.extraction.examples import Example, Tones, examples_of, labelled_batches, labelled_tones
from newsgraph.training.extraction.labels import GoldExtraction
from newsgraph.training.extraction.tone_teacher import Sentence, ToneTeacher, spelled

_SENTENCES = {"news": 23_000, "business": 9_000, "posts": 5_000, "world": 2_000}  # of each kind of text
_LENGTHS = range(6, 56)  # in tokens
_CHANCE, _WEIGHT = 0.4, 1.2
_PARTIES = PERSON, ORGANIZATION  # it saw too few other names to know that "in Ohio" only sets the scene


def train_teacher(teacher: ToneTeacher, sets: list[LabelledSet], pipeline: Pipeline, progress: OnProgress) -> None:
    sentences, wanted = list[Sentence](), []
    for labelled in labelled_batches(sets, pipeline):
        tones, bounds = labelled_tones(labelled).of_tokens > 0, labelled.batch.sentences
        numbers = _holding(np.flatnonzero(tones.any(axis=1)), bounds)
        sentences += spelled(labelled.batch, numbers)
        wanted += [tones[bounds[number] : bounds[number + 1]].astype(np.float32) for number in numbers]
    teacher.learn(sentences, wanted, progress)


def taught_examples(
    teacher: ToneTeacher, data: DataFolder, pipeline: Pipeline, progress: OnProgress
) -> Iterator[Example]:
    drawn, done = [], 0
    for kind, articles in unlabelled_texts(data).items():
        sentences = sorted(set(_sentences_with_parties(articles, pipeline)))
        drawn += Random(0).sample(sentences, min(_SENTENCES[kind], len(sentences)))
    plain = LabelledSet("plain", [GoldExtraction(text, []) for text in drawn], _CHANCE)
    for labelled in labelled_batches([plain], pipeline):
        progress(Progress("Labelling tones", done := done + len(labelled.batch.articles), "sentences"))
        batch, ends = labelled.batch, labelled.candidates.ends
        parties = ends.last[np.isin(ends.type, _PARTIES)] - 1
        numbers, (said, of_tokens) = _holding(parties, batch.sentences), np.zeros((2, batch.sentences[-1], 3))
        said[ranges(*batch.sentences[[numbers, numbers + 1]])] = teacher.tones(list(spelled(batch, numbers)))
        of_tokens[parties] = _WEIGHT * said[parties]
        yield from examples_of(labelled, pipeline, Tones(of_tokens, np.zeros((len(batch.sentences), 3))))


def _holding(tokens: Ints, bounds: Ints) -> Ints:
    """The numbers of the sentences that hold these tokens, and are short enough to be read."""
    numbers = np.unique(bounds.searchsorted(tokens, "right") - 1)
    return numbers[np.diff(bounds)[numbers] <= MAX_TOKENS]


def _sentences_with_parties(articles: Iterable[Article], pipeline: Pipeline) -> Iterator[str]:
    for batch in linked_batches(pipeline.at("fast"), articles):
        bounds = batch.sentences
        numbers = _holding(batch.links.first[np.isin(batch.links.type, _PARTIES)], bounds)
        numbers = numbers[np.isin(np.diff(bounds)[numbers], _LENGTHS) & ~batch.boilerplate[numbers]]
        for text, start, end in zip(*batch.locate(bounds[numbers], bounds[numbers + 1]), strict=True):
            article, field = article_and_field(text)
            yield batch.articles[article].fields[field][start:end]
