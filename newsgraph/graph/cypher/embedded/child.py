"""The child process that runs users' Cypher, so that a query can be killed and a crash harms nobody.

It answers each line of JSON on its standard input with one line, and ends with that input. It imports nothing of
newsgraph's, and is given the file, the prefix and the reserved keys of keys.py as arguments.
"""

import re
import sys
from datetime import datetime, time
from typing import Any

import kglite
import msgspec

_FILE, _PREFIX, *_RESERVED = sys.argv[1:]


def answer(
    graph: kglite.KnowledgeGraph,
    text: str,
    parameters: dict[str, Any],
    seconds: float,
    rows: int,
    without: list[str] | None = None,
) -> object:
    timeout = int(seconds * 1000) + 1000  # in case the parent, who keeps the time, has died
    result = graph.cypher(text, params=parameters, timeout_ms=timeout, row_limit=rows + 1, disabled_passes=without)
    if not isinstance(result, kglite.ResultView):
        raise ValueError("FORMAT is not Cypher")
    values = [[_plain(row[column]) for column in result.columns] for row in result.to_list()]
    return {"columns": result.columns, "rows": values, "warnings": result.warnings}


def _plain(value: Any) -> Any:
    """A node or an edge is its properties, and a path is its nodes and edges in turn."""
    if isinstance(value, list):
        return list(map(_plain, value))
    if isinstance(value, datetime | time):  # to the nanosecond, as Neo4j's driver writes it
        return re.sub(r"\.\d{6}", r"\g<0>000", value.isoformat(timespec="microseconds"))
    if not isinstance(value, dict):
        return value
    if list(value)[:3] == ["months", "days", "seconds"]:  # a map's keys would be sorted
        from neo4j.time import Duration

        return Duration(**value).iso_format()
    if "properties" in value:
        return _plain(value["properties"])
    if "relationships" in value:
        first, *nodes = value["nodes"]
        return _plain([first, *(step for pair in zip(value["relationships"], nodes, strict=True) for step in pair)])
    return {_given_key(key): _plain(item) for key, item in value.items() if key not in _RESERVED}


def _given_key(key: str) -> str:
    return given if (given := key.removeprefix(_PREFIX)) in _RESERVED else key


def _reply(reply: object) -> None:
    sys.stdout.buffer.write(msgspec.json.encode(reply) + b"\n")
    sys.stdout.flush()


def main() -> None:
    kglite.set_query_warning_policy("silent")
    try:
        graph = kglite.load(_FILE, columns="mapped")
    except kglite.KgError as error:
        _reply({"error": f"{_FILE} cannot be opened ({error}). Delete its folder, and it is built again"})
        return
    kglite.trim_memory()
    _reply({})
    for line in sys.stdin.buffer:
        try:
            reply = answer(graph, **msgspec.json.decode(line))
        except Exception as error:  # kglite raises many kinds for what is wrong with a query or its parameters
            reply = {"error": str(error) or type(error).__name__, "syntax": isinstance(error, kglite.CypherSyntaxError)}
        kglite.trim_memory()
        _reply(reply)


if __name__ == "__main__":
    main()
