"""Each kind of work has its own queue, so that a heavy request holds up only those of its kind.

Work that runs Python for long goes to another process: in a thread, it would take the interpreter's lock from all the
others each time that they called SQLite.
"""

import asyncio
import os
from collections import Counter
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor, ThreadPoolExecutor
from contextvars import copy_context
from functools import cache, partial
from pathlib import Path
from typing import Any, Concatenate, Literal, ParamSpec, TypeVar

from fastapi import HTTPException

from newsgraph.core.errors import show_commands
from newsgraph.core.memory import rare_collections
from newsgraph.core.records import COST, Effort
from newsgraph.graph.neo4j.settings import Settings
from newsgraph.library import Graph
from newsgraph.stages.registry import added_stages

P = ParamSpec("P")
T = TypeVar("T")
Queue = Literal["lookup", "names", "search", "analysis", "link", "cypher", "bulk", "write"]

SHORT_TEXT = 60_000  # bytes that are linked within some milliseconds, at the least effort
# They stay, since each holds a connection. "names" and "link" wait for the index after a load, and the others do not.
_THREADS = {"lookup": 3, "names": 3, "search": 6, "analysis": 2, "link": 2, "cypher": 4}
_PROCESSES = {"bulk": min(os.cpu_count() or 1, 4), "write": 1}
_MAX_WAITING = {"bulk": 32, "write": 32}  # these hold large bodies


class Executors:
    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.waiting: Counter[str] = Counter()
        self._pools: dict[str, Executor] = {}

    async def run(self, queue: Queue, work: Callable[Concatenate[Graph, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """`work` gets the graph. In "bulk" and "write" it is another process's, and all else must pickle."""
        if self.waiting[queue] >= _MAX_WAITING.get(queue, 1000):
            raise HTTPException(429, "too many such requests are waiting. Try again shortly", {"retry-after": "1"})
        if queue in _THREADS:
            call = partial(copy_context().run, work, self.graph, *args, **kwargs)
        else:
            call = partial(_in_process, self.graph.folder, self.graph.neo4j, work, args, kwargs)
        pool = self._pools.get(queue) or self._pools.setdefault(queue, self._pool(queue))
        self.waiting[queue] += 1
        try:
            return await asyncio.get_running_loop().run_in_executor(pool, call)
        except BrokenExecutor:
            self._pools.pop(queue, None)
            raise HTTPException(503, "a worker died, perhaps for lack of memory. Try again with less") from None
        finally:
            self.waiting[queue] -= 1

    async def linking(
        self, size: int, effort: Effort, work: Callable[Concatenate[Graph, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """For work on a text of this size."""
        return await self.run("link" if size * COST[effort] <= SHORT_TEXT else "bulk", work, *args, **kwargs)

    def close(self) -> None:
        while self._pools:
            self._pools.popitem()[1].shutdown()

    def _pool(self, queue: str) -> Executor:
        if queue in _THREADS:
            return ThreadPoolExecutor(_THREADS[queue], queue, self.graph.session.tune_for_serving)
        import loky

        from newsgraph.pipeline.workers import SINGLE_THREADED, init_worker

        pool: Executor = loky.ProcessPoolExecutor(
            _PROCESSES[queue], initializer=init_worker, initargs=(os.getpid(), added_stages()), env=SINGLE_THREADED
        )
        return pool


_opened = cache(Graph)


def _in_process(folder: Path, neo4j: Settings | None, work: Callable[..., T], args: Any, kwargs: Any) -> T:
    graph = _opened(folder, create=False)
    graph.neo4j = neo4j
    show_commands(False)
    with rare_collections():
        return work(graph, *args, **kwargs)
