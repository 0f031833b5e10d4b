"""Link batches on a Ray cluster. The index and the user's models travel once to each machine."""

import logging
import os
import shutil
import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from filelock import FileLock

from newsgraph.core.atomic import atomic_write
from newsgraph.core.errors import NewsgraphError, option
from newsgraph.core.kernels import CACHE
from newsgraph.pipeline.pipeline import Pipeline
from newsgraph.pipeline.workers import Encode, Linked, Pool, Task, link_batch
from newsgraph.stages.base import Stage
from newsgraph.stages.registry import added_stages, register_stage

try:
    import ray
except ModuleNotFoundError:
    raise NewsgraphError(f"{option('ray')} needs Ray: pip install 'newsgraph[ray]'") from None

_RELEASE = version("newsgraph")
_PIECE = 2**26  # bytes of a file in one of Ray's objects
_UNUSED = 600  # seconds without a batch, after which a bundle may give way to a newer one
_RETRIES = 5  # of a batch whose worker or node is lost


class _Bundle(NamedTuple):
    """What a node needs to make the same pipeline."""

    database: str
    name: str
    release: str
    models: str
    stages: list[type[Stage]]  # those that users added
    pieces: list[tuple[str, Any]]  # a file's path in the bundle, and a reference to its next bytes


@contextmanager
def ray_pool(address: str, pipeline: Pipeline, database: str, encode: Encode) -> Iterator[Pool]:
    """A program that is connected to Ray already keeps its connection."""
    joined = ray.is_initialized()
    try:
        if not joined:
            _connect(address)
        work = ray.remote(_work).options(num_cpus=1, max_retries=_RETRIES)
        submit = partial(work.remote, ray.put(_bundle(pipeline, database)), pipeline.stages, encode)
        # A node that joins during the run gets its share.
        yield Pool(lambda task: partial(ray.get, submit(task)), lambda: int(ray.cluster_resources().get("CPU", 1)))
    except ray.exceptions.RayError as error:
        cause = error.cause if isinstance(error, ray.exceptions.RayTaskError) else error
        raise NewsgraphError(f"the Ray cluster at {address} failed: {cause}") from None
    finally:
        if not joined:
            ray.shutdown()


def _connect(address: str) -> None:
    if address == "local":  # Ray would start a cluster, open to the network
        raise NewsgraphError(
            f"{option('ray')} joins a cluster that is running. On one machine, use {option('workers')}"
        )
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    try:
        if address != "auto":  # Ray would try a wrong address for minutes
            parts = urlsplit(address if "//" in address else f"//{address}")
            if not parts.port:
                raise ValueError("an address is HOST:PORT, or auto")
            socket.create_connection((parts.hostname, parts.port), timeout=10).close()
        ray.init(address, logging_level=logging.ERROR, log_to_driver=False)  # stdout is for the records
    except (OSError, RuntimeError, ValueError) as error:
        raise NewsgraphError(f"cannot join a Ray cluster at {address}: {error}") from None


def _bundle(pipeline: Pipeline, database: str) -> _Bundle:
    pieces = []
    for part, folder in zip(("index", "models"), pipeline.folders, strict=True):
        for path in filter(Path.is_file, folder.rglob("*")):
            with path.open("rb") as file:
                name = f"{part}/{path.relative_to(folder)}"
                pieces += [(name, ray.put(piece)) for piece in iter(partial(file.read, _PIECE), b"")]
    name = f"{pipeline.folders[0].parent.name}-{pipeline.folders[0].name}-{pipeline.version}"
    return _Bundle(database, name, _RELEASE, pipeline.version, added_stages(), pieces)


def _work(bundle: _Bundle, stages: tuple[str, ...], encode: Encode, task: Task) -> Linked:
    if bundle.release != _RELEASE:
        raise NewsgraphError(f"a node has newsgraph {_RELEASE}. Install {bundle.release} on each")
    pipeline = _pipeline(_unpacked(bundle))
    if pipeline.version != bundle.models:
        raise NewsgraphError("a node's newsgraph has other models. Install the same build on each")
    for stage in bundle.stages:
        register_stage(stage)
    return link_batch(pipeline.running(stages), encode, task)


@lru_cache(1)
def _pipeline(folder: Path) -> Pipeline:
    return Pipeline(folder / "index", folder / "models")


def _unpacked(bundle: _Bundle) -> Path:
    """A machine keeps one for each database, and those that other runs still use."""
    home = CACHE.with_name("parcels") / bundle.database
    folder = home / bundle.name
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    with FileLock(home / "lock"):
        if not folder.is_dir():
            _sweep(home)
            with atomic_write(folder, home / "draft") as draft:
                for name, piece in bundle.pieces:
                    (path := draft / name).parent.mkdir(parents=True, exist_ok=True)
                    with path.open("ab") as file:
                        file.write(ray.get(piece))
        folder.touch()
    return folder


def _sweep(home: Path) -> None:
    shutil.rmtree(home / "draft", ignore_errors=True)
    for folder in [folder for folder in home.iterdir() if folder.is_dir()]:
        if time.time() - folder.stat().st_mtime > _UNUSED:
            shutil.rmtree(folder.rename(home / "draft"))  # so that half a bundle is never taken for a whole one
