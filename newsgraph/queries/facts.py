"""What the news says: extracted edges, and the sentences that say so."""

import json
from typing import cast

from newsgraph.core.errors import BadInput, NotFound, remedy
from newsgraph.core.record_types import ArticleFact
from newsgraph.core.records import RELATIONS
from newsgraph.graph.facts.aggregate import STATUS_ORDER
from newsgraph.graph.facts.edge_decisions import ACCEPTED
from newsgraph.graph.facts.withholding import DISPUTED
from newsgraph.graph.store.database import FIRST_UNKNOWN, Store, from_column
from newsgraph.graph.store.triples import KEY_OF_TRIPLE, SYMMETRIC, canonical_triple
from newsgraph.queries.labels import REVIEW, entities_of, entity_key
from newsgraph.queries.types.statements import Evidence, Excerpt, Fact, FactPage

_DAY = "coalesce(since, date(fact.revision / 1000000, 'unixepoch'))"  # of an undated fact, when it was stored
_STAGE = f"instr('{' '.join(STATUS_ORDER)}', {{}}.status)"
_EITHER_WAY = f"fact.type IN {SYMMETRIC}"
# A source that has a chief executive as current lacks the news that she has left. It does know that she works there.
_SAYS_AS_MUCH = f"""SELECT origin FROM edges AS loaded WHERE (loaded.head, loaded.tail) = ({{}})
    AND (loaded.type = fact.type OR (loaded.type, fact.type) = ('CEO_OF', 'WORKS_FOR'))
    AND (fact.predicate IS NULL OR loaded.predicate = fact.predicate)
    AND {_STAGE.format("loaded")} >= {_STAGE.format("fact")} AND statement != '{ACCEPTED}' || fact.relation"""
_SOURCES = f"""{_SAYS_AS_MUCH.format("fact.head, fact.tail")}
    UNION ALL {_SAYS_AS_MUCH.format("fact.tail, fact.head")} AND {_EITHER_WAY}"""
_WELL_KNOWN = 5  # sentences, beyond which a wrong edge does no more harm
_PROPERTIES = ("amount", "currency", "date", "first_published", "last_published", "review")


def fact_keys(
    store: Store,
    entity: int | None,
    *,
    relation: str | None = None,
    new: bool = False,
    since: str | None = None,
    until: str | None = None,
    undated: bool = True,
    after_revision: int | None = None,
    provisional: bool = True,
    limit: int | None = None,
    offset: int = 0,
) -> list[int]:
    """The dates (ISO 8601) and `after_revision` bound when they appeared, or got their present status.

    Those without a date come last. With `undated`, they count from the day on which they were stored.
    """
    conditions = {
        "(head = :entity OR tail = :entity)": entity is not None,
        ":relation IN (relation, type)": relation,
        f"NOT EXISTS ({_SOURCES})": new,
        f"{_DAY} >= :since": since,
        f"{_DAY} < :until || '~'": until,
        "since NOT NULL": (since or until) and not undated,
        "revision > :revision": after_revision,
        f"max(head, tail) < {FIRST_UNKNOWN}": not provisional,
    }
    where = " AND ".join(condition for condition, asked in conditions.items() if asked) or "1"
    query = f"""SELECT key FROM news_relations AS fact WHERE {where}
        ORDER BY since IS NULL, {_DAY} DESC, score DESC, key LIMIT :limit OFFSET :offset"""
    given = {"entity": entity, "relation": relation, "since": since, "until": until, "revision": after_revision}
    page = {"limit": -1 if limit is None else limit, "offset": offset}
    return [key for (key,) in store.db.execute(query, given | page)]


def keys_to_review(store: Store, limit: int = -1, offset: int = 0) -> list[int]:
    """The edges that nobody has decided and no source confirms: the least sure, and the most repeated, first."""
    query = f"""SELECT key FROM news_facts AS fact
        WHERE accepted IS NULL AND coalesce(withheld, '{DISPUTED}') = '{DISPUTED}' AND NOT EXISTS ({_SOURCES})
        ORDER BY (1.01 - score) * min(sentences, {_WELL_KNOWN}) DESC, key LIMIT ? OFFSET ?"""
    return store.column(query, limit, offset)


def fact_page(store: Store, head: str, relation: str, tail: str, *, limit: int = 50, offset: int = 0) -> FactPage:
    """By the ids of its ends, even if it was rejected. `relation` is its type, or the predicate of a RELATED_TO."""
    with store.snapshot():
        ends = entity_key(store, head), entity_key(store, tail)
        key = store.value(KEY_OF_TRIPLE, *canonical_triple(store.db, *ends, relation_named(store, relation)))
        if key is None:
            raise NotFound(f"no article says that {head} {relation} {tail}" + remedy("`facts` lists what they say"))
        return cast(FactPage, {**fact_of(store, key), "evidence": _evidence(store, key, limit, offset)})


def fact_of(store: Store, key: int) -> Fact:
    (fact,) = store.rows(
        f"""SELECT head, relation, type, predicate, tail, status, score, stories, sentences, {_DAY} AS since,
            (SELECT json_group_array(name) FROM origins WHERE key IN ({_SOURCES})) AS known_to, withheld,
            properties
        FROM extracted AS fact WHERE key = ?""",
        key,
    )
    named = entities_of(store, [fact["head"], fact["tail"]])
    fact |= {end: named[fact[end]] for end in ("head", "tail")}
    properties = from_column(fact.pop("properties"))
    fact |= {"known_to": sorted(json.loads(fact["known_to"]))} | {name: properties.get(name) for name in _PROPERTIES}
    said = zip(properties["articles"], properties["evidence"], strict=True)
    return cast(Fact, fact | {"evidence": [Excerpt(article=article, sentence=sentence) for article, sentence in said]})


def article_facts(store: Store, article: int) -> list[ArticleFact]:
    """For each relation of a stored article's record that is evidence of an edge, even of a rejected one."""
    query = f"""SELECT number, heads.id AS head, relation, tails.id AS tail, {REVIEW} AS review
        FROM evidence CROSS JOIN extracted ON extracted.key = edge
        CROSS JOIN ids AS heads ON heads.key = head CROSS JOIN ids AS tails ON tails.key = tail
        WHERE article = ? AND (SELECT count(DISTINCT entity) FROM profiles WHERE entity IN (head, tail)) = 2"""
    return store.select(ArticleFact, query, article)


def as_relation(written: str) -> str:
    """A type in any case as the graph spells it. Anything else may be a predicate, and stays as it is."""
    return named if (named := "_".join(written.upper().split())) in RELATIONS else written


def relation_named(store: Store, written: str) -> str:
    """A type in any case, or a predicate that articles have stated."""
    if (type := as_relation(written)) in RELATIONS:
        return type
    if not store.value("SELECT 1 FROM extracted WHERE relation = ?", written):
        raise BadInput(f"there is no type {written!r}. The types are: {', '.join(RELATIONS)}")
    return written


def _evidence(store: Store, edge: int, limit: int, offset: int) -> list[Evidence]:
    query = """SELECT id AS article, title, url, articles.published, source, excerpt AS sentence,
            iif(field, 'text', 'title') AS field, start, end, statements.status, score, amount, currency, date,
            (first.article, first.number) != (said.article, said.number) AS repeated
        FROM (SELECT * FROM evidence WHERE edge = ? ORDER BY published DESC, article DESC LIMIT ? OFFSET ?) AS said
        CROSS JOIN statements USING (article, number) CROSS JOIN articles ON key = said.article
        CROSS JOIN first_reports AS first ON (first.edge, first.sentence) = (said.edge, said.sentence)
        ORDER BY said.published DESC, said.article DESC, said.number"""
    return [row | {"repeated": bool(row["repeated"])} for row in store.select(Evidence, query, edge, limit, offset)]
