"""The index of the store's present revision."""

from pathlib import Path

from newsgraph.core.records import OnProgress, Progress, quiet
from newsgraph.graph.index.files import Files
from newsgraph.graph.index.layout import LAYOUT, Index, mapped
from newsgraph.graph.index.usual_meanings import table_version
from newsgraph.graph.store.database import Store
from newsgraph.graph.store.generations import Generation, current_generation
from newsgraph.text.alphabet import TEXT_VERSION

_NAME = f"index-{LAYOUT}.{TEXT_VERSION}.{table_version():x}"


def current_index(store: Store, progress: OnProgress = quiet) -> Generation:
    def build(folder: Path, earlier: Generation | None) -> None:
        from newsgraph.graph.index.build import index_store
        from newsgraph.graph.index.update import is_worth_updating, update_index

        progress(Progress("Indexing names"))
        if earlier and not (changes := store.changes_since(earlier.revision, extracted=False)).rebuild:
            files = Files(folder, earlier.path)
            if is_worth_updating(files, changes.entities):
                update_index(store, files, changes.entities)
                files.save()
                return
        index_store(store, files := Files(folder))
        files.save()

    return current_generation(store, _NAME, lambda: store.entity_revision, build)


def last_index(store: Store) -> tuple[Index, int] | None:
    """The newest that has been built, and its revision."""
    with store.lock("index"):
        newest = max(store.scratch.glob(f"derived/{_NAME}/*[0-9]"), key=lambda folder: int(folder.name), default=None)
        return (mapped(Index, newest), int(newest.name)) if newest else None
