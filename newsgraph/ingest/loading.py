"""`load`: carry entities, aliases and edges from files to the store."""

from collections.abc import Callable

from newsgraph.errors import BadInput
from newsgraph.graph.classes import settle_types
from newsgraph.graph.facts import FactWriter
from newsgraph.graph.hygiene import tidy_aliases
from newsgraph.graph.ids import WIKIDATA
from newsgraph.graph.store import Store
from newsgraph.ingest import tables, wikidata
from newsgraph.ingest.batches import Batcher
from newsgraph.ingest.rejects import Rejects
from newsgraph.ingest.report import LoadReport
from newsgraph.ingest.rows import Row, Table
from newsgraph.ingest.sources import Source, share_read
from newsgraph.records import Entity, Fact, OnProgress, Progress

BATCH = 50_000  # facts a transaction: about half a second, which is what another writer may have to wait


def load(
    store: Store,
    sources: list[Source],
    rejects: Rejects,
    *,
    origin: str | None,
    id_prefix: str,
    update: bool,
    progress: OnProgress,
) -> LoadReport:
    def reader_for(table: Table) -> Callable[[Row], Fact | None]:
        if _is_wikidata(table):
            return wikidata.read_item
        kind = tables.table_kind(table.columns)
        if kind == "articles":
            raise BadInput("this is a table of articles, which go in with `link`. Entities need id and name")
        if kind is None:
            raise tables.unknown_table(table.columns, tables.FACT_READERS)
        read = tables.FACT_READERS[kind]
        return lambda row: read(table.cells(row), id_prefix)

    report, writer = LoadReport(), FactWriter(store, update=update)
    batcher = Batcher(lambda columns: tables.table_kind(columns) is not None, reader_for, _weight, BATCH, rejects)
    rows, classes_came = 0, False
    for source in sources:
        progress(Progress("Loading", rows, "rows", share_read(sources)))
        for batch in batcher.of_source(source):
            from_wikidata = _is_wikidata(batch.table)
            classes_came |= from_wikidata
            outcome = writer.write(batch.items, WIKIDATA if from_wikidata else origin or source.name)
            batch.reject(outcome.refused, rejects)
            report.add({**outcome.counts, "skipped": batch.skipped})
            rows += len(batch.items) + batch.skipped
            progress(Progress("Loading", rows, "rows", share_read(sources)))
    report.add(writer.finish().counts)
    if classes_came:
        settle_types(store)
    tidy_aliases(store)
    return report


def _is_wikidata(table: Table) -> bool:
    return table.unit == "line" and not table.header and wikidata.is_dump(table.columns)


def _weight(fact: Fact) -> int:
    return 2 + len(fact.edges) if isinstance(fact, Entity) else 2
