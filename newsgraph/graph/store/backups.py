"""Copy a database folder at one revision, while others go on writing to it."""

import os
import shutil
import sqlite3
import stat
from contextlib import closing, nullcontext
from pathlib import Path

from filelock import FileLock

from newsgraph.core.atomic import atomic_write
from newsgraph.core.errors import BadInput
from newsgraph.core.records import OnProgress, Progress, quiet
from newsgraph.graph.store.disk_full import room_in
from newsgraph.graph.store.read_only import connect, is_read_only

BACKUPS = "backups"  # within a database folder: those made before a migration

_LEFT_OUT = shutil.ignore_patterns(BACKUPS, "derived", "loading", "locks", "rejects", "store.sqlite*", ".*", "*.draft")
_PAGES = 2048  # copied between two looks at Ctrl-C


def back_up(store_file: Path, target: Path, progress: OnProgress = quiet) -> None:
    """`target` becomes a database folder, whole or not at all. It gets what was trained too, but nothing derived."""
    folder = store_file.parent
    if not target.absolute().parent.is_dir():
        raise BadInput(f"{target}: there is no such folder")
    if folder.resolve() in target.resolve().parents and target.resolve().parent != folder.resolve() / BACKUPS:
        raise BadInput(f"{target} is inside the database. Choose a folder outside it")
    with nullcontext() if is_read_only(store_file) else FileLock(folder / "locks" / "backup"), room_in(target.parent):
        if target.exists():
            raise BadInput(f"{target} exists, and a backup overwrites nothing. Choose another name")
        with atomic_write(target) as draft:
            draft.mkdir()
            _copy_mode(folder, draft)
            copy_store(store_file, draft / store_file.name, progress)
            shutil.copytree(folder, draft, ignore=_LEFT_OUT, copy_function=_copy, dirs_exist_ok=True)
            for path in (draft, *draft.rglob("*")):
                _copy_mode(path, path)


def copy_store(source: Path, target: Path, progress: OnProgress = quiet) -> None:
    def tell(_: int, left: int, total: int) -> None:
        progress(Progress("Copying the store", total - left, "pages", 1 - left / max(total, 1)))

    with closing(connect(source)) as db, closing(sqlite3.connect(target)) as copy:
        _copy_mode(source, target)
        # Without a snapshot, the copy would start again at each commit of a writer.
        db.executescript("BEGIN; SELECT count(*) FROM sqlite_schema")
        db.backup(copy, pages=_PAGES, progress=tell)


def _copy_mode(source: Path, target: Path) -> None:
    """The copy is as private as its source, but its owner may write to it."""
    target.chmod(stat.S_IMODE(source.stat().st_mode) | stat.S_IWUSR)


def _copy(source: str, target: str) -> None:
    with Path(shutil.copy2(source, target)).open("rb") as file:
        os.fsync(file.fileno())
