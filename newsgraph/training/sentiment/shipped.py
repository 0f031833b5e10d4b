"""Rebuild the shipped sentiment model from a data folder."""

from collections.abc import Iterator, Sequence
from itertools import chain, pairwise

import numpy as np
from threadpoolctl import threadpool_limits

from newsgraph.core.arrays import Floats, owners
from newsgraph.core.records import Article, OnProgress, Progress
from newsgraph.io.sources import find_sources
from newsgraph.models import Arrays
from newsgraph.pipeline.pipeline import Pipeline
from newsgraph.stages.sentiment.masking import MARKS, SENTENCE
from newsgraph.stages.sentiment.stage import SENTIMENT
from newsgraph.text.embeddings import Embeddings
from newsgraph.training.common.batches import linked_batches
from newsgraph.training.common.datasets import TUNING_FOLDS, Build, DataFolder
from newsgraph.training.common.gold import Gold
from newsgraph.training.common.split import is_held_out
from newsgraph.training.sentiment.augment import contrasts
from newsgraph.training.sentiment.examples import Examples, concatenate, examples_of, marked
from newsgraph.training.sentiment.files import read_labels
from newsgraph.training.sentiment.fit import Hyperparams, fit, untrained
from newsgraph.training.sentiment.labels import GoldSentiment, template_sentences
from newsgraph.training.sentiment.teacher import Teacher, spelled
from newsgraph.training.sentiment.teacher_labels import TeacherInput, teacher_input
from newsgraph.training.sentiment.vocabulary import common_words, starting_vectors

_SETS = "newsmtsc.train", "sentfin.train", "doc-tweeteval.val"
_REVIEWS = "semeval14-laptops.train"  # only its texts are used: its labels have no licence
# Made-up sentences, at most. A small data folder gets fewer, or they would drown its labels.
_PER_TEMPLATE, _CONTRASTS = 200, 35_000
_HYPERPARAMS = Hyperparams(epochs=16, rate=0.006, word_rate=0.015, noise=0.15)


def rebuild_sentiment(build: Build) -> dict[str, Arrays]:
    """Without the teacher the model learns from the labels alone."""
    data, pipeline, progress = build.data, build.pipeline(), build.progress
    sets = [_labels(data, name) for name in _SETS]
    templated = list(template_sentences(each=min(_PER_TEMPLATE, sum(map(len, sets)) // 50)))
    reviews = sorted({gold.text for gold in _labels(data, _REVIEWS)})
    news = [gold.article() for gold in data.news]
    progress(Progress("Counting words"))
    texts = [*(gold.text for gold in chain(*sets, templated)), *reviews]
    words = common_words(linked_batches(pipeline, _articles(texts) + news))
    keys, embeddings = np.array(list(words)), Embeddings(pipeline.models.read("meanings"))
    sources = [(embeddings.vectors(embeddings.rows(keys)), 96)]
    teacher_labelled: list[Examples] = []
    if build.teacher:
        model = _trained_teacher(pipeline, sets, progress)
        sources = [(model.word_states(list(words.values())), 40), (sources[0][0], 56)]
        for unlabelled in _unlabelled(pipeline, reviews, data.world_news, news):
            progress(Progress("Labelling news", sum(len(each.bounds) - 1 for each in teacher_labelled), "sentences"))
            teacher_labelled.append(unlabelled.examples(model.chances(unlabelled.sentences)))
    labelled = [examples_of(pipeline, each, names=True) for each in (*sets, templated)]
    with threadpool_limits(1):
        start = untrained(*starting_vectors(keys, sources))
        return {SENTIMENT: fit(start, _training_set(labelled, teacher_labelled), _HYPERPARAMS, progress).to_arrays()}


def _training_set(labelled: Sequence[Examples], teacher_labelled: Sequence[Examples]) -> Examples:
    """No unlabelled news is like the financial headlines, so they count twice."""
    politics, finance, posts, templated = labelled
    finance = _with_wholes(finance)
    plain = concatenate([politics, finance, finance, posts, templated, *teacher_labelled])
    return concatenate([plain, contrasts(plain, min(_CONTRASTS, len(plain.bounds) - 1))])


def _with_wholes(examples: Examples) -> Examples:
    """A headline as a whole is what it is for its targets, where they agree."""
    sentence, wanted = owners(examples.bounds), examples.wanted.copy()
    given = np.add.reduceat(wanted, examples.bounds[:-1]) > 0
    agreed = (examples.key == MARKS[SENTENCE]) & (given.sum(axis=1) == 1)[sentence]
    wanted[agreed] = given[sentence[agreed]] / 2
    return examples._replace(wanted=wanted)


def _labels(data: DataFolder, name: str) -> list[GoldSentiment]:
    labelled = read_labels(find_sources([data.sentiment_file(name)]))
    kept = {gold.text for gold in data.without_test_sentences(Gold(gold.text) for gold in labelled)}
    return [gold for gold in labelled if gold.text in kept]


def _articles(texts: Sequence[str]) -> list[Article]:
    return [Article(text, "-") for text in texts]


def _unlabelled(
    pipeline: Pipeline, reviews: list[str], world: list[str], news: list[Article]
) -> Iterator[TeacherInput]:
    yield teacher_input(pipeline.linked(_articles(reviews)), share=1, word_weight=0.3)
    yield teacher_input(pipeline.linked(_articles(world)), share=0.25, word_weight=0.03)
    yield from (teacher_input(batch, share=0.11, word_weight=0.03) for batch in linked_batches(pipeline, news))


def _trained_teacher(pipeline: Pipeline, sets: Sequence[list[GoldSentiment]], progress: OnProgress) -> Teacher:
    def examples(labelled: list[GoldSentiment]) -> list[tuple[list[str], Floats]]:
        batch = pipeline.linked([gold.article() for gold in labelled])
        masked, wanted = marked(batch, labelled, names=True)
        each = zip(spelled(batch, masked), pairwise(masked.bounds), strict=True)
        return [(sentence, wanted[start:end]) for sentence, (start, end) in each if wanted[start:end].any()]

    training = ([gold for gold in each if not is_held_out(gold.text, TUNING_FOLDS)] for each in sets)
    politics, finance, posts, templated = map(examples, [*training, list(template_sentences(each=24))])
    sentences, wanted = zip(*politics, *politics, *finance[::2], *posts, *templated, strict=True)
    teacher = Teacher()
    teacher.learn(sentences, wanted, progress)
    return teacher
