"""Link batches of articles on every core, and hand them back in order."""

import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import AbstractContextManager, contextmanager
from functools import cache, partial
from itertools import chain, islice
from pathlib import Path
from typing import Any, Literal, NamedTuple

import msgspec

from newsgraph.core.errors import NewsgraphError, option
from newsgraph.core.memory import rare_collections
from newsgraph.core.records import Article, Effort, Json
from newsgraph.io.batches import Batch
from newsgraph.pipeline.overrides import Overrides
from newsgraph.pipeline.pipeline import Annotations, Pipeline
from newsgraph.stages.base import Stage
from newsgraph.stages.registry import added_stages, register_stage

_IN_PROCESS = 8  # batches that take no longer here than workers would to start. They are smaller at a higher effort
SINGLE_THREADED = dict.fromkeys(["OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"], "1")


# Turns a batch's records into what an output takes. It runs in the worker.
Encode = Callable[[Sequence[Article], Iterator[Json]], Any] | Literal[False]


class Output(NamedTuple):
    encode: Encode
    write: Callable[[Any], object]


class Task(NamedTuple):
    """A batch, with what the store knows of how to read it."""

    articles: list[Article]
    overrides: Overrides
    efforts: Sequence[Effort]  # of each article


class Linked(NamedTuple):
    annotations: Annotations
    records: Any  # encoded, if they were asked for


class Pool(NamedTuple):
    submit: Callable[[Task], Callable[[], Linked]]  # returns what waits for the result
    size: Callable[[], int]


TaskOf = Callable[[list[Article]], Task]
Results = Generator[tuple[Batch[Article], Linked]]


def json_lines(_: Sequence[Article], records: Iterator[Json]) -> bytes:
    return msgspec.json.Encoder().encode_lines(records)


def link_batch(pipeline: Pipeline, encode: Encode, task: Task) -> Linked:
    annotations = pipeline.annotate(*task)
    return Linked(annotations, encode and encode(task.articles, pipeline.records(task.articles, annotations)))


def link_batches(
    pipeline: Pipeline,
    batches: Iterator[Batch[Article]],
    task_of: TaskOf,
    workers: int | None,
    encode: Encode,
) -> Results:
    def here(batches: Iterable[Batch[Article]]) -> Results:
        return ((batch, link_batch(pipeline, encode, task_of(batch.items))) for batch in batches)

    yield from here(islice(batches, 1))  # which also compiles the kernels if need be, once for all workers
    ahead = [] if workers == 1 else list(islice(batches, _IN_PROCESS))
    if len(ahead) == _IN_PROCESS:
        import loky

        if (count := workers or loky.cpu_count()) > 1:
            yield from in_pool(_processes(pipeline, count, encode), chain(ahead, batches), task_of)
            return
    yield from here(chain(ahead, batches))


def in_pool(opening: AbstractContextManager[Pool], batches: Iterator[Batch[Article]], task_of: TaskOf) -> Results:
    pending: deque[tuple[Batch[Article], Callable[[], Linked]]] = deque()
    with opening as pool:
        for batch in batches:
            pending.append((batch, pool.submit(task_of(batch.items))))
            while len(pending) > 2 * pool.size():  # enough to keep all busy; more would only hold memory
                done, result = pending.popleft()
                yield done, result()
        for done, result in pending:
            yield done, result()


@contextmanager
def _processes(pipeline: Pipeline, count: int, encode: Encode) -> Iterator[Pool]:
    import loky

    given = os.getpid(), added_stages()
    executor = loky.ProcessPoolExecutor(count, initializer=init_worker, initargs=given, env=SINGLE_THREADED)
    submit = partial(executor.submit, _work, pipeline.folders, pipeline.stages, encode)
    try:
        yield Pool(lambda task: submit(task).result, lambda: count)
    except BrokenExecutor:
        remedy = f"Run again, with fewer {option('workers')}"
        raise NewsgraphError(f"a worker died, perhaps for lack of memory. {remedy}") from None
    finally:
        executor.shutdown(kill_workers=True)


def init_worker(parent: int, stages: Iterable[type[Stage]] = ()) -> None:
    """Take over the parent's added stages, leave Ctrl-C to it, and do not outlive it."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    for stage in stages:
        register_stage(stage)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


_pipeline = cache(Pipeline)


@rare_collections()
def _work(folders: tuple[Path, Path], stages: tuple[str, ...], encode: Encode, task: Task) -> Linked:
    return link_batch(_pipeline(*folders, stages), encode, task)
