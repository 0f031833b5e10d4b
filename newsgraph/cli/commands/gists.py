"""The commands that train key phrases and summaries."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

from typer import Argument

import newsgraph
from newsgraph.cli.options import DEFAULT_DB, Db, check_paths
from newsgraph.cli.progress import progress_shown
from newsgraph.cli.reports import tell_trial


def train_phrases(
    paths: Annotated[list[Path], Argument(metavar="PATH...", help="Articles with a column of phrases or keywords.")],
    db: Db = DEFAULT_DB,
) -> None:
    """Learn to choose key phrases like your own."""
    _train("phrases", paths, db)


def train_summary(
    paths: Annotated[list[Path], Argument(metavar="PATH...", help="Articles with a column of summaries.")],
    db: Db = DEFAULT_DB,
) -> None:
    """Learn to choose summaries like your own."""
    _train("summary", paths, db)


def _train(stage: str, paths: list[Path], db: Path) -> None:
    check_paths(paths)
    with newsgraph.open(db) as graph, progress_shown() as progress:
        report = (graph.train_phrases if stage == "phrases" else graph.train_summary)(*paths, progress=progress)
    tell_trial(report.articles, "article", report)


TRAINERS: dict[str, Callable[..., None]] = {"phrases": train_phrases, "summary": train_summary}
