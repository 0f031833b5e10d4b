"""The statements that make Neo4j's nodes what the store says, and leave alone all that the owner put on them."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

import msgspec

from newsgraph.core.records import Json
from newsgraph.graph.neo4j import marks
from newsgraph.graph.neo4j.marks import ADOPTED, ID, LABELS, PROPERTIES, by_id, marker, match_ids
from newsgraph.graph.neo4j.report import SyncReport
from newsgraph.graph.neo4j.server import Server, Statement, quoted
from newsgraph.graph.projection.items import Node, grouped
from newsgraph.graph.projection.kinds import NodeKind


class Home(msgspec.Struct, frozen=True):
    """Where in its owner's database an entity was read from."""

    label: str
    property: str
    value: str | int


class _Held(NamedTuple):
    properties: Json
    labels: list[str]

    @property
    def own(self) -> tuple[str, ...]:
        return tuple(marks.own_names(self.properties))

    @property
    def own_labels(self) -> tuple[str, ...]:
        return tuple(self.properties.get(LABELS, ()))


class _Edit(NamedTuple):
    id: str
    properties: Json  # null takes one away
    dropped: tuple[str, ...]
    given: tuple[str, ...]
    contested: tuple[str, ...]  # labels to give only where the owner's constraints allow


class NodeEditor:
    def __init__(self, server: Server, report: SyncReport) -> None:
        self.server, self.report = server, report
        self.adopted: set[str] = set()  # in this run
        self.contested: set[tuple[NodeKind, str]] = set()
        # The owner's constraints by label: the properties of each, and whether it only asks that they be unique.
        self.constraints: dict[str, list[tuple[list[str], bool]]] = defaultdict(list)
        for labels, properties, type in server.run(
            "SHOW CONSTRAINTS YIELD entityType, labelsOrTypes, properties, type WHERE entityType = 'NODE' "
            "RETURN labelsOrTypes, properties, type"
        ):
            self.constraints[labels[0]].append((properties, "UNIQUENESS" in type))

    def put(self, kind: NodeKind, nodes: list[Node], *, absent: bool) -> list[Statement]:
        """Create or update. `absent` says that Neo4j is known to have none of them."""
        held = {} if absent else self._held(kind, [node.id for node in nodes])
        statements = list(self._adopt(kind, nodes, held))
        edits = [edit for node in nodes if (edit := self._edit(kind, node, held.get(node.id)))]
        new, changed = [e for e in edits if e.id not in held], [e for e in edits if e.id in held]
        self.report.note(kind, "added", [edit.id for edit in new])
        self.report.note(kind, "changed", [edit.id for edit in changed])
        for given, alike in grouped(new, lambda edit: edit.given).items():
            text = f"UNWIND $rows AS row CREATE (n{_labels([marker(kind), *given])}) SET n = row"
            statements.append(Statement(text, {"rows": [edit.properties for edit in alike]}))
        return [*statements, *_updates(kind, changed), *self._contest(kind, edits)]

    def withdraw(self, kind: NodeKind, ids: list[str]) -> list[Statement]:
        """For nodes that the store no longer has. One that has anything of the owner's stays, with only that."""
        held = self._held(kind, ids)
        self.report.note(kind, "removed", [id for id, node in held.items() if node.own])
        # A node of our own making keeps its id, so that an entity that returns finds the owner's notes again.
        return _withdrawal(kind, held, unmark=[id for id, node in held.items() if node.properties.get(ADOPTED)])

    def _held(self, kind: NodeKind, ids: list[str]) -> dict[str, _Held]:
        query = f"{match_ids(kind)} RETURN id, properties(n), labels(n)"
        return {id: _Held(*node) for id, *node in self.server.stream(query, ids=ids)}

    def _edit(self, kind: NodeKind, node: Node, held: _Held | None) -> _Edit | None:
        properties, labels = node.properties, marks.labels_of(kind, node)
        own, own_labels = (held.own, held.own_labels) if held else ((), ())
        if held:
            owners = set(held.labels).difference(own_labels)
            constrained = {name: None for label in owners for names, _ in self.constraints[label] for name in names}
            properties = marks.ours_to_write(properties, constrained | held.properties, own)
            labels = [label for label in labels[: 1 if ADOPTED in held.properties else None] if label not in owners]
        given = [label for label in labels if not self._contests(label, properties)]
        labelled = held and {*given} <= {*own_labels} <= {*labels}.intersection(held.labels)
        if held and labelled and marks.holds(held.properties, own, properties):
            return None
        return _Edit(
            node.id,
            dict.fromkeys(own) | marks.marked_node(node.id, properties, given),
            tuple(label for label in own_labels if label not in given),
            tuple(given),
            tuple(label for label in labels if label not in given),
        )

    def _contests(self, label: str, properties: Json) -> bool:
        return any(not unique or properties.keys() >= set(names) for names, unique in self.constraints[label])

    def _contest(self, kind: NodeKind, edits: list[_Edit]) -> Iterator[Statement]:
        """A node goes without a label under which it would break a constraint, as a namesake of a :Person may."""
        claims = grouped(((label, edit.id) for edit in edits for label in edit.contested), lambda claim: claim[0])
        for label, claimants in claims.items():
            self.contested.add((kind, label))
            if all(unique for _, unique in self.constraints[label]):
                free = " AND ".join(
                    f"NOT EXISTS {{ MATCH (other:{label}) WHERE {_alike(names)} }}"
                    for names, _ in self.constraints[label]
                )
                # In a subquery each row sees the labels that those before it took.
                yield Statement(
                    f"""{match_ids(kind)}
                    CALL {{ WITH n WITH n WHERE {free} SET n:{label}, n.{LABELS} = n.{LABELS} + $label }}""",
                    {"ids": [id for _, id in claimants], "label": label},
                )

    def _adopt(self, kind: NodeKind, nodes: list[Node], held: dict[str, _Held]) -> Iterator[Statement]:
        """Let the owner's nodes stand for the entities that were read from them, and note them in `held`."""
        homes = {
            home: node.id
            for node in nodes
            if (home := _home(node)) and not (node.id in held and ADOPTED in held[node.id].properties)
        }
        for (label, property), alike in grouped(homes, lambda home: (home.label, home.property)).items():
            key = f"n.{quoted(property)}"
            query = f"""MATCH (n:{quoted(label)}) WHERE {key} IN $values AND n.{ID} IS NULL
                RETURN {key}, elementId(n), properties(n), labels(n)"""
            found = {
                homes[Home(label, property, value)]: (element, _Held(properties | {ADOPTED: True}, labels))
                for value, element, properties, labels in self.server.stream(query, values=[h.value for h in alike])
            }
            if copies := {id: held[id] for id in found if id in held}:
                ours = f"{match_ids(kind)}-[r]-() WHERE r.{PROPERTIES} IS NOT NULL"
                yield Statement(f"{ours} DELETE r", {"ids": list(copies)})
                yield from _withdrawal(kind, copies, unmark=list(copies))
            yield Statement(
                f"""UNWIND $rows AS row MATCH (n) WHERE elementId(n) = row[1]
                SET n:{marker(kind)}, n.{ID} = row[0], n.{ADOPTED} = true""",
                {"rows": [(id, element) for id, (element, _) in found.items()]},
            )
            held.update((id, node) for id, (_, node) in found.items())
            self.adopted.update(found)


def _home(node: Node) -> Home | None:
    """None also for a column of a user's file that only goes by that name."""
    try:
        home = node.home and msgspec.convert(node.home, Home)
        return home if home and quoted(home.label) and quoted(home.property) else None
    except ValueError:
        return None


def _withdrawal(kind: NodeKind, held: dict[str, _Held], unmark: list[str]) -> list[Statement]:
    edits = [
        _Edit(id, dict.fromkeys(node.own) | marks.marked_node(id, {}, []), node.own_labels, (), ())
        for id, node in held.items()
    ]
    match, blank = match_ids(kind), dict.fromkeys(marks.ALL)
    bare = "size(labels(n)) = 1 AND all(key IN keys(n) WHERE key IN $marks) AND NOT EXISTS { (n)--() }"
    return [
        *_updates(kind, edits),
        Statement(f"{match} WHERE {bare} DELETE n", {"ids": list(held), "marks": marks.ALL}),
        Statement(f"{match} SET n += $blank REMOVE n:{marker(kind)}", {"ids": unmark, "blank": blank}),
    ]


def _updates(kind: NodeKind, edits: list[_Edit]) -> Iterator[Statement]:
    for (dropped, given), alike in grouped(edits, lambda edit: (edit.dropped, edit.given)).items():
        remove, add = f"REMOVE n{_labels(dropped)}" if dropped else "", f"SET n{_labels(given)}" if given else ""
        text = f"UNWIND $rows AS row MATCH {by_id('n', kind, f'row.{ID}')} {remove} SET n += row {add}"
        yield Statement(text, {"rows": [edit.properties for edit in alike]})


def _labels(labels: Collection[str]) -> str:
    return "".join(f":{quoted(label)}" for label in labels)


def _alike(names: Iterable[str]) -> str:
    return " AND ".join(f"other.{name} = n.{name}" for name in map(quoted, names))
