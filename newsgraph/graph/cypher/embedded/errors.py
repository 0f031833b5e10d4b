"""Refuse the functions that either back end lacks, and put kglite's errors in the query's own terms."""

import re

from newsgraph.core.errors import BadInput
from newsgraph.graph.cypher.embedded.keys import PREFIX
from newsgraph.graph.cypher.embedded.rewrite import NOT_A_NUMBER
from newsgraph.graph.cypher.tokens import Token, function_at, spelled, text_at
from newsgraph.graph.projection.kinds import EDGES, KINDS, NODES, TYPE_LABELS

# Those that both have, less some on times, which kglite gets wrong.
FUNCTIONS = {
    *("avg", "collect", "count", "max", "min", "stdev", "sum"),
    *("all", "any", "none", "single", "exists", "reduce", "shortestpath", "allshortestpaths", "coalesce", "valuetype"),
    *("elementid", "endnode", "id", "keys", "labels", "length", "nodes", "properties", "relationships", "startnode"),
    *("head", "last", "range", "reverse", "size", "tail", "type", "toboolean", "tofloat", "tointeger", "tostring"),
    *("left", "ltrim", "replace", "right", "rtrim", "split", "substring", "tolower", "toupper", "trim", "randomuuid"),
    *("abs", "ceil", "exp", "floor", "log", "log10", "pi", "rand", "round", "sign", "sqrt"),
    *("acos", "asin", "atan", "atan2", "cos", "cot", "degrees", "haversin", "radians", "sin", "tan"),
    *("date", "date.truncate", "datetime", "localdatetime", "time", "localtime", "duration"),
}
# What may stand before a bracket and is no function.
_KEYWORDS = {
    "match",
    "where",
    "with",
    "return",
    "unwind",
    "call",
    "distinct",
    "by",
    "skip",
    "offset",
    "limit",
    "filter",
}
_KEYWORDS |= {"and", "or", "xor", "not", "in", "contains", "case", "when", "then", "else", "shortest", "paths", "path"}

_SCHEMA = {*(node.label for node in NODES), *TYPE_LABELS.values(), *(type for edge in EDGES for type in edge.types)}
_SCHEMA |= {name for kind in KINDS for name in (*kind.properties, *kind.expected)}

_HINTS = {
    r"\*\s*(ALL\s+)?SHORTEST\b": "Write MATCH p = shortestPath((a)-[*..6]-(b)), or allShortestPaths",
    r"\bSHORTEST\b": "Write MATCH p = shortestPath((a)-[*..6]-(b)) here",
    r"\blist_\w+\s*\(": "Write [x IN xs WHERE test | value], reduce(total = 0, x IN xs | total + x) or xs[i]",
    r"\bCAST\s*\(": "Write toInteger(x), toFloat(x) or toString(x)",
    r"\bduration\.": "Subtract one datetime(x).epochSeconds from another",
    r"\bCOLLECT\s*\{": "Write [(a)-->(b) | b.name], or CALL (a) { ... } with collect()",
}


def check_functions(tokens: list[Token]) -> None:
    """kglite looks for a function only when a row needs it, and in ORDER BY takes an unknown one for null."""
    for at, token in enumerate(tokens):
        if token.text == text_at(tokens, at + 1) == "|":  # it would make text of two lists
            raise BadInput("the embedded database has no ||. Write + in its place")
        name = function_at(tokens, at) if token.text == "(" else ""
        if name and name.lower() not in FUNCTIONS | _KEYWORDS:
            raise BadInput(explained(f"the embedded database has no function {name}()", tokens))


def explained(error: str, tokens: list[Token]) -> str:
    if text := re.search(f"'{NOT_A_NUMBER}(.*)' as a date", error, re.DOTALL):
        return f"sum(), avg() and stDev() take numbers, and were given the text {text[1][:50]!r}. toFloat() reads one"
    code = spelled(token._replace(text="''") if token.kind == "string" else token for token in tokens)
    hints = [hint for construct, hint in _HINTS.items() if re.search(construct, code, re.IGNORECASE)]
    error = re.sub(r"^(Cypher execution|Schema) error: ", "", error.replace(PREFIX, ""))
    return "\n".join([error.strip(), *hints[:1]])


def about_unknown_names(warnings: list[str]) -> list[str]:
    """Those of kglite's that point to a typo. A name of the schema is none, though nothing in the graph has it yet."""
    given = (warning.replace(PREFIX, "") for warning in warnings)
    return [
        it for it in given if (name := re.search(r"(?:label|type|property) '(.*?)'", it)) and name[1] not in _SCHEMA
    ]
