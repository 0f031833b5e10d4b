"""What the encoder makes of a candidate: how well the entity fits the words around the name.

It has learned to go by the context and not by the name, so it can tell a stranger from a famous namesake.
"""

import numpy as np

from newsgraph.core.arrays import Floats, Ints, group_max, group_sum, pair_groups, unit
from newsgraph.graph.index.layout import MISSING
from newsgraph.linking.coherence import FirstPass
from newsgraph.linking.features import Features
from newsgraph.linking.inputs import Column

contextual = Features[FirstPass]()


@contextual
def context_fit(p: FirstPass) -> Column:
    """From 0 to 2: one more than the cosine of the context and the entity."""
    return p.fit


@contextual
def context_fit_of_name(p: FirstPass) -> Column:
    """The mean over the places where the encoder read this name."""
    return _mean(p.fit, pair_groups(p.inputs.of_span(p.inputs.same_name), p.inputs.candidates.entity))


@contextual
def context_lead(p: FirstPass) -> Column:
    """How near it comes to the span's candidate that fits best: 1 if it is that one."""
    fit = context_fit_of_name(p)
    return np.where(fit == MISSING, MISSING, 1 + fit - group_max(fit, p.span))


@contextual
def best_context_fit(p: FirstPass) -> Column:
    """Anywhere in the article, under any name."""
    return group_max(p.fit, p.inputs.same_entity)


@contextual
def article_fit(p: FirstPass) -> Column:
    """As `context_fit`, with the contexts of all the article's names together."""
    spans, contexts = p.inputs.spans, p.inputs.contexts
    rows = np.flatnonzero(contexts.read & spans.tagged)
    sums = np.zeros((spans.article.max(initial=0) + 1, contexts.vector.shape[1]), np.float32)
    np.add.at(sums, spans.article[rows], contexts.vector[rows])
    article = p.inputs.of_span(spans.article)
    return np.where(np.isin(article, spans.article[rows]), p.fit_with(unit(sums)[article]), MISSING)


@contextual
def times_read(p: FirstPass) -> Column:
    """How many mentions of this name the encoder read."""
    return p.inputs.of_span(group_sum(p.inputs.contexts.read, p.inputs.same_name))


def _mean(values: Floats, groups: Ints) -> Floats:
    known = values != MISSING
    count = group_sum(known, groups)
    return np.where(count > 0, group_sum(values * known, groups) / np.maximum(count, 1), MISSING)
