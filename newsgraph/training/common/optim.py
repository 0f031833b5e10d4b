"""Gradient descent for the networks that are trained without torch."""

from collections.abc import Iterable, Sequence

import numpy as np

from newsgraph.core.arrays import Floats
from newsgraph.core.kernels import no_alloc


def schedule(step: int, steps: int, warm_up: int, slope: float) -> float:
    """The share of the learning rate: it rises over `warm_up` steps, and falls to 0 over the last 1/`slope` of all."""
    return min((step + 1) / warm_up, 1.0, slope * (1 - step / steps))


class Adam:
    """With decoupled weight decay. It changes the parameters in place, which may each have their own rate."""

    def __init__(
        self, parameters: Sequence[Floats], rate: float | Sequence[float], decay: float = 0.02, epsilon: float = 1e-5
    ) -> None:
        self.parameters, self.decay, self.epsilon = parameters, decay, epsilon
        self.rates = np.broadcast_to(rate, len(parameters)).tolist()
        self.moments = [np.zeros((2, parameter.size), np.float32) for parameter in parameters]

    def step(self, gradients: Iterable[Floats], share: float) -> None:
        for values, gradient, moments, rate in zip(self.parameters, gradients, self.moments, self.rates, strict=True):
            _step(values.reshape(-1), gradient.reshape(-1), moments, rate * share, self.decay, self.epsilon)


@no_alloc
def _step(values: Floats, gradient: Floats, moments: Floats, rate: float, decay: float, epsilon: float) -> None:
    """Epsilon is added as the moments are updated, which also keeps them from decaying into slow denormals."""
    mean, square, floor = moments[0], moments[1], np.float32(0.01 * epsilon**2)
    for at in range(len(values)):
        mean[at] += np.float32(0.1) * (gradient[at] - mean[at]) + np.float32(1e-20)
        square[at] += np.float32(0.01) * (gradient[at] * gradient[at] - square[at]) + floor
        values[at] -= np.float32(rate) * (mean[at] / np.sqrt(square[at]) + np.float32(decay) * values[at])
