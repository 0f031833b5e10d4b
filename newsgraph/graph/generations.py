"""Derived files, as numbered generations that never change once written."""

import shutil
import uuid
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock, Timeout

from newsgraph.graph.store import Store


class Generation:
    """A folder that reflects one revision of the store. It is not deleted until this is closed."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.revision = int(path.name)
        self._pin = FileLock(path.with_name(f"{path.name}.{uuid.uuid4().hex}.pin"), thread_local=False)
        self._pin.acquire()

    def close(self) -> None:
        self._pin.release()
        Path(self._pin.lock_file).unlink(missing_ok=True)


# Fills an empty folder from the store, given the newest earlier generation to start from, if there is one.
Builder = Callable[[Path, Generation | None], None]


def current_generation(store: Store, name: str, revision: Callable[[], int], build: Builder) -> Generation:
    """The generation of the store's present revision, built now if nobody has built it.

    `name` is a kind, a hyphen and the version of the layout, so that another release's files are never read.
    """
    home, kind = store.folder / "derived" / name, name.partition("-")[0]
    with store.lock(kind), store.snapshot():
        path = home / str(revision())
        if not path.is_dir():
            draft = home / "draft"
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir(parents=True)
            newest = max(_finished(home), key=lambda folder: int(folder.name), default=None)
            earlier = Generation(newest) if newest else None
            try:
                build(draft, earlier)
            finally:
                if earlier:
                    earlier.close()
            draft.rename(path)
        generation = Generation(path)
        for layout in home.parent.glob(f"{kind}-*"):
            _sweep(layout)
        return generation


def _finished(home: Path) -> list[Path]:
    return [folder for folder in home.iterdir() if folder.name.isdigit()]


def _sweep(home: Path) -> None:
    pinned = set()
    for pin in home.glob("*.pin"):
        try:
            with FileLock(pin, timeout=0):
                pass
            pin.unlink(missing_ok=True)  # its holder died
        except Timeout:
            pinned.add(pin.name.partition(".")[0])
    for folder in _finished(home):
        if folder.name not in pinned:
            # Renamed first, so that half a generation is never taken for a whole one.
            shutil.rmtree(folder.rename(folder.with_suffix(".old")), ignore_errors=True)
