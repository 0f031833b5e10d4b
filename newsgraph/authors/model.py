"""The model of an (author, topic) pair.

The bags are averaged, each by its weight and by how much it holds for this author, together with the topic's share
among all authors. So an empty bag costs nothing, and every score is the sum of its reasons. A logistic curve then makes
a probability of that average.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logit

from newsgraph.authors.bags import Bag
from newsgraph.authors.matrices import Matrix, scaled, total
from newsgraph.core.arrays import Floats, Ints, owners

_HALF_FULL = 2.0  # things in a bag that has half its weight, until learned
_TRUST = 1.0  # in the defaults, against that in the examples of one author
_EDGE = 1e-4


@dataclass
class PairModel:
    prior: Floats  # by topic
    bags: dict[tuple[str, str], tuple[float, float]] = field(default_factory=dict)  # the weight and when half full
    curve: tuple[float, float, float] = (1.0, 0.0, 0.0)  # for the average, for the prior, and a constant

    def setting(self, bag: Bag) -> tuple[float, float]:
        return self.bags.get((bag.source.name, bag.network), (bag.source.weight, _HALF_FULL))

    def weights(self, bags: Sequence[Bag], authors: Ints | slice) -> Floats:
        """Bags by authors. What a column lacks of 1 is the prior's."""
        weight, half = np.array([self.setting(bag) for bag in bags]).T[:, :, None]
        sizes = np.array([bag.mass[authors] for bag in bags])
        held = weight * sizes / (sizes + half)
        return np.asarray(held / (held.sum(axis=0) + 1), np.float32)

    def scores(self, shares: Sequence[Matrix], weights: Floats) -> Matrix:
        """Authors by topics, for the pairs that any bag holds."""
        scores = total(list(map(scaled, shares, weights)))
        prior = self.prior[scores.indices]
        average = scores.data + (1 - weights.sum(axis=0))[owners(scores.indptr)] * prior
        scores.data = expit(self.curve[0] * _odds(average) + self.curve[1] * _odds(prior) + self.curve[2])
        return scores


def _odds(share: Floats) -> Any:
    return logit(share * (1 - 2 * _EDGE) + _EDGE)


def learn(bags: Sequence[Bag], authors: Ints, targets: Matrix, importance: Floats, prior: Floats) -> PairModel:
    """The model under which these authors' targets, a row for each, are likeliest. No bag may have seen them.

    `importance` is how much each author's targets count.
    """
    model, shares = PairModel(prior), [bag.shares(authors) for bag in bags]
    pairs = total(shares).tocoo()
    row, topic = pairs.row, pairs.col
    if not len(row):
        return model
    held, wanted = np.array([each[row, topic] for each in shares]), targets[row, topic]
    sizes, base = np.array([bag.mass[authors] for bag in bags], float), prior[topic].astype(float)
    start = np.concatenate([np.log([model.setting(bag) for bag in bags]).T.ravel(), model.curve])
    base_odds = _odds(base)

    def loss(settings: Floats) -> tuple[float, Floats]:
        (weight, half), curve = np.exp(settings[:-3]).reshape(2, -1, 1), settings[-3:]
        votes = weight * sizes / (sizes + half)
        whole = (votes.sum(axis=0) + 1)[row]
        average = (sum(vote[row] * share for vote, share in zip(votes, held, strict=True)) + base) / whole
        odds = _odds(average)
        logits = curve[0] * odds + curve[1] * base_odds + curve[2]
        errors = importance[row] * (expit(logits) - wanted)
        slope = errors * curve[0] / (expit(odds) * expit(-odds) * whole)
        by_vote = votes * [np.bincount(row, slope * (share - average), len(authors)) for share in held]
        by_curve = [errors @ odds, errors @ base_odds, errors.sum()]
        gradient = np.concatenate([by_vote.sum(axis=1), -(by_vote * half / (sizes + half)).sum(axis=1), by_curve])
        strayed = settings - start
        value = importance[row] @ (np.logaddexp(0, logits) - wanted * logits) + _TRUST * strayed @ strayed / 2
        return value / len(authors), (gradient + _TRUST * strayed) / len(authors)

    bounds = [(-10, 10)] * (len(start) - 3) + [(0.2, 10), (None, None), (None, None)]
    found = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds, options={"maxiter": 60}).x
    settings = np.exp(found[:-3]).reshape(2, -1).T.tolist()
    named = {(bag.source.name, bag.network): tuple(each) for bag, each in zip(bags, settings, strict=True)}
    return PairModel(prior, named, tuple(found[-3:].tolist()))
