"""Choose the rules by which a file's triples are read."""

from collections.abc import Iterator

from newsgraph.core.records import SourceRecord
from newsgraph.graph.export.rdf import NG
from newsgraph.graph.store.ids import WIKIDATA
from newsgraph.ingest.entities.rdf.exported import exported_records, is_exported
from newsgraph.ingest.entities.rdf.subjects import SubjectReader, fallback_labels
from newsgraph.ingest.entities.rdf.wikidata import ONTOLOGY, PROPERTY, item_records
from newsgraph.ingest.entities.wikidata.items import ItemReader
from newsgraph.io.batches import Reader
from newsgraph.io.groups import Groups
from newsgraph.io.sources import Source
from newsgraph.io.table import Row, Table, table_of

_WIKIDATA_ENTITY = ("http://www.wikidata.org/entity/Q", "http://www.wikidata.org/entity/P")


def is_wikidata(subjects: Groups, predicates: set[str]) -> bool:
    """A vocabulary of one's own may borrow Wikidata's properties, but its subjects are then its own too."""
    if not any(predicate.startswith((PROPERTY, ONTOLOGY)) for predicate in predicates):
        return False
    return any(subject.startswith(_WIKIDATA_ENTITY) for subject in subjects.names())


def wikidata_reader(source: Source, subjects: Groups, items: ItemReader) -> Reader[SourceRecord]:
    found = (each for each in subjects.items() if each[0].startswith(_WIKIDATA_ENTITY))

    def read(row: Row) -> list[SourceRecord]:
        return item_records(row.parsed[0], row.parsed[1], subjects, items)

    return Reader(source, table_of(found, "subject"), read, WIKIDATA, resumable=True)


def rdf_reader(source: Source, subject_reader: SubjectReader, origin: str) -> Reader[SourceRecord]:
    subjects = subject_reader.subjects

    def rows() -> Iterator[Row]:
        number = 0
        for number, (subject, statements) in enumerate(subjects.items(), 1):
            if not (subject.startswith("_:") and all(each[0].startswith(NG) for each in statements)):
                yield Row(number, parsed=(subject, statements))
        if subject_reader.unlabelled:
            yield Row(number + 1)

    def read(row: Row) -> list[SourceRecord]:
        if not row.parsed:
            return fallback_labels(subject_reader.unlabelled)
        subject, statements = row.parsed
        if is_exported(statements):
            return exported_records(subject, statements, subjects)
        return subject_reader.records(subject, statements)

    return Reader(source, Table(rows(), unit="subject"), read, origin)
