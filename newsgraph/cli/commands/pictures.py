"""The command that tags pictures."""

import tempfile
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from newsgraph.cli.opening import working_on
from newsgraph.cli.options import DEFAULT_DB, Db, Format, FormatOption, PictureModel, PictureTags
from newsgraph.cli.output import note, print_rows, printable


def pictures(
    paths: Annotated[list[Path], Argument(metavar="PATH...", help="Pictures, or folders of them.")],
    tags: PictureTags = None,
    model: PictureModel = None,
    min_score: Annotated[float, Option(min=0, max=1, metavar="0..1", help="The score that a tag needs.")] = 0.5,
    article: Annotated[str | None, Option(metavar="ID", help="Store one picture's tags with this article.")] = None,
    store: Annotated[
        bool, Option("--store", help="Store each one's with the article that its file is named for.")
    ] = False,
    db: Db = DEFAULT_DB,
    format: FormatOption = Format.table,
) -> None:
    """Say what pictures show. It needs the `images` extra."""
    with tempfile.TemporaryDirectory() as scratch:
        is_stored = bool(article or store)
        with working_on(db if is_stored else Path(scratch), create=not is_stored) as (graph, _):
            found = graph.tag_pictures(paths, tags=tags, model=model, min_score=min_score, article=article, store=store)
    tagged = [each for each in found if not each["error"]]
    if format is Format.table:
        print_rows(
            ({**it, "tags": ", ".join(tag["tag"] for tag in it["tags"])} for it in tagged), format, ["file", "tags"]
        )
    else:
        rows = ({**each, **tag} for each in tagged for tag in each["tags"])
        print_rows(rows, format, ["file", "article", "tag", "score"], as_json=found)
    for each in found:
        if each["error"]:
            note(printable(f"{each['file']}: {each['error']}"))
    if len(tagged) < len(found):
        raise Exit(1)
