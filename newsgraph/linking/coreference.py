"""Fast coreference for English: the name that "she", "its" or "the company" stands for."""

from typing import NamedTuple

import numpy as np

from newsgraph.core.arrays import Ints, claim, intern, mix, new_table, numbers_of
from newsgraph.core.kernels import kernel, no_alloc
from newsgraph.core.records import TYPES
from newsgraph.linking.linker import UNLINKED, Links
from newsgraph.text.alphabet import keys_of
from newsgraph.text.lexicon import MAX_RARITY, WordStats
from newsgraph.text.tokens import CAPITALISED, CAPITALS, SIGN, SMALL, Texts

UNRESOLVED = -1
HE, HIS, SHE, HER, IT, ITS, FIRM, _THE, _STRANGE, _PREPOSITION, _MR, _MRS = range(12)
_WORDS = {
    HE: "he him",
    HIS: "his",
    SHE: "she",
    HER: "her",
    IT: "it",
    ITS: "its",
    FIRM: "company firm group business bank startup giant maker carmaker automaker airline carrier retailer chain "
    "conglomerate corporation manufacturer insurer lender broadcaster publisher studio organization organisation",
    _THE: "the",
    _PREPOSITION: "of in at by with from for to on into against between like including",
    _MR: "mr sir lord",
    _MRS: "mrs ms miss lady dame",
}
_LOOKUP = intern(keys_of(" ".join(_WORDS.values())))[0]
_KINDS = np.array([*(kind for kind, words in _WORDS.items() for _ in words.split()), -1], np.int8)
_PERSON, _ORGANIZATION = TYPES.index("person"), TYPES.index("organization")
_MEMORY = 32  # mentions that may be referred back to
_REACH = 4  # sentences
_CLEAR_LEAD = 2


class Coreference(NamedTuple):
    """A row for each pronoun or description, in order."""

    first: Ints  # tokens
    last: Ints
    kind: Ints  # from HE to FIRM
    link: Ints  # the row of the name that it stands for, or UNRESOLVED
    clear: Ints  # 1 if no other name came near


@kernel
def chains_of(texts: Texts, links: Links) -> Ints:
    """For each link, the row of its article's first name for the same thing: "Ann Lee" for a later "Lee"."""
    chains, keys, word = np.empty(len(links.first), np.int32), texts.words.key, texts.tokens.word
    table = new_table(2 * len(chains))
    heads, article = np.full(len(table), -1, np.int32), 0
    for link in range(len(chains)):
        while texts.first_token[2 * article + 2] <= links.first[link]:
            article += 1
        first, last, known = links.first[link], links.last[link], links.entity[link] != UNLINKED
        identity = links.entity[link] if known else keys[word[first]] if last - first == 1 else links.key[link]
        slot = claim(table, mix(article, identity))
        if heads[slot] < 0:
            heads[slot] = link
        chains[link] = heads[slot]
        if links.type[link] == _PERSON and last - first > 1:  # a bare surname means its latest bearer
            heads[claim(table, mix(article, keys[word[last - 1]]))] = chains[link]
    return chains


def resolve_coreference(texts: Texts, word_stats: WordStats, links: Links, chains: Ints) -> Coreference:
    kinds = _KINDS[numbers_of(_LOOKUP, texts.words.key)]
    kinds[texts.words.case == CAPITALS] = -1  # IT
    # A name that the tagger missed may be the one that is meant.
    kinds[(kinds < 0) & (texts.words.case == CAPITALISED) & (word_stats.rarity >= MAX_RARITY - 1)] = _STRANGE
    return Coreference(*_resolve(texts, links, chains, kinds))


class _Discourse(NamedTuple):
    """The mentions so far, pronouns too, and what they have shown of each chain."""

    link: Ints
    sentence: Ints
    prominence: Ints
    uses: Ints
    gender: Ints  # HE, SHE or -1


@kernel
def _resolve(texts: Texts, links: Links, chains: Ints, kinds: Ints) -> tuple[Ints, ...]:
    word, opens, count = texts.tokens.word, texts.tokens.opens, len(chains)
    found, said = np.empty((5, len(word)), np.int32), np.empty((3, len(word)), np.int32)
    told = _Discourse(said[0], said[1], said[2], np.zeros(count, np.int32), np.full(count, -1, np.int32))
    rows = mentions = link = sentence = 0
    for article in range(len(texts.first_token) // 2):
        token, earliest, subject_seen, missed = texts.first_token[2 * article], mentions, False, -2
        while token < texts.first_token[2 * article + 2]:
            if opens[token]:
                sentence, subject_seen = sentence + 1, False
            kind, last, meant = kinds[word[token]], token + 1, UNRESOLVED
            before = -1 if opens[token] else kinds[word[token - 1]]
            next_name = links.first[link] if link < count else len(word)
            if token == next_name:
                meant, last, link = link, links.last[link], link + 1
                title = max(before, kind)  # it may be part of the name
                if title >= _MR:
                    told.gender[chains[meant]] = HE if title == _MR else SHE
            elif kind == _STRANGE:
                missed = sentence
            elif kind >= 0:
                if kind == _THE:
                    last = _description_end(texts, kinds, token, next_name)
                    kind = FIRM if last > token + 1 else kind
                elif kind == FIRM:
                    kind = _THE  # a bare noun stands for nothing
                if kind <= FIRM:
                    start = max(earliest, mentions - _MEMORY)
                    meant, clear = _antecedent(told, links, chains, start, mentions, sentence, kind)
                    found[0, rows], found[1, rows], found[2, rows], found[3, rows] = token, last, kind, meant
                    found[4, rows] = clear and sentence - missed > 1
                    rows += 1
            if meant != UNRESOLVED:
                subject = before != _PREPOSITION and not subject_seen and links.type[meant] <= _ORGANIZATION
                subject_seen |= subject
                told.link[mentions], told.sentence[mentions] = meant, sentence
                told.prominence[mentions] = 2 if subject else -1 if before == _PREPOSITION else 0
                told.uses[chains[meant]] += 1
                mentions += 1
            token = last
    return found[0, :rows], found[1, :rows], found[2, :rows], found[3, :rows], found[4, :rows]


@no_alloc
def _description_end(texts: Texts, kinds: Ints, the: int, next_name: int) -> int:
    """Of "the company" or "the software giant", but not of "the software giant Oracle"."""
    word, case = texts.tokens.word, texts.words.case
    for noun in range(the + 1, min(the + 4, next_name)):
        kind = kinds[word[noun]]
        if texts.tokens.opens[noun] or case[word[noun]] == SIGN or (kind >= 0 and kind not in (FIRM, _STRANGE)):
            break
        if kind == FIRM and (case[word[noun]] == SMALL or noun == the + 1):
            goes_on = not texts.tokens.opens[noun + 1] and (noun + 1 == next_name or kinds[word[noun + 1]] == FIRM)
            if not goes_on:
                return noun + 1
    return the + 1


@no_alloc
def _antecedent(
    told: _Discourse, links: Links, chains: Ints, start: int, end: int, sentence: int, kind: int
) -> tuple[int, bool]:
    """The recent mention that fits best, and whether no other came near.

    Subjects, and those that the article keeps returning to, come before others.
    """
    best, most, next_most, gender = UNRESOLVED, -np.inf, -np.inf, HE if kind <= HIS else SHE
    for mention in range(start, end):
        link, ago = told.link[mention], sentence - told.sentence[mention]
        if links.type[link] != (_PERSON if kind <= HER else _ORGANIZATION) or ago > (1 if kind == IT else _REACH):
            continue
        score = told.prominence[mention] - 1.5 * ago + 0.25 * min(told.uses[chains[link]], 6)
        if kind <= HER and told.gender[chains[link]] >= 0:
            score += 0.5 if told.gender[chains[link]] == gender else -6
        if ago == 0 and kind in (HIS, HER, ITS):
            score += 1.5
        if ago == 0 and kind == FIRM and told.prominence[mention] < 2:
            score -= 4  # a sentence that has just named its object goes on with "it"
        if best != UNRESOLVED and chains[link] != chains[best]:
            next_most = max(next_most, min(score, most))
        if score >= most:
            best, most = link, score
    if most < -4.5:
        return UNRESOLVED, False
    if kind <= HER and told.gender[chains[best]] < 0:
        told.gender[chains[best]] = gender
    return best, most >= 0 and most - next_most >= _CLEAR_LEAD
