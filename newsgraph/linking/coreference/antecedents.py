"""The few referents that a pronoun or a description may have, by their salience (Lappin and Leass 1994).

The text is read in order, and each phrase is taken to mean its best candidate, which makes that more salient.
"""

from typing import NamedTuple

import numpy as np

from newsgraph.core.arrays import Floats, Ints
from newsgraph.core.kernels import inlined, kernel
from newsgraph.linking.coreference.phrases import (
    DESCRIPTION,
    MAIN_SUBJECT,
    NAME,
    NONE,
    OBJECT,
    POSSESSOR,
    SUBJECT,
    UNNAMED,
    Phrases,
)
from newsgraph.linking.coreference.words import FIRM, IT, ITS, MALE
from newsgraph.text.quotations import OUTSIDE

_LONG_AGO = 31  # sentences
_MAX_FOR_PRONOUN, _MAX_FOR_DESCRIPTION = 7, 14  # of the latest referents that are scored
_MAX_UNNAMED_AGE, _MAX_AGE_FOR_IT = 3, 2  # sentences
_MAX_CANDIDATES, _LEAST_SHARE = 3, 0.05  # of a phrase; and of the best one's score, that another must have

# The numbers below were searched for, one at a time, on the labelled passages.
# What a mention adds to its referent's salience, by its role; and the factors for its kind.
_WEIGHTS = (0.36, 0.4, 0.47, 0.5, 0.6, 1.0)
_QUOTED, _PRONOUN, _UNNAMED, _UNNAMED_SUBJECT = 0.25, 0.2, 0.12, 0.6
_FADING = 0.51  # with each sentence
_LASTING, _LASTING_FOR_DESCRIPTION = 0.003, 0.03  # of each mention, which does not fade
_AHEAD = 0.4  # the salience of the subject that follows: "In her speech, Lee said"
# A candidate's score is its salience, times those of these that apply.
_SAME_GENDER, _OTHER_GENDER = 1.6, 0.042
_SAME_QUOTATION, _OWN_QUOTATION, _SPEAKS_AGAIN = 2.3, 0.04, 2.2  # a speaker says "I", not "he"
_SAME_SENTENCE, _JUST_BEFORE, _OWN_OBJECT = 2.0, 2.7, 0.4  # in "Lee thanked him", he is not Lee
_SAME_TITLE, _OTHER_TITLE, _OTHER_NOUN = 10.0, 0.26, 0.05  # for "the senator" and "the ministry"
_SAME_NOUN, _NO_NAME = 4.1, 0.18  # for "the airline"
_IT_FOR_A_PLACE, _FIRM_FOR_A_PLACE = 0.37, 0.05
# The least score by which a phrase is taken to mean a candidate. Most uses of "it" mean none.
_LEAST, _LEAST_FOR_IT, _LEAST_FOR_DESCRIPTION = 0.007, 6.9, 0.1
_LEAST_CANDIDATE_FOR_IT = 0.12

_FADED = _FADING ** np.arange(_LONG_AGO + 1)
_AGREEMENT = np.concatenate(
    [np.geomspace(_OTHER_GENDER, 1, MALE, endpoint=False), np.geomspace(1, _SAME_GENDER, MALE + 1)]
)
_GENDER_OF_PRONOUN = MALE // 3  # how much each that stood for a referent tells


class Places(NamedTuple):
    """More columns for the phrases."""

    article: Ints
    sentence: Ints  # the outer one
    quotation: Ints
    speaks: Ints  # 1 for the subject of a verb of speech
    quoted_by: Ints  # in a quotation, the subject of a verb of speech that follows in its sentence; or NONE
    chain: Ints  # of a name, or NONE
    organization: Ints  # 0 for the name of a place or a product
    boilerplate: Ints  # 1 in a caption, a credit or the like


class Antecedents(NamedTuple):
    """A row for each named candidate of each phrase, the best first, with what was known of it by then."""

    phrase: Ints
    link: Ints  # of its latest name
    mention: Ints  # the phrase that last stood for it
    known: Floats  # a row for each of KNOWN


KNOWN = (
    "score",
    "lead",  # times that of the best of the others
    "unnamed_lead",  # times that of the best that has no name
    "salience",
    "gender",  # by its names, from MALE if that of the phrase is the same, to FEMALE if it is the other
    "pronouns",  # how many more of that gender than of the other stood for it
    "same_title",
    "since_name",  # sentences
    "since_subject",
    "since_speech",
    "is_speaker",  # the latest, or that of the phrase's quotation
    "is_subject",  # 2 if the latest subject of its sort, 1 if that has no name, and else 0
    "is_main_subject",  # the same, of the latest sentence
    "doubt",  # the least lead by which a pronoun was given to it since its latest name
)

# A row for each chain, and then one for each phrase in case it has no name.
_REFERENT = np.dtype(
    [
        (name, np.int32)
        for name in ["link", "mention", "uses", "gender", "pronouns", "titles", "named_in", "subject_in", "spoke_in"]
    ]
    + [("salience", np.float32), ("doubt", np.float32)]
)
_UNSEEN = np.array((NONE, NONE, 0, 0, 0, 0, -_LONG_AGO, -_LONG_AGO, -_LONG_AGO, 0, 0), _REFERENT)


class _Reading(NamedTuple):
    phrases: Phrases
    places: Places
    referents: np.ndarray
    referent: Ints  # of each phrase
    earlier: Ints  # for each phrase, one before it that is of its sort (human or not) and the latest for its referent
    subjects: Ints  # the latest of each sort, and the latest main subject
    rivals: Ints  # the latest mentions of one phrase's candidates, the best first
    scores: Floats


def find_antecedents(phrases: Phrases, places: Places, chains: int) -> Antecedents:
    count, room = len(phrases.kind), _MAX_FOR_DESCRIPTION + 2
    referent = np.where(phrases.kind == NAME, places.chain, chains + np.arange(count, dtype=np.int32))
    lists = np.empty(count, np.int32), np.full(3, NONE), np.empty(room, np.int32), np.empty(room, np.float32)
    rows, known = _read(_Reading(phrases, places, np.tile(_UNSEEN, chains + count), referent, *lists))
    return Antecedents(rows[:, 0], rows[:, 1], rows[:, 2], known.T)


@kernel
def _read(reading: _Reading) -> tuple[Ints, Floats]:
    """The rows of `Antecedents`: their numbers, and what was known."""
    phrases, places, referents, referent = reading[:4]
    for row in range(len(referent)):  # a first name or a title tells of the whole article
        its = referents[referent[row]]
        its["titles"] |= phrases.titles[row]
        if abs(phrases.gender[row]) > abs(its["gender"]):
            its["gender"] = phrases.gender[row]
    room, count = _MAX_CANDIDATES * (phrases.kind < NAME).sum(), 0
    rows, known = np.empty((room, 3), np.intp), np.empty((room, len(KNOWN)), np.float32)
    latest, speaker = np.full(2, NONE), NONE
    for row in range(len(referent)):
        if row and places.article[row] != places.article[row - 1]:
            latest[:] = reading.subjects[:] = speaker = NONE
        kind, by = phrases.kind[row], places.quoted_by[row]
        reading.earlier[row] = latest[phrases.human[row]]
        if kind < NAME:
            voice = referent[by] if by != NONE and phrases.kind[by] >= NAME else speaker
            ranked = _rank(reading, row, voice)
            if kind != DESCRIPTION or (
                places.quotation[row] == OUTSIDE and phrases.role[row] >= POSSESSOR
            ):  # it may speak
                count = _describe(reading, row, voice, ranked, rows, known, count)
            least = _LEAST_FOR_IT if kind == IT else _LEAST_FOR_DESCRIPTION if kind == DESCRIPTION else _LEAST
            if ranked and reading.scores[0] >= least:
                referent[row] = referent[reading.rivals[0]]
                its = referents[referent[row]]
                its["doubt"] = min(its["doubt"], reading.scores[0] / max(reading.scores[1], least))
            elif kind in (IT, ITS):
                continue
        if not places.boilerplate[row]:
            _note(reading, row)
            latest[phrases.human[row]] = row
            speaker = referent[row] if places.speaks[row] else speaker
    return rows[:count], known[:count]


@inlined
def _since(reading: _Reading, row: int, sentence: int) -> int:
    """How many sentences before a phrase another was, up to _LONG_AGO."""
    return int(min(max(reading.places.sentence[row] - sentence, 0), _LONG_AGO))


@inlined
def _salience(reading: _Reading, referent: int, row: int) -> float:
    """At the time of a phrase."""
    its = reading.referents[referent]
    return float(its["salience"] * _FADED[_since(reading, row, reading.places.sentence[its["mention"]])])


@inlined
def _note(reading: _Reading, row: int) -> None:
    """That a phrase stands for its referent."""
    phrases, places, its = reading.phrases, reading.places, reading.referents[reading.referent[row]]
    kind, sentence, quoted = phrases.kind[row], places.sentence[row], places.quotation[row] != OUTSIDE
    weight = _WEIGHTS[phrases.role[row]] * (_QUOTED if quoted else 1)
    if kind == UNNAMED:
        weight *= _UNNAMED_SUBJECT if phrases.role[row] >= SUBJECT else _UNNAMED
    elif kind != NAME:
        weight *= _PRONOUN if its["link"] != NONE else _UNNAMED_SUBJECT
    its["salience"] = _salience(reading, reading.referent[row], row) + weight
    its["mention"] = row
    its["uses"] += 1
    if kind == NAME:
        its["link"], its["named_in"], its["doubt"] = phrases.link[row], sentence, 1 / _LEAST_SHARE
    elif kind < IT:
        its["pronouns"] += np.sign(phrases.gender[row])
    if phrases.role[row] >= SUBJECT and not quoted:
        its["subject_in"], reading.subjects[phrases.human[row]] = sentence, reading.referent[row]
        if phrases.role[row] == MAIN_SUBJECT:
            reading.subjects[-1] = reading.referent[row]
    if places.speaks[row]:
        its["spoke_in"] = sentence


@inlined
def _rank(reading: _Reading, row: int, speaker: int) -> int:
    """Fill in a phrase's rivals and their scores. It gives their number."""
    kind, referent = reading.phrases.kind[row], reading.referent
    count, ahead, later = 0, _subject_ahead(reading.phrases, reading.places, row), row
    reading.scores[:2] = _LEAST * _LEAST_SHARE
    while reading.earlier[later] != NONE and count < (_MAX_FOR_PRONOUN if kind < FIRM else _MAX_FOR_DESCRIPTION):
        mention = reading.earlier[later]
        its, age = reading.referents[referent[mention]], _since(reading, row, reading.places.sentence[mention])
        if age > _MAX_AGE_FOR_IT and kind in (IT, ITS):
            break
        if its["mention"] != mention or (its["link"] == NONE and age > _MAX_UNNAMED_AGE):
            reading.earlier[later] = reading.earlier[mention]  # nothing will look at it again
            continue
        score = _score(reading, mention, row, speaker)
        if ahead != NONE and referent[ahead] == referent[mention]:
            score, ahead = score + _AHEAD * _agreement(reading, ahead, row), NONE
        count, later = _insert(reading, count, mention, score), mention
    return count if ahead == NONE else _insert(reading, count, ahead, _AHEAD * _agreement(reading, ahead, row))


@inlined
def _insert(reading: _Reading, count: int, rival: int, score: float) -> int:
    """Among the rivals, by its score. It gives their new number."""
    rivals, scores, at = reading.rivals, reading.scores, count
    while at and scores[at - 1] < score:
        rivals[at], scores[at] = rivals[at - 1], scores[at - 1]
        at -= 1
    rivals[at], scores[at] = rival, score
    return count + 1


@inlined
def _subject_ahead(phrases: Phrases, places: Places, row: int) -> int:
    """The first name of its sort that is a subject after a pronoun, if none was in their sentence before."""
    if phrases.kind[row] == IT or places.speaks[row] or (phrases.kind[row] >= FIRM and phrases.role[row] >= SUBJECT):
        return NONE
    for other in range(row - 1, max(row - _MAX_FOR_DESCRIPTION, -1), -1):
        if places.sentence[other] != places.sentence[row]:
            break
        if phrases.role[other] >= SUBJECT and phrases.kind[other] == NAME:
            return NONE
    for other in range(row + 1, min(row + _MAX_FOR_PRONOUN, len(phrases.kind))):
        if places.sentence[other] != places.sentence[row] or places.quotation[other] != places.quotation[row]:
            break
        named = phrases.kind[other] == NAME and phrases.human[other] == phrases.human[row]
        if named and phrases.role[other] >= SUBJECT:
            return other
    return NONE


@inlined
def _agreement(reading: _Reading, mention: int, row: int) -> float:
    """The factor for gender."""
    its = reading.referents[reading.referent[mention]]
    gender = its["gender"] + _GENDER_OF_PRONOUN * min(max(its["pronouns"], -2), 2)
    return float(_AGREEMENT[MALE + min(max(gender * np.sign(reading.phrases.gender[row]), -MALE), MALE)])


@inlined
def _score(reading: _Reading, mention: int, row: int, speaker: int) -> float:
    """Of the referent of an earlier mention."""
    phrases, places, referent = reading.phrases, reading.places, reading.referent[mention]
    its, kind, quotation = reading.referents[referent], phrases.kind[row], places.quotation[row]
    lasting = its["uses"] * (_LASTING if kind < FIRM else _LASTING_FOR_DESCRIPTION)
    score = (_salience(reading, referent, row) + lasting) * _agreement(reading, mention, row)
    together = places.quotation[mention] == quotation
    if quotation != OUTSIDE and together:
        score *= _SAME_QUOTATION
    elif referent == speaker:
        score *= _OWN_QUOTATION if quotation != OUTSIDE else _SPEAKS_AGAIN if places.speaks[row] else 1
    if together and places.sentence[mention] == places.sentence[row]:
        near, subject = phrases.first[row] - phrases.last[mention] <= 3, phrases.role[mention] >= SUBJECT
        if kind < IT and phrases.role[row] <= OBJECT:
            score *= _OWN_OBJECT if near and subject else 1
        elif kind < FIRM:
            score *= _SAME_SENTENCE
            score *= _JUST_BEFORE if near and (subject or phrases.role[row] == POSSESSOR) else 1
    same_noun = its["titles"] & phrases.titles[row] != 0
    if kind == DESCRIPTION:
        score *= _SAME_TITLE if same_noun else _OTHER_TITLE if phrases.human[row] else _OTHER_NOUN
    elif same_noun and its["link"] != NONE:
        score *= _SAME_NOUN
    elif not phrases.human[row] and not places.organization[mention]:
        score *= _FIRM_FOR_A_PLACE if kind == FIRM else _IT_FOR_A_PLACE
    return float(score * _NO_NAME if kind >= FIRM and its["link"] == NONE else score)


@inlined
def _describe(reading: _Reading, row: int, speaker: int, ranked: int, rows: Ints, known: Floats, start: int) -> int:
    """Write the rows of a phrase's best candidates that have names, from a start. It gives their end."""
    phrases, _, referents, referent, _, subjects, rivals, scores = reading
    unnamed, end, sign = _LEAST * _LEAST_SHARE, start, np.sign(phrases.gender[row])
    least = max(scores[0] * _LEAST_SHARE, _LEAST_CANDIDATE_FOR_IT if phrases.kind[row] == IT else _LEAST)
    for rank in range(ranked):
        if rivals[rank] < row and referents[referent[rivals[rank]]]["link"] == NONE:
            unnamed = max(unnamed, scores[rank])
    for rank in range(ranked):
        mention, score = rivals[rank], scores[rank]
        its = referents[referent[mention]]
        link = phrases.link[mention] if mention > row else its["link"]
        if end - start == _MAX_CANDIDATES or score < least:
            break
        if link != NONE:
            rows[end, 0], rows[end, 1], rows[end, 2] = row, link, mention
            out = known[end]
            out[0], out[1], out[2] = score, score / scores[0 if rank else 1], score / unnamed
            out[3] = _salience(reading, referent[mention], row)
            out[4], out[5] = sign * its["gender"], sign * its["pronouns"]
            out[6] = its["titles"] & phrases.titles[row] != 0
            out[7] = _since(reading, row, its["named_in"])
            out[8] = _since(reading, row, its["subject_in"])
            out[9] = _since(reading, row, its["spoke_in"])
            out[10] = referent[mention] == speaker
            out[11] = _compared(reading, referent[mention], subjects[phrases.human[row]])
            out[12], out[13] = _compared(reading, referent[mention], subjects[-1]), its["doubt"]
            end += 1
    return end


@inlined
def _compared(reading: _Reading, candidate: int, other: int) -> int:
    """2 if two referents are one, 1 if the other has no name, and else 0."""
    return 2 if candidate == other else int(other == NONE or reading.referents[other]["link"] == NONE)
