"""A linear-chain conditional random field over runs of tokens, each run between two that are no names."""

from typing import NamedTuple

import numpy as np

from newsgraph.core.arrays import Bools, Floats, Ints
from newsgraph.core.kernels import inlined, kernel
from newsgraph.core.records import TYPES

KINDS = len(TYPES)
OUTSIDE, BEGINS, CONTINUES = 0, 1, 1 + KINDS  # add a type's position to the last two
TAGS = 1 + 2 * KINDS
_FLOOR = np.float32(-25)  # the most by which a tag's score may lie under the best

# From tag to tag: a name can only continue with its own type.
LEGAL = np.ones((TAGS, TAGS), np.float32)
LEGAL[:, CONTINUES:] = np.vstack([np.zeros(KINDS), np.eye(KINDS), np.eye(KINDS)])


class Names(NamedTuple):
    first: Ints  # a token
    last: Ints
    type: Ints
    score: Floats


@kernel
def posteriors(scores: Floats, starts: Bools, steps: Floats, step_counts: Floats) -> Floats:
    """Each tag's probability at each token, by forward-backward.

    `steps` are the factors from tag to tag. `step_counts`, unless empty, gains the expected number of each.
    """
    count = len(scores)
    likelihood, belief = np.empty((count, TAGS), np.float32), np.zeros((count, TAGS), np.float32)
    for token in range(count):
        best = scores[token, 0]
        for tag in range(TAGS):
            best = max(best, scores[token, tag])
        for tag in range(TAGS):
            likelihood[token, tag] = np.exp(max(scores[token, tag] - best, _FLOOR))
        for before in range(1 if starts[token] else TAGS):
            weight = np.float32(1) if starts[token] else belief[token - 1, before]
            for tag in range(TAGS):
                belief[token, tag] += weight * steps[before, tag]
        _reweight(belief[token], likelihood[token])
    ahead, behind = np.empty(TAGS, np.float32), np.empty(TAGS, np.float32)
    for token in range(count - 1, -1, -1):
        if token + 1 == count or starts[token + 1]:
            ahead[:] = 0
            ahead[OUTSIDE] = 1
        total = np.float32(0)
        for tag in range(TAGS):
            onward = np.float32(0)
            for after in range(TAGS):
                onward += steps[tag, after] * ahead[after]
            behind[tag] = onward
            total += onward * belief[token, tag]
        for tag in range(len(step_counts)):
            for after in range(TAGS):
                step_counts[tag, after] += belief[token, tag] * steps[tag, after] * ahead[after] / total
        _reweight(belief[token], behind)
        for tag in range(TAGS):
            ahead[tag] = behind[tag]
        _reweight(ahead, likelihood[token])
        if starts[token] and len(step_counts):
            for tag in range(TAGS):
                step_counts[OUTSIDE, tag] += belief[token, tag]
    return belief


@inlined
def _reweight(shares: Floats, weights: Floats) -> None:
    """Multiply the shares of the tags by weights, in place, so that they again add up to 1."""
    total = np.float32(0)
    for tag in range(TAGS):
        shares[tag] *= weights[tag]
        total += shares[tag]
    scale = np.float32(1) / total
    for tag in range(TAGS):
        shares[tag] = shares[tag] * scale + np.float32(1e-12)  # or a long run of unlikely tags could leave 0 / 0


@inlined
def chance(belief: Floats, row: int, role: int) -> float:
    """That a token BEGINS or CONTINUES a name of any type."""
    total = np.float32(0)
    for kind in range(KINDS):
        total += belief[row, role + kind]
    return float(total)


@kernel
def decode(belief: Floats, tokens: Ints, starts: Bools) -> Names:
    """Where a name is, then which type: an uncertain type does not lose a name."""
    count = len(tokens)
    row = found = 0
    first, last, type = np.empty(count, np.int64), np.empty(count, np.int64), np.empty(count, np.int8)
    score, votes = np.ones(count, np.float32), np.empty(KINDS, np.float32)
    while row < count:
        if belief[row, OUTSIDE] >= 0.5:
            row += 1
            continue
        first[found] = tokens[row]
        votes[:] = 0
        while True:
            for kind in range(KINDS):
                votes[kind] += belief[row, BEGINS + kind] + belief[row, CONTINUES + kind]
            score[found] = min(score[found], 1 - belief[row, OUTSIDE])
            row += 1
            if row == count or starts[row] or belief[row, OUTSIDE] >= 0.5:
                break
            if chance(belief, row, CONTINUES) < chance(belief, row, BEGINS):
                break
        last[found], type[found] = tokens[row - 1] + 1, votes.argmax()
        found += 1
    return Names(first[:found], last[:found], type[:found], score[:found])


def consistent(scores: Floats, starts: Bools) -> Floats:
    """The tags' probabilities from log-probabilities of each token alone, among the taggings that are legal."""
    return posteriors(scores, starts, LEGAL, np.zeros((0, 0), np.float32))
