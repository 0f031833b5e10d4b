"""Let people's decisions win over the models."""

from collections.abc import Iterator
from copy import deepcopy

import numpy as np

from newsgraph.core.arrays import Floats, Ints, join, take
from newsgraph.core.records import TYPES
from newsgraph.graph.index.layout import UNTYPED, Index
from newsgraph.linking.linker import THRESHOLD, UNLINKED, Links
from newsgraph.pipeline.overrides import Ruling, Rulings
from newsgraph.text.alphabet import name_key
from newsgraph.text.tokens import Texts


def overrule_links(index: Index, texts: Texts, links: Links, rulings: Rulings) -> Links:
    if rulings.names:
        links = _with_accepted_names(index, links, rulings)
    if not rulings.by_article:
        return links
    bounds, parts = links.first.searchsorted(texts.first_token[::2]), []
    for article in range(len(bounds) - 1):
        own = take(links, slice(bounds[article], bounds[article + 1]))
        for ruling in rulings.by_article.get(article, ()):
            own = _overruled(index, texts, own, article, ruling)
        parts.append(own)
    return join(parts)


def overrule_relevance(relevance: Floats, article: Ints, entity: Ints, rulings: Rulings) -> None:
    """The arrays have a row for each mention."""
    for number, ruling in each_ruling(rulings):
        if ruling.relevant is not None and ruling.rated:
            relevance[(article == number) & (entity == ruling.rated)] = ruling.relevant


def each_ruling(rulings: Rulings) -> Iterator[tuple[int, Ruling]]:
    return ((article, ruling) for article, own in rulings.by_article.items() for ruling in own)


def tokens_of(texts: Texts, article: int, ruling: Ruling) -> tuple[int, int]:
    origin = texts.first_character[2 * article + ruling.field]
    start = origin + ruling.start
    start += texts.characters.codes[start] == ord("#")  # a hashtag's sign is a token of its own
    return int(texts.tokens.end.searchsorted(start, "right")), int(texts.tokens.start.searchsorted(origin + ruling.end))


def _with_accepted_names(index: Index, links: Links, rulings: Rulings) -> Links:
    """An accepted name is never unknown again. Where the model chose a namesake, that stays."""
    links = deepcopy(links)
    for row in np.flatnonzero((links.entity == UNLINKED) & np.isin(links.key, list(rulings.names))).tolist():
        if entity := _if_indexed(index, rulings.names[int(links.key[row])]):
            _relink(index, links, np.array([row]), entity, max(float(links.score[row]), THRESHOLD))
    return links


def _overruled(index: Index, texts: Texts, links: Links, article: int, ruling: Ruling) -> Links:
    """One article's links. A ruling also holds for the other mentions of its name or of the wrong entity."""
    first, last = tokens_of(texts, article, ruling)
    key = name_key(texts.characters, int(texts.tokens.start[first]), int(texts.tokens.end[last - 1]))
    links = take(links, (links.key != key) | ruling.is_name)
    meant = _if_indexed(index, ruling.meant)
    if ruling.wrong:
        _relink(index, links, np.flatnonzero(links.entity == ruling.wrong), meant, 1)
    if not meant:
        return links
    same = (links.first == first) & (links.last == last)
    if not same.any():
        added = Links(*(np.array([value]) for value in (first, last, TYPES.index("other"), UNLINKED, 1.0, key)))
        links = join([take(links, links.last <= first), added, take(links, links.first >= last)])
        same = links.first == first
    unknown = (links.key == key) & (links.entity == UNLINKED)
    _relink(index, links, np.flatnonzero(unknown | (same & (links.entity != meant))), meant, 1)
    links.score[same] = 1
    return links


def _relink(index: Index, links: Links, rows: Ints, entity: int | None, score: float) -> None:
    links.entity[rows], links.score[rows] = entity or UNLINKED, score
    if entity and index.entities.type[entity] != UNTYPED:
        links.type[rows] = index.entities.type[entity]


def _if_indexed(index: Index, entity: int | None) -> int | None:
    """It may have come after the run pinned its revision."""
    places = index.entities.id.places
    return entity if entity and entity < len(places) and places[entity, 0] < places[entity, 1] else None
