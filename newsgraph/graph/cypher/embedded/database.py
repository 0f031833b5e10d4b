"""Answer queries from the embedded database of the store's present revision."""

import mmap
import subprocess
import sys
from contextlib import closing, suppress
from dataclasses import asdict
from pathlib import Path

import msgspec

from newsgraph.core.errors import BadInput
from newsgraph.core.records import Json, OnProgress, content_hash
from newsgraph.graph.cypher.embedded import dialect
from newsgraph.graph.cypher.guard import Query
from newsgraph.graph.cypher.limits import Limits, Rows, enforced
from newsgraph.graph.projection.items import reader
from newsgraph.graph.projection.kinds import LAYOUT
from newsgraph.graph.store.database import Store
from newsgraph.graph.store.generations import Generation, current_generation

_FILE = "graph.lbug"
_VERSION = 1  # raise it with Ladybug's release, whose files differ
_NAME = f"cypher-{_VERSION}.{content_hash([LAYOUT, dialect.MACROS]) % 2**32:08x}"


class Embedded:
    """Threads may share one: each query takes an idle worker, or starts one."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self._idle: list[_Worker] = []

    def close(self) -> None:
        while self._idle:
            self._idle.pop().stop()

    def query(self, query: Query, limits: Limits, progress: OnProgress) -> Rows:
        text, parameters = dialect.translated(query)
        request = {"text": text, "parameters": parameters, **asdict(limits)}
        worker = self._worker()  # first, so that it starts while the database catches up
        try:
            with closing(self._current(progress)) as generation, enforced(limits, worker.bytes_used, worker.kill):
                reply = worker.ask(request | {"file": str(generation.path / _FILE)})
        except BaseException:
            worker.stop()
            raise
        # Ladybug keeps the memory that it has used, which would count against the next query.
        self._idle.append(worker) if worker.bytes_used() < limits.megabytes * 2**20 / 3 else worker.stop()
        if error := reply.get("error"):
            if "buffer pool is full" in error.lower() or "bad_alloc" in error:
                raise limits.out_of_memory()
            raise BadInput(dialect.explained(error, query.tokens))
        shown = [at for at, name in enumerate(reply["columns"]) if not name.startswith(dialect.HIDDEN)]
        columns = dialect.column_names(query.tokens, [reply["columns"][at] for at in shown])
        return Rows(columns, ([row[at] for at in shown] for row in reply["rows"]), limits.rows)

    def _worker(self) -> "_Worker":
        with suppress(IndexError):
            while (worker := self._idle.pop()).process.poll() is not None:
                worker.stop()
            return worker
        return _Worker()

    def _current(self, progress: OnProgress) -> Generation:
        def build(folder: Path, earlier: Generation | None) -> None:
            from newsgraph.graph.cypher.embedded.build import write_database

            write_database(store, folder / _FILE, earlier, progress)

        with reader(self.store) as store:
            return current_generation(store, _NAME, lambda: store.revision, build)


class _Worker:
    def __init__(self) -> None:
        # -P keeps files that lie beside the script, or in the working folder, from being imported.
        command = [sys.executable, "-P", str(Path(__file__).with_name("worker.py"))]
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
        self.kill = self.process.kill

    def ask(self, request: Json) -> Json:
        assert self.process.stdin and self.process.stdout
        with suppress(BrokenPipeError):
            self.process.stdin.write(msgspec.json.encode(request) + b"\n")
            self.process.stdin.flush()
        line = self.process.stdout.readline()
        if not line.endswith(b"\n"):
            raise BadInput(f"the query crashed the Cypher engine (status {self.process.wait()}). The graph is unharmed")
        return msgspec.json.decode(line, type=Json)

    def bytes_used(self) -> int:
        """0 where there is no /proc. The size of Ladybug's buffer pool is then the only limit."""
        try:
            _, resident, shared, *_ = Path(f"/proc/{self.process.pid}/statm").read_text().split()
        except OSError:
            return 0
        return (int(resident) - int(shared)) * mmap.PAGESIZE

    def stop(self) -> None:
        with suppress(BrokenPipeError), self.process:
            self.kill()
