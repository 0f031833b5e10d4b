"""The index of the store's present revision."""

from pathlib import Path

from newsgraph.graph.generations import Generation, current_generation
from newsgraph.graph.index.layout import LAYOUT
from newsgraph.graph.store import Store
from newsgraph.records import OnProgress, Progress, quiet
from newsgraph.text.alphabet import TEXT_VERSION


def current_index(store: Store, progress: OnProgress = quiet) -> Generation:
    def build(folder: Path, _earlier: Generation | None) -> None:
        from newsgraph.graph.index.build import write_index

        progress(Progress("Indexing names"))
        write_index(store, folder)

    return current_generation(store, f"index-{LAYOUT}.{TEXT_VERSION}", lambda: store.facts_revision, build)
