"""Rebuild the shipped sentiment model from a data folder."""

from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from newsgraph.core.arrays import Floats, owners
from newsgraph.core.records import Article, OnProgress, Progress
from newsgraph.io.sources import find_sources
from newsgraph.linking.batch import LinkedBatch
from newsgraph.models import write_model
from newsgraph.pipeline.pipeline import Pipeline
from newsgraph.stages.sentiment.masking import MARKS, SENTENCE
from newsgraph.stages.sentiment.stage import SENTIMENT
from newsgraph.text.alphabet import TEXT_VERSION
from newsgraph.text.embeddings import Embeddings
from newsgraph.training.common.datasets import Corpus
from newsgraph.training.common.gold import Gold
from newsgraph.training.sentiment.augment import contrasts
from newsgraph.training.sentiment.examples import Examples, lessons_of, marked, together
from newsgraph.training.sentiment.files import read_labels
from newsgraph.training.sentiment.fit import Hyperparams, fit, untrained
from newsgraph.training.sentiment.labels import Judged, drills
from newsgraph.training.sentiment.teacher import Teacher, spelled
from newsgraph.training.sentiment.teacher_labels import Questions, questions
from newsgraph.training.sentiment.vocabulary import common_words, starting_vectors

_SETS = "newsmtsc.train", "sentfin.train", "doc-tweeteval.val"
_REVIEWS = "semeval14-laptops.train"  # only its texts are used: its labels have no licence
_HELD_OUT = 10  # one text in this many, which the teacher never sees, serves to choose settings
_BATCH = 500  # articles
_REGIMEN = Hyperparams(epochs=16, rate=0.006, word_rate=0.015, noise=0.15)


def rebuild_sentiment(corpus: Corpus, pipeline: Pipeline, out: Path, teacher: bool, progress: OnProgress) -> None:
    """`pipeline` is on the data folder's graph. Without the teacher the model learns from the labels alone."""
    sets, drilled = [_labels(corpus, name) for name in _SETS], list(drills(each=200))
    reviews = sorted({judged.text for judged in _labels(corpus, _REVIEWS)})
    news = [gold.article() for gold in corpus.news]
    progress(Progress("Counting words"))
    texts = [*(judged.text for judged in chain(*sets, drilled)), *reviews]
    words = common_words(_batches(pipeline, _articles(texts) + news))
    keys, embeddings = np.array(list(words)), Embeddings(pipeline.models.read("meanings"))
    views = [(embeddings.vectors(embeddings.rows(keys)), 96)]
    taught: list[Examples] = []
    if teacher:
        model = _trained_teacher(pipeline, sets, progress)
        views = [(model.impressions(list(words.values())), 40), (views[0][0], 56)]
        for asked in _questions(pipeline, reviews, corpus.world_news, news):
            progress(Progress("Labelling news", sum(len(each.bounds) - 1 for each in taught), "sentences"))
            taught.append(asked.lessons(model.chances(asked.sentences)))
    labelled = [lessons_of(pipeline, each, names=True) for each in (*sets, drilled)]
    with threadpool_limits(1):
        network = fit(untrained(*starting_vectors(keys, views)), syllabus(labelled, taught), _REGIMEN, progress)
    write_model(out / f"{SENTIMENT}.npz", network.to_arrays(), TEXT_VERSION)


def syllabus(labelled: Sequence[Examples], taught: Sequence[Examples]) -> Examples:
    """No unlabelled news is like the financial headlines, so they count twice."""
    politics, finance, posts, drilled = labelled
    finance = _with_wholes(finance)
    plain = together([politics, finance, finance, posts, drilled, *taught])
    return together([plain, contrasts(plain, 35_000)])


def _with_wholes(lessons: Examples) -> Examples:
    """A headline as a whole is what it is for its targets, where they agree."""
    sentence, wanted = owners(lessons.bounds), lessons.wanted.copy()
    given = np.add.reduceat(wanted, lessons.bounds[:-1]) > 0
    agreed = (lessons.key == MARKS[SENTENCE]) & (given.sum(axis=1) == 1)[sentence]
    wanted[agreed] = given[sentence[agreed]] / 2
    return lessons._replace(wanted=wanted)


def _labels(corpus: Corpus, name: str) -> list[Judged]:
    labelled = read_labels(find_sources([corpus.folder / "labelled" / "sentiment" / f"{name}.jsonl.gz"]))
    kept = {gold.text for gold in corpus.untested(Gold(judged.text) for judged in labelled)}
    return [judged for judged in labelled if judged.text in kept]


def _articles(texts: Sequence[str]) -> list[Article]:
    return [Article(text, "-") for text in texts]


def _batches(pipeline: Pipeline, articles: list[Article]) -> Iterator[LinkedBatch]:
    return (pipeline.linked(articles[at : at + _BATCH]) for at in range(0, len(articles), _BATCH))


def _questions(pipeline: Pipeline, reviews: list[str], world: list[str], news: list[Article]) -> Iterator[Questions]:
    yield questions(pipeline.linked(_articles(reviews)), share=1, word_weight=0.3)
    yield questions(pipeline.linked(_articles(world)), share=0.25, word_weight=0.03)
    yield from (questions(batch, share=0.11, word_weight=0.03) for batch in _batches(pipeline, news))


def _trained_teacher(pipeline: Pipeline, sets: Sequence[list[Judged]], progress: OnProgress) -> Teacher:
    def examples(labelled: list[Judged]) -> list[tuple[list[str], Floats]]:
        batch = pipeline.linked([judged.article() for judged in labelled])
        masked, wanted = marked(batch, labelled, names=True)
        each = zip(spelled(batch, masked), pairwise(masked.bounds), strict=True)
        return [(sentence, wanted[start:end]) for sentence, (start, end) in each if wanted[start:end].any()]

    politics, finance, posts = (examples([one for one in each if not one.held_out(_HELD_OUT)]) for each in sets)
    sentences, wanted = zip(*politics, *politics, *finance[::2], *posts, *examples(list(drills(each=24))), strict=True)
    teacher = Teacher()
    teacher.learn(sentences, wanted, progress)
    return teacher
