"""The few sentences that sum an article up: those that hold most of what it dwells on, and can stand alone."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from newsgraph.core.arrays import Floats, Ints
from newsgraph.core.kernels import kernel, no_alloc
from newsgraph.linking.batch import LinkedBatch
from newsgraph.models import Models, style_in
from newsgraph.stages.keywords import Glossary, Keywords
from newsgraph.text.alphabet import is_among, keys_of
from newsgraph.text.tokens import Texts

MODEL = "summary"  # a user's own style
_MOST = 10  # sentences of a summary
_SHORTEST, _LONGEST = 6, 80  # tokens of a sentence
_READ = 200  # sentences of an article
_OWN_USE = np.float32(0.98)  # a word counts for its uses in other sentences
_LEANING = keys_of(
    "i we you he she it they his her its their this that these those "
    "but and so yet also however instead meanwhile separately moreover"
)
_ENDINGS = np.array([ord(mark) for mark in ".!\"')"])


class SummaryStyle(NamedTuple):
    """What makes a good summary. `train summary` fits these to a user's own."""

    sentences: float = 3.0
    early: float = 1.0  # news starts with the point
    fade: float = 100.0  # sentences, after which one is worth half
    brevity: float = 0.3  # the power of a sentence's length that its worth is divided by
    title: float = 2.0  # for a word's use there
    heading: float = 0.3  # for what does not end as a statement does
    leaning: float = 0.85  # for what needs the sentence before it


class SummaryStage:
    def __init__(self, models: Models) -> None:
        self.glossary = Glossary(models.read("keywords"))
        self.style = style_in(models.read(MODEL) if MODEL in models.paths else {}, SummaryStyle)

    def read(self, batch: LinkedBatch) -> list[list[tuple[int, int]] | None]:
        """In the order of the text."""
        most = min(max(round(self.style.sentences), 1), _MOST)
        return [spans and sorted(spans) for spans in self.best(batch, most)]

    def best(self, batch: LinkedBatch, most: int) -> list[list[tuple[int, int]] | None]:
        """For each article, so many sentences, the best first."""
        sentences, texts = batch.sentences, batch.texts
        first_sentence = np.searchsorted(sentences, texts.first_token)
        chosen, bounds = _choose(texts, self.glossary.describe(texts), self.style, sentences, first_sentence, most)
        _, start, end = batch.locate(sentences[chosen], sentences[chosen + 1])
        spans = list(zip(start.tolist(), end.tolist(), strict=True))
        each = zip(pairwise(bounds.tolist()), batch.english.tolist(), strict=True)
        return [spans[first:last] if english else None for (first, last), english in each]


@kernel
def _choose(
    texts: Texts, words: Keywords, style: SummaryStyle, sentences: Ints, first_sentence: Ints, most: int
) -> tuple[Ints, Ints]:
    """The sentences, and where each article's start among them."""
    count, word = len(first_sentence) // 2, texts.tokens.word
    chosen, bounds = np.empty(most * count, np.int64), np.zeros(count + 1, np.int64)
    uses, met_in = np.zeros(len(words.stem), np.float32), np.full(len(words.stem), -1, np.int32)
    stems, starts = np.empty(_READ * _LONGEST, np.int32), np.zeros(_READ + 1, np.int32)  # of each sentence, once
    scores = np.empty(_READ, np.float32)
    for article in range(count):
        title, body = first_sentence[2 * article], first_sentence[2 * article + 1]
        size = min(first_sentence[2 * article + 2] - body, _READ)
        for token in range(sentences[title], sentences[body + size]):
            uses[words.stem[word[token]]] += style.title if token < sentences[body] else 1
        for at in range(size):
            first, last, end, worth = sentences[body + at], sentences[body + at + 1], starts[at], np.float32(0)
            fitness = _fitness(texts, style, first, last) * (1 + style.early / (4 + at)) / (1 + at / style.fade)
            for token in range(first, last if fitness else first):
                stem = words.stem[word[token]]
                new = (words.weight[word[token]] > 0) & (met_in[stem] != body + at)
                met_in[stem], stems[end], end = body + at, stem, end + new
                worth += new * np.sqrt(uses[stem] - _OWN_USE)
            starts[at + 1], scores[at] = end, worth * fitness
        kept = bounds[article]
        while kept < bounds[article] + most and size and scores[:size].max() > 0:
            best = int(scores[:size].argmax())
            chosen[kept], kept = body + best, kept + 1
            _drop_repeats(stems, starts, scores[:size], best, met_in)
        bounds[article + 1] = kept
        for token in range(sentences[title], sentences[body + size]):
            uses[words.stem[word[token]]] = 0
    return chosen[: bounds[-1]], bounds


@no_alloc
def _fitness(texts: Texts, style: SummaryStyle, first: int, last: int) -> float:
    """How well a sentence stands alone, for its length. Headings, questions, and those that lean on another do not."""
    tokens, text = texts.tokens, texts.characters
    if not _SHORTEST <= last - first <= _LONGEST:
        return 0.0
    fitness: float = (last - first + 5) ** -style.brevity
    ending = text.plain[text.codes[tokens.end[last - 1] - 1]]
    if not is_among(ending, _ENDINGS) or ending == text.codes[tokens.end[last - 1] - 2]:  # "More videos..."
        fitness *= style.heading
    quoted = text.plain[text.codes[tokens.start[first]]] == ord('"')
    if quoted or is_among(texts.words.key[tokens.word[first]], _LEANING):
        fitness *= style.leaning
    return fitness


@no_alloc
def _drop_repeats(stems: Ints, starts: Ints, scores: Floats, said: int, marks: Ints) -> None:
    """Of a sentence, itself included. A caption or a teaser often says again what the story does."""
    for at in range(starts[said], starts[said + 1]):
        marks[stems[at]] = -2
    for sentence in range(len(scores)):
        shared = 0
        for at in range(starts[sentence], starts[sentence + 1]):
            shared += marks[stems[at]] == -2
        if 10 * shared > 6 * (starts[sentence + 1] - starts[sentence]):
            scores[sentence] = 0
    for at in range(starts[said], starts[said + 1]):
        marks[stems[at]] = -1
