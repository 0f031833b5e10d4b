"""Run the scenarios of the openCypher TCK that only read on the embedded database.

    python -m dev.tck [wrong] [refused]    # the counts, and the scenarios with these outcomes

`make test-neo4j` fetches the TCK.
"""

import json
import re
import sys
import tempfile
import zipfile
from ast import literal_eval
from collections import Counter, deque
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import kglite

from newsgraph.core.errors import BadInput
from newsgraph.graph.cypher.embedded.rewrite import rewritten
from newsgraph.graph.cypher.embedded.worker import Worker
from newsgraph.graph.cypher.guard import guarded
from newsgraph.graph.cypher.limits import Limits
from newsgraph.graph.cypher.tokens import tokenise
from newsgraph.graph.projection.items import grouped

JAR = Path(__file__).parents[1] / ".neo4j" / "tck.jar"
_WRITES = re.compile(r"\b(CREATE|MERGE|SET|DELETE|REMOVE|CALL)\b")
_PIECE = re.compile(r"'(?:[^'\\]|\\.)*'|`[^`]*`|-?[\d.]+(?:[eE][+-]?\d+)?\b|\w+|[][(){}<>:]", re.DOTALL)
_TIMES = re.compile(r"\b(date|(local)?(date)?time|duration)(\.\w+)?\(")
_CLOCK = re.compile(r"(?<![+:\d-])(\d\d:\d\d)(:\d\d)?(?:\.(\d+))?(Z?)|\[\w+/\w+]")
_WORDS = {"null": None, "true": True, "false": False, "NaN": float("nan")}


class Scenario(NamedTuple):
    name: str
    setup: tuple[str, ...]  # the statements that make its graph
    query: str
    parameters: dict[str, object]
    expectation: str  # the words of its Then
    table: list[list[str]]

    @property
    def must_fail(self) -> bool:
        return "raised" in self.expectation

    @property
    def group(self) -> str:
        if self.must_fail:
            return "invalid"
        return (
            "time values"
            if _TIMES.search(" ".join([*self.setup, self.query]))
            else "a graph"
            if self.setup
            else "no graph"
        )

    def agrees(self, columns: list[str], rows: list[dict]) -> bool:
        def text(value: object) -> str:
            if isinstance(value, dict):
                return f"{{{', '.join(sorted(f'{key!r}: {text(item)}' for key, item in value.items()))}}}"
            if isinstance(value, list):
                items = sorted if "ignoring element order" in self.expectation else list
                return f"[{', '.join(items(map(text, value)))}]"
            if isinstance(value, str):
                value = _CLOCK.sub(_to_the_microsecond, value)
            return json.dumps(value + 0.0 if isinstance(value, float) else value)  # so -0.0 is 0.0, and 1 is not 1.0

        names, *table = self.table or [columns]
        due = [text(dict(zip(names, map(_value, row), strict=True))) for row in table]
        arranged = list if "in order" in self.expectation else sorted
        return not self.must_fail and {*names} == {*columns} and arranged(due) == arranged(map(text, rows))


def _to_the_microsecond(time: re.Match[str]) -> str:
    """The TCK writes a time as briefly as it can, and Neo4j's driver in full, with no zone's name."""
    minute, second, fraction, utc = time.groups("")
    return minute and f"{minute}{second or ':00'}.{fraction:0<6.6}{utc and '+00:00'}"


def outcomes() -> Iterator[tuple[Scenario, str, object]]:
    """Each is right, refused or wrong, and has its answer or its error. One whose graph cannot be made is left out."""
    kglite.set_query_warning_policy("silent")
    with tempfile.TemporaryDirectory() as folder:
        for setup, alike in grouped(scenarios(), lambda scenario: scenario.setup).items():
            graph, file = kglite.KnowledgeGraph(), Path(folder, "graph.kgl")
            try:
                for statement in setup:
                    graph.cypher(rewritten(tokenise(statement)))
            except (kglite.KgError, BadInput):
                continue
            graph.save(str(file), fsync=False)
            worker = Worker(file)
            for scenario in alike:
                worker = worker if worker.process.poll() is None else Worker(file)
                yield scenario, *_outcome(scenario, worker)
            worker.stop()


def _outcome(scenario: Scenario, worker: Worker) -> tuple[str, object]:
    try:
        rows = worker.answer(guarded(scenario.query, scenario.parameters), Limits())
    except BadInput as error:
        return "right" if scenario.must_fail else "refused", error
    return "right" if scenario.agrees(rows.columns, rows) else "wrong", rows


def scenarios() -> Iterator[Scenario]:
    with zipfile.ZipFile(JAR) as jar:
        files = sorted(name for name in jar.namelist() if name.endswith((".feature", ".cypher")))
        texts = {name: jar.read(name).decode().replace("\r", "") for name in files}
    for file in (name for name in files if name.endswith(".feature")):
        for name, text in _examples(texts[file]):
            when = re.search(r'When executing query:\s*"""(.*?)"""\s*Then (.*?)\n(.*)', text, re.DOTALL)
            if when and not _WRITES.search(when[1]):
                setup = [texts[f"graphs/{it}/{it}.cypher"] for it in re.findall(r"Given the (\S+) graph", text)]
                setup += re.findall(r'having executed:\s*"""(.*?)"""', text, re.DOTALL)
                given = _table(text[: when.start()].partition("parameters are:")[2])
                parameters = {key: _value(cell) for key, cell in given}
                yield Scenario(
                    f"{Path(file).stem} {name}", tuple(setup), when[1].strip(), parameters, when[2], _table(when[3])
                )


def _examples(feature: str) -> Iterator[tuple[str, str]]:
    """The name and the steps of each scenario. An outline gives one for each row of its examples."""
    background, *blocks = re.split(r"(?m)^ +Scenario(?: Outline)?: ", re.sub(r"(?m)^ *#.*\n", "", feature))
    for block in blocks:
        outline, _, examples = block.partition("Examples:")
        names, *rows = _table(examples) or [[], []]
        for row in rows:
            text = background + outline
            for name, cell in zip(names, row, strict=True):
                text = text.replace(f"<{name}>", cell)
            yield block.splitlines()[0], text


def _table(text: str) -> list[list[str]]:
    rows = (re.findall(r"((?:\\.|[^|\\])*)\|", line) for line in re.findall(r"(?m)^ *\|(.*)", text))
    return [[re.sub(r"\\([|\\])", r"\1", cell.strip()) for cell in row] for row in rows]


def _value(cell: str) -> object:
    """As newsgraph gives it: a node or an edge is its properties, and a path is a list of those."""
    pieces = deque(_PIECE.findall(cell))

    def until(closing: str) -> Iterator[object]:
        while pieces[0] != closing:
            yield read()
        pieces.popleft()

    def read() -> object:
        piece = pieces.popleft()
        if piece == "(" or (piece == "[" and pieces[0] == ":"):
            return next(filter(lambda part: isinstance(part, dict), [*until(")" if piece == "(" else "]")]), {})
        if piece == "[":
            return list(until("]"))
        if piece == "{":
            parts = list(until("}"))
            return dict(zip(parts[::3], parts[2::3], strict=True))
        if piece[0] in "'-.0123456789":
            return literal_eval(piece.replace("\n", "\\n"))
        return _WORDS.get(piece, piece.strip("`")) if pieces[0] != ":" else piece.strip("`")

    if cell.startswith("<") or "<(" in cell:
        # Only a path's own brackets stand next to a node: its arrows stand next to a dash.
        pieces = deque(_PIECE.findall(re.sub(r"<-|->", "", cell).replace("<(", "[(").replace(")>", ")]")))
    pieces.append("")
    return read()


def main() -> None:
    counts = Counter()
    for scenario, verdict, answer in outcomes():
        counts[scenario.group, verdict] += 1
        if verdict in sys.argv[1:]:
            print(f"{verdict}, {scenario.group}: {scenario.name} | {' '.join(scenario.query.split())} | {answer}")
    for (group, verdict), count in sorted(counts.items()):
        print(f"{group:<14}{verdict:<10}{count:>6,}")


if __name__ == "__main__":
    main()
