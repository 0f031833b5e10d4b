"""Whether one series goes with another, and whether it helps to forecast it."""

from typing import NamedTuple

import numpy as np
from scipy import stats

from newsgraph.core.arrays import Floats, Ints

FEWEST_PAIRS, FEWEST_TESTED = 8, 20
_MEANS = (1, 2, 5, 22)  # a series' own past is its mean over so many rows
_WARM_UP = 0.12  # the share of the rows that are only learnt from
_RIDGE = 0.01
_Z_95 = float(stats.norm.ppf(0.975))


class Backtest(NamedTuple):
    gain: float  # the share of the squared error that the signal takes away
    p: float  # of as good a result if it were useless


def lagged(values: Floats, lag: int) -> Floats:
    """Each row has the value of so many rows earlier, or NaN."""
    earlier = np.arange(len(values)) - lag
    return np.where((earlier >= 0) & (earlier < len(values)), np.take(values, earlier, mode="clip"), np.nan)


def correlation(one: Floats, other: Floats) -> tuple[float, float, float] | None:
    """Pearson's r with its 95% interval. Smooth series hold fewer independent values, by Bartlett's formula."""
    both = ~np.isnan(one)
    if (count := both.sum()) < FEWEST_PAIRS or not (np.ptp(one[both]) and np.ptp(other[both])):
        return None
    one, other = _standard(one[both]), _standard(other[both])
    lags = np.arange(1, count // 5 + 1)
    first, second = (np.fft.irfft(abs(np.fft.rfft(it, 2 * count)) ** 2)[lags] / count for it in (one, other))
    independent = count / max(1, 1 + 2 * first @ second)
    r = float(np.clip(one @ other / count, -0.9999, 0.9999))
    margin = _Z_95 / np.sqrt(max(independent - 3, 0.1))
    return r, float(np.tanh(np.arctanh(r) - margin)), float(np.tanh(np.arctanh(r) + margin))


def _standard(values: Floats) -> Floats:
    """A missing one is the mean."""
    standard: Floats = np.nan_to_num((values - np.nanmean(values)) / np.nanstd(values))
    return standard


class WalkForward:
    """Each row is forecast by least squares on the rows before it: from the series' own past, and with a signal."""

    def __init__(self, values: Floats, seasons: Ints, skipped: int) -> None:
        """`seasons` are weekdays, or all the same. The `skipped` rows lack a lagged signal."""
        rows, sums = np.arange(len(values)), np.append(0, np.cumsum(values - values[0]))
        last, *means = ((sums[rows] - sums[np.maximum(rows - it, 0)]) / np.clip(rows, 1, it) for it in _MEANS)
        scale, self._rows = np.diff(values).std() or 1, slice(max(skipped, 2), None)
        own = np.column_stack([last, *(mean - last for mean in means)]) / scale
        self._past = np.column_stack([own, seasons[:, None] == np.unique(seasons)])[self._rows]
        self._changes = ((values - values[0] - last) / scale)[self._rows]
        self._start = max(int(_WARM_UP * len(self._changes)), 3 * self._past.shape[1])
        self.is_possible = len(self._changes) - self._start >= FEWEST_TESTED
        self._errors = self._errors_with(self._past) if self.is_possible else np.zeros(0)

    def backtest(self, signal: Floats) -> Backtest | None:
        """Clark and West's test, which allows for the noise that a further coefficient brings."""
        signal = signal[self._rows]
        if not self.is_possible or np.isnan(signal).all() or not np.nanstd(signal) or not self._errors.any():
            return None
        errors = self._errors_with(np.column_stack([self._past, _standard(signal)]))
        gain, shifts = 1 - errors @ errors / (self._errors @ self._errors), self._errors - errors
        t = self._errors @ shifts / (np.linalg.norm(errors * shifts) or 1)  # whose error may differ from row to row
        return Backtest(float(gain), float(stats.t.sf(t, len(shifts) - 1)) if gain > 0 else 1.0)

    def _errors_with(self, inputs: Floats) -> Floats:
        before = slice(self._start - 1, -1)
        squares = np.cumsum(inputs[:, :, None] * inputs[:, None], axis=0)[before] + _RIDGE * np.eye(inputs.shape[1])
        weights = np.linalg.solve(squares, np.cumsum(inputs * self._changes[:, None], axis=0)[before, :, None])
        errors: Floats = self._changes[self._start :] - (weights[..., 0] * inputs[self._start :]).sum(axis=1)
        return errors
