"""The command line. Commands import the library only when they run, so that --help is instant."""

import os
import signal
import sqlite3
import sys
from collections.abc import Callable
from typing import Annotated

import typer

from newsgraph import __version__
from newsgraph.cli.commands import (
    aspects,
    cypher,
    demo,
    export,
    link,
    load,
    lookup,
    maintenance,
    merge,
    models,
    pictures,
    provisional,
    readers,
    review,
    serve,
    vectors,
    versions,
    watch,
)
from newsgraph.cli.commands.queries import (
    authors,
    clusters,
    digest,
    entities,
    events,
    facts,
    paths,
    quotes,
    search,
    signals,
    stats,
    topics,
    trends,
)
from newsgraph.cli.output import prepare_streams, printable
from newsgraph.cli.repeats import Command
from newsgraph.core.errors import NewsgraphError, show_flags
from newsgraph.core.interrupts import safe_interrupts


def _register(group: typer.Typer, *commands: Callable[..., None]) -> None:
    """In the order of --help. A command is named as its function is, less its group: `train_names` is `names`."""
    for command in commands:
        group.command(command.__name__.rpartition("_")[2], cls=Command)(command)


app = typer.Typer(no_args_is_help=True, add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
_register(app, demo.demo, load.load, link.link, watch.watch, merge.merge, cypher.query, cypher.sync, export.export)
_register(app, entities.show, entities.relations, stats.stats, search.search, trends.trends, paths.paths, digest.digest)
_register(app, clusters.clusters, signals.series, signals.compare, signals.correlate)
_register(app, readers.recommend, readers.reader, pictures.pictures)
_register(app, facts.facts, facts.evidence, events.events, events.event, quotes.quotes)
_register(app, provisional.provisional, provisional.new, lookup.lookup)
_register(app, aspects.aspects, topics.topics, authors.authors, review.relink)
_register(app, versions.versions, versions.restore)
_register(app, maintenance.remove, maintenance.check, maintenance.backup, vectors.similar, serve.serve, models.evaluate)

_review = typer.Typer(no_args_is_help=True, help="Add unknown names, and correct links, edges and events.")
_register(_review, review.review_unknown, review.review_accept, review.review_dismiss, review.review_split)
_register(_review, review.review_edge, review.review_event, review.review_export, review.review_import)
_register(_review, review.review_list, review.review_undo)
app.add_typer(_review, name="review")

_train = typer.Typer(no_args_is_help=True, help="Train models. `train DATA` is short for `train all DATA`.")
_register(_train, models.train_all, models.train_names, models.train_relations, models.train_decisions)
_register(_train, models.train_sentiment, models.train_aspects, models.train_topics, models.train_authors)
_register(_train, models.train_phrases, models.train_summary, vectors.train_vectors)
app.add_typer(_train, name="train", cls=models.TrainGroup)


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
    prepare_streams()
    with safe_interrupts() as interrupts:
        try:
            app(prog_name="newsgraph")
        except (NewsgraphError, OSError, sqlite3.Error, UnicodeError) as error:
            # Ctrl-C may come back as another error, as it does from a function that SQLite has called.
            sys.exit(128 + signal.SIGINT if interrupts.happened else f"Error: {printable(str(error), lines=True)}")
