"""`link`: carry articles through the pipeline to the store and to a file of records."""

import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import IO

from xopen import xopen

from newsgraph.errors import BadInput
from newsgraph.graph.articles import ArticleWriter
from newsgraph.graph.rulings import Rulebook
from newsgraph.ingest.batches import Batch
from newsgraph.ingest.rejects import Rejects
from newsgraph.ingest.report import LinkReport
from newsgraph.ingest.sources import Meter, PathLike, Source
from newsgraph.ingest.workers import link_batches
from newsgraph.linking.linker import UNLINKED
from newsgraph.pipeline import Pipeline
from newsgraph.records import Article, OnProgress

Out = PathLike | IO[bytes]


def link(
    pipeline: Pipeline,
    batches: Iterator[Batch[Article]],
    sources: list[Source],
    rejects: Rejects,
    report: LinkReport,
    *,
    rulebook: Rulebook,
    writer: ArticleWriter | None,
    write_records: Callable[[bytes], object] | None,
    workers: int | None,
    progress: OnProgress,
) -> None:
    meter = Meter("Linking", "articles", sources, progress)
    with closing(link_batches(pipeline, batches, rulebook, workers, write_records is not None)) as linked:
        for batch, (annotations, records) in linked:
            if writer:
                outcome = writer.write(annotations.of(batch.items), batch.origin)
                batch.reject(outcome.refused, rejects)
                report.add(outcome.counts)
            if write_records:
                write_records(records)
            report.articles += len(batch.items)
            report.words += annotations.words
            report.mentions += len(annotations.entity)
            report.linked += int((annotations.entity != UNLINKED).sum())
            report.skipped += batch.skipped
            meter.advance(len(batch.items))


@contextmanager
def record_file(out: Out | None, sources: list[Source], database: Path) -> Iterator[Callable[[bytes], object] | None]:
    """A function that writes to `out`. A file is replaced only once there is something to put in it."""
    if out is None or hasattr(out, "write"):
        yield out and out.write  # type: ignore[union-attr, misc]
        return
    if out == "-":
        yield lambda records: (sys.stdout.buffer.write(records), sys.stdout.flush())
        return
    path = Path(out)
    if any(source.is_file(path) for source in sources):
        raise BadInput(f"--out {path} is also an input, and would be overwritten. Choose another file")
    if path.name.startswith("store.sqlite") and path.resolve().parent == database.resolve():
        raise BadInput(f"--out {path} is the store itself. Choose another file")
    if path.is_dir() or not path.absolute().parent.is_dir():
        raise BadInput(f"--out {path} must be a file in a folder that exists")
    file: IO[bytes] | None = None

    def write(records: bytes) -> None:
        nonlocal file
        file = file or xopen(path, "wb", threads=0)
        file.write(records)

    try:
        yield write
    finally:
        if file:
            file.close()
    if not path.exists():
        xopen(path, "wb", threads=0).close()
