"""Two short sentences joined into one, so that the model learns to keep each clause's sentiment to its own names."""

import numpy as np

from newsgraph.core.arrays import offsets
from newsgraph.stages.sentiment.masking import MARKS, NAME
from newsgraph.text.tokens import tokenise
from newsgraph.training.sentiment.examples import Examples

_JOINTS = ", but", "but", ", while", "while", ", whereas", ";", ", and", ", yet", ", although"
_SHORT = 16  # positions


def contrasts(examples: Examples, count: int) -> Examples:
    """From pairs of those that have a name near their start. The joined sentence as a whole has no label."""
    random, texts = np.random.default_rng(0), tokenise([".", *_JOINTS])
    stop, *joints = np.split(texts.words.key[texts.tokens.word], texts.first_token[1:-1])
    starts, ends = examples.bounds[:-1], examples.bounds[1:]
    named = (examples.key[np.minimum(starts[:, None] + [1, 2], ends[:, None] - 1)] == MARKS[NAME]).any(axis=1)
    keys, wanted = [], []
    for first, second in random.choice(np.flatnonzero(named & (ends - starts <= _SHORT)), (count, 2)):
        before = slice(starts[first], ends[first] - (examples.key[ends[first] - 1] == stop[0]))
        after, joint = slice(starts[second] + 1, ends[second]), joints[random.integers(len(joints))]
        keys.append(np.concatenate([examples.key[before], joint, examples.key[after]]))
        wanted.append(np.concatenate([examples.wanted[before], np.zeros((len(joint), 3), "f"), examples.wanted[after]]))
        wanted[-1][0] = 0
    return Examples(np.concatenate(keys), offsets(list(map(len, keys))), np.concatenate(wanted))
