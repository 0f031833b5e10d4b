"""Choose the rules by which a file's triples are read."""

from collections.abc import Iterator

from newsgraph.core.records import SourceRecord
from newsgraph.graph.export.rdf import NG
from newsgraph.graph.store.ids import WIKIDATA
from newsgraph.ingest.entities.rdf.exported import exported_facts, is_exported
from newsgraph.ingest.entities.rdf.subjects import Describer, makeshift_labels
from newsgraph.ingest.entities.wikidata.items import ItemReader
from newsgraph.ingest.entities.wikidata.triples import ONTOLOGY, PROPERTY, item_facts
from newsgraph.io.batches import Reader
from newsgraph.io.groups import Groups
from newsgraph.io.sources import Source
from newsgraph.io.table import Row, Table

_WIKIDATA_ENTITY = ("http://www.wikidata.org/entity/Q", "http://www.wikidata.org/entity/P")


def is_wikidata(subjects: Groups, predicates: set[str]) -> bool:
    """A vocabulary of one's own may borrow Wikidata's properties, but its subjects are then its own too."""
    if not any(predicate.startswith((PROPERTY, ONTOLOGY)) for predicate in predicates):
        return False
    return any(subject.startswith(_WIKIDATA_ENTITY) for subject in subjects.names())


def wikidata_reader(source: Source, subjects: Groups, items: ItemReader) -> Reader[SourceRecord]:
    found = (each for each in subjects.items() if each[0].startswith(_WIKIDATA_ENTITY))
    table = Table((Row(number, parsed=each) for number, each in enumerate(found, 1)), unit="subject")

    def read(row: Row) -> list[SourceRecord]:
        return item_facts(row.parsed[0], row.parsed[1], subjects, items)

    return Reader(source, table, read, WIKIDATA, resumable=True)


def rdf_reader(source: Source, describer: Describer, origin: str) -> Reader[SourceRecord]:
    subjects = describer.subjects

    def rows() -> Iterator[Row]:
        number = 0
        for number, (subject, statements) in enumerate(subjects.items(), 1):
            if not (subject.startswith("_:") and all(each[0].startswith(NG) for each in statements)):
                yield Row(number, parsed=(subject, statements))
        if describer.unlabelled:
            yield Row(number + 1)

    def read(row: Row) -> list[SourceRecord]:
        if not row.parsed:
            return makeshift_labels(describer.unlabelled)
        subject, statements = row.parsed
        if is_exported(statements):
            return exported_facts(subject, statements, subjects)
        return describer.facts(subject, statements)

    return Reader(source, Table(rows(), unit="subject"), read, origin)
