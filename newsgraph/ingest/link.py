"""`link`: carry articles through the pipeline to the store and to a file of records."""

import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, redirect_stdout
from pathlib import Path
from typing import IO

from xopen import xopen

from newsgraph.core.errors import BadInput
from newsgraph.core.records import Article, OnProgress
from newsgraph.graph.articles.writer import ArticleWriter
from newsgraph.ingest.report import LinkReport
from newsgraph.io.batches import Batch
from newsgraph.io.rejects import Rejects
from newsgraph.io.sources import Meter, PathLike, Source
from newsgraph.linking.linker import UNLINKED
from newsgraph.pipeline.overrides import OverrideSource
from newsgraph.pipeline.pipeline import Pipeline
from newsgraph.pipeline.workers import Encode, Output, in_pool, json_lines, link_batches

Out = PathLike | IO[bytes]


def link(
    pipeline: Pipeline,
    batches: Iterator[Batch[Article]],
    sources: list[Source],
    rejects: Rejects,
    report: LinkReport,
    *,
    override_source: OverrideSource,
    writer: ArticleWriter | None,
    output: Output | None,
    workers: int | None,
    ray: str | None,
    progress: OnProgress,
) -> None:
    meter = Meter("Linking", "articles", sources, progress)
    encode: Encode = output.encode if output else False
    batches = _unread(batches, None if output else writer, override_source, report, meter)
    if ray:
        from newsgraph.pipeline.ray_cluster import ray_pool

        linked = in_pool(ray_pool(ray, pipeline, override_source.store.id, encode), batches, override_source)
    else:
        linked = link_batches(pipeline, batches, override_source, workers, encode)
    with closing(linked):
        for batch, (annotations, records) in linked:
            if writer:
                outcome = writer.write(annotations.of(batch.items), batch.origin)
                batch.reject(outcome.refused, rejects)
                report.add(outcome.counts)
            if output:
                output.write(records)
            report.articles += len(batch.items)
            report.words += annotations.words
            report.mentions += len(annotations.entity)
            report.linked += int((annotations.entity != UNLINKED).sum())
            report.skipped += batch.skipped
            if "relations" in pipeline.stages:
                report.without_relations += sum(found.relations is None for found in annotations.findings)
            meter.advance(len(batch.items))


def _unread(
    batches: Iterator[Batch[Article]],
    writer: ArticleWriter | None,
    override_source: OverrideSource,
    report: LinkReport,
    meter: Meter,
) -> Iterator[Batch[Article]]:
    """Without the batches that have only skipped records, and those that an earlier run has stored."""
    for batch in batches:
        articles = batch.items
        counts = (
            (writer and writer.counts_if_held(articles, override_source(articles).fingerprint)) if articles else (0, 0)
        )
        if not counts:
            yield batch
            continue
        report.add({"articles": len(articles), "unchanged": len(articles), "skipped": batch.skipped})
        report.add({"mentions": counts[0], "linked": counts[1]})
        meter.advance(len(articles))


@contextmanager
def record_file(out: Out | None, sources: list[Source], database: Path) -> Iterator[Output | None]:
    if out is None:
        yield None
    elif hasattr(out, "write"):
        yield Output(json_lines, out.write)
    elif out == "-":
        stdout = sys.stdout
        with redirect_stdout(sys.stderr):  # Ray prints its notices, such as of a lost node, whatever it is told
            yield Output(json_lines, lambda records: (stdout.buffer.write(records), stdout.flush()))
    elif Path(out).suffix.lower() == ".parquet":
        from newsgraph.ingest.parquet_output import partitioned

        with partitioned(Path(out)) as output:
            yield output
    else:
        with _lines_file(Path(out), sources, database) as output:
            yield output


@contextmanager
def _lines_file(path: Path, sources: list[Source], database: Path) -> Iterator[Output]:
    """A file is replaced only once there is something to put in it."""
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
        yield Output(json_lines, write)
    finally:
        if file:
            file.close()
    if not path.exists():
        xopen(path, "wb", threads=0).close()
