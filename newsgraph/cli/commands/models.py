"""The commands that make and measure models."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option, Typer
from typer.core import TyperGroup

import newsgraph
from newsgraph.cli.commands import gists, sentiment, topics
from newsgraph.cli.commands.vectors import train_vectors
from newsgraph.cli.options import DEFAULT_DB, Db, Format, Shape, check_paths
from newsgraph.cli.output import counted, note, print_json, print_rows
from newsgraph.cli.progress import progress_shown


class _Train(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        named = not args or args[0] in (*self.commands, "--help")
        return super().parse_args(ctx, args if named else ["all", *args])


train_app = Typer(cls=_Train, no_args_is_help=True, help="Train models. `train DATA` is short for `train all DATA`.")


@train_app.command("all")
def train_all(
    data: Annotated[Path, Argument(metavar="DATA", help="A folder of labelled data, as docs/models.md describes.")],
    db: Db = DEFAULT_DB,
    out: Annotated[Path | None, Option(metavar="DIR", help="Write the models here, not into the database.")] = None,
    teacher: Annotated[bool, Option(help="Also learn from large models, as the shipped ones did.")] = False,
    only: Annotated[list[str] | None, Option(metavar="PART", help="Such as links or relations. Repeatable.")] = None,
) -> None:
    """Rebuild the shipped models from a data folder."""
    from newsgraph.training import build

    folder = out or db / "models"
    with progress_shown() as progress:
        build.train_all(data, folder, teacher, progress, only or ())
    note(f"Wrote the models to {folder}.")


@train_app.command("names")
def train_names(
    paths: Annotated[list[Path], Argument(metavar="PATH...", help="Labelled names, as CoNLL or JSON Lines.")],
    language: Annotated[str | None, Option(metavar="CODE", help="Their language. Default: detected.")] = None,
    db: Db = DEFAULT_DB,
) -> None:
    """Teach the tagger your language or domain."""
    check_paths(paths)
    with newsgraph.open(db) as graph, progress_shown() as progress:
        report = graph.train_names(*paths, language=language, progress=progress)
    verdict = f"{db} now uses it" if report.adopted else "it is no better, and was not kept"
    note(
        f"Trained a tagger for {report.language!r} on {report.names:,} names. "
        f"Held-out F1 went from {report.before} to {report.after}: {verdict}."
    )


@train_app.command("relations")
def train_relations(
    type: Annotated[
        list[str] | None, Option("--type", metavar="TYPE", help="Only this type of edge. Repeatable.")
    ] = None,
    language: Annotated[str, Option(metavar="CODE", help="Of the articles to learn from.")] = "en",
    articles: Annotated[int, Option(min=1, metavar="N", help="Read the newest so many.")] = 200_000,
    db: Db = DEFAULT_DB,
    format: Shape = Format.table,
) -> None:
    """Learn to extract your graph's edges from your stored articles."""
    with newsgraph.open(db, create=False) as graph, progress_shown() as progress:
        trials = graph.train_relations(*type or (), language=language, articles=articles, progress=progress)
    # A large graph has hundreds of rare predicates.
    shown = [trial for trial in trials if trial.precision is not None] if format is Format.table and not type else []
    print_rows([{"type": each.type, "label": each.label} | each._asdict() for each in shown or trials], format)
    if shown and (untried := len(trials) - len(shown)):
        note(f"{counted(untried, 'rarer type')} went untried. `--format csv` lists all, with the reasons.")
    if adopted := sum(trial.adopted for trial in trials):
        note(f"Adopted {counted(adopted, 'type')}. `newsgraph relink` reads the stored articles for them.")
    else:
        note("Nothing was adopted." if trials else "No sentence names both ends of an edge, so nothing was learned.")


@train_app.command("decisions")
def train_decisions(db: Db = DEFAULT_DB) -> None:
    """Learn from the answers given in review."""
    with newsgraph.open(db, create=False) as graph, progress_shown() as progress:
        trials = graph.train_decisions(progress=progress)
    for trial in trials:
        held_out = f"right on {trial.after}% of those held out, against {trial.before}% before"
        verdict = "Adopted: `newsgraph relink` applies it" if trial.adopted else "No clear gain, so it was not kept"
        outcome = f"too few to learn from: it takes {trial.needed}" if trial.after is None else f"{held_out}. {verdict}"
        note(f"The {trial.model} model, with {counted(trial.decisions, 'decision')}: {outcome}.")


for name, trainer in {**sentiment.TRAINERS, **topics.TRAINERS, **gists.TRAINERS, "vectors": train_vectors}.items():
    train_app.command(name)(trainer)


def evaluate(
    gold: Annotated[list[Path], Argument(metavar="GOLD...", help="Files of labelled documents or authors.")],
    task: Annotated[
        str, Option(help="links, names, relevance, relations, sentiment, aspects, topics, authors, phrases or summary.")
    ] = "links",
    db: Db = DEFAULT_DB,
    format: Shape = Format.table,
) -> None:
    """Score the models on labelled documents."""
    with newsgraph.open(db, create=False) as graph, progress_shown():
        scores = [{"file": path.name} | graph.evaluate(path, task) for path in gold]
    print_json(scores[0]) if format is Format.json and len(scores) == 1 else print_rows(scores, format)


COMMANDS: list[Callable[..., None]] = [evaluate]
