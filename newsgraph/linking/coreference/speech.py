"""The verbs of speech outside quotations, and their subjects."""

from typing import NamedTuple

import numpy as np

from newsgraph.core.arrays import Ints
from newsgraph.core.kernels import inlined, kernel, no_alloc
from newsgraph.linking.coreference import words as w
from newsgraph.linking.coreference.phrases import (
    MAIN_SUBJECT,
    MODIFIER,
    NAME,
    NONE,
    POSSESSOR,
    PREPOSITIONAL,
    SUBJECT,
    Phrases,
    Tagged,
    class_at,
    class_before,
    is_verb,
    past_aside,
)
from newsgraph.text.quotations import OUTSIDE, Quotations
from newsgraph.text.tokens import SMALL, case_of

# How a subject was found, the surest first: "Lee said"; "said Lee"; "Lee, who said"; "Lee of Acme said";
# "Lee, a lawyer, said"; "Lee left, saying". Or there is none: "the statement said"; "they said", "the law says".
ADJACENT, INVERTED, RELATIVE, QUALIFIED, APPOSED, SHARED, STATEMENT, IMPERSONAL = range(8)
_REACH = 12  # words from a verb to a subject that follows it
_MAX_PHRASES = 32  # back to one that comes before it


class Cues(NamedTuple):
    """A row for each verb, in order."""

    verb: Ints  # a token
    subject: Ints  # a row among the phrases, or NONE if it is something else
    syntax: Ints  # from ADJACENT to IMPERSONAL


@no_alloc
def mark_rare_verbs(tagged: Tagged, quotations: Quotations) -> None:
    """Put in the class of "said" the first verb after a whole sentence and a comma, as in: "It is over," Lee sighed."""
    for row in range(len(quotations.first)):
        first, last = quotations.first[row], quotations.last[row]
        whole = tagged.texts.tokens.opens[first - 1] or tagged.texts.tokens.opens[first]
        if whole and quotations.closed[row] and w.COMMA in (tagged.kind[last - 1], tagged.kind[last + 1]):
            verb = NONE
            for token in range(last + 1, min(last + _REACH, len(tagged.kind))):
                kind = class_at(tagged, token)
                if kind >= w.MARK or w.CALLED <= kind <= w.ACCORDING:
                    verb = verb if kind >= w.MARK else NONE
                    break
                small = kind == w.OTHER and case_of(tagged.texts, token) == SMALL  # Cook is no verb
                if verb == NONE and token <= last + 4 and small and is_verb(tagged, token):
                    verb = token
            if verb != NONE:
                tagged.kind[verb] = w.SAID


@kernel
def find_cues(tagged: Tagged, phrases: Phrases) -> Ints:
    """The columns of `Cues`."""
    found, count = np.empty((len(tagged.kind), 3), np.int32), 0
    following = 0
    for verb in range(len(tagged.kind)):
        if w.CALLED <= tagged.kind[verb] <= w.ACCORDING and tagged.layout.quotation[verb] == OUTSIDE:
            while following < len(phrases.last) and phrases.last[following] <= verb:
                following += 1
            in_a_phrase = following < len(phrases.last) and phrases.first[following] <= verb
            if not in_a_phrase and class_before(tagged, verb) not in (w.THE, w.DETERMINER, w.HIS, w.HER, w.ITS):
                subject, syntax = _subject(tagged, phrases, verb, following)
                found[count] = verb, subject, syntax
                count += 1
    return np.ascontiguousarray(found[:count].T)


@no_alloc
def _subject(tagged: Tagged, phrases: Phrases, verb: int, following: int) -> tuple[int, int]:
    """A verb's subject and how it was found. `following` is the first phrase after the verb."""
    kind, start = tagged.kind[verb], verb
    while class_before(tagged, start) in (w.ADVERB, w.AUXILIARY):
        start -= 1
    before, row = class_before(tagged, start), following - 1
    alone = start == verb and before != w.AND and not (row >= 0 and phrases.last[row] == verb)
    if kind == w.ACCORDING or (kind != w.SAYING and alone and (before == w.EDGE or _follows_quotation(tagged, verb))):
        return _subject_after(tagged, phrases, verb, following), INVERTED
    if kind == w.SAYING or before == w.AND or (before == w.TO and kind >= w.TOLD):
        return _main_subject(tagged, phrases, verb, row), SHARED
    if before == w.BE and kind != w.SAID:  # was told
        return NONE, IMPERSONAL
    relative = before == w.WHO
    if relative:
        start -= 1 + (class_before(tagged, start - 1) == w.COMMA)
    if row >= 0 and phrases.last[row] <= start <= past_aside(tagged, phrases.last[row]):
        head = _head(tagged, phrases, row)
        if relative:
            return head if head != NONE and phrases.human[head] else row, RELATIVE
        return head, ADJACENT if head == row else QUALIFIED
    if relative or before in (w.COMMA, w.DASH, w.BRACKET):
        subject = _apposed_subject(tagged, phrases, verb, row)
        if subject == NONE and kind == w.SAID and before == w.COMMA and not relative:
            return _subject_after(tagged, phrases, verb, following), INVERTED
        return subject, APPOSED
    if before in (w.THEY, w.WE, w.DOCUMENT, w.STATEMENT):
        return NONE, STATEMENT if before == w.STATEMENT else IMPERSONAL
    near = row >= 0 and start - phrases.last[row] <= 4 and _same_sentence(tagged, phrases.first[row], verb)
    head = _head(tagged, phrases, row) if near else NONE  # Lee on Monday said
    if head == NONE or phrases.role[head] < SUBJECT:
        return NONE, QUALIFIED
    return head if class_at(tagged, phrases.last[head]) in (w.OF, w.PREPOSITION) else NONE, QUALIFIED


@inlined
def _follows_quotation(tagged: Tagged, token: int) -> bool:
    """Whether only a closing mark, and perhaps a comma, stands between a quotation and a token."""
    last = token - 2 - (class_before(tagged, token) == w.COMMA)
    return bool(
        tagged.layout.quotation[last] != OUTSIDE and tagged.layout.paragraph[last] == tagged.layout.paragraph[token]
    )


@inlined
def _same_sentence(tagged: Tagged, token: int, other: int) -> bool:
    """Whether two tokens are in one sentence, whatever it quotes between them."""
    return bool(tagged.layout.outer_sentence[token] == tagged.layout.outer_sentence[other])


@no_alloc
def _head(tagged: Tagged, phrases: Phrases, row: int) -> int:
    """Of "Ann Lee of Acme" or "a spokesman for Acme", from its last phrase. NONE for "critics of Acme"."""
    while phrases.role[row] == PREPOSITIONAL:
        preposition, verb = phrases.lead[row] - 1, phrases.last[row]
        while row >= 0 and phrases.last[row] > preposition:
            row -= 1
        if row < 0 or phrases.last[row] < preposition - 1 or not _same_sentence(tagged, phrases.first[row], verb):
            return NONE
    return row


@no_alloc
def _subject_after(tagged: Tagged, phrases: Phrases, verb: int, row: int) -> int:
    """The first phrase after a verb that is not part of another: "said Acme's lawyer Ann Lee"."""
    start = verb + 1 + (tagged.kind[verb] == w.ACCORDING)
    for token in range(start, verb + _REACH):
        if row == len(phrases.last) or class_at(tagged, token) >= w.THAT:
            break
        if phrases.last[row] == token + 1:
            titled = phrases.human[row] and phrases.lead[row] < phrases.first[row]  # Bank of England chief Ann Lee
            if phrases.role[row] == PREPOSITIONAL and phrases.lead[row] > start and not titled:
                break
            if phrases.role[row] not in (MODIFIER, POSSESSOR):
                return row
            row += 1
    if row == len(phrases.last) or phrases.kind[row] != NAME or not phrases.human[row]:
        return NONE
    first = phrases.first[row]  # said one of them, Ann Lee
    return (
        row
        if first < verb + _REACH and _same_sentence(tagged, first, verb) and tagged.kind[first - 1] == w.COMMA
        else NONE
    )


@inlined
def _in_sentence(tagged: Tagged, phrases: Phrases, verb: int, row: int) -> range:
    """The phrases of a verb's sentence, up to a row."""
    start = row + 1
    while start > max(row - _MAX_PHRASES, 0) and _same_sentence(tagged, phrases.first[start - 1], verb):
        start -= 1
    return range(start, row + 1)


@no_alloc
def _main_subject(tagged: Tagged, phrases: Phrases, verb: int, last_row: int) -> int:
    """Of the sentence of a verb, if it comes before it."""
    for row in _in_sentence(tagged, phrases, verb, last_row):
        if phrases.role[row] == MAIN_SUBJECT and tagged.layout.quotation[phrases.first[row]] == OUTSIDE:
            return row
    return NONE


@no_alloc
def _apposed_subject(tagged: Tagged, phrases: Phrases, verb: int, last_row: int) -> int:
    """The first subject of a verb's sentence that an aside follows, and no verb. A person is preferred."""
    subject = NONE
    for row in _in_sentence(tagged, phrases, verb, last_row):
        aside = class_at(tagged, phrases.last[row]) in (w.COMMA, w.DASH, w.BRACKET, w.OF, w.WHO)
        better = subject == NONE or phrases.human[row] > phrases.human[subject]
        if aside and better and phrases.role[row] >= SUBJECT and tagged.layout.quotation[phrases.first[row]] == OUTSIDE:
            subject = row
    return subject
