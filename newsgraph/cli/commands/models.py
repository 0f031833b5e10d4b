"""The commands that make and measure models."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option
from typer.core import TyperGroup

import newsgraph
from newsgraph.cli.commands.queries.authors import assign_topics
from newsgraph.cli.opening import check_paths, working_on
from newsgraph.cli.options import DEFAULT_DB, EFFORT_HELP, Db, Effort, Encoding, Format, FormatOption
from newsgraph.cli.output import note, print_rows
from newsgraph.cli.progress import progress_shown
from newsgraph.cli.reports import finish, load_summary, training_summary
from newsgraph.display.wording import counted
from newsgraph.stages.registry import BUILT_IN_NAMES

if TYPE_CHECKING:
    from newsgraph.library import Graph
    from newsgraph.training.common.adopt import TrainingReport

Labels = Annotated[list[Path], Argument(metavar="PATH...", help="Tables of text, target and label, or JSON Lines.")]


class TrainGroup(TyperGroup):
    """Takes `train DATA` for `train all DATA`."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        named = not args or args[0] in (*self.commands, "--help")
        return super().parse_args(ctx, args if named else ["all", *args])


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


def train_names(
    paths: Annotated[list[Path], Argument(metavar="PATH...", help="Labelled names, as CoNLL or JSON Lines.")],
    language: Annotated[str | None, Option(metavar="CODE", help="Their language. Default: detected.")] = None,
    db: Db = DEFAULT_DB,
) -> None:
    """Teach the tagger your language or domain."""
    _train(paths, db, lambda graph: partial(graph.train_names, language=language))


def train_relations(
    type: Annotated[
        list[str] | None, Option("--type", metavar="TYPE", help="Only this type of edge. Repeatable.")
    ] = None,
    language: Annotated[str, Option(metavar="CODE", help="Of the articles to learn from.")] = "en",
    articles: Annotated[int, Option(min=1, metavar="N", help="Read the newest so many.")] = 200_000,
    db: Db = DEFAULT_DB,
    format: FormatOption = Format.table,
) -> None:
    """Learn to extract your graph's edges from your stored articles."""
    with working_on(db) as (graph, progress):
        reports = graph.train_relations(*type or (), language=language, articles=articles, progress=progress)
    # A large graph has hundreds of rare predicates.
    shown = (
        [report for report in reports if report.precision is not None] if format is Format.table and not type else []
    )
    print_rows([{"type": each.type, "label": each.label} | each._asdict() for each in shown or reports], format)
    if shown and (untried := len(reports) - len(shown)):
        note(f"{counted(untried, 'rarer type')} went untried. `--format csv` lists all, with the reasons.")
    if adopted := sum(report.adopted for report in reports):
        note(f"Adopted {counted(adopted, 'type')}. `newsgraph relink` reads the stored articles for them.")
    else:
        note("Nothing was adopted." if reports else "No sentence names both ends of an edge, so nothing was learned.")


def train_decisions(db: Db = DEFAULT_DB) -> None:
    """Learn from the answers given in review."""
    with working_on(db) as (graph, progress):
        reports = graph.train_decisions(progress=progress)
    note("\n".join(map(training_summary, reports)))


def train_sentiment(paths: Labels, db: Db = DEFAULT_DB) -> None:
    """Learn your own labels of sentiment towards names, or of whole texts."""
    _train(paths, db, lambda graph: graph.train_sentiment)


def train_aspects(paths: Labels, db: Db = DEFAULT_DB) -> None:
    """Learn your own labels of sentiment towards aspect terms."""
    _train(paths, db, lambda graph: graph.train_aspects)
    with newsgraph.open(db) as graph:
        listed = len(graph.aspects())
    note(f"The list has {counted(listed, 'aspect')}." + " Name some with `newsgraph aspects --set`." * (not listed))


def train_topics(
    paths: Annotated[
        list[Path] | None, Argument(metavar="[LABELLED]...", help="Articles with a column of labels or topics.")
    ] = None,
    taxonomy: Annotated[
        str | None, Option(metavar="FILE", help="IPTC, IAB, SKOS or your own table. `iptc` goes back to the default.")
    ] = None,
    encoding: Encoding = "utf-8",
    db: Db = DEFAULT_DB,
) -> None:
    """Use your own taxonomy, which needs no labelled articles, or learn topics from articles that you labelled."""
    check_paths([*(paths or ()), *([taxonomy] if taxonomy and taxonomy != "iptc" else [])])
    with working_on(db, create=True) as (graph, progress):
        report = graph.train_topics(*paths or (), taxonomy=taxonomy, encoding=encoding, progress=progress)
    if report.examples:
        note(training_summary(report))
    if report.adopted or taxonomy or report.from_labels:
        made = ", made of your labels" * report.from_labels
        note(f"{db} now has {counted(report.topics, 'topic')}{made}. `newsgraph relink --stale` applies them.")


def train_authors(
    paths: Annotated[list[Path], Argument(metavar="PATH...", help="Tables of author and topics.")],
    db: Db = DEFAULT_DB,
) -> None:
    """Learn how to weigh the sources from authors whose topics you know. Short for `load`, and then `authors`."""
    check_paths(paths)
    with newsgraph.open(db, create=False) as graph:
        with progress_shown() as progress:
            loaded = graph.load(paths, progress=progress)
        finish(load_summary(loaded), loaded)
        assign_topics(graph, 10, Format.table)


def train_phrases(
    paths: Annotated[list[Path], Argument(metavar="PATH...", help="Articles with a column of phrases or keywords.")],
    db: Db = DEFAULT_DB,
) -> None:
    """Learn to choose key phrases like your own."""
    _train(paths, db, lambda graph: graph.train_phrases)


def train_summary(
    paths: Annotated[list[Path], Argument(metavar="PATH...", help="Articles with a column of summaries.")],
    db: Db = DEFAULT_DB,
) -> None:
    """Learn to choose summaries like your own."""
    _train(paths, db, lambda graph: graph.train_summary)


def evaluate(
    gold: Annotated[list[Path], Argument(metavar="GOLD...", help="Files of labelled documents or authors.")],
    task: Annotated[str, Option(help=f"{', '.join(BUILT_IN_NAMES)}, names, aspects or authors.")] = "links",
    effort: Annotated[Effort, Option(help=EFFORT_HELP)] = Effort.normal,
    db: Db = DEFAULT_DB,
    format: FormatOption = Format.table,
) -> None:
    """Score the models on labelled documents."""
    with working_on(db) as (graph, _):
        scores = [{"file": path.name} | graph.evaluate(path, task, effort=effort) for path in gold]
    print_rows(scores, format, as_json=scores[0] if len(scores) == 1 else scores)


def _train(paths: list[Path], db: Path, method: Callable[["Graph"], Callable[..., "TrainingReport"]]) -> None:
    check_paths(paths)
    with working_on(db, create=True) as (graph, progress):
        report = method(graph)(*paths, progress=progress)
    note(training_summary(report))
