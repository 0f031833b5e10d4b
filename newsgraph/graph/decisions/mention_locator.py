"""Tie a name to its sentence, and find it again after the rest of the article has changed.

Sentences are cut here by a rule of their own, since the tokeniser's may change with a new model.
"""

import re
from collections.abc import Iterator

from newsgraph.core.records import Article, content_hash
from newsgraph.graph.decisions.stored import MentionLocator

_BREAK = re.compile(r"[.!?…][\"'”’)]*(?=\s|\Z)|[。！？]|(?=[\r\n])")
_REACH = 400  # characters on each side, in a text without full stops


def locator_at(article: Article, field: int, start: int, end: int) -> MentionLocator:
    text = article.fields[field]
    before = _BREAK.split(text[max(start - _REACH, 0) : start] + "-")[-1][:-1].lstrip()
    after = _BREAK.split(text[end : end + _REACH], maxsplit=1)[0].rstrip()
    return MentionLocator(field, content_hash(before + text[start:end] + after), len(before), text[start:end])


def spans_of(article: Article, locator: MentionLocator) -> Iterator[tuple[int, int]]:
    """None if the sentence is gone, and several if it stands more than once."""
    for found in re.finditer(re.escape(locator.text), article.fields[locator.field]):
        if locator_at(article, locator.field, *found.span()) == locator:
            yield found.span()
