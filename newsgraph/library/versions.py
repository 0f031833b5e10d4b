"""List what later records have replaced, and put it back."""

from collections import Counter
from itertools import groupby
from operator import attrgetter

import msgspec

from newsgraph.core.records import Article, Edge, OnProgress, quiet
from newsgraph.graph.maintenance import replaced
from newsgraph.graph.store.versions import Record
from newsgraph.ingest.articles.batches import article_batches
from newsgraph.io.batches import Reader
from newsgraph.io.sources import Source
from newsgraph.io.table import as_parsed, table_of
from newsgraph.library.link import link_into
from newsgraph.library.session import Session
from newsgraph.queries.limits import at_least_one
from newsgraph.queries.types.upkeep import Version

_PLURALS = {"article": "articles", "entity": "entities", "edge": "edges"}
_OPENING = 80  # characters


def versions(
    session: Session,
    *,
    article: str | None = None,
    entity: str | None = None,
    origin: str | None = None,
    limit: int = 20,
) -> list[Version]:
    """The articles, entities and edges that later records have replaced, the latest first, each with its record."""
    at_least_one(limit=limit)
    return [
        {
            "number": each.number,
            "replaced": each.replaced,
            "kind": each.kind,
            "id": (labels := _labels(each.record))[0],
            "was": labels[1],
            "origin": each.origin,
            "record": msgspec.to_builtins(each.record),
        }
        for each in replaced.versions(session.store, limit, article=article, entity=entity, origin=origin)
    ]


def restore(session: Session, *numbers: int, progress: OnProgress = quiet) -> dict[str, int]:
    """Put versions back: by number, or else all that the last command replaced. What they displace is kept in turn."""
    chosen = replaced.chosen(session.store, numbers)
    with session.changing("articles", progress):
        if loaded := [each for each in chosen if each.kind != "article"]:
            with session.changing("entities"):
                replaced.restore_loaded(session.store, loaded)
        if articles := [each for each in chosen if each.kind == "article"]:
            _link_again(session, articles, progress)
    return dict(Counter(_PLURALS[each.kind] for each in chosen))


def _link_again(session: Session, articles: list[replaced.Version], progress: OnProgress) -> None:
    from newsgraph.ingest.link import LinkRun
    from newsgraph.pipeline.options import RunOptions

    run, origin_of = LinkRun(RunOptions(), session.rejects(), update=True, progress=progress), attrgetter("origin")
    readers = [
        Reader(Source(None, name=origin), table_of([each.record for each in same]), as_parsed, origin)
        for origin, same in groupby(sorted(articles, key=origin_of), origin_of)
    ]
    link_into(session, run, article_batches(readers, run.rejects, run.options.effort_for_new()))


def _labels(record: Record) -> tuple[str, str]:
    """What it is a version of, and what tells it from the others."""
    if isinstance(record, Article):
        return record.id, record.title or record.text[:_OPENING]
    cells = ", ".join(f"{name}: {cell}" for name, cell in (record.properties or {}).items())[:_OPENING]
    if isinstance(record, Edge):
        id, label = f"{record.head} {record.predicate or record.type} {record.tail}", str(record.status)
    else:
        id, label = record.id, record.name
    return id, f"{label} ({cells})" if cells else label
