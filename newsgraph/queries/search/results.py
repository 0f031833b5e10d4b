"""A page of a search's articles, each story or cluster once."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from newsgraph.graph.search.fulltext import KEY_MASK
from newsgraph.graph.store.database import AMONG, to_json
from newsgraph.queries.limits import BadSearch
from newsgraph.queries.listing import list_articles
from newsgraph.queries.search.query import MAX_SORT_KEY, Hits
from newsgraph.queries.types.articles import Results

ORDERS = ("newest", "relevance")
COUNTED = 10_000  # hits
FOLDED = 250  # hits up to which their stories are counted too
RANKED = 1_000  # hits that are ranked by relevance together. The next so many follow them
_WEIGHTS = "4, 1, 1, 0"  # of title, text, author and tags
_DOC = "sort_key, search_docs.story"
_COPIES_TRIED = 20  # of a story, to tell whether an earlier page had it

Fold = Callable[[int], Sequence[int]]  # the stories that are not listed again once one is


def results(hits: Hits, order: str, limit: int, cursor: str | None, fold: Fold) -> Results:
    if order not in ORDERS:
        raise BadSearch(f"there is no order {order!r}. They are: {', '.join(ORDERS)}")
    last, offset = _position(cursor)
    rest = hits._replace(last=min(last, hits.last))
    newest = hits.docs(FOLDED + 1, _DOC)
    total, stories = len(newest), len({story for _, story in newest})
    if total > FOLDED:
        total += hits._replace(last=newest[-1][0] - 1).count(COUNTED + 1 - total)
    if order == "newest":
        keys, following = _newest(hits, rest, rest.docs(FOLDED + 1, _DOC) if cursor else newest, limit, fold)
    else:
        keys, following = _most_relevant(hits, rest, limit, offset, fold)
    return {
        "articles": list_articles(hits.store, keys, hits.subject, hits.sought),
        "total": min(total, COUNTED),
        "stories": stories if total <= FOLDED else None,
        "counted_all": total <= COUNTED,
        "next": following,
    }


def _position(cursor: str | None) -> tuple[int, int]:
    """The highest sort key that a page may hold, so that new articles do not shift it, and how many it skips."""
    parts = re.fullmatch(r"([0-9a-f]{1,16})-([0-9]{1,4})", cursor or _cursor(MAX_SORT_KEY))
    if not parts:
        raise BadSearch('the cursor must be the "next" of an earlier page')
    return int(parts[1], 16), int(parts[2])


def _cursor(last: int, offset: int = 0) -> str:
    return f"{last:x}-{offset}"


def _newest(
    hits: Hits, rest: Hits, docs: list[tuple[int, int]], limit: int, fold: Fold
) -> tuple[list[int], str | None]:
    """`docs` are the first of the `rest`."""
    keys, seen, earlier = list[int](), set[int](), hits._replace(first=rest.last + 1)
    step = FOLDED + 1
    while True:
        for sort_key in _unseen(docs, fold, seen, earlier):
            if len(keys) == limit:
                return keys, _cursor(sort_key)
            keys.append(sort_key & KEY_MASK)
        if len(docs) < step:
            return keys, None
        rest, step = rest._replace(last=docs[-1][0] - 1), 2 * step
        docs = rest.docs(step, _DOC)


def _unseen(docs: list[tuple[int, int]], fold: Fold, seen: set[int], earlier: Hits | None) -> Iterator[int]:
    """The sort keys of those whose stories neither this page nor an `earlier` one has shown."""
    for sort_key, story in docs:
        if story not in seen:
            seen.update(stories := fold(story))
            if not (earlier and any(_has_story(earlier, each) for each in stories)):
                yield sort_key


def _has_story(hits: Hits, story: int) -> bool:
    if hits.first > hits.last:
        return False
    query = """SELECT sort_key FROM search_docs WHERE article = ?1 AND story = ?1 AND sort_key >= ?2
        UNION ALL SELECT sort_key FROM search_docs WHERE story = ?1 AND story != article AND sort_key >= ?2 LIMIT ?3"""
    return any(map(hits.includes, hits.store.column(query, story, hits.first, _COPIES_TRIED)))


def _most_relevant(hits: Hits, rest: Hits, limit: int, offset: int, fold: Fold) -> tuple[list[int], str | None]:
    keys: list[int] = []
    while ranked := _ranked(rest):
        earlier, end = hits._replace(first=rest.last + 1), offset + limit - len(keys)
        # Articles that arrived after the first page are no earlier page, so the newest thousand hide nothing.
        is_later = rest.last < hits.last and earlier.count(RANKED) == RANKED
        unseen = list(islice(_unseen(ranked, fold, set(), earlier if is_later else None), end + 1))
        keys += [sort_key & KEY_MASK for sort_key in unseen[offset:end]]
        if end < len(unseen):
            return keys, _cursor(max(ranked)[0], end)
        rest, offset = rest._replace(last=min(ranked)[0] - 1), 0
        if len(keys) == limit or len(ranked) < RANKED:
            return keys, _cursor(rest.last) if rest.count(1) else None
    return keys, None


def _ranked(hits: Hits) -> list[tuple[int, int]]:
    """The sort keys and stories of the newest, by BM25 for the words times the relevance to the entities."""
    store, fit = hits.store, f"-bm25(search, {_WEIGHTS})" if hits.sought else "1"
    query, parameters = hits.newest(RANKED, f"rowid AS hit, {fit} AS fit")
    about = f"(SELECT max(relevance) FROM mentions WHERE article = search_docs.article AND +entity {AMONG})"
    return store.db.execute(
        f"""SELECT sort_key, story FROM ({query}) CROSS JOIN search_docs ON article = hit & {KEY_MASK}
        ORDER BY fit * coalesce({about if hits.entities else "?"}, 1) DESC, sort_key DESC""",
        [*parameters, to_json([key for group in hits.groups for key in group]) if hits.entities else None],
    ).fetchall()
