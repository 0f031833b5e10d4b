"""Articles as texts: the title of article i is text 2i, and its body is text 2i + 1."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from newsgraph.core.arrays import Ints
from newsgraph.core.kernels import inlined
from newsgraph.core.records import Article
from newsgraph.text.tokens import Texts

TITLE, BODY = range(2)  # the fields
Numbers = TypeVar("Numbers", int, Ints)


def fields_of(articles: Sequence[Article]) -> list[str]:
    return [text for article in articles for text in article.fields]


def text_number(article: Numbers, field: Numbers | int) -> Numbers:
    return 2 * article + field


def article_and_field(text: Numbers) -> tuple[Numbers, Numbers]:
    return text // 2, text % 2


def article_bounds(texts: Texts) -> Ints:
    """The first token of each article, and one more."""
    return np.ascontiguousarray(texts.first_token[::2])


def article_of(texts: Texts, tokens: Ints) -> Ints:
    return article_bounds(texts).searchsorted(tokens, "right") - 1


@inlined
def article_count(texts: Texts) -> int:
    """How many articles a batch has."""
    return len(texts.first_token) // 2


@inlined
def article_tokens(texts: Texts, article: int) -> range:
    """Those of its title and its body."""
    return range(texts.first_token[2 * article], texts.first_token[2 * article + 2])
