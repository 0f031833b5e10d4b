"""How well a candidate fits the words around its name, by the encoder and by the word embeddings.

The encoder has learned to go by the context and not by the name, so it can tell a stranger from a famous namesake.
The embeddings know less, but of every entity alike, and they see the sentences that the encoder did not read.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from newsgraph.core.arrays import Floats, Ints, group_max, group_sum, offsets, ranges, take, unit
from newsgraph.graph.index.layout import MISSING
from newsgraph.linking.features.registry import Features
from newsgraph.linking.inputs import Column, LinkerInput
from newsgraph.text.articles import article_bounds

if TYPE_CHECKING:
    from newsgraph.encoder.entities import EntityEncoder, EntityVectors

_BEFORE, _AFTER = 8, 10  # tokens around a name


@dataclass
class Fits:
    """A fit runs from 0 to 2: it is one more than a cosine."""

    inputs: LinkerInput
    encoder: "EntityEncoder"

    @cached_property
    def entities(self) -> "EntityVectors":
        entities, which = np.unique(self.inputs.candidates.entity, return_inverse=True)
        return take(self.encoder.vectors(entities), which)

    @cached_property
    def with_context(self) -> Floats:
        return _fit(self.inputs.of_span(self.inputs.contexts.vector), self.entities.context)

    @cached_property
    def with_contexts_of_name(self) -> Floats:
        return self.mean_over_name(self.with_context)

    @cached_property
    def of_stranger(self) -> Floats:
        """The better of an unknown person's and an unknown organization's, over the mentions of each name."""
        e = self.inputs
        fits = [_fit(e.contexts.vector, stranger[None]) for stranger in self.encoder.strangers]
        return e.of_span(_mean(np.maximum(*fits), e.same_name))

    @cached_property
    def embedding_rows(self) -> Ints:
        """Of each token."""
        texts = self.inputs.texts
        return self.encoder.embeddings.rows(texts.words.key)[texts.tokens.word]

    @cached_property
    def with_article_words(self) -> Floats:
        e = self.inputs
        articles = self.encoder.embeddings.of_runs(self.embedding_rows, article_bounds(e.texts))
        return _fit(articles[e.of_span(e.spans.article)], self.entities.words)

    def mean_over_name(self, fits: Floats) -> Floats:
        return _mean(fits, self.inputs.same_meaning)

    def lead(self, fits: Floats) -> Column:
        """How near each comes to the span's candidate that fits best: 1 if it is that one."""
        return np.where(fits == MISSING, MISSING, 1 + fits - group_max(fits, self.inputs.candidates.span))


contextual = Features[Fits]()


@contextual
def context_fit(f: Fits) -> Column:
    """With the encoder's reading of this mention."""
    return f.with_context


@contextual
def context_fit_of_name(f: Fits) -> Column:
    """The mean over the places where the encoder read this name."""
    return f.with_contexts_of_name


@contextual
def context_lead(f: Fits) -> Column:
    return f.lead(f.with_contexts_of_name)


@contextual
def best_context_fit(f: Fits) -> Column:
    """Anywhere in the article, under any name."""
    return group_max(f.with_context, f.inputs.same_entity)


@contextual
def stranger_fit(f: Fits) -> Column:
    """How well the name's contexts suit someone who is in no graph, as a spokesman or a local firm."""
    return f.of_stranger


@contextual
def lead_over_stranger(f: Fits) -> Column:
    """Above 2 if the entity fits better than a stranger."""
    return np.where(f.of_stranger == MISSING, MISSING, 2 + f.with_contexts_of_name - f.of_stranger)


@contextual
def article_fit(f: Fits) -> Column:
    """As `context_fit`, with the contexts of all the article's names together."""
    spans, contexts = f.inputs.spans, f.inputs.contexts
    rows = np.flatnonzero(contexts.read & spans.tagged)
    sums = np.zeros((spans.article.max(initial=0) + 1, contexts.vector.shape[1]), np.float32)
    np.add.at(sums, spans.article[rows], contexts.vector[rows])
    return _fit(unit(sums)[f.inputs.of_span(spans.article)], f.entities.context)


@contextual
def times_read(f: Fits) -> Column:
    """How many mentions of this name the encoder read."""
    return f.inputs.of_span(group_sum(f.inputs.contexts.read, f.inputs.same_name))


@contextual
def topic_fit(f: Fits) -> Column:
    """Of the article's words with those of its description and its neighbours' names."""
    return f.with_article_words


@contextual
def topic_lead(f: Fits) -> Column:
    return f.lead(f.with_article_words)


@contextual
def nearby_words_fit(f: Fits) -> Column:
    """The same with the words on either side of the name's mentions."""
    spans, which = np.unique(f.inputs.candidates.span, return_inverse=True)
    first, last, article = (column[spans] for column in f.inputs.spans[:3])
    bounds = article_bounds(f.inputs.texts)
    start, end = np.maximum(first - _BEFORE, bounds[article]), np.minimum(last + _AFTER, bounds[article + 1])
    tokens = ranges(np.stack([start, last], axis=1).ravel(), np.stack([first, end], axis=1).ravel())
    nearby = f.encoder.embeddings.of_runs(f.embedding_rows[tokens], offsets(first - start + end - last))
    return f.mean_over_name(_fit(nearby[which], f.entities.words))


def _fit(first: Floats, second: Floats) -> Floats:
    """Of rows that have a length of 1, or are zeros where nothing is known."""
    cosine = (first * second).sum(axis=1)
    return np.where(cosine == 0, MISSING, 1 + cosine).round(3)


def _mean(values: Floats, groups: Ints) -> Floats:
    known = values != MISSING
    count = group_sum(known, groups)
    return np.where(count > 0, group_sum(values * known, groups) / np.maximum(count, 1), MISSING)
