"""The commands that make and measure models."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import newsgraph
from newsgraph.cli.options import DEFAULT_DB, Db, Format, Shape
from newsgraph.cli.output import note, print_json, print_rows
from newsgraph.cli.progress import progress_shown


def train(
    data: Annotated[Path, Argument(metavar="DATA", help="A folder of labelled data, as docs/models.md describes.")],
    db: Db = DEFAULT_DB,
    out: Annotated[Path | None, Option(metavar="DIR", help="Write the models here, not into the database.")] = None,
) -> None:
    """Rebuild the models from a data folder."""
    from newsgraph.training.shipped import train_all

    folder = out or db / "models"
    with progress_shown() as progress:
        score = train_all(data, folder, progress)
    note(f"Wrote the models to {folder}; link F1 on held-out documents is {score:.1f}.")


def evaluate(
    gold: Annotated[list[Path], Argument(metavar="GOLD...", help="JSON Lines files of labelled documents.")],
    task: Annotated[str, Option(help="links (span and entity) or names (span and type).")] = "links",
    db: Db = DEFAULT_DB,
    format: Shape = Format.table,
) -> None:
    """Score the models on labelled documents."""
    with newsgraph.open(db, create=False) as graph, progress_shown():
        scores = [{"file": path.name} | graph.evaluate(path, task) for path in gold]
    print_json(scores[0]) if format is Format.json and len(scores) == 1 else print_rows(scores, format)


COMMANDS: list[Callable[..., None]] = [train, evaluate]
