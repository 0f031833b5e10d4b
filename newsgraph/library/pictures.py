"""Tag pictures, and store the tags with their articles."""

import io
import os
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from newsgraph.core.errors import BadInput, NotFound, option
from newsgraph.core.extras import require
from newsgraph.core.records import MAX_PICTURE_BYTES
from newsgraph.graph.articles.pictures import write_tags
from newsgraph.io.sources import PathLike
from newsgraph.library.arguments import each_of
from newsgraph.library.session import Session
from newsgraph.queries.labels import article_key
from newsgraph.queries.search.query import tag_named
from newsgraph.queries.types.articles import TaggedPicture

if TYPE_CHECKING:
    from newsgraph.pictures.tagger import Tagger

MIN_SCORE, MAX_TAGS = 0.5, 1000
_SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".gif", ".avif", ".bmp", ".tif", ".tiff")

Tags = PathLike | Iterable[str] | None


def tag_pictures(
    session: Session,
    *pictures: PathLike | bytes | Iterable[PathLike],
    tags: Tags = None,
    model: PathLike | None = None,
    min_score: float = MIN_SCORE,
    article: str | None = None,
    store: bool = False,
) -> list[TaggedPicture]:
    """The "tags" of files, folders or bytes. One that is broken or too large has an "error" instead.

    `tags` is a list or a file of your own. `model` is a name on the Hugging Face hub, or a folder. With `article`, one
    picture is that article's. With `store`, each is that of the article whose id is the file's name less its suffix.
    """
    given = list(_expanded(chain.from_iterable([it] if isinstance(it, bytes) else each_of(it) for it in pictures)))
    if not given or (article and given[1:]):
        raise BadInput(f"{option('article')} takes one picture" if given else "there is no picture to tag")
    if article:
        article_key(session.store, article)
    tagger, found = tagger_of(session, model, tags), list[TaggedPicture]()
    for picture in given:
        id = article or (picture.stem if store and isinstance(picture, Path) else None)
        tagged = TaggedPicture(
            file=str(picture) if isinstance(picture, Path) else None, article=id, tags=[], error=None
        )
        try:
            key = id and article_key(session.store, id)
            with io.BytesIO(picture) if isinstance(picture, bytes) else picture.open("rb") as file:
                scores = tagger.tag(file.read(MAX_PICTURE_BYTES + 1), min_score)
        except (BadInput, NotFound, OSError) as cause:
            tagged["error"] = str(cause)
        else:
            tagged["tags"] = [{"tag": tag, "score": score} for tag, score in scores.items()]
            if key:
                with session.store.write() as transaction:
                    write_tags(transaction, {key: scores})
        found.append(tagged)
    return found


def tagger_of(session: Session, model: PathLike | None, tags: Tags) -> "Tagger":
    """The last one is kept, since a model takes seconds to load."""
    if isinstance(tags, str | os.PathLike):
        tags = Path(tags).read_text(encoding="utf-8-sig").splitlines()
    named = list(dict.fromkeys(filter(None, map(tag_named, tags or ()))))
    if tags is not None and not 0 < len(named) <= MAX_TAGS:
        raise BadInput(f"give from 1 to {MAX_TAGS:,} tags, not {len(named):,}")
    require("images")
    from newsgraph.pictures.tagger import Tagger

    wanted = str(model) if model else None, named
    if not session.tagger or session.tagger[0] != wanted:
        session.tagger = wanted, Tagger(*wanted)
    return session.tagger[1]


def _expanded(pictures: Iterable[PathLike | bytes]) -> Iterator[Path | bytes]:
    for each in pictures:
        if isinstance(each, bytes):
            yield each
        elif (path := Path(each)).is_dir():
            yield from (file for file in sorted(path.rglob("[!.]*")) if file.suffix.lower() in _SUFFIXES)
        elif path.exists():
            yield path
        else:
            raise BadInput(f"{path}: there is no such file")
