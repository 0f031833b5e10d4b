"""Name the aspects to follow, and count what articles say of them."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from newsgraph.core.records import RELEVANT
from newsgraph.io.sources import PathLike, find_sources
from newsgraph.library.queries.entities import key_named
from newsgraph.library.session import Session
from newsgraph.queries.types.articles import AspectCount

if TYPE_CHECKING:
    from newsgraph.stages.sentiment.aspects import AspectList

_ABOUT = f"WHERE article IN (SELECT article FROM mentions WHERE entity = ? AND coalesce(relevance, 1) >= {RELEVANT})"


def aspects(session: Session, entity: str | None = None) -> list[AspectCount]:
    """Each aspect, with how often the stored articles, or those about an entity, speak well and ill of it."""
    where, keys = ("", []) if entity is None else (_ABOUT, [key_named(session, entity)])
    query = f"SELECT aspect, sentiment, count(*) FROM aspects {where} GROUP BY aspect, sentiment"
    n = Counter({(aspect, sign): count for aspect, sign, count in session.store.db.execute(query, keys)})
    return [
        AspectCount(aspect=aspect, positive=n[aspect, 1], neutral=n[aspect, 0], negative=n[aspect, -1], seeds=seeds)
        for aspect, seeds in aspect_list(session).seeds.items()
    ]


def set_aspects(
    session: Session, aspects: Mapping[str, Iterable[str] | str] | PathLike, *, exact: bool = False
) -> None:
    """Replace the list with seed words by aspect, or with a table of `aspect` and `seeds`. {} leaves none.

    Words of like meaning count as seeds too, unless `exact`.
    """
    from newsgraph.models import write_model
    from newsgraph.stages.sentiment.aspects import AspectList
    from newsgraph.stages.sentiment.stage import ASPECTS
    from newsgraph.text.alphabet import TEXT_VERSION
    from newsgraph.training.sentiment.files import gathered, read_aspects

    path = session.models_folder / f"{ASPECTS}.npz"
    if isinstance(aspects, Mapping):
        seeds = gathered((name, [own] if isinstance(own, str) else own) for name, own in aspects.items())
    else:
        seeds = read_aspects(find_sources([aspects]))
    with session.changing("models"):
        if aspects == {}:
            path.unlink(missing_ok=True)
        else:
            listed = AspectList(seeds, exact)
            listed.check()
            write_model(path, listed.to_arrays(), TEXT_VERSION)


def aspect_list(session: Session) -> "AspectList":
    from newsgraph.stages.sentiment.aspects import AspectList
    from newsgraph.stages.sentiment.stage import ASPECTS

    models = session.models()
    return AspectList.from_arrays(models.read(ASPECTS)) if ASPECTS in models.paths else AspectList({})
