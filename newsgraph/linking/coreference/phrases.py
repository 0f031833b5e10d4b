"""The noun phrases that may stand for a person or an organization, and their parts in their sentences."""

from typing import NamedTuple

import numpy as np

from newsgraph.core.arrays import Bools, Ints
from newsgraph.core.kernels import inlined, kernel, no_alloc
from newsgraph.linking.coreference import words as w
from newsgraph.linking.coreference.words import FIRM, HE, HER, HIS, IT, ITS, SHE, Grammar
from newsgraph.text.quotations import OUTSIDE, Layout
from newsgraph.text.tokens import CAPITALISED, CAPITALS, NUMBER, SMALL, Texts, case_of, first_code

DESCRIPTION, NAME, UNNAMED = range(FIRM + 1, FIRM + 4)  # more kinds: "the senator"; "Ann Lee"; "a spokeswoman"
MODIFIER, PREPOSITIONAL, OBJECT, POSSESSOR, SUBJECT, MAIN_SUBJECT = range(6)  # the roles, the weakest first
NONE = -1
_REACH = 6  # words between a noun and its determiner, or the name whose title it is


class Tagged(NamedTuple):
    """A batch's tokens, with what is known of each."""

    texts: Texts
    layout: Layout
    grammar: Grammar
    kind: Ints  # the class of each token, and EDGE after the last


class Names(NamedTuple):
    first: Ints
    last: Ints
    human: Bools


class Phrases(NamedTuple):
    """A row for each, in the order of their last tokens."""

    first: Ints
    last: Ints
    lead: Ints  # its first token with titles and modifiers, which may be other phrases
    kind: Ints  # from HE to UNNAMED
    link: Ints  # of a name, or NONE
    human: Ints
    gender: Ints
    titles: Ints  # a bit for each noun that describes it
    role: Ints


@inlined
def class_before(tagged: Tagged, token: int) -> int:
    """Of the token before this one in its sentence."""
    return w.EDGE if tagged.texts.tokens.opens[token] else int(tagged.kind[token - 1])


@inlined
def class_at(tagged: Tagged, token: int) -> int:
    """Of a token, if it goes on with the sentence before it."""
    return w.EDGE if tagged.texts.tokens.opens[token] else int(tagged.kind[token])


@inlined
def is_verb(tagged: Tagged, token: int) -> bool:
    """Whether a token goes on with its sentence as a verb would."""
    kind = class_at(tagged, token)
    if kind == w.OTHER:
        return bool(tagged.grammar.verb[tagged.texts.tokens.word[token]] >= w.VERB)
    return w.ADVERB <= kind <= w.SAID


@inlined
def past_aside(tagged: Tagged, last: int) -> int:
    """The end of a name with its ticker or the like: "Ford F", "Ford (NYSE: F)", "Lee (R-Utah)"."""
    end = last + (class_at(tagged, last) == w.OTHER and case_of(tagged.texts, last) == CAPITALS)
    end += class_at(tagged, end) == w.APOSTROPHE and class_at(tagged, end + 1) == w.BRACKET
    if class_at(tagged, end) == w.BRACKET and first_code(tagged.texts, end) == ord("("):
        for token in range(end + 1, end + 2 * _REACH):
            kind = class_at(tagged, token)
            if kind == w.BRACKET:
                return token + 1
            if kind == w.EDGE or case_of(tagged.texts, token) == SMALL:
                break
    return end


@kernel
def find_phrases(tagged: Tagged, names: Names) -> Ints:
    """The columns of `Phrases`."""
    tokens = len(tagged.kind) - 1
    heads, count = np.empty(tokens + 1, np.int32), 0
    for token in range(tokens):
        heads[count] = token
        count += tagged.kind[token] <= w.WOMAN
    found = np.zeros((9, count + len(names.first)), np.int32)
    phrases = Phrases(found[0], found[1], found[2], found[3], found[4], found[5], found[6], found[7], found[8])
    heads[count] = tokens
    row = name = taken = 0  # the last is the token up to which the latest name reaches
    titles = gender = titled_in = 0  # of the next person, if named in that sentence
    for number in range(count + 1):
        head = int(heads[number])
        while name < len(names.first) and names.first[name] <= head:
            if tagged.layout.sentence[names.first[name]] != titled_in:
                titles = gender = 0
            if names.last[name] > taken and not _is_noun(tagged, names, name):
                _add_name(tagged, names, name, phrases, row)
                if names.human[name]:
                    _describe(phrases, row, titles, gender)
                    titles = gender = 0
                row, taken = row + 1, past_aside(tagged, names.last[name])
            name += 1
        if head == tokens or head < taken:
            continue
        kind = tagged.kind[head]
        if kind != FIRM and kind <= w.HIM:
            _add(phrases, row, head, head + 1, head, HE if kind == w.HIM else kind, kind not in (IT, ITS))
            phrases.gender[row] = w.FEMALE if kind in (SHE, HER) else w.MALE * phrases.human[row]
            row += 1
        elif kind >= w.PERSON_NOUN and _is_title(tagged, names, name, head):
            titles, gender = titles | _title(tagged, head), gender or _gender_of(kind)
            titled_in = tagged.layout.sentence[head]
        else:
            row += _add_description(tagged, head, phrases, row)
    _assign_roles(tagged, phrases, row)
    return np.ascontiguousarray(found[:, :row])


@inlined
def _is_noun(tagged: Tagged, names: Names, name: int) -> bool:
    """Whether a name only says what someone is, as in "said one Democrat"."""
    first = names.first[name]
    return bool(names.last[name] == first + 1 and tagged.kind[first] == w.PERSON_NOUN and not names.human[name])


@inlined
def _add(phrases: Phrases, row: int, first: int, last: int, lead: int, kind: int, human: bool) -> None:
    """Fill in a row, as far as all kinds of phrases do so alike."""
    phrases.first[row], phrases.last[row], phrases.lead[row] = first, last, lead
    phrases.kind[row], phrases.link[row], phrases.human[row] = kind, NONE, human


@inlined
def _describe(phrases: Phrases, row: int, titles: int, gender: int) -> None:
    """Add to a phrase what the nouns beside it tell."""
    phrases.titles[row] |= titles
    phrases.gender[row] = gender or phrases.gender[row]


@inlined
def _title(tagged: Tagged, noun: int) -> int:
    """A noun's bit among `Phrases.titles`. It comes from the first three letters, so that "Sen." is "senator"."""
    text, start = tagged.texts.characters, tagged.texts.tokens.start[noun]
    letters = 0
    for at in range(start, min(start + 3, tagged.texts.tokens.end[noun])):
        letters = 37 * letters + text.letters[text.codes[at]]
    return 1 << letters % 31


@inlined
def _gender_of(kind: int) -> int:
    """That a word of this class shows."""
    return w.MALE if kind in (w.MAN, w.MR) else w.FEMALE if kind in (w.WOMAN, w.MRS) else 0


@inlined
def _add_name(tagged: Tagged, names: Names, name: int, phrases: Phrases, row: int) -> None:
    """With the gender that its title or its first name shows."""
    first, last, human = names.first[name], names.last[name], names.human[name]
    before = class_before(tagged, first)
    titled = before == FIRM or w.INSTITUTION <= before <= w.MRS
    if before == w.OTHER:
        titled = case_of(tagged.texts, first - 1) >= CAPITALISED and not tagged.texts.tokens.opens[first - 1]
    lead = _lead(tagged, first) if titled else first - (before in (w.THE, w.DETERMINER))
    _add(phrases, row, first, last, lead, NAME, human)
    phrases.link[row] = name
    if not human:  # "the ministry" may be the Ministry of Defence, and "the airline" the airline Qantas
        for token in range(lead, last):
            if tagged.kind[token] in (FIRM, w.INSTITUTION):
                phrases.titles[row] |= _title(tagged, token)
    else:
        gender = _gender_of(before)
        while first < last - 1 and w.PERSON_NOUN <= tagged.kind[first] <= w.MRS:  # a title may be part of the name
            gender = gender or _gender_of(tagged.kind[first])
            phrases.titles[row] |= _title(tagged, first)
            first += 1
        usual = tagged.grammar.gender[tagged.texts.tokens.word[first]]
        phrases.gender[row] = gender or (usual if last - first > 1 else usual // 4)  # Patrick may be a surname


@inlined
def _is_verb_alone(tagged: Tagged, token: int) -> bool:
    """Unlike the end of "state-owned"."""
    return is_verb(tagged, token) and class_before(tagged, token) != w.HYPHEN


@no_alloc
def _lead(tagged: Tagged, head: int) -> int:
    """The first token of "the former Texas governor", from its last. A possessor is left out."""
    lead = head
    while head - lead < _REACH:
        kind = class_before(tagged, lead)
        if kind in (w.THE, w.DETERMINER):
            return lead - 1
        if not (w.INSTITUTION <= kind <= w.OTHER or kind in (FIRM, w.HYPHEN)):
            break
        if case_of(tagged.texts, lead - 1) == SMALL and _is_verb_alone(tagged, lead - 1):
            break
        lead -= 1
    return lead


@no_alloc
def _is_title(tagged: Tagged, names: Names, name: int, noun: int) -> bool:
    """Whether a noun leads up to a person's name: "Secretary of State John Kerry", "his wife, Ann,"."""
    while name < len(names.first) and not names.human[name] and names.first[name] <= noun + _REACH:
        name += 1
    if name == len(names.first) or names.first[name] > noun + _REACH:
        return False
    first, governed = names.first[name], False
    for token in range(noun + 1, first + 1):
        kind = class_at(tagged, token)
        if token == first:
            return kind != w.EDGE and tagged.kind[token - 1] not in (w.OF, w.AND, w.THE)
        if kind == w.COMMA and token == first - 1:
            return w.COMMA <= class_at(tagged, names.last[name]) <= w.STOP
        governed |= kind == w.OF
        if w.PERSON_NOUN <= kind <= w.MRS:
            if governed:
                return False
        elif kind in (w.OTHER, w.INSTITUTION, FIRM):
            if case_of(tagged.texts, token) < CAPITALISED and tagged.kind[token - 1] != w.HYPHEN and token > noun + 1:
                return False
            if _is_verb_alone(tagged, token):
                return False
        elif kind not in (w.OF, w.HYPHEN, w.AND) and not (governed and kind == w.THE):
            return False
    return False


@no_alloc
def _add_description(tagged: Tagged, noun: int, phrases: Phrases, row: int) -> bool:
    """Unless the noun is not the last of its phrase, or only says more of the person before it."""
    texts, human, after = tagged.texts, tagged.kind[noun] >= w.PERSON_NOUN, class_at(tagged, noun + 1)
    if after == FIRM or w.INSTITUTION <= after <= w.WOMAN:
        return False
    if not human and after == w.OTHER and case_of(texts, noun + 1) >= CAPITALISED and not is_verb(tagged, noun + 1):
        return False  # the software giant Oracle
    lead = _lead(tagged, noun)
    title, gender = _title(tagged, noun), _gender_of(tagged.kind[noun])
    described = NONE if is_verb(tagged, noun + 1) else _described(tagged, phrases, row, lead)
    if described != NONE and phrases.human[described] == human:
        _describe(phrases, described, title, gender)
        return False
    determined = tagged.kind[lead] in (w.THE, w.DETERMINER)
    if not human and (not determined or (case_of(texts, noun) != SMALL and lead < noun - 1)):
        return False
    kind = UNNAMED if tagged.kind[lead] != w.THE else FIRM if tagged.kind[noun] == FIRM else DESCRIPTION
    first = noun if row and phrases.last[row - 1] > lead else lead  # so that no two phrases overlap
    _add(phrases, row, first, noun + 1, lead, kind, human)
    _describe(phrases, row, title, gender)
    return True


@inlined
def _described(tagged: Tagged, phrases: Phrases, row: int, lead: int) -> int:
    """The earlier phrase that a description says more of: "Ann Lee, Acme's founder", "she is a lawyer". Or NONE."""
    before, earlier = class_before(tagged, lead), row - 1
    while earlier >= 0 and phrases.last[earlier] > lead - 2 * (before == w.APOSTROPHE):
        earlier -= 1
    if before == w.APOSTROPHE and earlier + 1 < row:
        before = class_before(tagged, phrases.lead[earlier + 1])
    if earlier < 0 or tagged.layout.sentence[phrases.first[earlier]] != tagged.layout.sentence[lead]:
        return NONE
    last = phrases.last[earlier]
    apposed = before == class_at(tagged, last) == w.COMMA and lead - last <= _REACH and phrases.kind[earlier] == NAME
    return earlier if apposed or before in (w.BE, w.AS) else NONE


@no_alloc
def _assign_roles(tagged: Tagged, phrases: Phrases, count: int) -> None:
    """The first subject of a sentence is its main one, and what a sentence quotes has one of its own."""
    layout, main_in, quoted_main_in = tagged.layout, NONE, NONE
    for row in range(count):
        role = _role(tagged, phrases, row)
        if row + 1 < count and role != POSSESSOR and phrases.lead[row + 1] <= phrases.first[row]:
            role = MODIFIER
        first = phrases.first[row]
        if role == SUBJECT and layout.quotation[first] == OUTSIDE and main_in != layout.outer_sentence[first]:
            role, main_in = MAIN_SUBJECT, layout.outer_sentence[first]
        elif role == SUBJECT and layout.quotation[first] != OUTSIDE and quoted_main_in != layout.sentence[first]:
            role, quoted_main_in = MAIN_SUBJECT, layout.sentence[first]
        phrases.role[row] = role


@inlined
def _role(tagged: Tagged, phrases: Phrases, row: int) -> int:
    """From the words on either side of a phrase."""
    kind, last = phrases.kind[row], phrases.last[row]
    if kind == NAME and class_at(tagged, last) != w.APOSTROPHE:
        last = past_aside(tagged, last)
    before, after = class_before(tagged, phrases.lead[row]), class_at(tagged, last)
    if kind in (HE, SHE):
        return OBJECT if tagged.kind[last - 1] == w.HIM else SUBJECT
    if kind == HER:
        return POSSESSOR if FIRM <= after <= w.DOCUMENT else OBJECT
    if kind in (HIS, ITS) or (kind != IT and after == w.APOSTROPHE):
        return POSSESSOR
    verb_follows = is_verb(tagged, last) or after == w.APOSTROPHE
    if kind != IT and not verb_follows:
        noun_follows = after == FIRM or (w.INSTITUTION <= after <= w.DOCUMENT and case_of(tagged.texts, last) > NUMBER)
        # Without a title, a person before a noun is more often an object: "gave Lee money".
        bare_person = phrases.human[row] and phrases.lead[row] == phrases.first[row] and before < w.THAT
        if after == w.HYPHEN or (noun_follows and not (bare_person and after == w.OTHER)):
            return MODIFIER
    if w.OF <= before <= w.TO:
        return PREPOSITIONAL
    if before in (w.TOLD, w.CALLED, w.SAYING) and not verb_follows:
        return OBJECT
    return SUBJECT if verb_follows or before >= w.SAID else OBJECT
