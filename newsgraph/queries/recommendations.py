"""Rank fresh articles for a reader: by what others read now, by their age, and by their likeness to the reader's."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

import numpy as np

from newsgraph.core.arrays import Floats, Ints
from newsgraph.display.wording import counted
from newsgraph.graph.reads import ACTIONS, LESS, MORE
from newsgraph.graph.search.fulltext import KEY_BITS, KEY_MASK, Tag, sort_key_at
from newsgraph.graph.store.database import AMONG, Store, to_json
from newsgraph.queries.entities.coverage import ABOUT
from newsgraph.queries.features import Features
from newsgraph.queries.labels import entities_of, main_topics, most_named
from newsgraph.queries.search.query import Hits, entity_tags, hits_of
from newsgraph.queries.types.articles import Recommendation

_OWN_READS, _COMPARED, _OTHERS_READS = 2000, 50, 1500  # the latest
_NEWEST, _HOTTEST, _ENTITIES, _OF_ENTITY = 150, 60, 4, 12  # candidates
_CHARACTERS = 300
_TOPICS, _NAMES = 0.4, 0.3  # the weights of their cosines, beside that of meaning
_TASTE, _ASKED_MORE, _ASKED_LESS = 2.5, 0.5, 1.5  # what likeness does to a score
_NEW, _NEW_FOR = 4.8, 6  # a new article counts as so many reads, and as half of that after so many hours
_HOURS_AN_ARTICLE = 4  # the most by which each newer one ages it, so that a slow feed's are not all old
_ALIKE = 0.5  # the likeness from which it is given as a reason
_PLAIN = "You have not read it yet.", "It is among the newest."  # reasons, without a date and with one
_DOC = "sort_key, search_docs.story"


class _Own(NamedTuple):
    article: int
    story: int
    id: str
    title: str | None
    entities: str
    opinion: int  # its latest that is more than a read


def recommend(
    store: Store, reader: str, limit: int, at: datetime | None, among: Sequence[int] | None
) -> list[Recommendation]:
    """`at` is in UTC. By default it is the time of the latest read or article, so that an archive has fresh ones."""
    now = _now(store, at.replace(tzinfo=UTC).timestamp() if at else time.time(), exactly=bool(at))
    own = _own_reads(store, reader, now if at else 2**62)  # a log in local time may be ahead of the clock
    heat, readers = _heat(store, reader, now, own[0].id if own else None)
    told, docs = {each.story for each in own}, dict[int, int]()
    for sort_key, story in _candidates(store, own, heat, limit, now) if among is None else _docs(store, among):
        if story not in told:
            docs[sort_key] = story
    if not docs:
        return []
    sort_keys = np.array(sorted(docs, reverse=True))
    articles, minutes = (sort_keys & KEY_MASK).tolist(), sort_keys >> KEY_BITS
    compared = _compared(own)
    alike = _likeness(store, articles, compared)
    attention = np.array([heat.get(key, 0) for key in articles]) + _NEW / (1 + _ages(minutes, now) / _NEW_FOR)
    scores = attention / _NEW * np.exp(_taste(alike, np.array([each.opinion for each in compared])))
    best: dict[int, int] = {}
    for place in np.argsort(-scores, kind="stable").tolist():
        if len(best) < limit:
            best.setdefault(docs[sort_keys[place]], place)
    query = "SELECT id, title, url, published, source FROM articles WHERE key = ?"
    return [
        {
            **store.select(Recommendation, query, key := articles[place])[0],
            "score": round(float(scores[place]), 4),
            "why": " ".join(_reasons(store, key, compared, alike[place], readers[key])) or _PLAIN[bool(minutes[place])],
        }
        for place in best.values()
    ]


def _now(store: Store, clock: float, exactly: bool) -> int:
    if exactly:
        return int(clock)
    read = store.value("SELECT max(time) FROM reads WHERE time <= ?", clock) or 0
    newest = _until(store, int(clock)).docs(1, "sort_key")
    published = 60 * ((newest[0][0] >> KEY_BITS) - (_sort_key(0) >> KEY_BITS)) if newest else 0
    return int(max(read, published))


def _sort_key(seconds: int) -> int:
    return sort_key_at(datetime(1970, 1, 1)) + (seconds // 60 << KEY_BITS)


def _ages(minutes: Ints, now: int) -> Floats:
    """In hours, given the minutes of publication, the latest first. The undated have 0, and are the oldest."""
    hours = np.where(minutes > 0, np.maximum(((_sort_key(now) >> KEY_BITS) - minutes) / 60, 0), np.inf)
    ages: Floats = np.minimum(hours, _HOURS_AN_ARTICLE * (np.searchsorted(-minutes, -minutes) + 1))
    return ages


def _until(store: Store, now: int) -> Hits:
    return hits_of(store, None, {})._replace(last=_sort_key(now) | KEY_MASK)


def _own_reads(store: Store, reader: str, now: int) -> list[_Own]:
    """Each stored article once, the latest first."""
    query = f"""SELECT key, articles.story, id, articles.title, entities, action FROM (
        SELECT article AS id, action, time FROM reads WHERE reader = ? AND time <= ?
        ORDER BY time DESC LIMIT {_OWN_READS}
    ) CROSS JOIN articles USING (id) CROSS JOIN search_docs ON article = key ORDER BY time DESC"""
    found: dict[int, _Own] = {}
    for key, story, id, title, entities, action in store.db.execute(query, [reader, now]):
        if key not in found or not found[key].opinion:
            found[key] = _Own(key, story, id, title, entities, ACTIONS[action])
    return list(found.values())


def _compared(own: list[_Own]) -> list[_Own]:
    """The latest, of which up to half may be older opinions."""
    opinions = [each for each in own[: 10 * _COMPARED] if each.opinion][: _COMPARED // 2]
    return list(dict.fromkeys(opinions + own[:_COMPARED]))[:_COMPARED]


def _heat(store: Store, reader: str, now: int, last_read: str | None) -> tuple[dict[int, float], Counter[int]]:
    """By article: its readers, each fading with the hours, and how many of the last day's there are.

    Those who also read this reader's last article count for more.
    """
    query = f"SELECT reader, article, time, action FROM reads WHERE time <= ? ORDER BY time DESC LIMIT {_OTHERS_READS}"
    reads = store.db.execute(query, [now]).fetchall()
    declined = {(who, id) for who, id, _, action in reads if ACTIONS[action] == LESS}
    firsts = {(who, id): (now - made) / 3600 for who, id, made, _ in reads if who != reader}
    peers = {who for who, id in firsts if id == last_read}
    heat, readers = defaultdict[str, float](float), Counter[str]()
    for (who, id), hours in firsts.items():
        if (who, id) not in declined:
            heat[id] += 1 / (1 + hours) + (who in peers) * 0.5 ** (hours / 24)
            readers[id] += hours <= 24
    keys = store.db.execute(f"SELECT id, key FROM articles WHERE id {AMONG}", [to_json(list(heat))]).fetchall()
    return {key: heat[id] for id, key in keys}, Counter({key: readers[id] for id, key in keys})


def _candidates(store: Store, own: list[_Own], heat: dict[int, float], limit: int, now: int) -> list[tuple[int, int]]:
    """The newest, the newest about the reader's commonest entities, and the most read."""
    published, liked = _until(store, now), [each.entities for each in own[:_COMPARED] if each.opinion != LESS]
    docs = published.docs(_NEWEST + 2 * limit + min(len(own), _NEWEST), _DOC)
    for entity in most_named(liked, _ENTITIES):
        docs += published._replace(match=entity_tags(store, Tag.about, entity).match).docs(_OF_ENTITY, _DOC)
    return docs + _docs(store, sorted(heat, key=heat.__getitem__)[-_HOTTEST:])


def _docs(store: Store, articles: Sequence[int]) -> list[tuple[int, int]]:
    return store.db.execute(f"SELECT {_DOC} FROM search_docs WHERE article {AMONG}", [to_json(articles)]).fetchall()


def _likeness(store: Store, articles: list[int], own: list[_Own]) -> Floats:
    """A row for each article, and a column for each of the reader's."""
    if not own:
        return np.zeros((len(articles), 0), np.float32)
    one, other = (Features(store, keys, _CHARACTERS) for keys in (articles, [each.article for each in own]))
    names, topics = one.entities.cosines(other.entities), one.topics.cosines(other.topics)
    alike: Floats = one.meaning @ other.meaning.T + _TOPICS * topics + _NAMES * names
    return alike


def _taste(alike: Floats, opinions: Floats) -> Floats:
    """The mean likeness to what was read. "More" and "less" act most on the articles nearest to theirs."""
    weights = 1 + opinions
    more, less = (alike[:, opinions == opinion].max(axis=1, initial=0) for opinion in (MORE, LESS))
    taste: Floats = _TASTE * alike @ weights / max(weights.sum(), 1) + _ASKED_MORE * more**2 - _ASKED_LESS * less**2
    return taste


def _reasons(store: Store, article: int, own: list[_Own], alike: Floats, readers: int) -> Iterator[str]:
    liked = [at for at, each in enumerate(own) if each.opinion != LESS and alike[at] >= _ALIKE]
    if liked:
        nearest = own[max(liked, key=alike.__getitem__)]
        title = " ".join((nearest.title or nearest.id).split())
        yield f"It is like “{title}”, which you {'liked' if nearest.opinion else 'read'}."
        yield from _in_common(store, article, nearest.article)
    if readers:
        yield f"{counted(readers, 'other reader')} opened it within a day."


def _in_common(store: Store, article: int, other: int) -> Iterator[str]:
    """The entities that both are about, or else their topics."""
    about = f"SELECT entity FROM mentions WHERE article = ? AND {ABOUT}"
    tags = store.column("SELECT article_tags FROM search_docs WHERE article IN (?, ?)", article, other)
    names = [
        each["name"] for each in entities_of(store, store.column(f"{about} INTERSECT {about}", article, other)).values()
    ]
    if shared := names or [each["name"] for each in main_topics(store, tags, 2) if each["articles"] > 1]:
        yield f"Both are about {', '.join(shared[:3])}."
