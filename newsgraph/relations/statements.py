"""Turn the pairs that a model believes in into statements: each fact once a sentence, with its status and terms."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from newsgraph.findings import Statement
from newsgraph.linking.linked import LinkedBatch
from newsgraph.records import Status
from newsgraph.relations.candidates import NAME, Candidates
from newsgraph.relations.hedges import MASK, Wording, is_hedged
from newsgraph.relations.terms import amount_in, date_in

# A sentence says at most one of these of a pair.
_RIVALS = ("ACQUIRED", "INVESTED_IN", "SUBSIDIARY_OF", "PARTNERS_WITH", "COMPETES_WITH", "PRODUCT_OF")
_PRICED = ("ACQUIRED", "INVESTED_IN")
# What has happened stays true, so it is not past.
_NEVER = {"ACQUIRED": ["past"], "FOUNDED_BY": ["past"], "EDUCATED_AT": ["past"], "BORN_IN": ["past", "announced"]}
_CONTEXT = 300  # characters on each side of a pair that are read, and given as evidence, in an endless sentence
_SIGNS = re.compile(r"[,()-]")


class Claim(NamedTuple):
    """They sort by place, and then the likeliest first."""

    left: int  # ends
    right: int
    minus_score: float
    type: str
    forwards: bool  # whether the left end is the head
    status: Status


class _End(NamedTuple):
    start: int  # in its field
    end: int
    named: bool
    mention: int
    chain: int
    opener: int
    closer: int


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
    mention = ends.link[rows] - batch.first_link[text // 2]
    columns = start, end, ends.form[rows] == NAME, mention, ends.chain[rows], lists.opener[rows], lists.closer[rows]
    described = list(zip(rows.tolist(), map(_End, *(column.tolist() for column in columns)), strict=True))
    stops = np.searchsorted(found.sentence[rows], numbers, "right")
    places = (*batch.locate(batch.sentences[numbers], batch.sentences[numbers + 1]), np.append(0, stops)[:-1], stops)
    for number, begins, finishes, first, last in zip(*(column.tolist() for column in places), strict=True):
        at, field = divmod(number, 2)
        written = batch.articles[at].text if field else batch.articles[at].title or ""
        yield at, _Sentence(written, field, begins, finishes, batch.english[at], dict(described[first:last]))


def _distinct(sentence: _Sentence, claims: list[Claim]) -> list[Claim]:
    """The likeliest claim of each kind for two things. A chief executive's employment goes without saying."""
    best: dict[tuple[frozenset[int], str], Claim] = {}
    for claim in sorted(claims, key=lambda claim: claim.minus_score):
        things = frozenset((sentence.ends[claim.left].chain, sentence.ends[claim.right].chain))
        best.setdefault((things, _RIVALS[0] if claim.type in _RIVALS else claim.type), claim)
    return sorted(it for (things, kind), it in best.items() if kind != "WORKS_FOR" or (things, "CEO_OF") not in best)


def _statement(sentence: _Sentence, claim: Claim, claims: list[Claim]) -> Statement | None:
    left, right = sentence.ends[claim.left], sentence.ends[claim.right]
    start, end = max(sentence.start, left.start - _CONTEXT), min(sentence.end, right.end + _CONTEXT)
    if sentence.english and is_hedged(claim.type, _wording(sentence, claim, start, end)):
        return None
    status = "current" if claim.status in _NEVER.get(claim.type, ()) else claim.status
    head, tail = (left, right) if claim.forwards else (right, left)
    stated = Statement(claim.type, head.mention, tail.mention, status, -claim.minus_score, sentence.field, start, end)
    if claim.type not in _PRICED:
        return stated
    stretch = _own_stretch(sentence, claim, claims, start, end)
    # One price for several companies is the price of none of them.
    amount = amount_in(stretch) if tail.opener == tail.closer else None
    return stated._replace(amount=amount and amount[0], currency=amount and amount[1], date=date_in(stretch))


def _wording(sentence: _Sentence, claim: Claim, start: int, end: int) -> Wording:
    left, right = sentence.ends[claim.left], sentence.ends[claim.right]

    def masked(at: int, stop: int, step: int, row: int) -> str:
        rows = []
        while (other := sentence.ends.get(row := row + step)) and at <= other.start and other.end <= stop:
            rows += [other] * other.named
        pieces = []
        for other in rows[::step]:
            pieces += [sentence.text[at : other.start], MASK]
            at = other.end
        spaced = _SIGNS.sub(r" \g<0> ", "".join([*pieces, sentence.text[at:stop]]))
        return " ".join(spaced.lower().replace("’", "'").split())

    between = masked(left.end, right.start, 1, claim.left)
    return Wording(masked(start, left.start, -1, claim.left), between, masked(right.end, end, 1, claim.right))


def _own_stretch(sentence: _Sentence, claim: Claim, claims: list[Claim], start: int, end: int) -> str:
    """Where a sentence tells of several deals, each has the words from its last name to the next one's."""
    own = sentence.ends[claim.right]
    for other in claims:
        theirs = sentence.ends[other.right]
        if other.type in _PRICED and theirs.opener != own.opener:
            start, end = (own.end, end) if theirs.start < own.start else (start, min(end, theirs.start))
    return sentence.text[start:end]
