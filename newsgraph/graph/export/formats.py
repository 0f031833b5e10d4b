"""The formats of `export`, and the one way in which their files are put on disk."""

import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

from newsgraph.core.errors import BadInput, option
from newsgraph.core.memory import rare_collections
from newsgraph.core.records import OnProgress, Progress
from newsgraph.graph.export.graphml import write_graphml
from newsgraph.graph.export.neo4j_admin import write_import_files
from newsgraph.graph.export.rdf import write_json_ld, write_turtle
from newsgraph.graph.export.tables import write_csv, write_parquet
from newsgraph.graph.projection.items import reader
from newsgraph.graph.store.database import Store

_DRAFTS = ".newsgraph-export-"


class Format(NamedTuple):
    write: Callable[[Store, Path], object]
    suffix: str = ""  # of its one file. A format without one fills a folder


FORMATS = {
    "csv": Format(write_csv),
    "parquet": Format(write_parquet),
    "neo4j-admin": Format(write_import_files),
    "graphml": Format(write_graphml, ".graphml"),
    "turtle": Format(write_turtle, ".ttl"),
    "json-ld": Format(write_json_ld, ".jsonld"),
}


@rare_collections()
def export(store: Store, path: Path, format: str | None, progress: OnProgress) -> list[Path]:
    """The files written, which are of one revision and appear all at once."""
    by_suffix = {each.suffix: name for name, each in FORMATS.items() if each.suffix}
    format = format or by_suffix.get(path.suffix.lower())
    if format not in FORMATS:
        problem = f"there is no format {format!r}" if format else f"the name {path} does not tell the format"
        raise BadInput(f"{problem}. Choose with {option('format')}: {', '.join(FORMATS)}")
    if path.exists() or path.is_symlink():
        raise BadInput(f"{path} exists already, and an export overwrites nothing. Choose a new name")
    path.parent.mkdir(parents=True, exist_ok=True)
    progress(Progress(f"Exporting to {path}"))
    with _scratch(path.parent) as scratch, reader(store) as store, store.snapshot():
        draft = scratch / path.name
        if not FORMATS[format].suffix:
            draft.mkdir()
        FORMATS[format].write(store, draft)
        draft.rename(path)
    return sorted(path.iterdir()) if path.is_dir() else [path]


@contextmanager
def _scratch(parent: Path) -> Iterator[Path]:
    """A hidden folder, locked while it is in use. One that a killed export has left goes first."""
    for drafts in parent.glob(f"{_DRAFTS}*/drafts"):
        with suppress(OSError), FileLock(drafts.with_name("lock"), timeout=0):
            shutil.rmtree(drafts.parent, ignore_errors=True)
    with tempfile.TemporaryDirectory(prefix=_DRAFTS, dir=parent) as folder, FileLock(Path(folder, "lock")):
        (drafts := Path(folder, "drafts")).mkdir()
        yield drafts
