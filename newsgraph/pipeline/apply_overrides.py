"""Let people's decisions win over the models."""

from collections.abc import Iterator
from copy import deepcopy
from itertools import pairwise

import numpy as np

from newsgraph.core.arrays import Floats, Ints, join, take
from newsgraph.graph.index.layout import UNTYPED, Index
from newsgraph.graph.index.variants import OTHER
from newsgraph.linking.linker import THRESHOLD, UNLINKED, Links, no_maybes
from newsgraph.pipeline.overrides import Override, Overrides
from newsgraph.text.alphabet import name_key
from newsgraph.text.articles import article_bounds, text_number
from newsgraph.text.tokens import Texts


def override_links(index: Index, texts: Texts, links: Links, overrides: Overrides) -> Links:
    if overrides.names:
        links = _with_accepted_names(index, links, overrides)
    if not overrides.by_article:
        return links
    parts = []
    for article, (start, end) in enumerate(pairwise(links.first.searchsorted(article_bounds(texts)))):
        own = take(links, slice(start, end))
        for override in overrides.by_article.get(article, ()):
            own = _overridden(index, texts, own, article, override)
        parts.append(own)
    return join(parts)


def override_relevance(relevance: Floats, article: Ints, entity: Ints, overrides: Overrides) -> None:
    """The arrays have a row for each mention."""
    for number, override in each_override(overrides):
        if override.relevant is not None and override.rated:
            relevance[(article == number) & (entity == override.rated)] = override.relevant


def each_override(overrides: Overrides) -> Iterator[tuple[int, Override]]:
    return ((article, override) for article, own in overrides.by_article.items() for override in own)


def tokens_of(texts: Texts, article: int, override: Override) -> tuple[int, int]:
    origin = texts.first_character[text_number(article, override.field)]
    start = origin + override.start
    start += texts.characters.codes[start] == ord("#")  # a hashtag's sign is a token of its own
    end = origin + override.end
    return int(texts.tokens.end.searchsorted(start, "right")), int(texts.tokens.start.searchsorted(end))


def _with_accepted_names(index: Index, links: Links, overrides: Overrides) -> Links:
    """An accepted name is never unknown again. Where the model chose a namesake, that stays."""
    links = deepcopy(links)
    for row in np.flatnonzero((links.entity == UNLINKED) & np.isin(links.key, list(overrides.names))).tolist():
        if entity := _if_indexed(index, overrides.names[int(links.key[row])]):
            _relink(index, links, np.array([row]), entity, max(float(links.score[row]), THRESHOLD))
    return links


def _overridden(index: Index, texts: Texts, links: Links, article: int, override: Override) -> Links:
    """One article's links. An override also holds for the other mentions of its name or of the wrong entity."""
    first, last = tokens_of(texts, article, override)
    key = name_key(texts.characters, int(texts.tokens.start[first]), int(texts.tokens.end[last - 1]))
    links = take(links, (links.key != key) | override.is_name)
    meant = _if_indexed(index, override.meant)
    if override.wrong:
        _relink(index, links, np.flatnonzero(links.entity == override.wrong), meant, 1)
        _rule_out(links, override.wrong)
    if not meant:
        return links
    same = (links.first == first) & (links.last == last)
    if not same.any():
        columns = (np.array([value]) for value in (first, last, OTHER, UNLINKED, 1.0, key))
        added = Links._make([*columns, no_maybes(1)])
        links = join([take(links, links.last <= first), added, take(links, links.first >= last)])
        same = links.first == first
    unknown = (links.key == key) & (links.entity == UNLINKED)
    _relink(index, links, np.flatnonzero(unknown | (same & (links.entity != meant))), meant, 1)
    links.score[same] = 1
    return links


def _relink(index: Index, links: Links, rows: Ints, entity: int | None, score: float) -> None:
    links.entity[rows], links.score[rows], links.maybe[rows] = entity or UNLINKED, score, UNLINKED
    if entity and index.entities.type[entity] != UNTYPED:
        links.type[rows] = index.entities.type[entity]


def _rule_out(links: Links, entity: int) -> None:
    """No name may mean it any more. The others that it may mean move up."""
    links.maybe[links.maybe == entity] = UNLINKED
    links.maybe[:] = np.take_along_axis(links.maybe, np.argsort(links.maybe == UNLINKED, kind="stable"), axis=1)


def _if_indexed(index: Index, entity: int | None) -> int | None:
    """It may have come after the run pinned its revision."""
    return entity if entity and index.entities.id.sizes(slice(entity, entity + 1)).any() else None
