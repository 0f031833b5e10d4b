"""Choose among each pronoun's candidates with a forest, which also says how likely its choice is."""

from typing import NamedTuple

import numpy as np

from newsgraph.core.arrays import Bools, Floats, Ints, take
from newsgraph.core.kernels import kernel
from newsgraph.linking.coreference import words as w
from newsgraph.linking.coreference.antecedents import KNOWN, find_antecedents
from newsgraph.linking.coreference.discourse import Discourse, pick
from newsgraph.linking.coreference.phrases import NAME, NONE, Tagged, class_at
from newsgraph.linking.coreference.words import WordCounts
from newsgraph.linking.linker import UNLINKED
from newsgraph.models import Arrays
from newsgraph.models.ranking import Choices, Chosen, Ranker
from newsgraph.text.quotations import OUTSIDE
from newsgraph.text.sentences import is_at

MODEL = "coreference"
UNRESOLVED = NONE
_LIKELY, _CLEAR = 0.4, 0.88  # the least chance of a name that is given at all, and of one that is clear
_MAX_TO_CLAUSE = 7  # words


class Coreference(NamedTuple):
    """A row for each pronoun and each description of a company or the like, in order."""

    first: Ints  # tokens
    last: Ints
    kind: Ints  # from HE to FIRM
    link: Ints  # the row of the name that it stands for, or UNRESOLVED
    chance: Floats  # that it does

    @property
    def clear(self) -> Bools:
        """Whether the name is right at least 95 times in 100."""
        return self.chance >= _CLEAR


class Referents(NamedTuple):
    """For each phrase, the name that it is or most likely stands for."""

    link: Ints  # or UNRESOLVED
    chance: Floats

    @classmethod
    def of(cls, discourse: Discourse, chosen: Chosen) -> "Referents":
        link, chance = discourse.phrases.link.copy(), (discourse.phrases.kind == NAME).astype(np.float32)
        link[chosen.case], chance[chosen.case] = chosen.link, chosen.chance
        return cls(link, chance)


class Resolver:
    def __init__(self, arrays: Arrays) -> None:
        self.counts, self.ranker = WordCounts(arrays), Ranker.from_arrays(arrays)

    def resolve(self, discourse: Discourse) -> Referents:
        return Referents.of(discourse, self.ranker.choose(antecedents_in(discourse)))


def coreference_in(discourse: Discourse, referents: Referents) -> Coreference:
    """Only people and organizations are given: the "it" of a country or a product stays unresolved."""
    phrases, rows = discourse.phrases, np.flatnonzero(discourse.phrases.kind <= w.FIRM)
    link, chance = take(referents, rows)
    chance = chance * (phrases.human[rows] | pick(discourse.organization, link, False))
    link = np.where(chance >= _LIKELY, link, UNRESOLVED)
    return Coreference(phrases.first[rows], phrases.last[rows], phrases.kind[rows], link, chance)


def antecedents_in(discourse: Discourse) -> Choices:
    """A case is a phrase. In a feature's name, "own" is said of that, and "its" of the candidate's latest mention."""
    tagged, _, phrases, places, _, links, chains, *_ = discourse
    row, link, mention, known = find_antecedents(phrases, places, len(chains))
    own, its = take(phrases, row), take(phrases, mention)
    opens, layout = tagged.texts.tokens.opens, tagged.layout

    def before(token: Ints) -> Ints:
        return np.where(opens[token], w.EDGE, tagged.kind[token - 1])

    def at(token: Ints) -> Ints:
        return np.where(opens[token], w.EDGE, tagged.kind[token])

    be, verbal, to_clause = _predicates(tagged, own.last)
    names, sort = np.bincount(chains)[chains[link]], 2 * places.article + phrases.human
    quotation, its_quotation = places.quotation[row], places.quotation[mention]
    features = {
        "own_kind": own.kind,
        "own_role": own.role,
        "own_length": own.last - own.lead,
        "own_class_before": before(own.lead),
        "own_class_after": at(own.last),
        "own_second_class_after": at(own.last + ~opens[own.last]),
        "own_be": be,
        "own_verbal": verbal,
        "own_to_clause": to_clause,
        "own_speaks": places.speaks[row],
        "own_quoted": quotation != OUTSIDE,
        "its_kind": its.kind,
        "its_role": its.role,
        "its_class_before": before(its.lead),
        "its_class_after": at(its.last),
        "its_speaks": places.speaks[mention],
        "its_quoted": np.where(its_quotation == OUTSIDE, 0, 1 + (its_quotation == quotation)),
        "type": links.type[link],
        "linked": links.entity[link] != UNLINKED,
        "names": names,
        "share_of_names": names / np.bincount(sort, phrases.kind == NAME)[sort[row]],
        "tokens_between": own.first - its.last,
        "phrases_between": row - mention,
        "sentences_between": layout.sentence[own.first] - layout.sentence[its.first],
        "paragraphs_between": layout.paragraph[own.first] - layout.paragraph[its.first],
    }
    return Choices(row, link, dict(zip(KNOWN, known, strict=True)) | features)


@kernel
def _predicates(tagged: Tagged, lasts: Ints) -> Ints:
    """What follows each phrase, which tells "it is selling" from "it is hard to see".

    The rows: whether a form of "be" does; the next full word's `Grammar.verb`, or -1 if it ends in -ing; and how soon
    after that comes "to", "that" or the like.
    """
    be, verbal, to_clause = found = np.zeros((3, len(lasts)), np.int32)
    for case, token in enumerate(lasts):
        while w.ADVERB <= class_at(tagged, token) <= w.AUXILIARY or class_at(tagged, token) == w.APOSTROPHE:
            be[case] |= tagged.kind[token] in (w.BE, w.APOSTROPHE)
            token += 1
        if class_at(tagged, token) != w.EDGE:
            text, end = tagged.texts.characters, tagged.texts.tokens.end[token]
            continuous = is_at(text, end - 1, "g") and is_at(text, end - 2, "n") and is_at(text, end - 3, "i")
            verbal[case] = -1 if continuous else tagged.grammar.verb[tagged.texts.tokens.word[token]]
        for words in range(_MAX_TO_CLAUSE):
            kind = class_at(tagged, token + words)
            if kind == w.TO or kind >= w.THAT:
                to_clause[case] = (kind <= w.SUBORDINATOR) * (_MAX_TO_CLAUSE - words)
                break
    return found
