"""The sentiment stage: towards each mention, each entity and each aspect, and of the whole article."""

from itertools import pairwise
from typing import ClassVar

import numpy as np

from newsgraph.core.arrays import Floats, Ints, group_offsets, owners, pair_groups
from newsgraph.core.findings import SENTIMENTS, Aspect, SentimentResult, Tones
from newsgraph.core.record_types import AspectMention, Record
from newsgraph.core.records import Article
from newsgraph.linking.batch import LinkedBatch
from newsgraph.linking.coreference import UNRESOLVED
from newsgraph.models import Models
from newsgraph.stages.base import Stage
from newsgraph.stages.mentions import span
from newsgraph.stages.sentiment.aspects import AspectFinder, AspectList
from newsgraph.stages.sentiment.masking import Masked, mask
from newsgraph.stages.sentiment.network import Network
from newsgraph.text.articles import article_and_field, article_bounds
from newsgraph.text.embeddings import Embeddings

SENTIMENT, ASPECT_SENTIMENT, ASPECTS = "sentiment", "aspect-sentiment", "aspects"  # model files
# An entity or an article has a sentiment if its sentences' come to `threshold * sentences ** growth`.
_ENTITY_THRESHOLD, _ENTITY_GROWTH = 0.33, 0.6
_ARTICLE_THRESHOLD, _ARTICLE_GROWTH = 0.33, 0.75


class SentimentStage(Stage):
    name = "sentiment"
    tasks: ClassVar = {it: f"newsgraph.training.sentiment.evaluate:evaluate_{it}" for it in ("sentiment", "aspects")}

    def __init__(self, models: Models) -> None:
        self.network = self.aspect_network = Network.from_arrays(models.read(SENTIMENT))
        if ASPECT_SENTIMENT in models.paths:
            self.aspect_network = Network.from_arrays(models.read(ASPECT_SENTIMENT))
        self.finder = None
        if ASPECTS in models.paths:
            aspects = AspectList.from_arrays(models.read(ASPECTS))
            self.finder = AspectFinder(aspects, Embeddings(models.read("meanings")))

    def predict(self, batch: LinkedBatch) -> list[SentimentResult | None]:
        if not batch.english.any():
            return [None] * len(batch.articles)
        links, coreference = batch.links, batch.coreference
        masked = mask(batch.texts, links.first, links.last)
        resolved = coreference.link != UNRESOLVED
        positions = masked.position[np.concatenate([links.first, coreference.last[resolved] - 1])]
        chances = self.network.chances(masked, np.concatenate([positions, masked.bounds[:-1]]))

        # A sentence has one view of an entity, however often it names it or says "she".
        chains = np.concatenate([batch.chains, batch.chains[coreference.link[resolved]]])
        view = pair_groups(chains, owners(masked.bounds)[positions])
        sizes = np.bincount(view)
        views = np.column_stack([np.bincount(view, column) / sizes for column in chances[: len(positions)].T])
        viewed = np.empty(len(sizes), np.int32)
        viewed[view] = chains
        of_mentions = views[view[: len(links.first)]]
        of_chains = _overall(views, viewed, len(links.first), _ENTITY_THRESHOLD, _ENTITY_GROWTH)
        entities, entity_tones = (each[batch.chains].tolist() for each in of_chains)
        mentions, tones = signs(of_mentions).tolist(), _rounded(of_mentions[:, 2] - of_mentions[:, 0]).tolist()

        articles, article_tones = (each.tolist() for each in _of_articles(batch, masked, chances[len(positions) :]))
        own, aspects = [slice(*each) for each in pairwise(batch.first_link.tolist())], self._aspects(batch, masked)
        return [
            SentimentResult(
                articles[at],
                mentions[it],
                entities[it],
                aspects[at],
                Tones(article_tones[at], tones[it], entity_tones[it]),
            )
            if batch.english[at]
            else None
            for at, it in enumerate(own)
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
        sign = signs(self.aspect_network.chances(masked, masked.position[last - 1]))
        found = list(map(Aspect, names, *(column.tolist() for column in (sign, field, start, end))))
        return [found[low:high] for low, high in pairwise(group_offsets(article, len(batch.articles)).tolist())]


def signs(chances: Floats) -> Ints:
    likeliest: Ints = chances.argmax(axis=1) - 1
    return likeliest


def _of_articles(batch: LinkedBatch, masked: Masked, chances: Floats) -> tuple[Ints, Floats]:
    """From the chances of its sentences."""
    opening = np.append(masked.position, len(masked.word) + 1)[article_bounds(batch.texts)] - 1
    article = owners(np.searchsorted(masked.bounds, opening))
    return _overall(chances, article, len(batch.articles), _ARTICLE_THRESHOLD, _ARTICLE_GROWTH)


def _overall(chances: Floats, owner: Ints, count: int, threshold: float, growth: float) -> tuple[Ints, Floats]:
    """Praise and blame cancel out, and one harsh sentence among many plain ones decides nothing."""
    balance = np.bincount(owner, signs(chances) * np.maximum(chances[:, 0], chances[:, 2]), count)
    clear = np.abs(balance) >= threshold * np.bincount(owner, minlength=count) ** growth
    overall: Ints = np.sign(balance).astype(np.int8) * clear
    tone = np.bincount(owner, chances[:, 2] - chances[:, 0], count) / np.bincount(owner, minlength=count).clip(1)
    return overall, _rounded(tone)


def _rounded(tones: Floats) -> Floats:
    rounded: Floats = tones.astype(np.float64).round(2) + 0.0  # never -0.0
    return rounded
