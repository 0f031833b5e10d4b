"""A user's aspects, such as "battery", and where a text speaks of them."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from newsgraph.core.arrays import Ints, Lookup, intern, mix, number_of
from newsgraph.core.errors import BadInput
from newsgraph.core.kernels import kernel
from newsgraph.models import Arrays
from newsgraph.stages.sentiment.masking import Masked
from newsgraph.text.embeddings import STEPS, Embeddings
from newsgraph.text.tokens import SIGN, Texts, key_of, tokenise

MAX_SEEDS, MAX_SEED_TOKENS, MAX_CHARACTERS = 10_000, 6, 100
_ALIKE = 0.7  # the cosine from which a word stands for a seed
_BLOCK = 256  # seeds that are compared with all words at once


class AspectList(NamedTuple):
    seeds: dict[str, list[str]]  # by aspect. Its name is a seed too
    exact: bool = False  # whether only the seeds and their plurals count, and no word of like meaning

    def check(self) -> None:
        terms = [term for _, term in self.terms()]
        if not terms:
            raise BadInput("the list has no aspects")
        if len(terms) > MAX_SEEDS:
            raise BadInput(f"the list has {len(terms):,} aspects and seeds, and the limit is {MAX_SEEDS:,}")
        if long := [term for term in terms if len(term) > MAX_CHARACTERS]:
            limit = f"the limit of {MAX_CHARACTERS} characters for an aspect or a seed"
            raise BadInput(f"{long[0][:40]!r}... is over {limit}")
        texts = tokenise(terms)
        for term, (first, last) in zip(terms, pairwise(texts.first_token), strict=True):
            if last - first > MAX_SEED_TOKENS:
                raise BadInput(f"{term!r} has over {MAX_SEED_TOKENS} words. Separate the seeds with commas")
            if not (texts.words.case[texts.tokens.word[first:last]] > SIGN).any():
                raise BadInput(f"{term!r} has no word in it")

    def terms(self) -> Iterator[tuple[int, str]]:
        """Each with its aspect's position. The names come first, since the first aspect to claim a term has it."""
        yield from enumerate(self.seeds)
        yield from ((number, seed) for number, seeds in enumerate(self.seeds.values()) for seed in seeds)

    def to_arrays(self) -> Arrays:
        aspect, term = zip(*self.terms(), strict=True)
        return {"aspect": np.array(aspect), "term": np.array(term), "exact": np.array(self.exact)}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "AspectList":
        terms: dict[int, list[str]] = {}
        for aspect, term in zip(arrays["aspect"].tolist(), arrays["term"].tolist(), strict=True):
            terms.setdefault(aspect, []).append(term)
        return cls({name: seeds for name, *seeds in terms.values()}, bool(arrays["exact"]))


class AspectFinder:
    def __init__(self, aspects: AspectList, embeddings: Embeddings) -> None:
        self.names, self.embeddings = list(aspects.seeds), embeddings
        terms = list(aspects.terms())
        terms += [(aspect, form) for aspect, term in terms for form in _other_numbers(term)]
        texts, aspect = tokenise([term for _, term in terms]), np.array([aspect for aspect, _ in terms])
        self._lookup, numbers = intern(_term_keys(texts))
        self._aspect = aspect[np.unique(numbers, return_index=True)[1]]
        self._longest = int(np.diff(texts.first_token).max())
        single = np.flatnonzero((np.diff(texts.first_token) == 1) & (not aspects.exact))
        rows = embeddings.rows(texts.words.key[texts.tokens.word[texts.first_token[single]]])
        self._alike = _nearest(embeddings, rows, aspect[single])

    def find(self, texts: Texts, masked: Masked) -> tuple[Ints, ...]:
        """The aspect and the span of each mention of one."""
        alike = self._alike[self.embeddings.rows(texts.words.key)]
        return _find(texts, masked.position, self._lookup, self._aspect, self._longest, alike)


def _other_numbers(term: str) -> list[str]:
    """A singular's plural, and a plural's singular."""
    ending = term.lower()
    if ending.endswith("ies"):
        return [f"{term[:-3]}y"]
    if ending.endswith(("ss", "x", "ch", "sh")):
        return [f"{term}es"]
    if ending.endswith("s"):
        return [term[:-1]] if len(term) > 4 else []  # but not "news"
    return [f"{term}s", f"{term[:-1]}ies"] if ending.endswith("y") else [f"{term}s"]


def _nearest(embeddings: Embeddings, seeds: Ints, aspects: Ints) -> Ints:
    """For each word that has an embedding, the aspect of the nearest seed, or -1 if none is near."""
    directions = embeddings.directions.astype(np.float32)  # whole numbers, so their products are exact
    nearest, nearness = np.full(len(directions), -1), np.full(len(directions), _ALIKE * STEPS**2)
    for at in range(0, len(seeds), _BLOCK):
        products = directions @ directions[seeds[at : at + _BLOCK]].T
        nearer = products.max(axis=1) > nearness
        nearest[nearer], nearness[nearer] = aspects[at + products[nearer].argmax(axis=1)], products[nearer].max(axis=1)
    return nearest


@kernel
def _term_keys(texts: Texts) -> Ints:
    """A hash of each text's words."""
    keys = np.zeros(len(texts.first_token) - 1, np.int64)
    for term in range(len(keys)):
        for word in texts.tokens.word[texts.first_token[term] : texts.first_token[term + 1]]:
            keys[term] = mix(keys[term], texts.words.key[word])
    return keys


@kernel
def _find(texts: Texts, position: Ints, terms: Lookup, aspects: Ints, longest: int, alike: Ints) -> tuple[Ints, ...]:
    """The longest term at each token. Part of a name is none: the Secret Service gives no service."""
    word, opens = texts.tokens.word, texts.tokens.opens
    found, first, last = np.empty((3, len(word)), np.int32)
    count = token = 0
    while token < len(word):
        aspect, stop, key = -1, token + 1, 0  # of the longest term so far
        if token == 0 or position[token - 1] != position[token]:
            for end in range(token + 1, token + longest + 1):
                key = mix(key, key_of(texts, end - 1))
                if end == len(word) or position[end] != position[end - 1]:
                    if number_of(terms, key) >= 0:
                        aspect, stop = aspects[number_of(terms, key)], end
                    elif end == token + 1:
                        aspect = alike[word[token]]
                if opens[end]:
                    break
        if aspect >= 0:
            if not (count and found[count - 1] == aspect and last[count - 1] == token and not opens[token]):
                found[count], first[count] = aspect, token
                count += 1
            last[count - 1] = stop  # "battery charger" is one mention
        token = stop
    return found[:count], first[:count], last[:count]
