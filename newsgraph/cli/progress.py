"""Show a run's progress and warnings on standard error."""

import logging
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import TYPE_CHECKING

from newsgraph.cli.output import note, printable

if TYPE_CHECKING:
    from newsgraph.core.records import OnProgress, Progress

_LOG_EVERY = 10  # seconds between lines, where there is no terminal to draw a bar on


class _Pace:
    def __init__(self) -> None:
        self.task, self.started = "", 0.0

    def describe(self, progress: "Progress") -> str:
        if progress.task != self.task:
            self.task, self.started = progress.task, time.monotonic()
        seconds = time.monotonic() - self.started
        if not progress.done or not seconds:
            return ""
        parts = [f"{progress.done:,} {progress.unit}", f"{progress.done / seconds:,.0f}/s"]
        if progress.fraction:
            parts.append(f"{timedelta(seconds=round(seconds / progress.fraction - seconds))} left")
        return ", ".join(parts)


@contextmanager
def progress_shown() -> Iterator["OnProgress"]:
    logging.getLogger("newsgraph").setLevel(logging.INFO)
    with _bar(_Pace()) if sys.stderr.isatty() else _lines(_Pace()) as show:
        yield show


@contextmanager
def _bar(pace: _Pace) -> Iterator["OnProgress"]:
    from rich import console, progress

    task = progress.TextColumn("{task.description}", markup=False)
    columns = task, progress.BarColumn(), progress.TaskProgressColumn(), "{task.fields[pace]}"
    with progress.Progress(
        *columns, console=console.Console(stderr=True), transient=True, redirect_stdout=False
    ) as bar:

        def show(update: "Progress") -> None:
            if update.task != pace.task:
                for done in bar.task_ids:
                    bar.remove_task(done)
                bar.add_task(printable(update.task), total=None if update.fraction is None else 1, pace="")
            bar.update(bar.task_ids[0], completed=update.fraction or 0, pace=pace.describe(update))

        yield show


@contextmanager
def _lines(pace: _Pace) -> Iterator["OnProgress"]:
    last = time.monotonic()

    def show(update: "Progress") -> None:
        nonlocal last
        described = pace.describe(update)
        if time.monotonic() - last >= _LOG_EVERY:
            last = time.monotonic()
            note(f"{update.task}: {described}" if described else update.task)

    yield show
