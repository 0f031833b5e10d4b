"""Which of Wikidata's items to load: `keep`."""

from collections.abc import Iterable, Sequence

from newsgraph.core.errors import BadInput, option
from newsgraph.core.records import Entity
from newsgraph.graph.entities.wikidata_classes import Taxonomy
from newsgraph.ingest.entities.identifiers import qid

EVERYTHING = "everything"

_GROUPS = {"people": "person", "organizations": "organization", "places": "location", "products": "product"}
_NOT_NAMED_IN_NEWS = {"Q4167410", "Q22808320", "Q13442814"}  # two kinds of disambiguation page; scholarly article


class Selection:
    def __init__(self, keep: Sequence[str]) -> None:
        for word in keep:
            if word not in (*_GROUPS, EVERYTHING) and qid(word) != word:
                known = ", ".join([*_GROUPS, EVERYTHING])
                raise BadInput(f"{option('keep')} takes {known} or a class such as Q11424, not {word!r}")
        self.everything = EVERYTHING in keep
        self.needs_classes = bool(keep) and not self.everything
        self.types = {_GROUPS[word] for word in keep if word in _GROUPS}
        self.classes = {word for word in keep if qid(word)}
        self.taxonomy = Taxonomy(())

    def learn(self, subclass_of: Iterable[tuple[str, str]]) -> None:
        self.taxonomy = Taxonomy(subclass_of)
        self.classes = self.taxonomy.under(self.classes)

    def wants(self, entity: Entity) -> bool:
        classes = [edge.tail for edge in entity.edges if edge.type == "INSTANCE_OF"]
        if self.everything or not self.classes.isdisjoint(classes):
            return True
        if not _NOT_NAMED_IN_NEWS.isdisjoint(classes):
            return False
        if not self.needs_classes:
            return True
        # The classes between are not loaded, so this is the only chance to tell.
        entity.type = self.taxonomy.type_of(classes) or entity.type
        return entity.type in self.types
