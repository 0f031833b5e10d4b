"""Group the names that the graph does not know across articles, and rank them."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import groupby, islice
from typing import NamedTuple

import numpy as np

from newsgraph.core.arrays import numbers_of
from newsgraph.core.errors import NotFound, remedy
from newsgraph.core.records import TYPES, EntityType
from newsgraph.graph.articles.writer import stored_articles
from newsgraph.graph.decisions.stored import OnName, standing
from newsgraph.graph.index.layout import WHOLE, Index
from newsgraph.graph.store.database import AMONG, Store, to_json
from newsgraph.graph.store.ids import linked
from newsgraph.graph.store.plain_names import plain_name
from newsgraph.pipeline.overrides import key_of_name
from newsgraph.queries.listing import excerpt
from newsgraph.queries.types.common import Identified
from newsgraph.queries.types.upkeep import Example, UnknownName

MARKED = "«{}»"  # a name in its context
LATEST = 100_000  # articles among which names are ranked
_SAMPLED = 30  # stories of a name from which its spellings and neighbours are taken
_EXAMPLES, _NEIGHBOURS, _MAYBES = 3, 5, 3
_UNLINKED = f"{linked('entity')} IS NULL"
_PERSON = TYPES.index("person")


class _Use(NamedTuple):
    """One name in one article."""

    plain: str
    article: int
    story: int
    key: int
    type: int
    unknown: bool
    mentions: int
    score: float


@dataclass
class _Group:
    stories: dict[int, _Use] = field(default_factory=dict)  # the surest use in each
    keys: set[int] = field(default_factory=set)
    articles: set[int] = field(default_factory=set)
    mentions: int = 0

    @property
    def weight(self) -> float:
        """The stories that name it, each counted by how surely that is a name which the graph lacks."""
        return sum(use.score for use in self.stories.values())

    @property
    def type(self) -> EntityType:
        return TYPES[Counter(use.type for use in self.stories.values()).most_common(1)[0][0]]


def unknown_names(store: Store, index: Index, type: str | None = None) -> Iterator[tuple[OnName, UnknownName]]:
    """Those that nobody has decided on, the most written about first."""
    groups = _groups(store, f"article > (SELECT max(key) FROM articles) - {LATEST}")
    for decision in standing(store, OnName):
        groups.pop(decision.slug, None)
    ranked = [(-group.weight, slug) for slug, group in groups.items() if type is None or group.type == type]
    heapq.heapify(ranked)
    while ranked:
        _, slug = heapq.heappop(ranked)
        question, shown = _described(store, slug, groups[slug])
        yield question, shown | {"namesakes": entities_named(index, shown["name"])}


def entities_named(index: Index, name: str) -> list[str]:
    """The ids of the entities with this whole name, the likeliest first."""
    (number,) = numbers_of(index.names.lookup, np.array([key_of_name(name)]))
    rows = np.arange(*index.names.bounds[number : number + 2]) if number >= 0 else np.empty(0, np.int64)
    return index.entities.id.texts(index.postings.entity[rows[index.postings.flags[rows] & WHOLE > 0]])


def unknown_name(store: Store, name: str) -> OnName:
    """By any of its spellings."""
    slug = _slug(plain_name(store.value("SELECT text FROM spellings WHERE name_key = ?", key_of_name(name)) or name))
    for decision in standing(store, OnName, "subject = ?", to_json(slug)):
        return OnName(slug, decision.spellings, decision.type)
    spellings = store.db.execute("SELECT name_key, text FROM spellings")
    keys = [key for key, text in spellings if _slug(plain_name(text)) == slug]
    groups = _groups(store, f"article IN (SELECT article FROM mentions WHERE name_key {AMONG})", to_json(keys))
    if slug not in groups:
        hint = remedy("`review unknown` lists them; `load` adds any other")
        raise NotFound(f"no article has {name!r} as an unknown name{hint}")
    return _described(store, slug, groups[slug])[0]


def _slug(plain: str) -> str:
    return plain.replace(" ", "")


def _groups(store: Store, where: str, *parameters: object) -> dict[str, _Group]:
    query = f"""SELECT text, article, story, name_key, type, {_UNLINKED}, count(*), max(score)
        FROM mentions CROSS JOIN articles ON key = article CROSS JOIN spellings USING (name_key)
        WHERE {where} AND ({_UNLINKED} OR type = {_PERSON}) GROUP BY article, name_key, {_UNLINKED}"""
    groups, plain = defaultdict[str, _Group](_Group), cache(plain_name)
    every = (_Use(plain(text), *row) for text, *row in store.db.execute(query, parameters))
    for _, of_article in groupby(every, lambda use: use.article):
        uses = list(of_article)
        # After "Harriet Cook", "Cook" is her and no name of its own.
        people = [(use, use.plain.split()) for use in uses if use.type == _PERSON and " " in use.plain]
        in_full = {short: use for use, words in people for short in (words[0], words[-1])}
        for use in uses:
            full = in_full.get(use.plain, use)
            if use.unknown and full.unknown and full.plain:
                group = groups[_slug(full.plain)]
                group.mentions += use.mentions
                group.keys.add(full.key)
                group.articles.add(use.article)
                group.stories[use.story] = max(group.stories.get(use.story, full), full, key=lambda use: use.score)
    return groups


def _described(store: Store, slug: str, group: _Group) -> tuple[OnName, UnknownName]:
    sample = [use.article for use in islice(reversed(group.stories.values()), _SAMPLED)]
    written, examples = Counter[str](), list[Example]()
    query = f"""SELECT field, start, end FROM mentions WHERE article = ? AND +name_key {AMONG} AND {_UNLINKED}
        ORDER BY field DESC, start"""
    for key, article in stored_articles(store, sample):
        spans = store.db.execute(query, [key, to_json(list(group.keys))]).fetchall()
        written.update(" ".join(article.fields[at][start:end].lstrip("#").split()) for at, start, end in spans)
        for at, start, end in spans[:1]:
            context = excerpt(article.fields[at], start, end, MARKED)
            examples.append({"article": article.id, "title": article.title, "excerpt": context})
    usual = {key_of_name(text): text for text, _ in reversed(written.most_common())}
    rare = store.db.execute(f"SELECT text FROM spellings WHERE name_key {AMONG}", [to_json(group.keys - set(usual))])
    spellings = (*sorted(usual.values(), key=lambda text: (-written[text], text)), *(text for (text,) in rare))
    around = f"""SELECT id, name FROM (
        SELECT entity, count(DISTINCT article) AS shared, total(relevance) AS weight FROM links
        WHERE article {AMONG} AND NOT {_UNLINKED} GROUP BY entity ORDER BY shared DESC, weight DESC LIMIT {_NEIGHBOURS}
    ) CROSS JOIN entities ON key = entity ORDER BY shared DESC, weight DESC"""
    maybe = f"""SELECT id, name FROM (
        SELECT maybes.entity, total(1.0 / (rank + 1)) AS weight
        FROM maybes CROSS JOIN mentions USING (article, field, start)
        WHERE article {AMONG} AND +name_key {AMONG} GROUP BY +maybes.entity
    ) CROSS JOIN entities ON key = entity ORDER BY weight DESC, id LIMIT {_MAYBES}"""
    return OnName(slug, spellings, group.type), {
        "name": spellings[0],
        "type": group.type,
        "aliases": list(spellings[1:]),
        "stories": len(group.stories),
        "articles": len(group.articles),
        "mentions": group.mentions,
        "around": store.select(Identified, around, to_json(sample)),
        "examples": examples[:_EXAMPLES],
        "namesakes": [],
        "maybe": store.select(Identified, maybe, to_json(list(group.articles)), to_json(list(group.keys))),
    }
