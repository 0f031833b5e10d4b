"""How many articles to expect on a day: a smoothed level times its weekday's factor, as a negative binomial."""

from typing import NamedTuple

import numpy as np
from scipy.signal import lfilter
from scipy.stats import nbinom

from newsgraph.core.arrays import Floats, Ints

COVERAGE = 0.8
_POWER = 0.75  # of the counts, so that a burst does not raise the level for weeks
_DAYS, _WEEKS = 45, 30  # half-lives of the level and of the weekday factors
_RECENT, _OF_RECENT = 1.5, 0.2  # the half-life of a second level, and its share
_PRIOR = 0.05  # articles that are added to a weekday's and to the mean
_WILDEST = 9  # the squared standard error from which a day counts no more towards the spread


class Forecast(NamedTuple):
    """Of each day from the days before it. The first two weeks have too little to go by."""

    expected: Floats
    mean: Floats  # of the distribution. Bursts put it above what is `expected`
    dispersion: Floats  # its variance over its mean

    def interval(self) -> tuple[Ints, Ints]:
        """Counts are whole, so the bounds of the two tails hold too much. They close in while that is nearer."""
        tail, shape = (1 - COVERAGE) / 2, self._shape
        low, high = (nbinom.ppf(share, *shape).astype(int) for share in (tail, 1 - tail))
        for _ in range(2):
            at_low, at_high = nbinom.pmf([low, high], *shape)
            excess = nbinom.cdf(high, *shape) - nbinom.cdf(low - 1, *shape) - COVERAGE
            closes = (low < high) & (np.minimum(at_low, at_high) < 2 * excess)
            low, high = low + (closes & (at_low < at_high)), high - (closes & (at_low >= at_high))
        return low, high

    def surprise(self, counts: Ints) -> Floats:
        """The probability of a count as far out as each, on its side."""
        chance: Floats = np.minimum(nbinom.cdf(counts, *self._shape), nbinom.sf(counts - 1, *self._shape))
        return chance

    @property
    def _shape(self) -> tuple[Floats, Floats]:
        return self.mean / (self.dispersion - 1), 1 / self.dispersion


def forecast(counts: Ints, ahead: int) -> Forecast:
    """For these days, of which there are at least 14, and for so many after them."""
    damped, days = counts**_POWER, np.arange(len(counts) + ahead)
    factors = np.empty(len(counts))
    for weekday in range(7):
        factors[weekday::7] = _mean(damped[weekday::7], _WEEKS)
    factors = (factors + _PRIOR) / (_mean(damped, 7 * _WEEKS) + _PRIOR)
    yesterday = np.clip(days - 1, 0, len(counts) - 1)
    factor = np.where(days < 7, 1, factors[np.maximum(yesterday - (yesterday - days) % 7, 0)])
    recent, lasting = (_mean(damped, half) / _mean(factor[: len(counts)], half) for half in (_RECENT, _DAYS))
    expected = ((_OF_RECENT * recent + (1 - _OF_RECENT) * lasting)[yesterday] * factor) ** (1 / _POWER)

    bias = (_mean(counts, 2 * _DAYS) + _PRIOR) / (_mean(expected[: len(counts)], 2 * _DAYS) + _PRIOR)
    mean = np.maximum(expected * bias[yesterday], _PRIOR)
    squares = (counts - mean[: len(counts)]) ** 2 / mean[: len(counts)]
    squares = np.minimum(squares, _WILDEST * np.sqrt(1 + mean[: len(counts)]))
    return Forecast(expected, mean, np.maximum(_mean(squares, _DAYS)[yesterday], 1.05))


def _mean(values: Floats | Ints, half_life: float) -> Floats:
    """Exponentially weighted, up to and including each."""
    sums, weights = lfilter([1], [1, -(0.5 ** (1 / half_life))], [values, np.ones(len(values))])
    mean: Floats = sums / weights
    return mean
