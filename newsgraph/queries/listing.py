"""Articles as lists show them: their main fields, and an excerpt with what was looked for."""

import re
from collections.abc import Sequence
from typing import cast

import msgspec

from newsgraph.core.findings import SENTIMENTS
from newsgraph.graph.search.fulltext import folded
from newsgraph.graph.store.database import Store, to_json
from newsgraph.queries.types.articles import Listed

_FIELDS = ("id", "title", "url", "published", "source", "author", "language", "copies")
_AROUND = 90  # characters on each side of a mention in an excerpt
_OPENING = 200  # characters of an excerpt with nothing to show
_MASK = 2**24 - 1  # of an offset: the first mention comes as one number, one in the text before one in the title

# How many articles tell the story of the one that is called `articles`.
COPIES = """(SELECT count(*) FROM search_docs WHERE story = articles.story AND story != article)
    + EXISTS (SELECT 1 FROM search_docs WHERE article = articles.story AND story = article)"""
_LISTED = f"""SELECT articles.id, title, url, published, source, author, language, {COPIES}, text, sentiment, tone, (
        SELECT json_array(count(*), max(score), max(relevance), max(entity_sentiment), max(entity_tone),
            min(((1 - field) << 48) + (start << 24) + end))
        FROM mentions WHERE article = articles.key AND +entity = ?2 AND ?2 NOT NULL
    )
    FROM json_each(?1) CROSS JOIN articles ON articles.key = value CROSS JOIN texts ON texts.article = value
    LEFT JOIN article_analysis ON article_analysis.article = value"""


def list_articles(
    store: Store, keys: Sequence[int], entity: int | None = None, sought: re.Pattern[str] | None = None
) -> list[Listed]:
    """In the same order. With an entity, each says how it treats it, and `sentiment` and `tone` are towards it."""
    articles = []
    for *fields, text, sentiment, tone, treatment in store.db.execute(_LISTED, [to_json(keys), entity]):
        article = cast(Listed, dict(zip(_FIELDS, fields, strict=True)))
        count, score, relevance, *towards, first = msgspec.json.decode(treatment)
        if count:
            article |= {"count": count, "score": score, "relevance": relevance}
            sentiment, tone = towards
        article["sentiment"], article["tone"] = SENTIMENTS.get(sentiment), tone
        if sought and (found := sought.search(folded(text))):
            article["excerpt"] = shown = excerpt(text, *found.span())
            article["marks"] = [list(each.span()) for each in sought.finditer(folded(shown))]
        elif count:
            field, start, end = (first >> 48 and article["title"]) or text, first >> 24 & _MASK, first & _MASK
            article["excerpt"] = shown = excerpt(field, start, end)
            at = shown.find(name := " ".join(field[start:end].split()))
            article["marks"] = [[at, at + len(name)]]
        else:
            article |= {"excerpt": excerpt(text, 0, 0, around=_OPENING), "marks": []}
        articles.append(article)
    return articles


def excerpt(text: str, start: int, end: int, marked: str = "{}", around: int = _AROUND) -> str:
    before, after = text[max(start - around, 0) : start], text[end : end + around]
    if start > around:
        before = "… " + before.split(" ", 1)[-1]
    if end + around < len(text):
        after = after.rsplit(" ", 1)[0] + " …"
    return " ".join((before + marked.format(text[start:end]) + after).split())
