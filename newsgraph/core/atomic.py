"""Make a file or a folder appear whole or not at all."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def atomic_write(target: Path, draft: Path | None = None) -> Iterator[Path]:
    """Gives the path to write instead, by default a hidden one beside `target`, and renames it if nothing raises."""
    draft = draft or target.with_name(f".{target.name}.draft")
    _delete(draft)  # of a process that was killed
    try:
        yield draft
        draft.replace(target)
    finally:
        _delete(draft)


def _delete(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)
