"""Run queries in a child process that holds one file of the embedded database."""

import logging
import mmap
import os
import sys
from contextlib import suppress
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen
from tempfile import TemporaryDirectory

import msgspec

from newsgraph.core.errors import BadInput
from newsgraph.core.records import Json
from newsgraph.graph.cypher.embedded import keys
from newsgraph.graph.cypher.embedded.errors import about_unknown_names, check_functions, explained
from newsgraph.graph.cypher.embedded.planning import Plan, plan_of
from newsgraph.graph.cypher.embedded.rewrite import column_names, rewritten
from newsgraph.graph.cypher.guard import Query
from newsgraph.graph.cypher.limits import Limits, Rows, enforced

log = logging.getLogger("newsgraph")


class Worker:
    """It has opened its file once it is made."""

    def __init__(self, file: Path) -> None:
        # kglite unpacks some columns to temporary files, which a killed process would leave behind.
        self._temporary = TemporaryDirectory(prefix="newsgraph-cypher-", ignore_cleanup_errors=True)
        environment = os.environ | dict.fromkeys(("TMPDIR", "TMP"), self._temporary.name)
        # -P keeps files that lie beside the script, or in the working folder, from being imported.
        command = [
            sys.executable,
            "-P",
            str(Path(__file__).with_name("child.py")),
            str(file),
            keys.PREFIX,
            *keys.RESERVED,
        ]
        self.process = Popen(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, env=environment)
        self.file, self._of_graph = file, 0
        try:
            if error := self._reply().get("error"):
                raise BadInput(error)
        except BaseException:
            self.stop()
            raise
        self._of_graph = self.bytes_used()

    def answer(self, query: Query, limits: Limits) -> Rows:
        check_functions(query.tokens)
        parameters = {name: keys.with_stored_keys(value) for name, value in query.parameters.items()}
        text = rewritten((plan := plan_of(query.tokens)).tokens)
        request = {"text": text, "parameters": parameters, "seconds": limits.seconds, "rows": limits.rows}
        try:
            with enforced(limits, self.bytes_used, self.process.kill):
                reply = self._run(request, plan, query.text)
        except BaseException:
            self.stop()
            raise
        if error := reply.get("error"):
            raise BadInput(explained(error, query.tokens))
        if msgspec.json.encode(keys.UNTITLED) in msgspec.json.encode(reply["rows"]):
            raise BadInput("startNode() and endNode() cannot be returned whole. Write properties(startNode(r))")
        for warning in about_unknown_names(reply["warnings"]):
            log.warning("%s", warning)
        return Rows(column_names(query.tokens, reply["columns"]), reply["rows"], limits.rows)

    def _run(self, request: Json, plan: Plan, written: str) -> Json:
        if plan.enough and len((reply := self._ask(request)).get("rows", ())) == plan.enough:
            return reply
        reply = self._ask(request | {"without": plan.without})
        # A syntax error quotes the query as it was rewritten.
        if reply.get("syntax") and (as_written := self._ask(request | {"text": written})).get("syntax"):
            return as_written
        return reply

    def _ask(self, request: Json) -> Json:
        assert self.process.stdin
        with suppress(BrokenPipeError):
            self.process.stdin.write(msgspec.json.encode(request) + b"\n")
            self.process.stdin.flush()
        return self._reply()

    def _reply(self) -> Json:
        assert self.process.stdout
        line = self.process.stdout.readline()
        if not line.endswith(b"\n"):
            raise BadInput(f"the query crashed the Cypher engine (status {self.process.wait()}). The graph is unharmed")
        return msgspec.json.decode(line, type=Json)

    def bytes_used(self) -> int:
        """Beyond those of the graph itself. 0 where there is no /proc."""
        try:
            _, resident, shared, *_ = Path(f"/proc/{self.process.pid}/statm").read_text().split()
        except OSError:
            return 0
        return (int(resident) - int(shared)) * mmap.PAGESIZE - self._of_graph

    def stop(self) -> None:
        with self._temporary, suppress(BrokenPipeError), self.process:
            self.process.kill()
