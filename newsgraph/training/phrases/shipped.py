"""Rebuild the shipped word weights: which words carry a story's subject, and which are nouns and adjectives."""

from collections.abc import Sequence

import numpy as np

from newsgraph.core.arrays import Bools, Floats, Ints, owners
from newsgraph.models import Arrays
from newsgraph.stages.keywords import HEAD, MODIFIER, STEPS
from newsgraph.text.alphabet import keys_of
from newsgraph.text.lexicon import fingerprints
from newsgraph.text.tokens import SIGN, SMALL
from newsgraph.training.common.batches import tokenised_batches
from newsgraph.training.common.datasets import Build

_DETERMINERS = "the a an its their his our your my any no every another"
_PREPOSITIONS = "of in on for with from by at about against over into between through without under"
_BEFORE_VERBS = "to he she they we i you who which will would could can may might must should not has have had been be"
_AFTER_VERBS = "the a an its their his our them him it us me"
_STOP_WORDS = """
and or but that this these those is are was were as than if when while because so also more most such other some many
much all both each either there here what how why where one two three first last next same own only just do does did
don't doesn't didn't can't won't isn't her said says mr mrs ms after before during since until amid despite like
someone somebody something anyone anybody anything everyone everybody everything nobody nothing others thing things
lot today yesterday tomorrow monday tuesday wednesday thursday friday saturday sunday january february april june july
august september october november december percent million billion
"""
_MIN_USES = 3


def rebuild_phrases(build: Build) -> dict[str, Arrays]:
    return {"keywords": count_keywords([gold.text for gold in build.data.news])}


def count_keywords(articles: Sequence[str]) -> Arrays:
    prints, case, article = tokens_of(articles)
    known, word, uses = np.unique(prints, return_inverse=True, return_counts=True)

    def among(*words: str) -> Bools:
        return np.isin(known, fingerprints(keys_of(" ".join(words))))

    grammar = among(_DETERMINERS, _PREPOSITIONS, _BEFORE_VERBS, _AFTER_VERBS, _STOP_WORDS)
    small = np.bincount(word, case == SMALL)

    def share(where: Bools) -> Floats:
        """Of a word's uses in small letters."""
        return np.bincount(word, where & (case == SMALL)) / (small + 1)

    determined, governed = (np.roll(among(words)[word], 1) for words in (_DETERMINERS, _PREPOSITIONS))
    closed = np.roll(grammar[word] | ((case == SIGN) & (prints != prints[0])), -1)
    takes_object = np.roll(among(_AFTER_VERBS)[word], -1)
    verbal = share(np.roll(among(_BEFORE_VERBS)[word], 1) | takes_object)
    # "the NOUN of" and "a NEW plan". A word that is too rare to tell, or always has a capital, may be anything.
    alone, leading = share((determined | governed) & closed & ~takes_object), share((determined | governed) & ~closed)
    unclear = (small < 10) & (verbal < 0.15)
    head = (alone > np.maximum(0.04, np.maximum(verbal, leading) / 3)) | (unclear & (leading < 0.3))
    modifier = head | (leading > np.maximum(0.15, verbal)) | unclear
    kept = uses >= _MIN_USES
    return {
        "fingerprint": known[kept],
        "weight": np.rint(STEPS * _weights(word, article) * ~grammar).astype(np.uint8)[kept],
        "role": ((HEAD * head + MODIFIER * modifier) * ~grammar).astype(np.uint8)[kept],
    }


def tokens_of(articles: Sequence[str]) -> list[Ints]:
    """Each one's word, case and article. A hyphen stands first."""
    parts, done = [], 0
    for texts in tokenised_batches(["-", *articles]):
        word = texts.tokens.word
        parts.append((fingerprints(texts.words.key)[word], texts.words.case[word], done + owners(texts.first_token)))
        done += len(texts.first_token)
    return [np.concatenate(column) for column in zip(*parts, strict=True)]


def _weights(word: Ints, article: Ints) -> Floats:
    """How rare a word is, and how much more often than by chance it comes again in a story (Church 2000)."""
    pairs, counts = np.unique(article.astype(np.int64) << 32 | word, return_counts=True)
    stories, repeated = (np.bincount(pairs & 0xFFFFFFFF, counts >= least) for least in (1, 2))
    total = len(np.unique(article))
    rarity = np.minimum(np.log(total / stories) / np.log(100), 1)
    surplus = (repeated + 0.5) / (stories + 3) - 0.7 * stories / total
    weights: Floats = np.sqrt(rarity) * (0.25 + 3 * surplus).clip(0.1, 1.25)
    return weights
