"""Find the names in a batch of articles."""

from typing import NamedTuple

import numpy as np

from newsgraph.arrays import Bools, Floats, Ints
from newsgraph.text import crf, suspects
from newsgraph.text.crf import Names
from newsgraph.text.lexicon import Traits
from newsgraph.text.network import Network
from newsgraph.text.suspects import Suspects
from newsgraph.text.tokens import Texts

NO_COUNTS = np.zeros((0, 0), np.float32)


class Tagging(NamedTuple):
    names: Names
    belief: Floats  # each tag's probability; the last row, surely outside, serves the tokens that are no suspects
    row: Ints  # of each token in `belief`, and of one more


def find_suspects(texts: Texts, traits: Traits, hints: Ints) -> Suspects:
    return suspects.describe(texts, suspects.pick(texts, traits, suspects.namelike(texts, traits), hints), hints)


def run_starts(found: Suspects) -> Bools:
    """Whether each suspect starts a run of adjacent ones."""
    starts: Bools = (np.diff(found.token, prepend=-2) != 1) | (np.diff(found.sentence, prepend=-1) != 0)
    return starts


def steps(network: Network) -> Floats:
    return np.exp(network.transitions) * crf.LEGAL


def tag(network: Network, texts: Texts, traits: Traits, hints: Ints) -> Tagging:
    """`hints` gives for each token what the graph knows of it: two bytes, 0 for nothing."""
    found = find_suspects(texts, traits, hints)
    scores = network.forward(suspects.word_features(texts, traits), found).scores
    starts = run_starts(found)
    belief = crf.posteriors(scores, starts, steps(network), NO_COUNTS)
    row = np.full(len(hints) + 1, len(belief), np.int32)
    row[found.token] = np.arange(len(belief))
    outside = np.eye(1, crf.TAGS, crf.OUTSIDE, np.float32)
    return Tagging(crf.decode(belief, found.token, starts), np.concatenate([belief, outside]), row)
