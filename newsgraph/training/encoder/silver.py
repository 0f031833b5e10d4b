"""Links for the encoder to learn from: the present linker's sure ones, and labelled ones."""

from collections.abc import Iterator, Sequence

import numpy as np

from newsgraph.core.arrays import join
from newsgraph.core.records import TYPES
from newsgraph.graph.index.layout import UNTYPED, Index
from newsgraph.graph.index.variants import LOCATION, ORGANIZATION, OTHER, PERSON
from newsgraph.linking.batch import locate
from newsgraph.linking.effort_levels import LinkingModels
from newsgraph.linking.linker import UNLINKED
from newsgraph.text.articles import article_and_field
from newsgraph.text.language import ENGLISH
from newsgraph.text.lexicon import Lexicon
from newsgraph.training.common.gold import Gold
from newsgraph.training.encoder.examples import STRANGER, UNSETTLED, Mentions
from newsgraph.training.ner.examples import Marked, Passage, texts_of_passages

_SURE_LINK, _SURE_STRANGER = 0.7, 0.9
_BATCH = 5000  # passages


def silver_mentions(passages: Sequence[Passage], linking: LinkingModels, lexicon: Lexicon) -> Mentions:
    """The passages' own names, each with the key of its entity where the linker is sure of it."""
    return join([_mentions(_linked(passages, at, linking, lexicon)) for at in range(0, len(passages), _BATCH)])


def _linked(
    passages: Sequence[Passage], offset: int, linking: LinkingModels, lexicon: Lexicon
) -> Iterator[tuple[int, ...]]:
    batch = passages[offset : offset + _BATCH]
    texts = texts_of_passages(batch)
    inputs, linker = linking.read(texts, lexicon.describe(texts), ENGLISH, np.ones(len(batch), np.bool_), "normal")
    links = linker.link(inputs)
    text, start, end = locate(texts, links.first, links.last)
    stranger = np.isin(links.type, (PERSON, ORGANIZATION)) & (links.score >= _SURE_STRANGER)
    # An organization that leads to a place is mostly a team that was taken for its town.
    team = (links.type == ORGANIZATION) & (linking.index.entities.type[links.entity] == LOCATION)
    linked = np.where((links.score >= _SURE_LINK) & ~team, links.entity, UNSETTLED)
    entity = np.where(links.entity == UNLINKED, np.where(stranger, STRANGER, UNSETTLED), linked)
    places = zip(article_and_field(text)[0].tolist(), start.tolist(), end.tolist(), strict=True)
    entity_at = dict(zip(places, entity.tolist(), strict=True))
    for number, passage in enumerate(batch):
        for name in (name for name in passage.names if name.types):
            found = entity_at.get((number, name.start, name.end), UNSETTLED)
            yield offset + number, name.start, name.end, TYPES.index(name.types[0]), found


def gold_mentions(documents: Sequence[Gold], index: Index, offset: int) -> tuple[list[Passage], Mentions]:
    """Linked documents as passages that teach no tags, the first of which is to have the number `offset`."""
    keys = {id: key for key, id in enumerate(index.entities.id.texts(np.arange(len(index.entities.type))))}
    rows = []
    for number, gold in enumerate(documents, offset):
        done = 0
        for mention in sorted(gold.mentions, key=lambda mention: mention.start):
            if mention.optional or not done <= mention.start < mention.end:
                continue
            if mention.entity in keys:
                type, written = index.entities.type[keys[mention.entity]], gold.text[mention.start : mention.end]
                is_name = type != UNTYPED and written.istitle()
                rows.append((number, mention.start, mention.end, type if is_name else OTHER, keys[mention.entity]))
                done = mention.end
            elif mention.type in (TYPES[PERSON], TYPES[ORGANIZATION]) and not gold.partial:
                rows.append((number, mention.start, mention.end, TYPES.index(mention.type), STRANGER))
                done = mention.end
    return [Passage(gold.text, [Marked(0, len(gold.text), ())]) for gold in documents], _mentions(iter(rows))


def _mentions(rows: Iterator[tuple[int, ...]]) -> Mentions:
    return Mentions(*np.array(list(rows), np.int32).reshape(-1, len(Mentions._fields)).T)
