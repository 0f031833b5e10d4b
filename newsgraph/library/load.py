"""Load entities, aliases and edges."""

from collections.abc import Mapping, Sequence
from contextlib import closing

from newsgraph.core.records import OnProgress, quiet
from newsgraph.graph.articles.writer import is_behind
from newsgraph.graph.neo4j import settings
from newsgraph.ingest.options import LoadOptions, ReadOptions
from newsgraph.ingest.report import LoadReport
from newsgraph.library.arguments import Paths, each_of, sources_of
from newsgraph.library.session import Session

_SMALL_GRAPH = 50_000  # entities that are indexed within a second


def load(
    session: Session,
    *paths: Paths,
    origin: str | None = None,
    id_prefix: str = "",
    update: bool = False,
    encoding: str = "utf-8",
    columns: Mapping[str, str] = {},
    date_order: str | None = None,
    languages: Sequence[str] = ("en",),
    keep: Sequence[str] = (),
    match: bool = False,
    replace: bool = False,
    force: bool = False,
    dry_run: bool = False,
    progress: OnProgress = quiet,
) -> LoadReport:
    """Add entities, aliases and edges from files, folders or "-". Broken rows are set aside and counted."""
    from newsgraph.graph.index.current import current_index
    from newsgraph.ingest.load import load

    languages, keep = list(each_of(languages)), list(each_of(keep))
    options = LoadOptions(origin, id_prefix, columns, date_order, update, languages, keep, match, replace, force)
    sources, rejects, store = sources_of(paths, encoding), session.rejects(), session.store
    if dry_run:
        with store.rehearsal() as copy:
            return load(copy, sources, rejects, options, progress).close(rejects)
    with session.changing("entities", progress):
        report = load(store, sources, rejects, options, progress)
    # A small addition to a large graph returns at once, and is indexed with any others when next needed.
    if report.entities + report.aliases + report.edges >= (store.key_count - _SMALL_GRAPH) / 100:
        current_index(store, progress).close()
    report.behind = is_behind(store)
    return report.close(rejects)


def load_neo4j(
    session: Session,
    uri: str,
    labels: Sequence[str],
    *,
    id_property: str = "id",
    name_property: str = "name",
    alias_properties: Sequence[str] = ("aliases",),
    origin: str | None = None,
    id_prefix: str = "",
    update: bool = False,
    progress: OnProgress = quiet,
) -> LoadReport:
    """Add the nodes with these labels as entities. In that database, articles then get edges to the same nodes."""
    from newsgraph.graph.neo4j.server import Server
    from newsgraph.ingest.entities.neo4j import Selection, load

    rejects, options = session.rejects(), ReadOptions(origin=origin, update=update)
    selection = Selection([*each_of(labels)], id_property, name_property, [*each_of(alias_properties)], id_prefix)
    with session.changing("entities", progress), closing(Server(settings.for_source(uri, session.neo4j))) as source:
        report = load(session.store, source, selection, rejects, options, progress)
    report.behind = is_behind(session.store)
    return report.close(rejects)
