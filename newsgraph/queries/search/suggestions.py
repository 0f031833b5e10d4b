"""What else to search for: the right spelling of a rare word, and words that the archive uses alike."""

import re
from collections.abc import Iterable
from itertools import islice, product
from string import ascii_lowercase
from typing import TYPE_CHECKING

from newsgraph.graph.store.database import Store, to_json
from newsgraph.queries.search.inflections import forms_of
from newsgraph.queries.search.parser import parse
from newsgraph.queries.types.articles import Suggestions

if TYPE_CHECKING:
    from newsgraph.vectors.word_vectors import WordVectors

_WORD = re.compile(r"\b(?<![-'’])[^\W\d_]{4,24}(?![\w*:'’-])")
_RARE = 2  # articles, up to which a word may be a typo, which articles have too
_COMMONER = 10  # times as many articles as a typo, that its correction has
_COUNTED = 1_000
_TYPOS, _RELATED = 3, 8  # the most words that are corrected; that are offered
_ALIKE = 0.6  # the cosine from which a word is related


def suggestions(store: Store, q: str, vectors: "WordVectors | None") -> Suggestions:
    parse(q)  # for its limits
    words = _articles_with(store, (word.lower() for word in _WORD.findall(q)), _RARE + 1)
    rare = islice((word for word, count in words.items() if count <= _RARE), _TYPOS)
    right = {word: found for word in rare if (found := _correction(store, word, words[word], vectors))}
    correction = _WORD.sub(lambda typed: _in_case_of(typed[0], right.get(typed[0].lower())), q) if right else None
    related = _related(store, [right.get(word, word) for word in words], vectors) if vectors else []
    return {"correction": correction, "related": related}


def _articles_with(store: Store, words: Iterable[str], most: int) -> dict[str, int]:
    query = """SELECT value, (
        SELECT count(*) FROM (SELECT 1 FROM search WHERE search MATCH '"' || value || '"' LIMIT ?)
    ) FROM json_each(?)"""
    return dict(store.db.execute(query, [most, to_json([word for word in dict.fromkeys(words) if word.isalpha()])]))


def _correction(store: Store, word: str, articles: int, vectors: "WordVectors | None") -> str | None:
    """The commonest word that is a slip away, or else of those that byte2vec finds spelled much alike."""
    from rapidfuzz.distance import OSA

    near = [each.word for each in vectors.neighbours(word, "byte2vec", _RELATED)] if vectors else []
    for candidates in _slips(word), [each for each in near if OSA.normalized_similarity(word, each) >= 0.7]:
        counts = _articles_with(store, sorted(set(candidates).difference(forms_of(word))), _COUNTED)
        if counts and counts[best := max(counts, key=counts.__getitem__)] > _COMMONER * articles:
            return best
    return None


def _slips(word: str) -> Iterable[str]:
    """With a letter left out, added, changed or swapped, or with the wrong one doubled. The first is seldom wrong."""
    for at in range(1, len(word) + 1):
        before, after = word[:at], word[at:]
        yield from (before + after[1:], before + after[1:2] + after[:1] + after[2:])
        yield from (before + letter + rest for letter, rest in product(ascii_lowercase, (after, after[1:])))
    for pair in re.finditer(r"(.)\1", word):
        single = word[: pair.start()] + word[pair.start() + 1 :]
        yield from (single[: at + 1] + single[at:] for at in range(1, len(single)))


def _in_case_of(typed: str, word: str | None) -> str:
    return typed if word is None else word.capitalize() if typed[0].isupper() else word


def _related(store: Store, words: list[str], vectors: "WordVectors") -> list[str]:
    """Each in one form. The vectors may have been trained on other articles, so only words that find some."""
    known = [word for word in words if word in vectors.rows][:_TYPOS]
    near = [each for word in known for each in vectors.neighbours(word, "word2vec", 2 * _RELATED)]
    near.sort(key=lambda each: -each.similarity)
    found = _articles_with(store, (each.word for each in near if each.similarity >= _ALIKE), 1)
    related, seen = [], {form for word in words for form in forms_of(word)}
    for word in filter(found.get, found):
        if word not in seen:
            related.append(word)
            seen.update(forms_of(word))
    return related[:_RELATED]
