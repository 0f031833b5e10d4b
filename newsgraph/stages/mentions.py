"""The mentions of a batch as columns, as the store's rows, and as a record has them."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from newsgraph.core.arrays import Floats, Ints, group_offsets
from newsgraph.core.record_types import Mention, Name, Span
from newsgraph.core.records import TYPES, Article
from newsgraph.graph.annotations.writer import Maybes, MentionRows
from newsgraph.graph.index.layout import Index
from newsgraph.linking.batch import LinkedBatch
from newsgraph.linking.linker import UNLINKED
from newsgraph.text.articles import TITLE, article_and_field

ByEntity = Mapping[Any, str]  # by its key


class Mentions(NamedTuple):
    """A row for each, by article and then in order. Between the first and the last two are the `MentionFields`."""

    article: Ints
    field: Ints
    start: Ints
    end: Ints
    type: Ints
    entity: Ints
    score: Floats
    name_key: Ints
    relevance: Floats
    maybe: Ints  # as in `Links`
    candidates: NDArray[np.object_]  # its explanation, if one was asked for

    @classmethod
    def of(cls, batch: LinkedBatch) -> "Mentions":
        """Not yet rated for relevance."""
        links = batch.links
        text, start, end = batch.locate(links.first, links.last)
        why = np.fromiter(batch.explanations, np.object_) if batch.explanations else np.empty(len(text), np.object_)
        score, unrated = links.score.astype(np.float64).round(3), np.full(len(text), np.nan)
        article, field = article_and_field(text)
        return cls(article, field, start, end, links.type, links.entity, score, links.key, unrated, links.maybe, why)

    def by_article(self, count: int) -> list[MentionRows]:
        _, *columns, _, _ = self._replace(entity=np.where(self.entity == UNLINKED, np.array(None), self.entity))
        rows = list(zip(*(column.tolist() for column in columns), strict=True))
        return [rows[start:end] for start, end in pairwise(group_offsets(self.article, count).tolist())]

    def unsure(self) -> Ints:
        """The rows that are not linked, but may mean an entity."""
        return np.flatnonzero(self.maybe[:, 0] != UNLINKED)

    def maybes_by_article(self, count: int) -> list[Maybes]:
        rows, maybes = self.unsure(), [dict[int, list[int]]() for _ in range(count)]
        articles = self.article[rows]
        columns = articles, rows - self.article.searchsorted(articles), self.maybe[rows]
        for article, position, keys in zip(*(column.tolist() for column in columns), strict=True):
            maybes[article][position] = [key for key in keys if key != UNLINKED]
        return list(maybes)

    def ids_and_names(self, index: Index) -> tuple[ByEntity, ByEntity]:
        named = np.append(self.entity, self.maybe[self.unsure()])
        keys, entities = np.unique(named[named != UNLINKED]), index.entities
        ids, names = (dict(zip(keys.tolist(), it.texts(keys), strict=True)) for it in (entities.id, entities.name))
        return ids, names


def mentions_in(article: Article, rows: MentionRows, maybes: Maybes, ids: ByEntity) -> list[Mention]:
    """An entity that has no id is not in the graph any more."""
    mentions, fields = [], article.fields
    for field, start, end, type, entity, score, _, _ in rows:
        text, id = fields[field][start:end], ids.get(entity)
        mention: Mention = {"start": start, "end": end, "text": text, "type": TYPES[type], "entity": id, "score": score}
        if field == TITLE:
            mention["field"] = "title"
        mentions.append(mention)
    for position, keys in maybes.items():
        if possible := list(dict.fromkeys(ids[key] for key in keys if key in ids)):  # two may have been merged
            mentions[position]["maybe"] = possible
    return mentions


def name_in(mention: Mention) -> Name:
    return cast(Name, {key: mention.get(key) for key in ("start", "end", "field", "text", "entity") if key in mention})


def span(field: int, start: int, end: int) -> Span:
    return {"start": start, "end": end, "field": "title"} if field == TITLE else {"start": start, "end": end}
