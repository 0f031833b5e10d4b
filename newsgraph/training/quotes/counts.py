"""Count in unlabelled news which first names are women's (Bergsma and Lin 2006), and which words are verbs."""

import tomllib
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from newsgraph.core.arrays import Floats, Ints, pair_hashes
from newsgraph.linking.batch import LinkedBatch
from newsgraph.linking.coreference.discourse import Discourse, read_discourse
from newsgraph.linking.coreference.phrases import NAME
from newsgraph.linking.coreference.words import IT, MALE, MR, MRS, WordCounts
from newsgraph.models import Arrays
from newsgraph.text.alphabet import keys_of
from newsgraph.text.lexicon import fingerprints
from newsgraph.text.quotations import OUTSIDE
from newsgraph.text.tokens import SMALL, Texts

_SUBJECTS = keys_of("he she they we who")
_MIN_USES = 5
_SIGNS, _LISTED_VOTES = {"male": 1, "female": -1, "either": 0}, 8  # a listed name counts as so many people
_NOISE = 1.2  # makes up for the pronouns that mean someone else
_MOST_BY_NAME = 0.95  # a title tells more
_NO_COUNTS = WordCounts(
    {"fingerprint": np.zeros(0, np.uint32), "gender": np.zeros(0, np.int8), "verb": np.zeros(0, np.uint8)}
)


def count_words(batches: Iterable[LinkedBatch]) -> Arrays:
    """The arrays of `WordCounts`."""
    people, uses = [], []
    for batch in batches:
        grammar = _NO_COUNTS.describe(batch.texts)
        people.append(_people(read_discourse(batch.texts, grammar, batch.links, batch.chains, batch.in_boilerplate)))
        uses.append(_uses(batch.texts))
    first_name, full_name, sign = map(np.concatenate, zip(*people, strict=True))
    word, follows_subject = map(np.concatenate, zip(*uses, strict=True))
    _, one, person = np.unique(full_name, return_index=True, return_inverse=True)  # the famous count once too
    written = tomllib.loads(Path(__file__).with_name("first-names.toml").read_text())
    listed = [fingerprints(keys_of(written[gender])) for gender in _SIGNS]
    names = np.concatenate([first_name[one], np.concatenate(listed).repeat(_LISTED_VOTES)])
    listed_signs = np.repeat(list(_SIGNS.values()), [len(each) * _LISTED_VOTES for each in listed])
    votes = np.concatenate([np.bincount(person, sign) / (np.bincount(person) + 0.5), listed_signs])
    known = np.union1d(names, word)

    def total(prints: Ints, weights: Floats | None = None) -> Floats:
        return np.bincount(known.searchsorted(prints), weights, len(known)).astype(np.float64)

    leaning = _NOISE * total(names, votes) / (total(names, np.where(votes == 0, 1, abs(votes))) + 1)
    gender = np.rint(MALE * leaning.clip(-_MOST_BY_NAME, _MOST_BY_NAME))
    verb = np.rint(1000 * total(word, follows_subject) / (total(word) + _MIN_USES)).clip(max=255)
    kept = (gender != 0) | (verb > 0)
    return {"fingerprint": known[kept], "gender": gender[kept].astype(np.int8), "verb": verb[kept].astype(np.uint8)}


def _people(discourse: Discourse) -> tuple[Ints, Ints, Ints]:
    """The first name, the whole name and the sign of the gender of each person whose title or next pronoun shows it."""
    tagged, _, phrases, places, _, links, chains, *_ = discourse
    rows = np.flatnonzero((phrases.human == 1) & (places.quotation == OUTSIDE))
    row, following = rows[:-1], rows[1:]
    soon = (phrases.kind[following] < IT) & (places.sentence[following] - places.sentence[row] <= 1)
    titled = np.isin(tagged.kind[phrases.first[row] - 1], (MR, MRS))
    gender = np.where(titled, phrases.gender[row], soon * phrases.gender[following])
    shown = (phrases.kind[row] == NAME) & (gender != 0)
    name, sign = chains[phrases.link[row[shown]]], np.sign(gender[shown])
    whole = links.last[name] - links.first[name] > 1
    name, keys = name[whole], tagged.texts.words.key[tagged.texts.tokens.word]
    first, last = keys[links.first[name]], keys[links.last[name] - 1]
    return fingerprints(first), pair_hashes(first, last), sign[whole]


def _uses(texts: Texts) -> tuple[Ints, Floats]:
    """Of words in small letters: each one's fingerprint, and whether a pronoun that is a subject stands before it."""
    word = texts.tokens.word
    follows_subject = np.roll(np.isin(texts.words.key, _SUBJECTS)[word], 1)
    small = texts.words.case[word] == SMALL
    return fingerprints(texts.words.key)[word[small]], follows_subject[small].astype(np.float32)
