"""Make Ladybug read a query as Neo4j does, and where it cannot, say how to write it."""

import re
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from newsgraph.core.errors import BadInput
from newsgraph.core.records import Json
from newsgraph.graph.cypher.guard import Query
from newsgraph.graph.cypher.tokens import Token, closing, on_level, spelled, text_at
from newsgraph.graph.projection.kinds import EDGES, NODES, TYPE_LABELS

MACROS = (
    "type(r) AS label(r)",
    "toString(x) AS to_string(x)",
    "toFloat(x) AS to_double(x)",
    "split(text, separator) AS string_split(text, separator)",
    "startNode(r) AS start_node(r)",
    "endNode(r) AS end_node(r)",
    "neo4j_labels(n) AS [label(n)]",
    "neo4j_round(x, digits := 0) AS round(x, digits)",
    "neo4j_substring(text, start, length := 2147483647) AS substring(text, start + 1, length)",
)
# Functions that Ladybug has too, with another meaning.
_RENAMED = {"labels": "neo4j_labels", "round": "neo4j_round", "substring": "neo4j_substring", "log": "ln"}

_BEFORE_A_LIST = {"IN", "RETURN", "WITH", "UNWIND", "WHERE", "AND", "OR", "XOR", "NOT", "CASE", "WHEN", "THEN", "ELSE"}
_BEFORE_A_LIST |= {"DISTINCT", "BY"}
_CLAUSES = {"MATCH", "OPTIONAL", "WITH", "UNWIND", "RETURN", "UNION"}
HIDDEN = "_newsgraph_"  # starts the variables that the translation brings in

_HINTS = {
    rf"Table ({'|'.join(TYPE_LABELS.values())}) does not exist": (
        "A node has one label here: write (e:Entity {type: 'person'}) for (e:Person), which works on Neo4j too"
    ),
    r"Table \w+ does not exist": (
        f"The labels are {', '.join(node.label for node in NODES)}. "
        f"The edge types are {', '.join(type for edge in EDGES for type in edge.types)}"
    ),
    r"Cannot find property": "Nothing of that kind has it. RETURN a whole node or edge to see its properties",
    r"function (LOCAL)?DATETIME|\.(year|month|week|day)\b.*DATE": (
        "Dates are ISO text: compare a.published >= '2024-01', group by a.week or left(a.published, 7)"
    ),
    r"function (HEAD|LAST) ": "Write xs[0] for head(xs) and xs[-1] for last(xs)",
    r"function TOINTEGER": "Write CAST(x AS INT64) for toInteger(x), and floor() a fraction first",
    r"function ELEMENTID": "Use the id property",
}
_CONSTRUCTS = {
    r"shortestPaths?\s*\(": "Write MATCH p = (a)-[* SHORTEST 1..6]-(b) for shortestPath, or ALL SHORTEST for all",
    r"\bCALL\s*[({]": "CALL {} needs Neo4j. Chain the parts with WITH, or use COUNT { MATCH ... }",
    r"\[\s*\w+\s+IN\b": (
        "For [x IN xs WHERE test | value] write list_transform(list_filter(xs, x -> test), x -> value), "
        "or UNWIND and collect(), which work on Neo4j too"
    ),
    r"\b(EXISTS|COUNT)\s*\{\s*\(": "Write the MATCH out: EXISTS { MATCH (a)-->(b) }",
    r"\breduce\s*\(": "Write list_reduce(xs, (total, x) -> total + x) for reduce()",
    r"\w\s*\{\s*\.": "Write {name: e.name} for e {.name}",
    r"\bWHERE\s+(NOT\s+)?\w+:\w": "Test e.type = 'person', not a label, in WHERE",
}


def translated(query: Query) -> tuple[str, Json]:
    """Its text and its parameters."""
    tokens = list(query.tokens)
    for at, token in enumerate(tokens):
        if token.kind == "word" and text_at(tokens, at + 1) == "(" and token.text.lower() in _RENAMED:
            tokens[at] = token._replace(text=_RENAMED[token.text.lower()])
        elif token.kind == "parameter":
            tokens[at] = token._replace(text=f"${_parameter(token.text[1:])}")
        elif token.text == "[" and at and _ends_a_value(tokens[at - 1]):
            _count_from_one(tokens, at)
    additions: dict[int, str] = {}
    for at, token in enumerate(tokens):
        if token.keyword == "MATCH":
            for before, text in _use_each_edge_once(tokens, at):
                additions[before] = additions.get(before, "") + text
    written = (token.gap + additions.get(at, "") + token.text for at, token in enumerate(tokens))
    parameters = {_parameter(name): value for name, value in query.parameters.items()}
    return "".join(written) + additions.get(len(tokens), ""), parameters


def _parameter(name: str) -> str:
    """Ladybug would read $end or $limit as a keyword."""
    return f"_{name}"


def _ends_a_value(token: Token) -> bool:
    named = token.kind in ("word", "quoted", "parameter") and token.keyword not in _BEFORE_A_LIST
    return named or token.text in (")", "]")


def _count_from_one(tokens: list[Token], opening: int) -> None:
    """Neo4j counts a list from 0 and leaves out the end of a slice. Ladybug counts from 1 and keeps it."""
    end = closing(tokens, opening)
    inside = "".join(token.text for token in tokens[opening + 1 : end])
    if re.fullmatch(r"-?\d+", inside):
        shifted = str(int(inside) + (int(inside) >= 0))
    elif bounds := re.fullmatch(r"(-?\d+)?\.\.(-?\d+)?", inside):
        first, last = int(bounds[1] or 0), bounds[2]
        shifted = f"{first + (first >= 0)}:{int(last) - (int(last) < 0) if last else ''}"
    else:
        raise BadInput(
            f"[{inside}] needs Neo4j: here a subscript is a plain number. "
            "Write list_extract(xs, i + 1) for xs[i], and e.name for e['name']"
        )
    tokens[opening + 1 : end] = [Token("number", shifted), *[Token("sign", "")] * (end - opening - 2)]


class _Hop(NamedTuple):
    variable: str
    types: set[str]
    naming: list[tuple[int, str]]  # what gives an unnamed hop its variable


def _use_each_edge_once(tokens: list[Token], match: int) -> Iterator[tuple[int, str]]:
    """Within one MATCH Neo4j never walks an edge twice. Yields the text to add, and the token that it goes before."""
    level = list(on_level(tokens, match + 1))
    end = next((at for at in level if _ends_a_clause(tokens, at)), len(tokens))
    where = next((at for at in level if at < end and tokens[at].keyword == "WHERE"), end)
    hops = []
    for at in (at for at in level if at < where):
        if tokens[at].text == "[":
            inside = list(on_level(tokens, at + 1))
            if star := next((each for each in inside if tokens[each].text == "*"), None):
                if not tokens[min(star + 1, inside[-1])].keyword:  # such as SHORTEST
                    yield star + 1, " TRAIL "
                continue
            types = {tokens[each].text.strip("`").upper() for each in inside if tokens[each - 1].text in (":", "|")}
            named = bool(inside) and tokens[at + 1].kind in ("word", "quoted")
            variable = tokens[at + 1].text if named else f"{HIDDEN}{at}"
            hops.append(_Hop(variable, types, [] if named else [(at + 1, variable)]))
        elif tokens[at].text == text_at(tokens, at + 1) == "-":
            hops.append(_Hop(f"{HIDDEN}{at}", set(), [(at + 1, f"[{HIDDEN}{at}]")]))
    pairs = [(a, b) for a, b in combinations(hops[:50], 2) if a.types & b.types or not (a.types and b.types)]
    if pairs:
        yield from {naming for pair in pairs for hop in pair for naming in hop.naming}
        distinct = " AND ".join(f"id({a.variable}) <> id({b.variable})" for a, b in pairs)
        yield from [(where + 1, f" {distinct} AND ("), (end, ") ")] if where < end else [(end, f" WHERE {distinct} ")]


def _ends_a_clause(tokens: list[Token], at: int) -> bool:
    compares = tokens[at - 1].keyword in ("STARTS", "ENDS")
    return tokens[at].text == "}" or (tokens[at].keyword in _CLAUSES and not compares)


def column_names(tokens: list[Token], given: list[str]) -> list[str]:
    """Neo4j names a column by its text in the query, where Ladybug has COUNT_STAR()."""
    level = list(on_level(tokens))
    start = next((at for at in level if tokens[at].keyword == "RETURN"), len(tokens))
    start += text_at(tokens, start + 1).upper() == "DISTINCT"
    after = [at for at in level if at > start]
    end = next((at for at in after if tokens[at].keyword in ("ORDER", "SKIP", "LIMIT", "UNION")), len(tokens))
    commas = [at for at in after if at < end and tokens[at].text == ","]
    items = [tokens[first + 1 : last] for first, last in zip([start, *commas], [*commas, end], strict=True)]
    if len(items) != len(given) or text_at(items[0], 0) in ("*", ""):
        return given
    return [
        item[-1].text.strip("`") if len(item) == 1 or item[-2].keyword == "AS" else spelled(item).strip()
        for item in items
    ]


def explained(error: str, tokens: list[Token]) -> str:
    code = spelled(token._replace(text="''") if token.kind == "string" else token for token in tokens)
    hints = [hint for construct, hint in _CONSTRUCTS.items() if re.search(construct, code, re.IGNORECASE)]
    hints += [hint for symptom, hint in _HINTS.items() if re.search(symptom, error)]
    return "\n".join([re.sub(r"^\w+ exception: ", "", error).strip(), *hints[:1]])
