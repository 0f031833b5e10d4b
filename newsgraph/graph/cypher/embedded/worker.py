"""The child process that runs users' Cypher, so that a query can be killed and a crash harms nobody.

It answers each line of JSON on its standard input with one line, and ends with that input.
"""

import sys
from datetime import date, timedelta
from decimal import Decimal
from functools import lru_cache
from typing import Any

import ladybug
import msgspec

_INTERNAL = ("_ID", "_LABEL", "_SRC", "_DST")


@lru_cache(maxsize=1)
def _opened(file: str, megabytes: int) -> ladybug.Database:
    try:
        return ladybug.Database(file, read_only=True, buffer_pool_size=max(megabytes, 64) * 2**20)
    except RuntimeError as error:
        raise OSError(f"{file} cannot be opened ({error}). Delete its folder, and it is built again") from None


def answer(file: str, text: str, parameters: dict[str, Any], seconds: float, megabytes: int, rows: int) -> object:
    with ladybug.Connection(_opened(file, megabytes)) as connection:
        connection.set_query_timeout(int(seconds * 1000) + 1000)  # in case the parent, who keeps the time, has died
        result = connection.execute(text, parameters)
        assert isinstance(result, ladybug.QueryResult)
        return {"columns": result.get_column_names(), "rows": _plain(result.get_n(rows + 1))}


def _plain(value: Any) -> Any:
    """A node or an edge is its properties, and a path is its nodes and edges in turn."""
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if isinstance(value, dict):
        if "_NODES" in value and "_RELS" in value:
            nodes, edges = _plain(value["_NODES"]), _plain(value["_RELS"])
            if len(nodes) <= len(edges):  # the edges of a hop of variable length
                return edges
            return [nodes[0], *(step for pair in zip(edges, nodes[1:], strict=False) for step in pair)]
        if "_LABEL" in value:
            return {name: item for name, item in value.items() if item is not None and name not in _INTERNAL}
        return {name: _plain(item) for name, item in value.items()}
    if isinstance(value, Decimal):  # a sum
        return int(value) if value == value.to_integral_value() else float(value)
    return msgspec.to_builtins(value) if isinstance(value, date | timedelta) else value


def main() -> None:
    for line in sys.stdin.buffer:
        try:
            reply = msgspec.json.encode(answer(**msgspec.json.decode(line)), enc_hook=str)
        except Exception as error:  # Ladybug raises many kinds for what is wrong with a query or its parameters
            reply = msgspec.json.encode({"error": str(error) or type(error).__name__})
        sys.stdout.buffer.write(reply + b"\n")
        sys.stdout.flush()


if __name__ == "__main__":
    main()
