"""Fast coreference for English: the name that "she", "its" or "the company" stands for."""

from typing import NamedTuple

import numpy as np

from newsgraph.core.arrays import Ints, claim, intern, mix, new_table, numbers_of, take
from newsgraph.core.kernels import kernel, no_alloc
from newsgraph.graph.index.variants import ORGANIZATION, PERSON
from newsgraph.linking.linker import UNLINKED, Links
from newsgraph.text.alphabet import keys_of
from newsgraph.text.articles import article_count, article_tokens
from newsgraph.text.lexicon import MAX_RARITY, WordStats
from newsgraph.text.tokens import CAPITALISED, CAPITALS, SIGN, SMALL, Texts, case_of, key_of

UNRESOLVED = -1
HE, HIS, SHE, HER, IT, ITS, FIRM, _NAME = _MENTIONS = tuple(range(8))  # the relation model hashes these numbers
PERSONAL = (HE, HIS, SHE, HER)
_NONE, _FIRM_NOUN, _THE, _RARE, _PREPOSITION, _MR, _MRS = range(8, 15)  # the kinds of words, beside the pronouns
_WORDS = {
    HE: "he him",
    HIS: "his",
    SHE: "she",
    HER: "her",
    IT: "it",
    ITS: "its",
    _FIRM_NOUN: "company firm group business bank startup giant maker carmaker automaker airline carrier retailer "
    "chain conglomerate corporation manufacturer insurer lender broadcaster publisher studio organization organisation",
    _THE: "the",
    _PREPOSITION: "of in at by with from for to on into against between like including",
    _MR: "mr sir lord",
    _MRS: "mrs ms miss lady dame",
}
_LOOKUP = intern(keys_of(" ".join(_WORDS.values())))[0]
_KINDS = np.array([*(kind for kind, words in _WORDS.items() for _ in words.split()), _NONE])
_MAX_MENTIONS, _MAX_SENTENCES = 32, 4  # that are looked back over

# The score of an earlier mention as the antecedent.
_SUBJECT, _AFTER_PREPOSITION = 2, -1
_PER_SENTENCE = -1.5
_PER_USE, _MAX_USES = 0.25, 6
_SAME_GENDER, _OTHER_GENDER = 0.5, -6
_POSSESSOR_NEARBY = 1.5  # in the sentence of "his", "her" or "its"
_OBJECT_NEARBY = -4  # in that of "the company": a sentence that has just named its object goes on with "it"
_LEAST_SCORE, _CLEAR_LEAD = -4.5, 2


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
    chains = np.empty(len(links.first), np.int32)
    table = new_table(2 * len(chains))
    heads = np.full(len(table), -1, np.int32)
    article = 0
    for link in range(len(chains)):
        while article_tokens(texts, article).stop <= links.first[link]:
            article += 1
        first, last = links.first[link], links.last[link]
        known = links.entity[link] != UNLINKED
        identity = links.entity[link] if known else key_of(texts, first) if last - first == 1 else links.key[link]
        slot = claim(table, mix(article, identity))
        if heads[slot] < 0:
            heads[slot] = link
        chains[link] = heads[slot]
        if links.type[link] == PERSON and last - first > 1:  # a bare surname means the latest person who has it
            heads[claim(table, mix(article, key_of(texts, last - 1)))] = chains[link]
    return chains


class _Mentions(NamedTuple):
    """A row for each name, pronoun and description, in order."""

    kind: Ints
    link: Ints
    clear: Ints
    sentence: Ints
    gender: Ints  # HE, SHE or _NONE, as the pronoun or a name's title shows it
    prominence: Ints  # _SUBJECT, _AFTER_PREPOSITION or 0


def resolve_coreference(texts: Texts, word_stats: WordStats, links: Links, chains: Ints) -> Coreference:
    kinds = _KINDS[numbers_of(_LOOKUP, texts.words.key)]
    kinds[texts.words.case == CAPITALS] = _NONE  # IT
    kinds[(kinds == _NONE) & (texts.words.case == CAPITALISED) & (word_stats.rarity >= MAX_RARITY - 1)] = _RARE
    first, last, kind, clear, sentence = _find_mentions(texts, links.first, links.last, kinds)
    link = np.where(kind == _NAME, np.cumsum(kind == _NAME) - 1, UNRESOLVED)
    own = kinds[texts.tokens.word[first]]  # a title may be part of the name
    before = np.where(texts.tokens.opens[first], _NONE, kinds[texts.tokens.word[first - 1]])
    mrs, mr = ((kind == _NAME) & ((own == title) | (before == title)) for title in (_MRS, _MR))
    gender = np.where(mrs | (kind == SHE) | (kind == HER), SHE, np.where(mr | (kind == HE) | (kind == HIS), HE, _NONE))
    prominence = np.where(before == _PREPOSITION, _AFTER_PREPOSITION, 0)
    _resolve(_Mentions(kind, link, clear, sentence, gender, prominence), links.type, chains)
    return take(Coreference(first, last, kind, link, clear), kind != _NAME)


@kernel
def _find_mentions(texts: Texts, name_first: Ints, name_last: Ints, kinds: Ints) -> Ints:
    """Rows of each mention's first token, last, kind, whether it is clear of rare words, and its sentence."""
    word, opens = texts.tokens.word, texts.tokens.opens
    first, last, kind_of, clear, sentence_of = found = np.empty((5, len(word)), np.int32)
    count = name = sentence = rare_in = 0
    for article in range(article_count(texts)):
        sentence += _MAX_SENTENCES  # which puts the article before out of reach
        token, stop = article_tokens(texts, article).start, article_tokens(texts, article).stop
        while token < stop:
            sentence += opens[token]
            next_name = name_first[name] if name < len(name_first) else len(word)
            kind, end = kinds[word[token]], token + 1
            if token == next_name:
                kind, end = _NAME, name_last[name]
                name += 1
            elif kind == _THE:
                end = _description_end(texts, kinds, token, next_name)
                kind = FIRM if end > token + 1 else _THE
            elif kind == _RARE:  # it may be a name that the tagger missed, and the one that is meant
                rare_in = sentence
            if kind in _MENTIONS:
                first[count], last[count], kind_of[count] = token, end, kind
                sentence_of[count], clear[count] = sentence, sentence - rare_in > 1
                count += 1
            token = end
    return found[:, :count]


@no_alloc
def _description_end(texts: Texts, kinds: Ints, the: int, next_name: int) -> int:
    """Of "the company" or "the software giant", but not of "the software giant Oracle"."""
    word, opens = texts.tokens.word, texts.tokens.opens
    for noun in range(the + 1, min(the + 4, next_name)):
        kind = kinds[word[noun]]
        if opens[noun] or case_of(texts, noun) == SIGN or kind not in (_NONE, _FIRM_NOUN, _RARE):
            break
        if kind == _FIRM_NOUN and (case_of(texts, noun) == SMALL or noun == the + 1):
            goes_on = not opens[noun + 1] and (noun + 1 == next_name or kinds[word[noun + 1]] == _FIRM_NOUN)
            if not goes_on:
                return noun + 1
    return the + 1


@kernel
def _resolve(mentions: _Mentions, types: Ints, chains: Ints) -> None:
    """Fill in each pronoun's and description's link, in order: once resolved, it may be the antecedent of the next."""
    uses, gender = np.zeros(len(chains), np.int32), np.full(len(chains), _NONE, np.int32)  # by chain, so far
    resolved, count = np.empty(len(mentions.kind), np.int32), 0
    subject_in = -1  # the latest sentence with a subject
    for row in range(len(mentions.kind)):
        is_name = mentions.kind[row] == _NAME
        if not is_name:
            recent = resolved[max(count - _MAX_MENTIONS, 0) : count]
            mentions.link[row], clear = _antecedent(mentions, row, recent, types, chains, uses, gender)
            mentions.clear[row] &= clear
        link = mentions.link[row]
        if link == UNRESOLVED:
            continue
        if mentions.gender[row] != _NONE and (is_name or gender[chains[link]] == _NONE):
            gender[chains[link]] = mentions.gender[row]
        can_be_subject = mentions.prominence[row] != _AFTER_PREPOSITION and types[link] in (PERSON, ORGANIZATION)
        if can_be_subject and subject_in != mentions.sentence[row]:
            mentions.prominence[row] = _SUBJECT
            subject_in = mentions.sentence[row]
        uses[chains[link]] += 1
        resolved[count] = row
        count += 1


@no_alloc
def _antecedent(
    mentions: _Mentions, row: int, recent: Ints, types: Ints, chains: Ints, uses: Ints, gender: Ints
) -> tuple[int, bool]:
    """The link of the recent mention that scores best, and whether no other came near."""
    kind, personal = mentions.kind[row], mentions.kind[row] in PERSONAL
    best, most, next_most = UNRESOLVED, -np.inf, -np.inf
    for earlier in recent:
        link, ago = mentions.link[earlier], mentions.sentence[row] - mentions.sentence[earlier]
        if types[link] != (PERSON if personal else ORGANIZATION) or ago > (1 if kind == IT else _MAX_SENTENCES):
            continue
        score = mentions.prominence[earlier] + _PER_SENTENCE * ago + _PER_USE * min(uses[chains[link]], _MAX_USES)
        if personal and gender[chains[link]] != _NONE:
            score += _SAME_GENDER if gender[chains[link]] == mentions.gender[row] else _OTHER_GENDER
        if ago == 0 and kind in (HIS, HER, ITS):
            score += _POSSESSOR_NEARBY
        if ago == 0 and kind == FIRM and mentions.prominence[earlier] != _SUBJECT:
            score += _OBJECT_NEARBY
        if best != UNRESOLVED and chains[link] != chains[best]:
            next_most = max(next_most, min(score, most))
        if score >= most:
            best, most = link, score
    return best if most >= _LEAST_SCORE else UNRESOLVED, most >= 0 and most - next_most >= _CLEAR_LEAD
