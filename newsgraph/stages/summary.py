"""The few sentences that sum an article up: those that hold most of its frequent words, and can stand alone."""

from itertools import pairwise
from typing import ClassVar, NamedTuple

import numpy as np

from newsgraph.core.arrays import Floats, Ints, take
from newsgraph.core.kernels import inlined, kernel, no_alloc
from newsgraph.core.record_types import (
    Record,
    Sentence,
)
from newsgraph.core.records import Article
from newsgraph.graph.index.layout import Runs
from newsgraph.linking.batch import LinkedBatch
from newsgraph.models import Models, style_in
from newsgraph.stages.base import Stage
from newsgraph.stages.keywords import KeywordModel, Keywords
from newsgraph.text.alphabet import is_among, keys_of
from newsgraph.text.articles import BODY, article_bounds, text_number
from newsgraph.text.tokens import Texts, first_code, key_of

MODEL = "summary"  # a user's own style
_MOST = 10  # sentences of a summary
_SHORTEST, _LONGEST = 6, 80  # tokens of a sentence
_MAX_SENTENCES = 200  # sentences of an article
_OWN_USE = np.float32(0.98)  # a word counts for its uses in other sentences
_REPEATED_TENTHS = 6  # a sentence repeats one that has more of its words than this
_SAID = -2  # marks a stem
_DEPENDENT = keys_of(
    "i we you he she it they his her its their this that these those "
    "but and so yet also however instead meanwhile separately moreover"
)
_ENDINGS = np.array([ord(mark) for mark in ".!\"')"])


class SummaryStyle(NamedTuple):
    """What makes a good summary. `train summary` fits these to a user's own."""

    sentences: float = 3.0
    early: float = 1.0  # news starts with the point
    fade: float = 100.0  # sentences, after which one is worth half
    brevity: float = 0.3  # the power of a sentence's length that its score is divided by
    title: float = 2.0  # for a word's use there
    heading: float = 0.3  # for what does not end as a statement does
    leaning: float = 0.85  # for what needs the sentence before it


class _Sentences(NamedTuple):
    """Those that are no boilerplate, as spans of tokens."""

    first: Ints
    last: Ints


class SummaryStage(Stage):
    name = "summary"
    tasks: ClassVar = {"summary": "newsgraph.training.summary.evaluate:SUMMARY.evaluate"}
    trainer = "newsgraph.training.summary.finetune:train_summary"

    def __init__(self, models: Models) -> None:
        self.keywords = KeywordModel(models.read("keywords"))
        self.style = style_in(models.read(MODEL) if MODEL in models.paths else {}, SummaryStyle)

    def predict(self, batch: LinkedBatch) -> list[list[tuple[int, int]] | None]:
        """In the order of the text."""
        most = min(max(round(self.style.sentences), 1), _MOST)
        return [spans and sorted(spans) for spans in self.best(batch, most)]

    @classmethod
    def add_to(cls, record: Record, article: Article, found: list[tuple[int, int]] | None) -> None:
        sentences = (Sentence(start=start, end=end, text=article.text[start:end]) for start, end in found or ())
        record["summary"] = None if found is None else list(sentences)

    def best(self, batch: LinkedBatch, most: int) -> list[list[tuple[int, int]] | None]:
        """For each article, so many sentences, the best first."""
        texts, story = batch.texts, np.flatnonzero(~batch.boilerplate)
        sentences = _Sentences(batch.sentences[story], batch.sentences[story + 1])
        titles = sentences.first.searchsorted(article_bounds(texts))
        bodies = sentences.first.searchsorted(texts.first_token[text_number(np.arange(len(batch.articles)), BODY)])
        chosen, bounds = _choose(texts, self.keywords.describe(texts), self.style, sentences, titles, bodies, most)
        _, start, end = batch.locate(*take(sentences, chosen))
        spans = list(zip(start.tolist(), end.tolist(), strict=True))
        each = zip(pairwise(bounds.tolist()), batch.english.tolist(), strict=True)
        return [spans[first:last] if english else None for (first, last), english in each]


@kernel
def _choose(
    texts: Texts, words: Keywords, style: SummaryStyle, sentences: _Sentences, titles: Ints, bodies: Ints, most: int
) -> tuple[Ints, Ints]:
    """The chosen sentences, and where each article's start among them. `titles` and `bodies` are first sentences."""
    chosen, bounds = np.empty(most * len(bodies), np.int64), np.zeros(len(bodies) + 1, np.int64)
    uses, marks = np.zeros(len(words.stem), np.float32), np.full(len(words.stem), -1, np.int32)  # by stem
    stems = Runs(np.zeros(_MAX_SENTENCES + 1, np.int32), np.empty(_MAX_SENTENCES * _LONGEST, np.int32))
    for article, body in enumerate(bodies):
        scores = np.empty(min(titles[article + 1] - body, _MAX_SENTENCES), np.float32)
        read = range(titles[article], body + len(scores))
        for sentence in read:
            for token in range(sentences.first[sentence], sentences.last[sentence]):
                uses[words.stem[texts.tokens.word[token]]] += style.title if sentence < body else 1
        for at in range(len(scores)):
            first, last = sentences.first[body + at], sentences.last[body + at]
            fitness = _fitness(texts, style, first, last) * (1 + style.early / (4 + at)) / (1 + at / style.fade)
            scores[at] = _content(texts, words, first, last if fitness else first, uses, marks, stems, at) * fitness
        kept = bounds[article]
        while kept < bounds[article] + most and len(scores) and scores.max() > 0:
            best = int(scores.argmax())
            chosen[kept] = body + best
            kept += 1
            _drop_repeats(stems.items, stems.bounds, scores, best, marks)
        bounds[article + 1] = kept
        for sentence in read:
            for token in range(sentences.first[sentence], sentences.last[sentence]):
                uses[words.stem[texts.tokens.word[token]]] = 0
    return chosen[: bounds[-1]], bounds


@inlined
def _content(
    texts: Texts, words: Keywords, first: int, last: int, uses: Floats, marks: Ints, stems: Runs, at: int
) -> float:
    """How much the article uses a sentence's distinct stems, which become run `at` of the stems."""
    total, end = np.float32(0), stems.bounds[at]
    for token in range(first, last):
        word = texts.tokens.word[token]
        stem = stems.items[end] = words.stem[word]
        new = (words.weight[word] > 0) & (marks[stem] != first)
        marks[stem] = first
        end += new
        total += new * np.sqrt(uses[stem] - _OWN_USE)
    stems.bounds[at + 1] = end
    return float(total)


@no_alloc
def _fitness(texts: Texts, style: SummaryStyle, first: int, last: int) -> float:
    """How well a sentence stands alone, for its length. Headings, questions and those that need another do not."""
    tokens, text = texts.tokens, texts.characters
    if not _SHORTEST <= last - first <= _LONGEST:
        return 0.0
    fitness: float = (last - first + 5) ** -style.brevity
    ending = text.plain[text.codes[tokens.end[last - 1] - 1]]
    if not is_among(ending, _ENDINGS) or ending == text.codes[tokens.end[last - 1] - 2]:  # "More videos..."
        fitness *= style.heading
    quoted = text.plain[first_code(texts, first)] == ord('"')
    if quoted or is_among(key_of(texts, first), _DEPENDENT):
        fitness *= style.leaning
    return fitness


@no_alloc
def _drop_repeats(stems: Ints, starts: Ints, scores: Floats, said: int, marks: Ints) -> None:
    """Give 0 to a sentence and to those that say it again, as a caption or a teaser often does."""
    for at in range(starts[said], starts[said + 1]):
        marks[stems[at]] = _SAID
    for sentence in range(len(scores)):
        shared = 0
        for at in range(starts[sentence], starts[sentence + 1]):
            shared += marks[stems[at]] == _SAID
        if 10 * shared > _REPEATED_TENTHS * (starts[sentence + 1] - starts[sentence]):
            scores[sentence] = 0
    for at in range(starts[said], starts[said + 1]):
        marks[stems[at]] = -1
