"""Find the files of a folder that are new or changed, and that nobody is still writing."""

import signal
import sys
import time
from contextlib import suppress
from pathlib import Path

from newsgraph.core.records import Json
from newsgraph.ingest.watch.seen import WatchState
from newsgraph.io.sources import Source, sources_in

QUIET = 2.0  # seconds without a change after which a file counts as written

_UNFINISHED = (".part", ".partial", ".tmp", ".crdownload", ".download", ".filepart")


def ready_files(folder: Path, encoding: str, state: WatchState) -> tuple[list[Source], dict[str, Json]]:
    """With what to remember of them once they are linked."""
    found = [
        source
        for source in sources_in(folder, encoding)
        if not source.name.lower().endswith(_UNFINISHED) and state.of(_address(source)) != _state(source)
    ]
    if found and max(source.modified for source in found) / 1e9 > time.time() - QUIET:
        time.sleep(QUIET)
    ready = [source for source in found if _is_written(source)]
    return ready, {_address(source): _state(source) for source in ready}


def _address(source: Source) -> str:
    assert source.path
    return source.path.absolute().as_uri()


def _state(source: Source) -> Json:
    return {"size": source.size, "modified": source.modified}


def _is_written(source: Source) -> bool:
    assert source.path
    try:
        return _state(Source(source.path)) == _state(source) and not _is_open_for_writing(source.path)
    except FileNotFoundError:
        return False


def _is_open_for_writing(path: Path) -> bool:
    """A writer may pause for longer than we wait. Linux tells, by refusing a lease on such a file."""
    if sys.platform != "linux":
        return False
    import fcntl

    with suppress(FileNotFoundError, PermissionError), path.open("rb") as file:
        try:
            fcntl.fcntl(file, fcntl.F_SETSIG, signal.SIGURG)  # a writer that comes just now must not end us
            fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_RDLCK)
        except OSError as error:
            return isinstance(error, BlockingIOError)
    return False
