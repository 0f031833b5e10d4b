"""Read all that is known of the authors from the store."""

from datetime import UTC, datetime
from typing import NamedTuple

import numpy as np

from newsgraph.authors.inputs import UNDATED, AuthorData, Ties
from newsgraph.authors.matrices import Matrix, matrix
from newsgraph.core.arrays import Bools, Ints, take
from newsgraph.core.findings import Topic
from newsgraph.core.records import RELEVANT
from newsgraph.graph.authors.authorship import NEWS
from newsgraph.graph.store.database import Store
from newsgraph.stages.topics.stage import TopicStage

MAX_NETWORKS = 12  # the smaller ones share a bag
_ACCOUNTS = 200_000  # whose follows are read at once
_PHRASES = 5000  # classified at once
_REACTED_AT = "coalesce(nullif(made, ''), published)"


def _day(column: str) -> str:
    return f"coalesce(CAST(julianday(substr({column} || '-01-01', 1, 10)) - 1721424.5 AS INTEGER), {UNDATED})"


class StoredAuthors(NamedTuple):
    data: AuthorData
    authors: Ints  # their keys
    topics: list[Topic]
    topic_keys: dict[int, int]  # by position, of those that stored articles have
    foreign: Bools  # for each topic, whether it was only stated, and is in no taxonomy


def read_authors(store: Store, topic_stage: TopicStage) -> StoredAuthors:
    with store.snapshot():
        return _Reader(store, topic_stage).read()


class _Reader:
    def __init__(self, store: Store, topic_stage: TopicStage) -> None:
        self.store, self.topic_stage = store, topic_stage
        self.authors = np.sort(self._columns("authors", "key")[0])
        self.articles = (store.value("SELECT max(key) FROM articles") or 0) + 1
        commonest = f"""SELECT network FROM (SELECT network FROM accounts UNION ALL SELECT network FROM bylines)
            WHERE network NOT IN ('', '{NEWS}') GROUP BY network ORDER BY count(*) DESC, 1 LIMIT {MAX_NETWORKS}"""
        self.networks = ["", *store.column(commonest)]
        self.store.db.create_function("network", 1, self._network, deterministic=True)
        key, author, network = self._columns("accounts WHERE author NOT NULL", "key", "author", "network(network)")
        self.owner, self.network = np.zeros(key.max(initial=0) + 1, np.int32), np.zeros(key.max(initial=0) + 1, np.int8)
        self.owner[key], self.network[key] = np.searchsorted(self.authors, author), network
        self.topics: dict[Topic, int] = {}  # their positions
        self.topic_keys: dict[int, int] = {}

    def read(self) -> StoredAuthors:
        tagged = self._tagged()
        phrases: dict[str, int] = {}
        listed = self._phrased("SELECT DISTINCT account, list, other FROM listings", phrases)
        described = self._phrased("SELECT DISTINCT account, bio, 0 FROM account_profiles WHERE bio NOT NULL", phrases)
        phrased, known = self._classified(list(phrases)), len(self.topics)
        stated, foreign = self._stated()
        article_topics, phrase_topics, stated_topics = (
            _by_topic(cells, (rows, max(len(self.topics), 1)))
            for cells, rows in ((tagged, self.articles), (phrased, len(phrases)), (stated, len(self.authors)))
        )
        data = AuthorData(
            size=len(self.authors),
            networks=self.networks,
            wrote=self._wrote(),
            reacted=self._reactions("CROSS JOIN articles ON id = article", "key", _REACTED_AT),
            follows=self._follows(),
            answered=self._between(self._reactions("WHERE other", "other", "made")),
            listed=listed,
            described=described,
            outlet=self._outlets(),
            about=self._about(),
            article_topics=article_topics,
            phrase_topics=phrase_topics,
            stated=stated_topics.sign(),
        )
        is_foreign = np.isin(np.arange(max(len(self.topics), 1)), [at for at in foreign if at >= known])
        return StoredAuthors(data, self.authors, list(self.topics), self.topic_keys, is_foreign)

    def _network(self, name: str) -> int:
        return self.networks.index(name) if name in self.networks else 0

    def _columns(self, rows: str, *columns: str) -> list[Ints]:
        """Of integers. As one text each, which is many times faster than a tuple for each row."""
        joined = ", ".join(f"group_concat({column})" for column in columns)
        texts = self.store.db.execute(f"SELECT {joined} FROM {rows}").fetchone()
        return [np.fromstring(text or "", np.int64, sep=",") for text in texts]

    def _position(self, topic: Topic) -> int:
        return self.topics.setdefault(topic._replace(score=0.0), len(self.topics))

    def _tagged(self) -> list[Ints]:
        query = "SELECT key, id, name, 0, root, parent FROM topics WHERE articles > 0"
        position = np.zeros((self.store.value("SELECT max(key) FROM topics") or 0) + 1, np.int32)
        for key, *topic in self.store.db.execute(query):
            position[key] = self._position(Topic(*topic))
            self.topic_keys[int(position[key])] = key
        article, topic_key, score = self._columns("article_topics", "article", "topic", "CAST(1000 * score AS INTEGER)")
        return [article, position[topic_key], score]

    def _classified(self, phrases: list[str]) -> list[Ints]:
        cells = [
            (first + at, self._position(topic), round(1000 * topic.score))
            for first in range(0, len(phrases), _PHRASES)
            for at, topics in enumerate(self.topic_stage.of_phrases(phrases[first : first + _PHRASES]))
            for topic in topics
        ]
        return list(np.array(cells, np.int64).reshape(-1, 3).T)

    def _stated(self) -> tuple[list[Ints], set[int]]:
        """A topic of the taxonomy brings its parents. Any other label is a topic of its own."""
        model, cells, foreign = self.topic_stage.model, [], set[int]()
        numbers, positions, spellings = model.numbers(), dict[str, list[int]](), dict[str, str]()
        query = "SELECT account, value FROM account_profiles, json_each(topics) WHERE topics NOT NULL"
        for account, label in self.store.db.execute(query):
            if label not in positions:
                lineage = model.lineage(numbers.get(label, numbers.get(label.casefold(), -1)))
                name = spellings.setdefault(label.casefold(), label)
                topics = [*map(model.topic, lineage)] or [Topic(name, name, 0, name, None)]
                positions[label] = list(map(self._position, topics))
                foreign.update(() if lineage else positions[label])
            cells += [(self.owner[account], position, 1000) for position in positions[label]]
        return list(np.array(cells, np.int64).reshape(-1, 3).T), foreign

    def _ties(self, account: Ints, thing: Ints, day: Ints | None = None, count: Ints | None = None) -> Ties:
        days = np.zeros(len(account), np.int8) if day is None else _past(day)
        weight = np.ones(len(account), np.float32) if count is None else count.astype(np.float32)
        return Ties(self.owner[account], thing.astype(np.int32, copy=False), self.network[account], days, weight)

    def _between(self, ties: Ties) -> Ties:
        """From ties to accounts, those to other authors."""
        others = self.owner[ties.thing]
        return take(ties._replace(thing=others), others != ties.author)

    def _phrased(self, query: str, phrases: dict[str, int]) -> Ties:
        rows = [(account, phrases.setdefault(text, len(phrases))) for account, text, _ in self.store.db.execute(query)]
        return self._ties(*np.array(rows, np.int64).reshape(-1, 2).T)

    def _wrote(self) -> Ties:
        rows, columns = "bylines CROSS JOIN articles ON key = article", ("bylines.author", "key", "network(network)")
        author, article, network, day = self._columns(rows, *columns, _day("published"))
        share = (1 / np.bincount(article)[article]).astype(np.float32)  # of a joint byline
        return Ties(np.searchsorted(self.authors, author), article, network, _past(day), share)

    def _reactions(self, rows: str, thing: str, date: str) -> Ties:
        ties = self._ties(*self._columns(f"reactions {rows}", "account", thing, _day(date), "min(count, 1000000)"))
        return take(ties, ties.weight > 0)

    def _follows(self) -> Ties:
        several = self.store.value("SELECT (SELECT min(origin) FROM follows) < (SELECT max(origin) FROM follows)")
        parts = [np.empty((2, 0), np.int32)]
        for first in range(0, len(self.owner), _ACCOUNTS):
            rows = f"""(SELECT {"DISTINCT" if several else ""} account, other FROM follows
                WHERE origin IN (SELECT key FROM origins) AND account >= {first} AND account < {first + _ACCOUNTS})"""
            parts.append(np.array(self._columns(rows, "account", "other"), np.int32))
        follows = np.concatenate(parts, axis=1)
        del parts
        return self._between(self._ties(*follows))

    def _outlets(self) -> Ints:
        """A network is no outlet."""
        rows = f"""(SELECT key, dense_rank() OVER (ORDER BY source) AS outlet FROM articles WHERE source NOT NULL
            AND NOT EXISTS (SELECT 1 FROM bylines WHERE article = key AND network != '{NEWS}'))"""
        outlet, (article, number) = np.full(self.articles, -1, np.int32), self._columns(rows, "key", "outlet")
        outlet[article] = number
        return outlet

    def _about(self) -> Matrix:
        rows = f"mentions WHERE entity NOT NULL AND coalesce(relevance, 1) >= {RELEVANT}"
        article, entity = self._columns(rows, "article", "entity")
        keys, entity = np.unique(entity, return_inverse=True)
        return matrix(article, entity, (self.articles, max(len(keys), 1)))


def _past(days: Ints) -> Ints:
    """One mistyped year must not move the end of every window."""
    return np.where(days > datetime.now(UTC).toordinal() + 1, UNDATED, days).astype(np.int32)


def _by_topic(cells: list[Ints], shape: tuple[int, int]) -> Matrix:
    return matrix(cells[0], cells[1], shape, cells[2] / 1000)
