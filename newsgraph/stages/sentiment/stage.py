"""The sentiment stage: towards each mention, each entity and each aspect, and of the whole article."""

from itertools import pairwise

import numpy as np

from newsgraph.core.arrays import Floats, Ints, group_offsets, pair_groups
from newsgraph.core.findings import Aspect, SentimentResult
from newsgraph.linking.batch import LinkedBatch
from newsgraph.linking.coreference import UNRESOLVED
from newsgraph.models import Models
from newsgraph.stages.sentiment.aspects import AspectFinder, AspectList
from newsgraph.stages.sentiment.masking import Masked, mask
from newsgraph.stages.sentiment.network import Network
from newsgraph.text.embeddings import Embeddings

SENTIMENT, ASPECT_SENTIMENT, ASPECTS = "sentiment", "aspect-sentiment", "aspects"  # model files
# An entity or an article has a sentiment if its sentences' come to `bar * sentences ** growth`.
_ENTITY_BAR, _ENTITY_GROWTH = 0.33, 0.6
_ARTICLE_BAR, _ARTICLE_GROWTH = 0.33, 0.75


class SentimentStage:
    def __init__(self, models: Models) -> None:
        self.network = self.aspect_network = Network.from_arrays(models.read(SENTIMENT))
        if ASPECT_SENTIMENT in models.paths:
            self.aspect_network = Network.from_arrays(models.read(ASPECT_SENTIMENT))
        self.finder = None
        if ASPECTS in models.paths:
            self.finder = AspectFinder(
                AspectList.from_arrays(models.read(ASPECTS)), Embeddings(models.read("meanings"))
            )

    def read(self, batch: LinkedBatch) -> list[SentimentResult | None]:
        if not batch.english.any():
            return [None] * len(batch.articles)
        masked, links, coreference = (
            mask(batch.texts, batch.links.first, batch.links.last),
            batch.links,
            batch.coreference,
        )
        resolved = coreference.link != UNRESOLVED
        places = masked.place[np.concatenate([links.first, coreference.last[resolved] - 1])]
        chances = self.network.chances(masked, np.concatenate([places, masked.bounds[:-1]]))

        # A sentence has one view of an entity, however often it names it or says "she".
        chains = np.concatenate([batch.chains, batch.chains[coreference.link[resolved]]])
        view = pair_groups(chains, np.repeat(np.arange(len(masked.bounds) - 1), np.diff(masked.bounds))[places])
        voices = np.bincount(view)
        views = np.column_stack([np.bincount(view, column) / voices for column in chances[: len(places)].T])
        viewed = np.empty(len(voices), np.int32)
        viewed[view] = chains
        mentions = signs(views)[view[: len(links.first)]].tolist()
        entities = _overall(views, viewed, len(links.first), _ENTITY_BAR, _ENTITY_GROWTH)[batch.chains].tolist()

        articles = article_signs(batch, masked, chances[len(places) :]).tolist()
        each = zip(
            articles, pairwise(batch.first_link.tolist()), self._aspects(batch, masked), batch.english, strict=True
        )
        return [
            SentimentResult(article, mentions[first:last], entities[first:last], aspects) if english else None
            for article, (first, last), aspects, english in each
        ]

    def _aspects(self, batch: LinkedBatch, masked: Masked) -> list[list[Aspect]]:
        if not self.finder:
            return [[] for _ in batch.articles]
        aspect, first, last = self.finder.find(batch.texts, masked)
        text, start, end = batch.locate(first, last)
        names = (self.finder.names[number] for number in aspect.tolist())
        sign = signs(self.aspect_network.chances(masked, masked.place[last - 1]))
        found = list(map(Aspect, names, *(column.tolist() for column in (sign, text % 2, start, end))))
        return [found[low:high] for low, high in pairwise(group_offsets(text // 2, len(batch.articles)).tolist())]


def signs(chances: Floats) -> Ints:
    likeliest: Ints = chances.argmax(axis=1) - 1
    return likeliest


def article_signs(batch: LinkedBatch, masked: Masked, chances: Floats) -> Ints:
    """From the chances of its sentences."""
    opening = np.append(masked.place, len(masked.word) + 1)[batch.texts.first_token[::2]] - 1
    article = np.repeat(np.arange(len(batch.articles)), np.diff(np.searchsorted(masked.bounds, opening)))
    return _overall(chances, article, len(batch.articles), _ARTICLE_BAR, _ARTICLE_GROWTH)


def _overall(chances: Floats, owner: Ints, count: int, bar: float, growth: float) -> Ints:
    """Praise and blame cancel out, and one harsh sentence among many plain ones is no verdict."""
    no_alloc = np.bincount(owner, signs(chances) * np.maximum(chances[:, 0], chances[:, 2]), count)
    clear = np.abs(no_alloc) >= bar * np.bincount(owner, minlength=count) ** growth
    overall: Ints = np.sign(no_alloc).astype(np.int8) * clear
    return overall
