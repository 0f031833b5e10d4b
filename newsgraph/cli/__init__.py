"""The command line. Commands import the library only when they run, so that --help is instant."""

import os
import signal
import sqlite3
import sys
from typing import Annotated

import typer

from newsgraph import __version__
from newsgraph.cli.commands import (
    cypher,
    demo,
    entities,
    facts,
    link,
    maintenance,
    models,
    review,
    search,
    sentiment,
    serve,
    topics,
    vectors,
)
from newsgraph.core.errors import NewsgraphError, show_flags

app = typer.Typer(no_args_is_help=True, add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
for command in (
    demo.demo,
    *link.COMMANDS,
    *cypher.COMMANDS,
    *entities.COMMANDS,
    *search.COMMANDS,
    *facts.COMMANDS,
    *sentiment.COMMANDS,
    *topics.COMMANDS,
    *review.COMMANDS,
    *maintenance.COMMANDS,
    *vectors.COMMANDS,
    serve.serve,
    *models.COMMANDS,
):
    app.command()(command)
app.add_typer(review.review_app, name="review")
app.add_typer(models.train_app, name="train")


def _version(asked: bool) -> None:
    if asked:
        print(f"newsgraph {__version__}")
        raise typer.Exit


@app.callback()
def _newsgraph(
    _: Annotated[bool, typer.Option("--version", callback=_version, is_eager=True, help="Show the version.")] = False,
) -> None:
    """Link the names in news to your knowledge graph. Start with `newsgraph demo`."""


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads only delay the start
    show_flags()
    interrupted = False

    def interrupt(*_: object) -> None:
        nonlocal interrupted
        interrupted = True
        raise KeyboardInterrupt

    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, interrupt)
    try:
        app(prog_name="newsgraph")
    except (NewsgraphError, OSError, sqlite3.Error, UnicodeError) as error:
        from newsgraph.cli.output import printable

        # Ctrl-C may come back as another error, as it does from a function that SQLite has called.
        sys.exit(128 + signal.SIGINT if interrupted else f"Error: {printable(str(error), lines=True)}")
