"""Find the reader for a file that was given to `load`."""

import logging
from collections import Counter
from collections.abc import Collection

from newsgraph.core.errors import BadInput, option
from newsgraph.core.records import SourceRecord
from newsgraph.graph.store.database import Store
from newsgraph.graph.store.ids import WIKIDATA, WIKIPEDIA
from newsgraph.ingest.articles.fields import holds_articles
from newsgraph.ingest.entities import social, tables
from newsgraph.ingest.entities.crunchbase.reader import crunchbase_reader, is_crunchbase
from newsgraph.ingest.entities.wikidata.items import ItemReader, is_dump
from newsgraph.ingest.entities.wikidata.sparql_results import results_reader, subject_column
from newsgraph.ingest.entities.wikipedia import wikipedia_reader
from newsgraph.ingest.options import columns_example
from newsgraph.ingest.resume import Checkpoints
from newsgraph.ingest.table_kinds import NEEDED, UNNUMBERED, table_kind
from newsgraph.io.batches import NothingToRead, Reader
from newsgraph.io.detect_format import RDF, Syntax, syntax_of
from newsgraph.io.rejects import Rejects
from newsgraph.io.rows import TABULAR, read_table
from newsgraph.io.sources import Source
from newsgraph.io.streams import Stream
from newsgraph.io.table import Table
from newsgraph.io.xml import wiki_pages

log = logging.getLogger("newsgraph")


class Recogniser:
    def __init__(self, store: Store, checkpoints: Checkpoints, items: ItemReader, rejects: Rejects) -> None:
        """`rejects` gets broken RDF, which is parsed before its reader is chosen."""
        self.store, self.options = store, checkpoints.options
        self.checkpoints, self.items, self.rejects = checkpoints, items, rejects
        self._rdf_files: Counter[str] = Counter()  # by origin

    def __call__(self, source: Source, stream: Stream) -> Reader[SourceRecord]:
        reader = self._reader(source, stream)
        # What comes from these two is read by rules of their own, which go by their names.
        if reader.origin not in (WIKIDATA, WIKIPEDIA):
            reader.origin = self.options.origin or reader.origin
        elif self.options.origin not in (None, reader.origin):
            log.warning("%s: its origin is %s, whatever %s says", source, reader.origin, option("origin"))
        return reader

    def _reader(self, source: Source, stream: Stream) -> Reader[SourceRecord]:
        syntax = syntax_of(source, stream)
        if syntax in RDF:
            return self._rdf(source, stream, syntax)
        if syntax is Syntax.mediawiki:
            return wikipedia_reader(source, wiki_pages(stream), self.store)
        if syntax not in TABULAR:
            raise BadInput(f"this is {syntax}" + ("" if syntax is Syntax.xml else ". Articles go in with `link`"))
        if not (table := read_table(source, stream, self._is_header)):
            raise NothingToRead("it is empty")
        if not table.delimiter and table.unit != "row" and is_dump(table.columns):
            return Reader(source, table, self.items.read, WIKIDATA, resumable=True)
        if kind := self._social_kind(table):
            return social.social_reader(source, table, kind, self.options)
        if not any(header in table.columns for header in self.options.headers().values()):
            if reader := crunchbase_reader(source, table, self.options):
                return reader
            if subject_column(table.columns) and not table_kind(table.columns):
                return results_reader(source, table)
        return tables.table_reader(source, table, self._kind(table), self.options)

    def _is_header(self, columns: Collection[str]) -> bool:
        ours = self.options.renamed(columns)
        known = table_kind(ours) or social.social_kind(ours) or holds_articles(ours)
        return bool(known or is_crunchbase(columns) or subject_column(columns))

    def _social_kind(self, table: Table) -> str | None:
        columns = self.options.renamed(table.columns)
        kind = social.social_kind(columns)
        # Posts have an author and a network too, and a table of edges may have any further column.
        other = table_kind(columns) == "edges" or (kind == "accounts" and holds_articles(columns))
        return None if other or is_crunchbase(table.columns) else kind

    def _kind(self, table: Table) -> str:
        columns = self.options.renamed(table.columns)
        kind = table_kind(columns)
        if holds_articles(columns) and kind in (None, UNNUMBERED):
            raise BadInput("this is a table of articles, which go in with `link`. Entities need a name and an id")
        if not kind:
            known = (NEEDED | social.NEEDED).items()
            needs = "; ".join(f"{kind} need {', '.join(needed)}" for kind, needed in known if kind != "entities")
            raise BadInput(
                f"no table that newsgraph knows has these columns: {', '.join(table.columns)[:150]!r} ({needs}). "
                f"Say which is which with {columns_example('name', 'Company')}"
            )
        if kind.startswith("entities"):
            self.options.check_columns(table.columns, tables.OF_ENTITIES)
        return kind

    def _rdf(self, source: Source, stream: Stream, syntax: Syntax) -> Reader[SourceRecord]:
        from newsgraph.ingest.entities.rdf.parsing import gather
        from newsgraph.ingest.entities.rdf.reader import is_wikidata, rdf_reader, wikidata_reader
        from newsgraph.ingest.entities.rdf.subjects import SubjectReader

        with self.checkpoints.scratch(source) as scratch:
            subjects, predicates = gather(source, stream, syntax, self.options.languages, self.rejects, scratch)
        if is_wikidata(subjects, predicates):
            return wikidata_reader(source, subjects, self.items)
        origin = self.options.origin or source.name
        self._rdf_files[origin] += 1
        # A dump may give its labels in one file and its types in another.
        part = "" if self._rdf_files[origin] == 1 else f"file {self._rdf_files[origin]}"
        return rdf_reader(source, SubjectReader(subjects, self.options.languages, part), origin)
