"""The key phrases of an article: the noun phrases and names that it repeats, or opens with."""

from functools import lru_cache
from itertools import pairwise
from typing import ClassVar, NamedTuple

import numpy as np

from newsgraph.core.arrays import Bools, Floats, Ints, Lookup, claim, mix, new_table, number_of
from newsgraph.core.kernels import inlined, kernel, no_alloc
from newsgraph.core.records import TYPES
from newsgraph.linking.batch import LinkedBatch
from newsgraph.linking.linker import UNLINKED, Links
from newsgraph.models import Models, style_in
from newsgraph.stages.base import Stage
from newsgraph.stages.keywords import HEAD, MODIFIER, KeywordModel, Keywords
from newsgraph.text.articles import article_count, article_tokens, fields_of
from newsgraph.text.tokens import SMALL, Texts, case_of, first_code

MODEL = "phrases"  # a user's own: keywords and a style
PHRASES = 10
_WORDS = 3  # of a phrase that is no name, at most
_MAX_TOKENS = 3000  # tokens of an article
_LONGEST = 80  # characters
_MIN_WEIGHT = 0.2  # the weight under which a word is in no phrase: "new", "year"
_HEADLINE_PENALTY = 3  # divides the score of words that stand together once, and end with a capital


class PhraseStyle(NamedTuple):
    """What makes a good key phrase. `train phrases` fits these to a user's own."""

    early: float = 1.0  # what the first word gains over a late one
    reach: float = 60.0  # tokens, after which half of that is gone
    repeats: float = 0.5  # the power of a phrase's uses
    two_words: float = 2**-0.6  # beside one word
    three_words: float = 3**-0.6
    once: float = 0.6  # for several words that stand together only once
    yielding: float = 2.0  # a word gives way to a phrase that has one in so many of its uses
    person: float = 0.7
    organization: float = 0.7
    location: float = 0.55
    product: float = 0.7
    other: float = 0.45


class _Weights(NamedTuple):
    """A style, as the kernels look it up."""

    by_position: Floats
    by_uses: Floats
    by_size: Floats
    by_type: Floats
    once: float
    yielding: float

    @classmethod
    @lru_cache(1)
    def of(cls, style: PhraseStyle) -> "_Weights":
        counts = np.arange(_MAX_TOKENS + 1)
        tables = (
            1 + style.early * style.reach / (style.reach + counts),
            np.abs(counts - 0.5) ** style.repeats,
            [1, 1, style.two_words, style.three_words],
            [getattr(style, type) for type in TYPES],
        )
        by_position, by_uses, by_size, by_type = (np.array(table, np.float32) for table in tables)
        return cls(by_position, by_uses, by_size, by_type, style.once, style.yielding)


class _Counts(NamedTuple):
    """One article's candidate phrases, in order of first appearance."""

    first: Ints  # of the use that is shown
    last: Ints
    uses: Ints
    weight: Floats  # more for one that comes early
    parts: Ints  # two candidates, or -1: this one less its first word, and that word
    lookup: Lookup  # from a phrase's hash to its row
    size: Ints  # one number: how many rows are filled


class PhraseStage(Stage):
    name = "phrases"
    tasks: ClassVar = {"phrases": "newsgraph.training.phrases.evaluate:PHRASES.evaluate"}
    trainer = "newsgraph.training.phrases.finetune:train_phrases"

    def __init__(self, models: Models) -> None:
        arrays = models.read(MODEL if MODEL in models.paths else "keywords")
        self.keywords = KeywordModel(arrays)
        self.style = style_in(arrays, PhraseStyle)

    def predict(self, batch: LinkedBatch) -> list[list[str] | None]:
        words, weights = self.keywords.describe(batch.texts), _Weights.of(self.style)
        first, last, bounds = _phrases(batch.texts, words, weights, batch.links, batch.first_link, batch.in_boilerplate)
        fields = fields_of(batch.articles)
        spans = zip(*(column.tolist() for column in batch.locate(first, last)), strict=True)
        phrases = [" ".join(fields[text][start:end].split()) for text, start, end in spans]
        each = zip(pairwise(bounds.tolist()), batch.english.tolist(), strict=True)
        return [phrases[start:end] if english else None for (start, end), english in each]


@kernel
def _phrases(
    texts: Texts, words: Keywords, weights: _Weights, links: Links, first_link: Ints, in_boilerplate: Bools
) -> tuple[Ints, ...]:
    """The spans of each article's best phrases, and where each article's start among them."""
    first, last = np.empty((2, PHRASES * article_count(texts)), np.int64)
    bounds = np.zeros(article_count(texts) + 1, np.int64)
    shown_in = np.full(len(words.stem), -1, np.int32)
    for article in range(article_count(texts)):
        counts = _count(texts, words, weights, links, first_link[article], article, in_boilerplate)
        scores = _scores(texts, weights, counts)
        kept = bounds[article]
        while kept < bounds[article] + PHRASES and len(scores):
            best = scores.argmax()
            if scores[best] <= 0:
                break
            scores[best] = 0
            first[kept], last[kept] = counts.first[best], counts.last[best]
            kept += _says_more(texts, words, first[kept], last[kept], shown_in, article)
        bounds[article + 1] = kept
    return first[: bounds[-1]], last[: bounds[-1]], bounds


@kernel
def _count(
    texts: Texts, words: Keywords, weights: _Weights, links: Links, link: int, article: int, in_boilerplate: Bools
) -> _Counts:
    """Every name of an article, from its first link on, and every noun with up to two of the words that qualify it."""
    start = article_tokens(texts, article).start
    end = min(article_tokens(texts, article).stop, start + _MAX_TOKENS)
    counts = _no_counts(end - start)
    token = floor = start
    while token < end:
        floor = token if texts.tokens.opens[token] else floor
        early = weights.by_position[token - start]
        named = link < len(links.first) and links.first[link] == token
        if in_boilerplate[token]:
            token, link = token + 1, link + named
            continue
        if named:
            floor = links.last[link]
            key = links.key[link] if links.entity[link] == UNLINKED else mix(links.entity[link], 0)
            row = _add_use(counts, key, token, floor, early * weights.by_type[links.type[link]])
            if counts.last[row] - counts.first[row] == 1 < floor - token:  # the title's "Musk" is "Elon Musk"
                counts.first[row], counts.last[row] = token, floor
            token, link = floor, link + 1
            continue
        if _can_be(HEAD, texts, words, token) and not _hyphen(texts, token + 1):
            _count_nouns(texts, words, weights, counts, floor, token, early)
        token += 1
    return counts


@kernel
def _no_counts(tokens: int) -> _Counts:
    """With room for the phrases of so many tokens."""
    table, room = new_table(2 * tokens), _WORDS * tokens
    first, last, uses = np.empty((3, room), np.int32)
    lookup, parts = Lookup(table, np.full(len(table), -1, np.int32)), np.empty((room, 2), np.int32)
    return _Counts(first, last, uses, np.empty(room, np.float32), parts, lookup, np.zeros(1, np.int64))


@inlined
def _count_nouns(
    texts: Texts, words: Keywords, weights: _Weights, counts: _Counts, floor: int, noun: int, early: float
) -> None:
    """The phrases that end at a noun, and start no earlier than `floor`."""
    key = size = 0
    first, row, weight = noun, -1, np.float32(0)  # of the phrase so far
    while first >= floor and size < _WORDS:
        word = texts.tokens.word[first]
        key = mix(key, words.stem[word])
        weight += words.weight[word]
        size += 1
        if _hyphen(texts, first - 1):
            first -= 2
            continue
        shorter, row = row, _add_use(counts, key, first, noun + 1, early * weight * weights.by_size[size])
        if size > 1:
            counts.parts[row, 0], counts.parts[row, 1] = shorter, number_of(counts.lookup, mix(0, words.stem[word]))
        if case_of(texts, counts.first[row]) > case_of(texts, first):  # not with a headline's capitals
            counts.first[row], counts.last[row] = first, noun + 1
        first -= 1
        if first < floor or not _can_be(MODIFIER, texts, words, first):
            break


@inlined
def _add_use(counts: _Counts, key: int, first: int, last: int, weight: float) -> int:
    """Count a use of a phrase, which keeps the span and the weight of its first. Returns its row."""
    slot = claim(counts.lookup.table, key)
    row = counts.lookup.numbers[slot]
    if row < 0:
        row = counts.lookup.numbers[slot] = counts.size[0]
        counts.first[row], counts.last[row], counts.weight[row], counts.uses[row] = first, last, weight, 0
        counts.parts[row, 0] = counts.parts[row, 1] = -1
        counts.size[0] += 1
    counts.uses[row] += 1
    return int(row)


@inlined
def _hyphen(texts: Texts, token: int) -> bool:
    """Whether the token is one that joins two words."""
    tokens = texts.tokens
    if token < 1 or tokens.opens[token] or tokens.opens[token + 1]:
        return False
    tight = tokens.end[token - 1] + 1 == tokens.start[token + 1]
    return bool(tight and first_code(texts, token) == ord("-"))


@inlined
def _can_be(role: int, texts: Texts, words: Keywords, token: int) -> bool:
    """Whether a token can have a role in a phrase. One that stands alone cannot: "Advertisement"."""
    word, opens = texts.tokens.word[token], texts.tokens.opens
    fits = words.role[word] & role != 0 and words.weight[word] >= _MIN_WEIGHT
    return bool(fits and not (opens[token] and opens[token + 1]))


@kernel
def _scores(texts: Texts, weights: _Weights, counts: _Counts) -> Floats:
    """What is mostly part of a longer phrase gives way to it: "trade" and "war" to "trade war"."""
    scores = np.empty(counts.size[0], np.float32)
    for row in range(len(scores)):
        scores[row] = counts.weight[row] * weights.by_uses[counts.uses[row]]
        if counts.uses[row] == 1 and counts.parts[row, 0] >= 0:
            # Without a grammar, "court rules" might be no phrase at all, least of all in a headline.
            scores[row] *= weights.once / (1 if case_of(texts, counts.last[row] - 1) == SMALL else _HEADLINE_PENALTY)
    for row in range(len(scores)):
        for part in counts.parts[row]:
            if part >= 0 and counts.uses[row] > 1 and weights.yielding * counts.uses[row] >= counts.uses[part]:
                scores[row], scores[part] = max(scores[row], scores[part]), 0
    return scores


@no_alloc
def _says_more(texts: Texts, words: Keywords, first: int, last: int, shown_in: Ints, article: int) -> bool:
    """Whether a phrase has a word that the article's phrases so far lack."""
    if texts.tokens.end[last - 1] - texts.tokens.start[first] > _LONGEST:
        return False
    more = False
    for word in texts.tokens.word[first:last]:
        more |= shown_in[words.stem[word]] != article
        shown_in[words.stem[word]] = article
    return more
