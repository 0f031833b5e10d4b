"""The sentence that states a relation or reports an event, as the store keeps it."""

import re
from collections.abc import Iterable

from newsgraph.core.findings import Event, Statement
from newsgraph.core.records import Article, content_hash

_LONGEST = 500  # characters of an excerpt
_DATELINE = re.compile(r".{1,60}(?:\s-+\s|[–—])")
_NO_LETTER = re.compile(r"\W+")


def hash_and_excerpt(article: Article, found: Statement | Event, names: Iterable[tuple[int, int]]) -> tuple[int, str]:
    """The hash is the same wherever the sentence is repeated. `names` are the field and start of its mentions."""
    text, start, end = article.fields[found.field], found.start, found.end
    named = min((at for field, at in names if field == found.field and start <= at < end), default=start)
    dateline = _DATELINE.match(text, start, named)  # which each outlet writes in its own way
    sentence = content_hash(_NO_LETTER.sub("", text[dateline.end() if dateline else start : end].lower()))
    first = max(start, min(named - _LONGEST // 5, end - _LONGEST))
    last = min(end, first + _LONGEST)
    return sentence, " ".join(f"{'… ' * (first > start)}{text[first:last]}{' …' * (last < end)}".split())
