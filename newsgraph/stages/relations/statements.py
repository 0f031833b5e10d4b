"""Turn the pairs that a model believes in into statements: each once a sentence, with its status and terms."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from newsgraph.core.findings import Statement
from newsgraph.core.records import RELATIONS, Status
from newsgraph.graph.index.variants import LOCATION, PERSON
from newsgraph.linking.batch import LinkedBatch
from newsgraph.stages.relations.amounts_dates import amount_in, date_in
from newsgraph.stages.relations.candidates import NAME, Candidates
from newsgraph.stages.relations.hedges import MASK, Wording, is_hedged
from newsgraph.text.articles import article_and_field

# A sentence says at most one of these of a pair, or one of a user's own types.
_RIVALS = ("ACQUIRED", "INVESTED_IN", "SUBSIDIARY_OF", "PARTNERS_WITH", "COMPETES_WITH", "PRODUCT_OF")
_PRICED = ("ACQUIRED", "INVESTED_IN")
# What has happened stays true, so it is not past.
_NEVER = {"ACQUIRED": ["past"], "FOUNDED_BY": ["past"], "EDUCATED_AT": ["past"], "BORN_IN": ["past", "announced"]}
# The relations of which a person or a location may be the head, and the tail. "The German firm" leads to Germany.
_OF_PEOPLE = ("ADVISES", "BORN_IN", "CEO_OF", "CITIZEN_OF", "EDUCATED_AT", "MEMBER_OF", "SPOUSE_OF", "WORKS_FOR")
_AT_LOCATIONS = ("BORN_IN", "CITIZEN_OF", "HEADQUARTERED_IN", "LOCATED_IN")
_HEAD_OF = {PERSON: (*_OF_PEOPLE, *_PRICED), LOCATION: ("LOCATED_IN", "MEMBER_OF")}
_TAIL_OF = {PERSON: ("ADVISES", "FOUNDED_BY", "SPOUSE_OF"), LOCATION: _AT_LOCATIONS}
_CONTEXT = 300  # characters on each side of a pair that are read, and given as evidence, in an endless sentence
_CLEAR_LEAD = 0.25  # the lead in probability


class Claim(NamedTuple):
    """They sort by position, and then the likeliest first."""

    left: int  # ends
    right: int
    minus_score: float
    type: str
    forwards: bool  # whether the left end is the head
    status: Status


class _End(NamedTuple):
    start: int  # in its field
    end: int
    mention: int
    named: bool
    chain: int
    opener: int
    closer: int
    known_as: int


class _Sentence(NamedTuple):
    text: str  # of the whole field
    field: int
    start: int
    end: int
    english: bool
    ends: dict[int, _End]


def statements_of(batch: LinkedBatch, found: Candidates, claims: Sequence[Claim]) -> Iterator[tuple[int, Statement]]:
    """Each with the number of its article. The claims are sorted."""
    of_claim = found.sentence[[claim.left for claim in claims]]
    sentences = _sentences(batch, found, np.unique(of_claim))
    grouped = groupby(zip(of_claim.tolist(), claims, strict=True), key=lambda each: each[0])
    for (article, sentence), (_, group) in zip(sentences, grouped, strict=True):
        distinct = _distinct(sentence, [claim for _, claim in group])
        yield from ((article, stated) for claim in distinct if (stated := _statement(sentence, claim, distinct)))


def _sentences(batch: LinkedBatch, found: Candidates, numbers: np.ndarray) -> Iterator[tuple[int, _Sentence]]:
    rows = np.flatnonzero(np.isin(found.sentence, numbers))
    ends, lists = found.ends, found.lists
    text, start, end = batch.locate(ends.first[rows], ends.last[rows])
    mention = ends.link[rows] - batch.first_link[article_and_field(text)[0]]
    of_ends = (ends.form == NAME, ends.chain, lists.opener, lists.closer, ends.known_as)
    columns = (start, end, mention, *(column[rows] for column in of_ends))
    described = list(zip(rows.tolist(), map(_End, *(column.tolist() for column in columns)), strict=True))
    stops = np.searchsorted(found.sentence[rows], numbers, "right")
    bounds = (*batch.locate(batch.sentences[numbers], batch.sentences[numbers + 1]), np.append(0, stops)[:-1], stops)
    for number, begins, finishes, first, last in zip(*(column.tolist() for column in bounds), strict=True):
        at, field = article_and_field(number)
        written = batch.articles[at].fields[field]
        yield at, _Sentence(written, field, begins, finishes, batch.english[at], dict(described[first:last]))


def _distinct(sentence: _Sentence, claims: list[Claim]) -> list[Claim]:
    """The likeliest claim of each kind for two things. A chief executive's employment goes without saying."""
    best: dict[tuple[frozenset[int], str], Claim] = {}
    for claim in sorted(claims, key=lambda claim: claim.minus_score):
        things = frozenset((sentence.ends[claim.left].chain, sentence.ends[claim.right].chain))
        rival = claim.type in _RIVALS or claim.type not in RELATIONS
        best.setdefault((things, _RIVALS[0] if rival else claim.type), claim)
    kept = [it for (things, kind), it in best.items() if kind != "WORKS_FOR" or (things, "CEO_OF") not in best]
    return sorted(claim for claim in kept if not any(_beats(sentence, other, claim) for other in kept))


def _beats(sentence: _Sentence, other: Claim, claim: Claim) -> bool:
    """Two claims that differ in one end, which is in no list with the other's, are seldom both meant."""
    if other.type != claim.type or other.minus_score > claim.minus_score - _CLEAR_LEAD:
        return False
    theirs, mine = ([sentence.ends[end].opener for end in (each.left, each.right)] for each in (other, claim))
    return len({*theirs, *mine}) == 3


def _statement(sentence: _Sentence, claim: Claim, claims: list[Claim]) -> Statement | None:
    left, right = sentence.ends[claim.left], sentence.ends[claim.right]
    head, tail = (left, right) if claim.forwards else (right, left)
    allowed = _HEAD_OF.get(head.known_as, RELATIONS), _TAIL_OF.get(tail.known_as, RELATIONS)
    if claim.type in RELATIONS and not all(claim.type in types for types in allowed):
        return None
    start, end = max(sentence.start, left.start - _CONTEXT), min(sentence.end, right.end + _CONTEXT)
    if sentence.english and is_hedged(claim.type, _wording(sentence, claim, start, end)):
        return None
    status = "current" if claim.status in _NEVER.get(claim.type, ()) else claim.status
    stated = Statement(claim.type, head.mention, tail.mention, status, -claim.minus_score, sentence.field, start, end)
    if claim.type not in _PRICED:
        return stated
    words = _own_words(sentence, claim, claims, start, end)
    # One price for several companies is the price of none of them.
    amount = amount_in(words) if tail.opener == tail.closer else None
    return stated._replace(amount=amount and amount[0], currency=amount and amount[1], date=date_in(words))


def _wording(sentence: _Sentence, claim: Claim, start: int, end: int) -> Wording:
    left, right = sentence.ends[claim.left], sentence.ends[claim.right]

    def masked(at: int, stop: int, step: int, row: int) -> str:
        rows = []
        while (other := sentence.ends.get(row := row + step)) and at <= other.start and other.end <= stop:
            if other.named:
                rows.append(other)
        pieces = []
        for other in rows[::step]:
            pieces += [sentence.text[at : other.start], MASK]
            at = other.end
        return "".join([*pieces, sentence.text[at:stop]])

    between = masked(left.end, right.start, 1, claim.left)
    return Wording.of(masked(start, left.start, -1, claim.left), between, masked(right.end, end, 1, claim.right))


def _own_words(sentence: _Sentence, claim: Claim, claims: list[Claim], start: int, end: int) -> str:
    """Where a sentence tells of several deals, each has the words from its last name to the next one's."""
    own = sentence.ends[claim.right]
    for other in claims:
        theirs = sentence.ends[other.right]
        if other.type in _PRICED and theirs.opener != own.opener:
            start, end = (own.end, end) if theirs.start < own.start else (start, min(end, theirs.start))
    return sentence.text[start:end]
