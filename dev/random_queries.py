"""Random queries over the schema, each of which has one right answer on both back ends.

A column whose name starts with `bag` is a list in any order.
"""

import json
import random
from itertools import count

from newsgraph.graph.projection.kinds import EDGES, ENTITY, KINDS, NODES, TYPE_LABELS, EdgeKind, Kind, NodeKind
from newsgraph.library import Graph

Variables = dict[str, Kind | None]  # None for what is neither a node nor an edge
Clause = tuple[str, Variables]


class RandomQueries:
    def __init__(self, graph: Graph, seed: int) -> None:
        self.chance, self.numbers = random.Random(seed), count()
        self.held = {}  # the properties of every node and edge, for conditions that some meet
        for kind in KINDS:
            pattern = f"(x:{kind.label})" if kind in NODES else f"()-[x:{'|'.join(kind.types)}]->()"
            rows = (row["x"] for row in graph.query(f"MATCH {pattern} RETURN x"))
            self.held[kind] = sorted(rows, key=lambda row: json.dumps(row, sort_keys=True))
        self.types = {row["t"] for row in graph.query("MATCH ()-[r]->() RETURN DISTINCT type(r) AS t")}

    def query(self) -> str:
        text, variables = self._match({})
        for _ in range(self._any(0, 1, 1, 2, 3)):
            clause = self._any(self._match, self._optional, self._with, self._unwind, self._gather, self._call)
            more, variables = clause(variables)
            text += f" {more}"
        if self._may(0.2):  # which rows come is open, but not how many
            node, limit = self._one(variables, NodeKind), self._any(1, 2, 5, 20)
            match, inner = self._match({node: variables[node]})
            columns = f"{'DISTINCT ' * self._may(0.3)}{self._value(inner)} AS x{', count(*) AS n' * self._may(0.3)}"
            return f"{text} CALL ({node}) {{ {match} RETURN {columns} LIMIT {limit} }} RETURN count(*)"
        return f"{text} RETURN {self._projection(variables, returns=True)[0]}"

    def _any(self, *choices):
        return self.chance.choice(choices)

    def _may(self, probability: float) -> bool:
        return self.chance.random() < probability

    def _name(self, start: str = "v") -> str:
        return f"{start}{next(self.numbers)}"

    def _one(self, variables: Variables, *kinds: type) -> str | None:
        return self.chance.choice([name for name, kind in variables.items() if isinstance(kind, kinds)] or [None])

    def _property(self, kind: Kind) -> tuple[str, object]:
        """A name that the kind most often has, and one of its values."""
        properties = self.chance.choice(self.held[kind if self._may(0.95) else self._any(*KINDS)] or [{}])
        return self.chance.choice(sorted(properties.items()) or [("name", "Google")])

    def _node(self, kind: NodeKind, variables: Variables, *, bound: float = 0.15) -> str:
        known = [name for name in variables if variables[name] is kind]
        if known and self._may(bound):
            return f"({self._any(*known)})"
        label = (
            self._any(*TYPE_LABELS.values(), "Person|Location") if kind is ENTITY and self._may(0.15) else kind.label
        )
        labelled = not variables or self._may(0.7)  # or it might be the node in which Neo4j's copy notes its revision
        variables[name := self._name()] = kind
        key, value = self._property(kind)
        return f"({name}{f':{label}' * labelled}{f' {{{key}: {json.dumps(value)}}}' * self._may(0.15)})"

    def _pattern(self, variables: Variables, hops: int) -> str:
        start = self._one(variables, NodeKind)
        kind = variables[start] if start else self._any(ENTITY, ENTITY, *NODES)
        text = self._node(kind, variables, bound=1)
        for _ in range(hops):
            ways = [(edge, True) for edge in EDGES if edge.head.kind is kind]
            ways += [(edge, False) for edge in EDGES if edge.tail.kind is kind]
            edge, out = self.chance.choices(ways, [len(self.held[edge]) ** 0.5 + 0.1 for edge, _ in ways])[0]
            present = [type for type in edge.types if type in self.types] or edge.types
            types = f":{'|'.join(dict.fromkeys(self.chance.choices(present, k=self._any(1, 2, 4))))}"
            if len(edge.types) > 1 and self._may(0.25):
                inside = types + self._any("*0..1", "*1..2", "*2", "*..3", "*0..2 {status: 'current'}")
            else:
                variables[name := self._name()] = edge
                inside = name + types * self._may(0.85)
            kind = (edge.tail if out else edge.head).kind
            text += f"-[{inside}]-" if self._may(0.2) else f"-[{inside}]->" if out else f"<-[{inside}]-"
            text += self._node(kind, variables)
        return text

    def _match(self, before: Variables) -> Clause:
        variables = dict(before)
        text = self._pattern(variables, self._any(1, 1, 2) if before else self._any(1, 1, 2, 2, 3))
        if self._may(0.1):
            text += f", {self._pattern(variables, 1)}"
        return f"MATCH {text}{f' WHERE {self._condition(variables)}' * self._may(0.5)}", variables

    def _optional(self, before: Variables) -> Clause:
        text, variables = self._match(before)
        return f"OPTIONAL {text}", variables

    def _unwind(self, variables: Variables) -> Clause:
        element, name = self._one(variables, NodeKind, EdgeKind), self._name()
        source = self._any(f"{element}.aliases", f"{element}.phrases[..2]", "[1, 2.5, 'a', null]", "[]")
        return f"UNWIND {source} AS {name}", variables | {name: None}

    def _gather(self, variables: Variables) -> Clause:
        """Nodes and edges that have been in a list."""
        node, element = self._one(variables, NodeKind), self._one(variables, NodeKind, EdgeKind)
        path, each, name = (self._name() for _ in range(3))
        if self._may(0.3):
            walked = f"MATCH {path} = ({node})-[:ACQUIRED|FOUNDED_BY*1..2]-(:Entity)"
            part, kind = self._any(("nodes", ENTITY), ("relationships", EDGES[0]))
            return f"{walked} UNWIND {part}({path}) AS {name}", variables | {name: kind}
        gathered = f"WITH {node}, collect({'DISTINCT ' * self._may(0.5)}{element}) AS {each}"
        return f"{gathered} UNWIND {each} AS {name}", {node: variables[node], name: variables[element]}

    def _with(self, variables: Variables) -> Clause:
        text, variables = self._projection(variables, returns=False)
        return f"WITH {text}{f' WHERE {self._condition(variables)}' * self._may(0.3)}", variables

    def _call(self, variables: Variables) -> Clause:
        node = self._one(variables, NodeKind)
        match, inner = self._match({node: variables[node]})
        new = {name: kind for name, kind in inner.items() if name != node}
        text, columns = self._projection(new or inner, returns=False)
        opening = self._any(f"CALL ({node}) {{", f"CALL {{ WITH {node}")
        return f"{opening} {match} RETURN {text} }}", variables | columns

    def _condition(self, variables: Variables, depth: int = 0) -> str:
        if depth < 2 and self._may(0.3):
            one, other = (self._condition(variables, depth + 1) for _ in range(2))
            return f"({one} {self._any('AND', 'OR', 'OR', 'XOR', 'AND NOT')} {other})"
        if depth < 2 and self._may(0.2):
            match = self._match(variables)[0] if depth else f"MATCH {self._pattern(dict(variables), 1)}"
            return self._any(f"EXISTS {{ {match} }}", f"NOT EXISTS {{ {match} }}", f"COUNT {{ {match} }} > 1")
        name, other = (self._one(variables, NodeKind, EdgeKind) for _ in range(2))
        key, value = self._property(variables[name])
        left, right = f"{name}.{key}", json.dumps(value)
        choices = [f"{left} {sign} {right}" for sign in ("=", "<>", "<", "<=", ">", ">=")]
        choices += [f"{left} IS NULL", f"{left} IS NOT NULL", f"{left} IN [{right}, null]", f"NOT {left} IN [{right}]"]
        choices += [f"{left} = {other}.{key}", f"{left} < {other}.{key}", f"'{key}' IN keys({name})"]
        if isinstance(variables[name], NodeKind) and isinstance(variables[other], NodeKind):
            choices += [f"{name} <> {other}", f"({name})--({other})", f"NOT ({name})-->({other})", f"{name}:Person"]
        if isinstance(value, str):
            choices += [f"{left} {it} {json.dumps(value[:2])}" for it in ("STARTS WITH", "CONTAINS", "ENDS WITH")]
        if isinstance(value, list):
            choices += [f"{it}(x IN {left} WHERE size(x) > 8)" for it in ("any", "all", "none", "single")]
        return self._any(*choices)

    def _value(self, variables: Variables) -> str:
        name = self._any(*(name for name in variables if not name.startswith("bag")))
        if not (kind := variables[name]):
            return name
        key, value = self._property(kind)
        own = f"{name}.{key}"
        choices = [own] * 8 + [f"coalesce({own}, 'none')", f"CASE WHEN {self._condition(variables, 2)} THEN {own} END"]
        choices += [f"{name}['{key}']", f"properties({name}).{key}", f"{name} {{.id, .{key}}}"]
        if isinstance(kind, EdgeKind):
            return self._any(*choices, f"type({name})", f"startNode({name}).id", f"endNode({name}).name")
        choices += [f"COUNT {{ ({name})--() }}", f"size([({name})-->(x) WHERE x.name > 'F' | x.id])"]
        return self._any(*choices, *[f"toUpper(left({own}, 2))", f"size({own})"] * isinstance(value, str))

    def _aggregate(self, variables: Variables) -> tuple[str, str]:
        value, element = self._value(variables), self._one(variables, NodeKind, EdgeKind)
        number, distinct = f"coalesce({element}.count, size({element}.name))", "DISTINCT " * self._may(0.4)
        if self._may(0.2):
            return self._name("bag"), f"collect({distinct}{value})"
        counts = "count(*)", f"count({distinct}{element})", f"count({distinct}{value})"
        sums = f"sum({distinct}{number})", f"sum({element}.count)", f"round(avg({number}) + 0.0001, 2)"
        others = f"min({value})", f"max({value})", f"count(*) * 2 - size(collect({value}))"
        return self._name(), self._any(*counts, *sums, *others)

    def _projection(self, variables: Variables, *, returns: bool) -> Clause:
        """What follows WITH keeps a node. Rows are cut only in an order that leaves no choice."""
        node, grouped = self._one(variables, NodeKind), self._may(0.5)
        items = {self._name(): self._value(variables) for _ in range(self.chance.randint(not grouped, 2))}
        items |= dict(self._aggregate(variables) for _ in range(grouped * self.chance.randint(1, 2)))
        columns: Variables = dict.fromkeys(items)
        keys = self.chance.sample(sortable := [name for name in items if not name.startswith("bag")], len(sortable))
        if node and (not returns or self._may(0.1)):
            items[name := self._name()], columns[name] = node, variables[node]
            keys += [f"{name}.id", f"{name}.name"]
        text = ", ".join(f"{value} AS {name}" for name, value in items.items())
        if keys and self._may(0.6):
            text += f" ORDER BY {', '.join(key + ' DESC' * self._may(0.4) for key in keys)}"
            text += " SKIP 2" * self._may(0.2) + f" LIMIT {self._any(1, 3, 20)}" * self._may(0.7)
        return "DISTINCT " * (not grouped and self._may(0.3)) + text, columns
