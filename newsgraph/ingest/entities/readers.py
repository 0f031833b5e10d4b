"""Find the reader for a file that was given to `load`."""

import logging
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import replace

from newsgraph.core.errors import BadInput, option
from newsgraph.core.records import SourceRecord
from newsgraph.graph.store.database import Store
from newsgraph.graph.store.ids import WIKIDATA, WIKIPEDIA
from newsgraph.graph.store.tombstones import refuse_removed_origin
from newsgraph.ingest import reading_logs
from newsgraph.ingest.articles.fields import holds_articles
from newsgraph.ingest.entities import social, tables
from newsgraph.ingest.entities.crunchbase.reader import crunchbase_reader, is_crunchbase
from newsgraph.ingest.entities.exported import derives_from_articles, exported_reader
from newsgraph.ingest.entities.sheets import headerless, headers
from newsgraph.ingest.entities.sheets.layout import Sheet
from newsgraph.ingest.entities.wikidata.items import ItemReader, is_dump
from newsgraph.ingest.entities.wikidata.sparql_results import results_reader, subject_column
from newsgraph.ingest.entities.wikipedia import wikipedia_reader
from newsgraph.ingest.options import columns_example
from newsgraph.ingest.resume import Checkpoints
from newsgraph.ingest.table_kinds import NEEDED, UNNUMBERED, table_kind
from newsgraph.io.batches import NothingToRead, Reader
from newsgraph.io.column_types import ColumnTypes
from newsgraph.io.detect_format import RDF, Syntax, syntax_of
from newsgraph.io.rejects import SHOWN, Rejects
from newsgraph.io.rows import TABULAR, read_table
from newsgraph.io.sources import WORKBOOKS, Source
from newsgraph.io.streams import Stream
from newsgraph.io.table import Row, Table
from newsgraph.io.xml import wiki_pages

log = logging.getLogger("newsgraph")

_ARTICLES = 0.1  # the likelihood of a header of articles, whose words such as "content" stand in rows too


class Recogniser:
    def __init__(self, store: Store, checkpoints: Checkpoints, items: ItemReader, rejects: Rejects) -> None:
        """`rejects` gets broken RDF, which is parsed before its reader is chosen."""
        self.store, self.options = store, checkpoints.options
        self.checkpoints, self.items, self.rejects = checkpoints, items, rejects
        self._rdf_files: Counter[str] = Counter()  # by origin
        self._described = 0  # sheets

    def __call__(self, source: Source, stream: Stream) -> Reader[SourceRecord]:
        reader = self._reader(source, stream)
        # What comes from these two is read by rules of their own, which go by their names.
        if reader.origin not in (WIKIDATA, WIKIPEDIA):
            reader.origin = self.options.origin or reader.origin
        elif self.options.origin not in (None, reader.origin):
            log.warning("%s: its origin is %s, whatever %s says", source, reader.origin, option("origin"))
        if not (self.options.update or self.options.replace):
            refuse_removed_origin(self.store, reader.origin)
        return reader

    def _reader(self, source: Source, stream: Stream) -> Reader[SourceRecord]:
        if derives_from_articles(source):
            raise NothingToRead("`link` makes it from the articles")
        syntax = syntax_of(source, stream)
        if syntax in RDF:
            return self._rdf(source, stream, syntax)
        if syntax is Syntax.mediawiki:
            return wikipedia_reader(source, wiki_pages(stream), self.store)
        if syntax not in TABULAR:
            raise BadInput(f"this is {syntax}" + ("" if syntax is Syntax.xml else ". Articles go in with `link`"))
        # A note in a folder or a workbook must not pass for a list of names.
        may_lack_header = not (source.may_be_notes or self.options.columns or _is_note(source))
        if not (
            table := read_table(source, stream, self._is_header, headerless.columns_of if may_lack_header else None)
        ):
            raise NothingToRead("it is empty")
        if not table.delimiter and table.unit != "row" and is_dump(table.columns):
            return Reader(source, table, self.items.read, WIKIDATA, resumable=True)
        if reader := exported_reader(source, table, self.options):
            return reader
        if reading_logs.is_reading_log(self.options.renamed(table.columns)):
            return reading_logs.log_reader(source, table, self.options)
        if kind := self._social_kind(table):
            return social.social_reader(source, table, kind, self.options)
        if not any(header in table.columns for header in self.options.headers().values()):
            if reader := crunchbase_reader(source, table, self.options):
                return reader
            if subject_column(table.columns) and not table_kind(table.columns):
                return results_reader(source, table)
        types = ColumnTypes(source, table)
        return types.typed(self._plain_table(source, types.table))

    def _plain_table(self, source: Source, table: Table) -> Reader[SourceRecord]:
        columns = self.options.renamed(table.columns)
        if (kind := table_kind(columns)) in ("edges", "aliases"):
            if kind == "aliases" and (names := headers.name_columns(table.columns)):
                remedy = columns_example("name", names[0])
                table = self._describing(source, table, f"aliases of entities loaded elsewhere. If not, use {remedy}")
            return tables.table_reader(source, table, kind, self.options)
        sheet = Sheet(table, self.options.headers())
        is_notes = source.may_be_notes and len(table.columns) > 1
        if not kind and "name" not in self.options.headers() and not is_notes and sheet.find_names():
            columns.add("name")
        kind, layout = self._entity_kind(table, columns), sheet.layout()
        table = self._describing(source, sheet.table, sheet.describe(layout))
        return tables.entity_reader(source, table, kind, layout, self.options)

    def _describing(self, source: Source, table: Table, description: str) -> Table:
        """It is said once the rows are read, since a load may open its files twice."""

        def rows() -> Iterator[Row]:
            self._described += 1
            if self._described <= SHOWN:
                log.info("%s: %s", source, description)
            elif self._described == SHOWN + 1:
                log.info("Further sheets are not described. To see how one is read, load it with %s", option("dry_run"))
            yield from table.rows

        return replace(table, rows=rows())

    def _is_header(self, columns: Collection[str]) -> float:
        ours = self.options.renamed(columns)
        is_ours = table_kind(ours) or social.social_kind(ours) or reading_logs.is_reading_log(ours)
        if is_ours or is_crunchbase(columns) or subject_column(columns):
            return 1
        return _ARTICLES if holds_articles(ours) else headers.likelihood(columns)

    def _social_kind(self, table: Table) -> str | None:
        columns = self.options.renamed(table.columns)
        kind = social.social_kind(columns)
        # Posts have an author and a network too, and a table of edges may have any further column.
        other = table_kind(columns) == "edges" or (kind == "accounts" and holds_articles(columns))
        return None if other or is_crunchbase(table.columns) else kind

    def _entity_kind(self, table: Table, columns: Collection[str]) -> str:
        kind = table_kind(columns)
        if holds_articles(columns) and kind in (None, UNNUMBERED):
            raise BadInput("this is a table of articles, which go in with `link`. Entities need a name and an id")
        if not kind:
            known = (NEEDED | social.NEEDED | {"reads": reading_logs.NEEDED}).items()
            needs = "; ".join(f"{kind} need {', '.join(needed)}" for kind, needed in known if kind != "entities")
            raise BadInput(
                f"no table that newsgraph knows has these columns: {', '.join(table.columns)[:150]!r} ({needs}). "
                f"Say which is which with {columns_example('name', 'Company')}"
                + (". If it has no header, add one above its first row, such as name,ticker" if table.delimiter else "")
            )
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


def _is_note(source: Source) -> bool:
    """Whether it was found among other files, and is not named as a table."""
    return source.collection not in ("", source.name) and source.suffix not in (".csv", ".tsv", *WORKBOOKS)
