"""The sentiment stage: towards each mention, each entity and each aspect, and of the whole article."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any, ClassVar

import numpy as np

from newsgraph.core.arrays import Bools, Floats, Ints, group_offsets, owners, pair_groups
from newsgraph.core.findings import SENTIMENTS, Aspect, SentimentResult, Tones
from newsgraph.core.record_types import AspectMention, Record
from newsgraph.core.records import Article
from newsgraph.linking.batch import LinkedBatch
from newsgraph.models import Models
from newsgraph.stages.base import Stage
from newsgraph.stages.extraction.extractor import EXTRACTOR, Extracted
from newsgraph.stages.extraction.scores import scores_of
from newsgraph.stages.mentions import span
from newsgraph.stages.sentiment.aspects import AspectFinder, AspectList
from newsgraph.stages.sentiment.masking import Masked, mask
from newsgraph.stages.sentiment.network import Network
from newsgraph.text.articles import article_and_field, article_bounds
from newsgraph.text.embeddings import Embeddings

SENTIMENT, ASPECT_SENTIMENT, ASPECTS = "sentiment", "aspect-sentiment", "aspects"  # model files
_CLEAR = 0.35  # the tone from which a sentiment is not neutral
_PLAIN = 0.1  # the weight of a neutral sentence in an entity's or an article's tone, where any other has 1
_FAST_SHARE = 0.25  # in the chances of what the extractor has read too


class SentimentStage(Stage):
    name = "sentiment"
    tasks: ClassVar = {it: f"newsgraph.training.sentiment.evaluate:evaluate_{it}" for it in ("sentiment", "aspects")}

    def __init__(self, models: Models) -> None:
        self.network = self.aspect_network = Network.from_arrays(models.read(SENTIMENT))
        if ASPECT_SENTIMENT in models.paths:
            self.aspect_network = Network.from_arrays(models.read(ASPECT_SENTIMENT))
        # A model that a user trained has the last word, unless it came with its own extractor.
        self._models, self._extracts = models, models.is_users(EXTRACTOR) or not models.is_users(SENTIMENT)
        self.finder = None
        if ASPECTS in models.paths:
            aspects = AspectList.from_arrays(models.read(ASPECTS))
            self.finder = AspectFinder(aspects, Embeddings(models.read("meanings")))

    def predict(self, batch: LinkedBatch) -> list[SentimentResult | None]:
        if not batch.english.any():
            return [None] * len(batch.articles)
        links, coreference = batch.links, batch.coreference
        masked = mask(batch.texts, links.first, links.last)
        resolved = coreference.clear
        named = masked.position[np.concatenate([links.first, coreference.last[resolved] - 1])]
        positions = np.concatenate([named, masked.bounds[:-1]])
        chances = self.network.chances(masked, positions)
        if self._extracts and batch.effort != "fast":
            _blend(chances, positions, masked, scores_of(batch, self._models).extracted)

        # A sentence has one view of an entity, however often it names it or says "she".
        chains = np.concatenate([batch.chains, batch.chains[coreference.link[resolved]]])
        sentence = owners(masked.bounds)[named]
        view = pair_groups(chains, sentence)
        sizes = np.bincount(view)
        views = np.column_stack([np.bincount(view, column) / sizes for column in chances[: len(named)].T])
        viewed, within = np.empty((2, len(sizes)), np.int32)
        viewed[view], within[view] = chains, sentence
        counts = ~batch.in_boilerplate[masked.position.searchsorted(masked.bounds[:-1])]
        of_mentions = tones_of(views)[view[: len(links.first)]]
        of_entities = _overall(views, counts[within], viewed, len(links.first))[batch.chains]
        of_articles = _overall(chances[len(named) :], counts, _articles(batch, masked), len(batch.articles))

        bounds, tones = batch.first_link.tolist(), (of_articles, of_mentions, of_entities)
        labels, numbers = _by_article(bounds, *map(signs, tones)), _by_article(bounds, *tones)
        each = zip(labels, self._aspects(batch, masked), numbers, batch.english, strict=True)
        return [
            SentimentResult(whole, mentions, entities, aspects, Tones(*own)) if english else None
            for (whole, mentions, entities), aspects, own, english in each
        ]

    @classmethod
    def add_to(cls, record: Record, article: Article, found: SentimentResult | None) -> None:
        mentions, entities = record["mentions"], record["entities"]
        if found is None:
            for each in (record, *mentions, *entities):
                each["sentiment"] = each["tone"] = None
            return
        record["sentiment"], last = SENTIMENTS[found.article], {}
        for at, (mention, sign) in enumerate(zip(mentions, found.mentions, strict=True)):
            mention["sentiment"], last[mention["entity"]] = SENTIMENTS[sign], at
        for entity in entities:
            entity["sentiment"] = SENTIMENTS[found.entities[last[entity["id"]]]]
        if tones := found.tones:
            record["tone"] = tones.article
            for mention, tone in zip(mentions, tones.mentions, strict=True):
                mention["tone"] = tone
            for entity in entities:
                entity["tone"] = tones.entities[last[entity["id"]]]
        for name, sign, field, start, end in found.aspects:
            text, where = article.fields[field][start:end], span(field, start, end)
            aspect: AspectMention = {"aspect": name, **where, "text": text, "sentiment": SENTIMENTS[sign]}
            record.setdefault("aspects", []).append(aspect)

    def _aspects(self, batch: LinkedBatch, masked: Masked) -> list[list[Aspect]]:
        if not self.finder:
            return [[] for _ in batch.articles]
        aspect, first, last = self.finder.find(batch.texts, masked)
        text, start, end = batch.locate(first, last)
        article, field = article_and_field(text)
        names = (self.finder.names[number] for number in aspect.tolist())
        sign = likeliest(self.aspect_network.chances(masked, masked.position[last - 1]))
        found = list(map(Aspect, names, *(column.tolist() for column in (sign, field, start, end))))
        return [found[low:high] for low, high in pairwise(group_offsets(article, len(batch.articles)).tolist())]


def likeliest(chances: Floats) -> Ints:
    """The sign of the likeliest of negative, neutral and positive."""
    sign: Ints = chances.argmax(axis=1) - 1
    return sign


def tones_of(chances: Floats) -> Floats:
    return _rounded(chances[:, 2] - chances[:, 0])


def signs(tones: Floats) -> Ints:
    sign: Ints = np.sign(tones).astype(np.int8) * (np.abs(tones) >= _CLEAR)
    return sign


def _blend(chances: Floats, positions: Ints, masked: Masked, read: Extracted) -> None:
    """Bring the extractor's view into the chances at those positions that it has read."""
    row = np.full(len(masked.word), -1, np.int32)
    theirs = np.concatenate([read.tones, read.sentence_tones])
    row[np.append(masked.position[read.token], masked.position[read.opening] - 1)] = np.arange(len(theirs))
    was_read = np.flatnonzero(row[positions] >= 0)
    chances[was_read] = _FAST_SHARE * chances[was_read] + (1 - _FAST_SHARE) * theirs[row[positions[was_read]]]


def _articles(batch: LinkedBatch, masked: Masked) -> Ints:
    """That of each sentence."""
    opening = np.append(masked.position, len(masked.word) + 1)[article_bounds(batch.texts)] - 1
    return owners(np.searchsorted(masked.bounds, opening))


def _overall(chances: Floats, counts: Bools, owner: Ints, size: int) -> Floats:
    """The mean tone. Praise and blame cancel out, and one harsh sentence among many plain ones decides nothing."""
    weights = counts * (_PLAIN + (1 - _PLAIN) * (1 - chances[:, 1]) ** 2)
    total = np.bincount(owner, weights * (chances[:, 2] - chances[:, 0]), size)
    return _rounded(total / np.bincount(owner, weights, size).clip(_PLAIN))


def _rounded(tones: Floats) -> Floats:
    rounded: Floats = tones.astype(np.float64).round(2) + 0.0  # never -0.0
    return rounded


def _by_article(bounds: list[int], of_articles: Ints | Floats, *of_mentions: Ints | Floats) -> Iterator[Any]:
    mentions, entities = (each.tolist() for each in of_mentions)
    each = zip(of_articles.tolist(), pairwise(bounds), strict=True)
    return ((whole, mentions[first:last], entities[first:last]) for whole, (first, last) in each)
