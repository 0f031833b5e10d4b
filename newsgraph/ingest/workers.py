"""Link batches of articles on every core, and hand them back in order."""

import os
import signal
import threading
import time
from collections import deque
from collections.abc import Generator, Iterator
from concurrent.futures import BrokenExecutor, Future
from functools import cache
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

import msgspec

from newsgraph.annotations import Annotations
from newsgraph.errors import NewsgraphError
from newsgraph.graph.rulings import Rulebook, Rulings
from newsgraph.ingest.batches import Batch
from newsgraph.pipeline import Pipeline
from newsgraph.records import Article

_IN_PROCESS = 8  # batches that take no longer here than workers would to start
_SINGLE_THREADED = dict.fromkeys(["OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"], "1")


class Linked(NamedTuple):
    annotations: Annotations
    records: bytes  # JSON Lines, if they were asked for


def link_batches(
    pipeline: Pipeline, batches: Iterator[Batch[Article]], rulebook: Rulebook, workers: int | None, with_records: bool
) -> Generator[tuple[Batch[Article], Linked]]:
    # The first batch also compiles the kernels if need be, once for all workers.
    for batch in islice(batches, 1):
        yield batch, _link(pipeline, batch.items, rulebook(batch.items), with_records)
    ahead = [] if workers == 1 else list(islice(batches, _IN_PROCESS))
    if len(ahead) == _IN_PROCESS:
        import loky

        if (count := workers or loky.cpu_count()) > 1:
            yield from _in_workers(pipeline, chain(ahead, batches), rulebook, count, with_records)
            return
    for batch in chain(ahead, batches):
        yield batch, _link(pipeline, batch.items, rulebook(batch.items), with_records)


def _link(pipeline: Pipeline, articles: list[Article], rulings: Rulings, with_records: bool) -> Linked:
    annotations = pipeline.annotate(articles, rulings)
    records = pipeline.records(articles, annotations) if with_records else ()
    return Linked(annotations, msgspec.json.Encoder().encode_lines(records))


def _in_workers(
    pipeline: Pipeline, batches: Iterator[Batch[Article]], rulebook: Rulebook, count: int, with_records: bool
) -> Iterator[tuple[Batch[Article], Linked]]:
    import loky

    pool = loky.ProcessPoolExecutor(count, initializer=_enlist, initargs=(os.getpid(),), env=_SINGLE_THREADED)
    pending: deque[tuple[Batch[Article], Future[Linked]]] = deque()
    try:
        for batch in batches:
            pending.append(
                (
                    batch,
                    pool.submit(
                        _work, pipeline.folders, pipeline.stages, batch.items, rulebook(batch.items), with_records
                    ),
                )
            )
            if len(pending) > 2 * count:  # enough to keep all busy; more would only hold memory
                done, future = pending.popleft()
                yield done, future.result()
        for done, future in pending:
            yield done, future.result()
    except BrokenExecutor:
        raise NewsgraphError("a worker died, perhaps for lack of memory. Run again, with fewer --workers") from None
    finally:
        pool.shutdown(kill_workers=True)


def _enlist(parent: int) -> None:
    """Leave Ctrl-C to the parent, and do not outlive it."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


_pipeline = cache(Pipeline)


def _work(
    folders: tuple[Path, Path], stages: tuple[str, ...], articles: list[Article], rulings: Rulings, with_records: bool
) -> Linked:
    return _link(_pipeline(*folders, stages), articles, rulings, with_records)
