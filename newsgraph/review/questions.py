"""Choose the questions whose answers are worth most, and put each in context."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator
from itertools import chain, islice
from math import log10
from typing import NamedTuple

import numpy as np

from newsgraph.core.arrays import numbers_of
from newsgraph.core.errors import BadInput
from newsgraph.core.iterables import batches
from newsgraph.core.record_types import Record
from newsgraph.core.records import FIELDS, Article, Json
from newsgraph.graph.articles.writer import stored_articles, stored_effort
from newsgraph.graph.decisions.mention_locator import locator_at
from newsgraph.graph.decisions.stored import Decision, OnAlias, OnEdge, OnLink, OnMerge, standing
from newsgraph.graph.store.database import Store
from newsgraph.graph.store.ids import OF_UNKNOWN, key_of, linked
from newsgraph.graph.store.merge_proposals import proposed_merges
from newsgraph.pipeline.overrides import key_of_name
from newsgraph.pipeline.pipeline import Pipeline, stages_for
from newsgraph.queries.entities.coverage import article_count
from newsgraph.queries.facts import fact_of, keys_to_review
from newsgraph.queries.listing import excerpt
from newsgraph.queries.types.upkeep import Doubt
from newsgraph.review.sheets import QUESTIONS, ref_of
from newsgraph.review.unknown import MARKED, unknown_names

LATEST = 20_000  # articles among which uncertain links are sought
_PER_NAME = 2  # a third answer on one name teaches little
_NEAR_MISS = 0.1  # the score from which a candidate that lost is worth asking about
_TRIES = 10  # mentions that are looked at for each row
_OTHERS = 3
_AROUND = 150


class _Mention(NamedTuple):
    """An entity, or a name without one, in an article."""

    article: int
    story: int
    field: int
    start: int
    end: int
    entity: int | None
    name: int
    score: float
    relevance: float | None


def choose_questions(store: Store, pipeline: Pipeline, kinds: Collection[str] | None, limit: int) -> list[Doubt]:
    """By kind. Each kind gets its share of the rows, and leaves to the others what it cannot fill."""
    offers: dict[str, tuple[Iterator[Doubt], int]] = {
        "links": (_links(store, pipeline, limit), 5),
        "edges": (_edges(store), 2),
        "names": (_names(store, pipeline), 1),
        "merges": (_merges(store), 1),
        "aliases": (_aliases(store), 1),
    }
    if unknown := set(kinds or ()).difference(offers):
        raise BadInput(f"there are no doubts of the kind {min(unknown)!r}. The kinds are: {', '.join(offers)}")
    chosen: dict[str, list[Doubt]] = {kind: [] for kind in offers if not kinds or kind in kinds}
    room, before = limit, None
    while room != before:
        before = room
        for kind, rows in chosen.items():
            offered, share = offers[kind]
            taken = list(islice(offered, min(share, room)))
            rows += taken
            room -= len(taken)
    return list(chain.from_iterable(chosen.values()))


def labelled(store: Store, id: str, described: bool = True) -> str:
    """An entity as a cell shows it. A cell of answers may repeat that."""
    found = store.rows("SELECT name, type, description FROM entities WHERE key = ?", key_of(store, id))
    entity = found[0] if found else {"name": "gone", "type": None, "description": None}
    about = described and (entity["description"] or entity["type"])
    return f"{entity['name']} [{id}]" + (f": {about[:160]}" if about else "")


def _doubt(question: Decision, name: str, context: str, proposed: str) -> Doubt:
    return {
        "question": QUESTIONS[question.kind],
        "name": name,
        "context": context,
        "proposed": proposed,
        "score": None,
        "relevance": None,
        "others": "",
        "article": "",
        "kind": question.kind,
        "ref": ref_of(question),
    }


def _links(store: Store, pipeline: Pipeline, limit: int) -> Iterator[Doubt]:
    explaining = pipeline.running(stages_for((), explain=True))
    decided = {(it.article, key_of(store, id)) for it in standing(store, OnLink) for id in (it.entity, it.right)}
    for mentions in batches(islice(_uncertain(store, pipeline), _TRIES * limit + len(decided)), 50):
        articles = dict(stored_articles(store, {mention.article for mention in mentions}))
        batch = list(articles.values())
        found = explaining.annotate(batch, efforts=[stored_effort(store, article) for article in batch])
        records = dict(zip(articles, explaining.records(batch, found), strict=True))
        for mention in mentions:
            article = articles[mention.article]
            id, score, others = _proposal(store, mention, article, records[mention.article])
            if id and score >= _NEAR_MISS and (asked := (article.id, key_of(store, id))) not in decided:
                decided.add(asked)
                locator = locator_at(article, mention.field, mention.start, mention.end)
                context = excerpt(article.fields[mention.field], mention.start, mention.end, MARKED, _AROUND)
                doubt = _doubt(OnLink(article.id, locator, id), locator.text, context, labelled(store, id))
                doubt |= {"score": score, "relevance": mention.relevance}
                yield doubt | {"others": _listed(store, others), "article": article.title or article.id}


def _uncertain(store: Store, pipeline: Pipeline) -> Iterator[_Mention]:
    """Uncertain links and ratings in turn: the least sure first, and those whose name is often in the news."""
    query = f"""SELECT article, story, field, start, end, {linked("entity")} AS link, name_key, max(score),
            iif({OF_UNKNOWN}, NULL, relevance)
        FROM mentions CROSS JOIN articles ON key = article WHERE article > (SELECT max(key) FROM articles) - {LATEST}
        GROUP BY article, coalesce(link, name_key) HAVING link NOT NULL OR max(score) < {1 - _NEAR_MISS}"""
    found = [_Mention(*row) for row in store.db.execute(query)]
    known = numbers_of(pipeline.index.names.lookup, np.array([each.name for each in found], np.int64)) >= 0
    found = [each for each, is_known in zip(found, known.tolist(), strict=True) if each.entity or is_known]
    uses, asked, stories = Counter(each.name for each in found), Counter[int](), set()

    def by_uncertainty(chance: Callable[[_Mention], float]) -> list[_Mention]:
        return sorted(found, key=lambda each: -chance(each) * (1 - chance(each)) * (1 + log10(uses[each.name])))

    links, ratings = by_uncertainty(lambda each: each.score), by_uncertainty(lambda each: each.relevance or 0)
    for each in chain.from_iterable(zip(links, ratings, strict=True)):
        if asked[each.name] < _PER_NAME and (each.story, each.name) not in stories:
            asked[each.name] += 1
            stories.add((each.story, each.name))
            yield each


def _proposal(store: Store, mention: _Mention, article: Article, record: Record) -> tuple[str | None, float, list[str]]:
    """The id of its entity or else of its best candidate, that one's score, and the other candidates."""
    position, text = (FIELDS[mention.field], mention.start), article.fields[mention.field][mention.start : mention.end]
    found = (each for each in record["mentions"] if (each.get("field", "text"), each["start"]) == position)
    scores = {it["entity"]: it["score"] for each in found for it in each.get("candidates", ()) if it["text"] == text}
    if mention.entity:
        id, score = store.value("SELECT id FROM entities WHERE key = ?", mention.entity), mention.score
    else:
        id, score = next(iter(scores.items()), (None, 0))
    return id, score, [other for other in scores if other != id]


def _listed(store: Store, ids: list[str]) -> str:
    return " | ".join(labelled(store, id) for id in ids[:_OTHERS])


def _edges(store: Store) -> Iterator[Doubt]:
    for key in keys_to_review(store):
        fact = fact_of(store, key)
        head, relation, tail, status = fact["head"]["id"], fact["relation"], fact["tail"]["id"], fact["status"]
        edge = f"{labelled(store, head, described=False)} {relation} {labelled(store, tail, described=False)}"
        context = " | ".join(each["sentence"] for each in fact["evidence"][:_OTHERS])
        title = store.value("SELECT coalesce(title, id) FROM articles WHERE id = ?", fact["evidence"][0]["article"])
        proposed = edge if status == "current" else f"{edge} ({status})"
        doubt = _doubt(OnEdge(head, relation, tail, status), fact["head"]["name"], context, proposed)
        yield doubt | {"score": fact["score"], "article": title}


def _names(store: Store, pipeline: Pipeline) -> Iterator[Doubt]:
    for question, shown in unknown_names(store, pipeline.index):
        example, proposed = shown["examples"][0], f"a new {shown['type']} (stories: {shown['stories']:,})"
        if shown["namesakes"]:
            proposed += ", but the graph has that name. As the right entity, give an id or the word new"
        elif shown["maybe"]:
            proposed += ", but it may be one of the others. If so, give that as the right entity"
        known = dict.fromkeys([*shown["namesakes"], *(each["id"] for each in shown["maybe"])])
        others, article = _listed(store, list(known)), example["title"] or example["article"]
        yield _doubt(question, shown["name"], example["excerpt"], proposed) | {"others": others, "article": article}


def _merges(store: Store) -> Iterator[Doubt]:
    """Those that split the most articles first."""

    def articles(pair: Json) -> int:
        return sum(article_count(store, key_of(store, pair[side]) or 0) for side in ("id", "twin"))

    for pair in sorted(proposed_merges(store), key=articles, reverse=True):
        id, other = pair["id"], pair["twin"]
        yield _doubt(OnMerge(id, other), pair["name"], labelled(store, id), labelled(store, other))


def _aliases(store: Store) -> Iterator[Doubt]:
    """Blocked aliases, the most used in articles first."""
    decided = {(key_of(store, each.entity), each.alias) for each in standing(store, OnAlias)}
    rows = store.db.execute("SELECT key, alias, id, reason FROM blocked_aliases CROSS JOIN entities ON key = entity")
    uses = "SELECT count(*) FROM (SELECT 1 FROM mentions WHERE name_key = ? LIMIT 1000)"
    for key, alias, id, reason in sorted(rows, key=lambda row: -store.value(uses, key_of_name(row[1]))):
        if (key, alias) not in decided:
            context = f"{MARKED.format(alias)} is not linked, since it looks like a {reason}."
            yield _doubt(OnAlias(id, alias), alias, context, labelled(store, id))
