"""A tree of topics, checked and put in order."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from newsgraph.core.errors import BadInput

MAX_TOPICS, MAX_DEPTH, MAX_NAME = 20_000, 20, 500


class Concept(NamedTuple):
    id: str
    name: str
    parent: str | None = None  # an id, or else a name
    description: str = ""
    keywords: Sequence[str] = ()
    where: str = ""  # where in its file it stands, for errors


def ordered(concepts: Sequence[Concept]) -> list[Concept]:
    """Each after its parent, which it then names by id."""
    if not 0 < len(concepts) <= MAX_TOPICS:
        raise BadInput(f"a taxonomy has from 1 to {MAX_TOPICS:,} topics, not {len(concepts):,}")
    by_id: dict[str, Concept] = {}
    by_name: dict[str, list[str]] = defaultdict(list)
    for concept in concepts:
        if not concept.name or max(len(concept.id), len(concept.name)) > MAX_NAME:
            raise BadInput(f"{concept.where}: a topic needs a name, and an id, of 1 to {MAX_NAME} characters")
        if (first := by_id.setdefault(concept.id, concept)) is not concept:
            raise BadInput(f"{concept.where}: the id {concept.id!r} is taken by {first.where}")
        by_name[concept.name.casefold()].append(concept.id)
    children: dict[str | None, list[Concept]] = defaultdict(list)
    for concept in concepts:
        if concept.parent is not None and concept.parent not in by_id:
            named = by_name.get(concept.parent.casefold(), [])
            if len(named) != 1:
                problem = "is the name of several topics. Give its id" if named else "is no topic of this taxonomy"
                raise BadInput(f"{concept.where}: the parent {concept.parent!r} of {concept.name!r} {problem}")
            concept = by_id[concept.id] = concept._replace(parent=named[0])
        children[concept.parent].append(concept)
    tree, level = [], children[None]
    for _ in range(MAX_DEPTH):
        tree += level
        level = [child for concept in level for child in children[concept.id]]
    if level:
        raise BadInput(f"{level[0].where}: {level[0].name!r} lies more than {MAX_DEPTH} levels deep")
    if len(tree) < len(concepts):
        reached = {concept.id for concept in tree}
        raise _cycle(next(id for id in by_id if id not in reached), by_id)
    return tree


def _cycle(id: str, by_id: dict[str, Concept]) -> BadInput:
    path: dict[str, int] = {}
    while id not in path:
        path[id] = len(path)
        id = by_id[id].parent or id
    names = " is under ".join(repr(by_id[each].name) for each in [*list(path)[path[id] :][:10], id])
    return BadInput(f"{by_id[id].where}: the parents form a cycle: {names}")
