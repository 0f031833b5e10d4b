"""The commands that train word vectors and ask them for similar words."""

from typing import Annotated

from typer import Argument, Option

from newsgraph.cli.opening import check_paths, working_on
from newsgraph.cli.options import DEFAULT_DB, Db, Encoding, Format, FormatOption
from newsgraph.cli.output import print_rows
from newsgraph.cli.reports import finish
from newsgraph.display.wording import counted


def train_vectors(
    paths: Annotated[
        list[str] | None,
        Argument(metavar="[PATH]...", help="Files or folders of articles, or -. Default: the stored articles."),
    ] = None,
    db: Db = DEFAULT_DB,
    dimensions: Annotated[int, Option(metavar="N", help="The length of a vector.")] = 128,
    window: Annotated[int, Option(metavar="N", help="Words on each side that count as a word's context.")] = 5,
    epochs: Annotated[int, Option(metavar="N", help="Word2vec's passes over the text.")] = 5,
    min_count: Annotated[int, Option(metavar="N", help="Leave out words that occur fewer times.")] = 3,
    encoding: Encoding = "utf-8",
) -> None:
    """Train word2vec and byte2vec on your articles, for `similar`."""
    check_paths(paths or (), encoding)
    with working_on(db, create=bool(paths)) as (graph, progress):
        report = graph.train_vectors(
            *paths or (),
            dimensions=dimensions,
            window=window,
            epochs=epochs,
            min_count=min_count,
            encoding=encoding,
            progress=progress,
        )
    finish(
        f"Trained vectors for {report.vocabulary:,} words on {report.words:,} words of "
        f"{counted(report.articles, 'article')} in {report.seconds:.1f} s. Try `newsgraph similar WORD`.",
        report,
    )


def similar(
    word: Annotated[str, Argument(metavar="WORD", help="Any word, also a misspelt or unseen one.")],
    model: Annotated[str | None, Option(metavar="NAME", help="word2vec or byte2vec. Default: both.")] = None,
    limit: Annotated[int, Option(metavar="N", help="Words from each model.")] = 10,
    db: Db = DEFAULT_DB,
    format: FormatOption = Format.table,
) -> None:
    """Show the words most like a word. Needs `train vectors` first."""
    with working_on(db) as (graph, _):
        neighbours = graph.similar(word, model, limit)
    print_rows(neighbours, format)
