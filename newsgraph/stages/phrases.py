"""The key phrases of an article: the noun phrases and names that it dwells on, or opens with."""

from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from newsgraph.core.arrays import Floats, Ints, mix, new_table, slot_of
from newsgraph.core.kernels import inlined, kernel, no_alloc
from newsgraph.core.records import TYPES
from newsgraph.linking.batch import LinkedBatch
from newsgraph.linking.linker import Links
from newsgraph.models import Models, style_in
from newsgraph.stages.keywords import HEAD, MODIFIER, Glossary, Keywords
from newsgraph.text.tokens import SMALL, Texts, case_of

MODEL = "phrases"  # a user's own: a glossary and a style
PHRASES = 10
_WORDS = 3  # of a phrase that is no name, at most
_READ = 3000  # tokens of an article
_LONGEST = 80  # characters
_TELLING = 0.2  # the weight under which a word is in no phrase: "new", "year"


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


class Worth(NamedTuple):
    """A style, as the kernels look it up."""

    by_place: Floats
    by_uses: Floats
    by_size: Floats
    by_type: Floats
    once: float
    yielding: float

    @classmethod
    @lru_cache(1)
    def of(cls, style: PhraseStyle) -> "Worth":
        counts = np.arange(_READ + 1)
        tables = (
            1 + style.early * style.reach / (style.reach + counts),
            np.abs(counts - 0.5) ** style.repeats,
            [1, 1, style.two_words, style.three_words],
            [getattr(style, type) for type in TYPES],
        )
        by_place, by_uses, by_size, by_type = (np.array(table, np.float32) for table in tables)
        return cls(by_place, by_uses, by_size, by_type, style.once, style.yielding)


class Tally(NamedTuple):
    """One article's candidates, in order of first appearance."""

    first: Ints  # of the use that is shown
    last: Ints
    uses: Ints
    weight: Floats  # more for one that comes early
    parts: Ints  # two candidates, or -1: this one less its first word, and that word


class PhraseStage:
    def __init__(self, models: Models) -> None:
        arrays = models.read(MODEL if MODEL in models.paths else "keywords")
        self.glossary, self.style = Glossary(arrays), style_in(arrays, PhraseStyle)

    def read(self, batch: LinkedBatch) -> list[list[str] | None]:
        words, worth = self.glossary.describe(batch.texts), Worth.of(self.style)
        first, last, bounds = _phrases(batch.texts, words, worth, batch.links, batch.first_link)
        fields = [text for article in batch.articles for text in (article.title or "", article.text)]
        spans = zip(*(column.tolist() for column in batch.locate(first, last)), strict=True)
        phrases = [" ".join(fields[text][start:end].split()) for text, start, end in spans]
        each = zip(pairwise(bounds.tolist()), batch.english.tolist(), strict=True)
        return [phrases[start:end] if english else None for (start, end), english in each]


@kernel
def _phrases(texts: Texts, words: Keywords, worth: Worth, links: Links, first_link: Ints) -> tuple[Ints, Ints, Ints]:
    """The first token of each phrase, the token after its last, and where each article's phrases start."""
    count, room = len(first_link) - 1, _WORDS * _READ
    first, last = np.empty((2, PHRASES * count), np.int64)
    bounds, shown_in = np.zeros(count + 1, np.int64), np.full(len(words.stem), -1, np.int32)
    columns = np.empty((3, room), np.int32)
    tally = Tally(columns[0], columns[1], columns[2], np.empty(room, np.float32), np.empty((room, 2), np.int32))
    for article in range(count):
        start = texts.first_token[2 * article]
        end = min(texts.first_token[2 * article + 2], start + _READ)
        found = _count(texts, words, worth, links, first_link[article], start, end, tally)
        scores = _scores(texts, worth, tally, found)
        kept = bounds[article]
        while kept < bounds[article] + PHRASES and len(scores):
            best = scores.argmax()
            if scores[best] <= 0:
                break
            scores[best], first[kept], last[kept] = 0, tally.first[best], tally.last[best]
            kept += _says_more(texts, words, first[kept], last[kept], shown_in, article)
        bounds[article + 1] = kept
    return first[: bounds[-1]], last[: bounds[-1]], bounds


@kernel
def _count(
    texts: Texts, words: Keywords, worth: Worth, links: Links, link: int, start: int, end: int, tally: Tally
) -> int:
    """Every name, and every noun with up to two of the words that qualify it. Returns how many differ."""
    table = new_table(2 * (end - start))
    rows, found, token, floor = np.empty(len(table), np.int32), 0, start, start
    while token < end:
        floor, early = token if texts.tokens.opens[token] else floor, worth.by_place[token - start]
        if link < len(links.first) and links.first[link] == token:
            floor, who = links.last[link], links.key[link] if links.entity[link] < 0 else mix(links.entity[link], 0)
            row = _row(table, rows, who, found)
            found += _add_use(tally, row, found, token, floor, early * worth.by_type[links.type[link]])
            if tally.last[row] - tally.first[row] == 1 < floor - token:  # the title's "Musk" is "Elon Musk"
                tally.first[row], tally.last[row] = token, floor
            token, link = floor, link + 1
            continue
        if _can_be(HEAD, texts, words, token) and not _hyphen(texts, token + 1):
            found = _count_nouns(texts, words, worth, floor, token, early, tally, table, rows, found)
        token += 1
    return found


@inlined
def _count_nouns(
    texts: Texts,
    words: Keywords,
    worth: Worth,
    floor: int,
    token: int,
    early: float,
    tally: Tally,
    table: Ints,
    rows: Ints,
    found: int,
) -> int:
    """The phrases that end at a noun, and start no earlier than `floor`."""
    word = texts.tokens.word
    state, weight, size, row, first = 0, np.float32(0), 0, -1, token
    while first >= floor and size < _WORDS:
        state, weight, size = mix(state, words.stem[word[first]]), weight + words.weight[word[first]], size + 1
        if _hyphen(texts, first - 1):
            first -= 2
            continue
        shorter, row = row, _row(table, rows, state, found)
        found += _add_use(tally, row, found, first, token + 1, early * weight * worth.by_size[size])
        if size > 1:
            front = slot_of(table, mix(0, words.stem[word[first]]))
            tally.parts[row, 0], tally.parts[row, 1] = shorter, rows[front] if table[front] else -1
        if case_of(texts, tally.first[row]) > case_of(texts, first):  # not with a headline's capitals
            tally.first[row], tally.last[row] = first, token + 1
        first -= 1
        if first < floor or not _can_be(MODIFIER, texts, words, first):
            break
    return found


@inlined
def _row(table: Ints, rows: Ints, key: int, unused: int) -> int:
    slot = slot_of(table, key)
    if not table[slot]:
        table[slot], rows[slot] = key, unused
    return int(rows[slot])


@inlined
def _add_use(tally: Tally, row: int, unused: int, first: int, last: int, weight: float) -> bool:
    """Returns whether it is the first."""
    if row == unused:
        tally.first[row], tally.last[row], tally.uses[row] = first, last, 0
        tally.weight[row], tally.parts[row, 0], tally.parts[row, 1] = weight, -1, -1
    tally.uses[row] += 1
    return row == unused


@inlined
def _hyphen(texts: Texts, token: int) -> bool:
    """Whether the token is one that joins two words."""
    tokens = texts.tokens
    if token < 1 or tokens.opens[token] or tokens.opens[token + 1]:
        return False
    tight = tokens.end[token - 1] + 1 == tokens.start[token + 1]
    return bool(tight and texts.characters.codes[tokens.start[token]] == ord("-"))


@inlined
def _can_be(role: int, texts: Texts, words: Keywords, token: int) -> bool:
    """A word that stands alone is the page's, not the story's: "Advertisement"."""
    word, opens = texts.tokens.word[token], texts.tokens.opens
    return bool(words.role[word] & role and words.weight[word] >= _TELLING and not (opens[token] and opens[token + 1]))


@kernel
def _scores(texts: Texts, worth: Worth, tally: Tally, found: int) -> Floats:
    """What is mostly part of a longer phrase gives way to it: "trade" and "war" to "trade war"."""
    scores = np.empty(found, np.float32)
    for row in range(found):
        scores[row] = tally.weight[row] * worth.by_uses[tally.uses[row]]
        if tally.uses[row] == 1 and tally.parts[row, 0] >= 0:
            # Without a grammar, "court rules" might be no phrase at all, least of all in a headline.
            scores[row] *= worth.once / (1 if case_of(texts, tally.last[row] - 1) == SMALL else 3)
    for row in range(found):
        for part in tally.parts[row]:
            if part >= 0 and tally.uses[row] > 1 and worth.yielding * tally.uses[row] >= tally.uses[part]:
                scores[row], scores[part] = max(scores[row], scores[part]), 0
    return scores


@no_alloc
def _says_more(texts: Texts, words: Keywords, first: int, last: int, shown_in: Ints, article: int) -> bool:
    """Than the article's phrases so far: whether it has a word that they lack."""
    if texts.tokens.end[last - 1] - texts.tokens.start[first] > _LONGEST:
        return False
    more = False
    for word in texts.tokens.word[first:last]:
        more |= shown_in[words.stem[word]] != article
        shown_in[words.stem[word]] = article
    return more
