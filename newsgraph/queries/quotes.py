"""Who said what: the direct quotations of the stored articles."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from datetime import date
from functools import partial
from itertools import islice
from typing import NamedTuple, cast

from newsgraph.graph.search.fulltext import KEY_MASK, Tag, folded
from newsgraph.graph.store.database import AMONG, Store, to_json
from newsgraph.queries.dates import published_between
from newsgraph.queries.labels import entities_of, linked_or_named
from newsgraph.queries.search.names import is_name
from newsgraph.queries.search.parser import Query, all_of, finder, parse
from newsgraph.queries.search.query import entity_tags, sort_key_range
from newsgraph.queries.types.statements import Quote

_LOOKED_AT = 500  # quotes, to find a few different ones among their copies for an entity's page
_NOTABLE = range(8, 60)  # words
_NO_LETTER = re.compile(r"\W+")
_COLUMNS = "quotes.rowid, story, coalesce(entity, name), quotes.text"


class QuoteFilter(NamedTuple):
    entity: int | None = None
    words: str | None = None  # as a search takes them
    since: str | date | None = None
    until: str | date | None = None


class _Candidate(NamedTuple):
    row: int
    story: int
    speaker: int | str  # a key, or the name of one who is not linked
    text: str


def quotes(store: Store, wanted: QuoteFilter, limit: int | None, offset: int, copies: bool) -> list[Quote]:
    """The latest first, and the undated last. Read within one snapshot."""
    words = parse(wanted.words or "", partial(is_name, store))
    # An article may have a word that its quote lacks, so the search index cannot answer a NOT.
    query = _by_words(store, wanted, words) if words and not words.excludes else _by_date(wanted)
    with closing(store.db.execute(*query)) as cursor:
        found: Iterator[_Candidate] = map(_Candidate._make, cursor)
        if words:
            found = (each for each in found if words.matches(each.text))
        page = list(islice(found if copies else _distinct(found), offset, None if limit is None else offset + limit))
    return _quotes_of(store, page, finder(words))


def latest_quotes(store: Store, entity: int, limit: int) -> tuple[list[Quote], bool]:
    """For an entity's page: a few, and whether there may be more."""
    with closing(store.db.execute(*_by_date(QuoteFilter(entity)))) as cursor:
        found = list(islice(_distinct(map(_Candidate._make, islice(cursor, _LOOKED_AT))), limit + 1))
        more = len(found) > limit or cursor.fetchone() is not None
    return _quotes_of(store, found[:limit], None), more


def notable_quotes(store: Store, articles: Sequence[int], entities: Sequence[int], limit: int) -> list[Quote]:
    """Of some articles: what these entities and their people say, and what is said of them. Each speaker comes once."""
    query = (
        f"""SELECT head FROM relations WHERE tail {AMONG} AND type IN ('CEO_OF', 'WORKS_FOR') AND status = 'current'"""
    )
    insiders = {*entities, *store.column(query, to_json(entities))}
    names = re.compile(
        "|".join(rf"\b{re.escape(each['name'])}(?!\w)" for each in entities_of(store, entities).values())
    )
    query = f"""SELECT {_COLUMNS} FROM quotes CROSS JOIN articles ON key = article WHERE article {AMONG}
        ORDER BY quotes.published DESC, id, number"""
    found = [
        it
        for it in map(_Candidate._make, store.db.execute(query, [to_json(articles)]))
        if len(it.text.split()) in _NOTABLE
    ]
    repeats = Counter(_NO_LETTER.sub("", each.text.lower()) for each in found)

    def weight(quote: _Candidate) -> float:
        bearing = 2 * (quote.speaker in insiders) + bool(names.search(quote.text))
        return bearing and bearing + repeats[_NO_LETTER.sub("", quote.text.lower())] + quote.text[0].isupper()

    best: dict[int | str, _Candidate] = {}
    for quote in _distinct(sorted(filter(weight, found), key=weight, reverse=True)):
        best.setdefault(quote.speaker, quote)
    return _quotes_of(store, list(best.values())[:limit], None)


def _by_date(wanted: QuoteFilter) -> tuple[str, list[object]]:
    conditions, parameters = ["1"], list[object]()
    if wanted.entity is not None:
        conditions.append("entity = ?")
        parameters.append(wanted.entity)
    if wanted.since or wanted.until:
        conditions.append("quotes.published BETWEEN ? AND ?")
        parameters += published_between(wanted.since, wanted.until)
    query = f"""SELECT {_COLUMNS} FROM quotes CROSS JOIN articles ON key = article WHERE {" AND ".join(conditions)}
        ORDER BY quotes.published DESC, article DESC, number"""
    return query, parameters


def _by_words(store: Store, wanted: QuoteFilter, words: Query) -> tuple[str, list[object]]:
    """The quotes of the articles that have the words."""
    speaker = [] if wanted.entity is None else [entity_tags(store, Tag.quoted, wanted.entity)]
    query = f"""SELECT {_COLUMNS} FROM search
        CROSS JOIN quotes ON article = search.rowid & {KEY_MASK} CROSS JOIN articles ON key = article
        WHERE search MATCH ?1 AND search.rowid BETWEEN ?2 AND ?3 AND (?4 IS NULL OR +entity = ?4)
        ORDER BY search.rowid DESC"""
    return query, [all_of([words, *speaker]).match, *sort_key_range(wanted.since, wanted.until), wanted.entity]


def _distinct(found: Iterable[_Candidate]) -> Iterator[_Candidate]:
    """The same words come once for a story and once for a speaker, whatever their case and punctuation."""
    in_stories, of_speakers = set[tuple[int, str]](), set[tuple[int | str, str]]()
    for each in found:
        letters = _NO_LETTER.sub("", each.text.lower())
        if (each.story, letters) not in in_stories and (each.speaker, letters) not in of_speakers:
            yield each
        in_stories.add((each.story, letters))
        of_speakers.add((each.speaker, letters))


def _quotes_of(store: Store, found: Sequence[_Candidate], sought: re.Pattern[str] | None) -> list[Quote]:
    if not found:
        return []
    query = """SELECT text, entity, name, articles.id AS article, title, url, articles.published, source,
            iif(field, 'text', 'title') AS field, start, end, score
        FROM json_each(?) CROSS JOIN quotes ON quotes.rowid = value CROSS JOIN articles ON articles.key = article"""
    rows = store.rows(query, to_json([each.row for each in found]))
    named = entities_of(store, {row["entity"] for row in rows})
    for row in rows:
        row["speaker"] = linked_or_named(named.get(row.pop("entity")), row.pop("name"))
        row["marks"] = [list(each.span()) for each in sought.finditer(folded(row["text"]))] if sought else []
    return cast(list[Quote], rows)
