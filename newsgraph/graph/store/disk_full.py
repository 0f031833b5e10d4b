"""Say plainly that the disk is full, in whichever words the library that noticed has put it."""

import errno
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from newsgraph.core.errors import NewsgraphError

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
# SQLite calls a spent quota, or no room for its shared memory, a failed write.
_NO_ROOM_FOR_SQLITE = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_WRITE, sqlite3.SQLITE_IOERR_SHMSIZE)


class DiskFull(NewsgraphError):
    """Whatever was being written is taken back."""


@contextmanager
def room_in(folder: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.Error) as error:
        if not _is_for_lack_of_room(error):
            raise
        raise DiskFull(
            f"there is no room to write in {folder}, or in the folder for temporary files ({error}). "
            "What was stored before is whole. Free some space, and run the command again"
        ) from None


def _is_for_lack_of_room(error: OSError | sqlite3.Error) -> bool:
    if isinstance(error, OSError):
        return error.errno in _NO_ROOM or "requested and" in str(error)  # NumPy gives a short write no number
    return getattr(error, "sqlite_errorcode", None) in _NO_ROOM_FOR_SQLITE
