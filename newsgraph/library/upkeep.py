"""Remove, check and back up."""

from newsgraph.errors import BadInput
from newsgraph.graph import removal
from newsgraph.graph.hygiene import tidy_aliases
from newsgraph.library.base import Database
from newsgraph.records import quiet


class Upkeep(Database):
    def remove(
        self, *, article: str | None = None, entity: str | None = None, origin: str | None = None, undo: bool = False
    ) -> dict[str, int]:
        """Take one article, entity or origin out of the graph, or with `undo` put it back. Returns what moved."""
        named: dict[removal.Kind, str | None] = {"article": article, "entity": entity, "origin": origin}
        chosen = [(kind, id) for kind, id in named.items() if id is not None]
        if len(chosen) != 1:
            raise BadInput("name exactly one of --article, --entity and --origin")
        moved = (removal.restore if undo else removal.remove)(self.store, *chosen[0])
        if article is None:
            tidy_aliases(self.store)
        self._written(quiet)
        return moved
