"""Learn which words a user's key phrases favour, and which they shun."""

from collections.abc import Sequence

import numpy as np

from newsgraph.core.arrays import Ints
from newsgraph.models import Arrays
from newsgraph.stages.keywords import HEAD, MODIFIER, UNSEEN
from newsgraph.text.tokens import SIGN
from newsgraph.training.common.labelled_articles import Labelled
from newsgraph.training.phrases.shipped import tokens_of

_PRIOR = 1.0  # articles' worth of trust in a word's present weight
_SURE = 2  # phrases in which a word has a role, for it to be given that role


def reweighed(keywords: Arrays, labelled: Sequence[Labelled]) -> Arrays:
    """A word gains as more of the articles that have it choose it than its weight predicts."""
    prints, _, article = tokens_of([f"{each.article.title or ''}\n{each.article.text}" for each in labelled])
    chosen, case, chooser = tokens_of([" | ".join([*each.labels, ""]) for each in labelled])
    known = np.union1d(keywords["fingerprint"], np.concatenate([prints, chosen]))
    shipped, choice = np.searchsorted(known, keywords["fingerprint"]), np.searchsorted(known, chosen)
    weight, role = (np.full(len(known), value) for value in UNSEEN)
    weight[shipped], role[shipped] = keywords["weight"], keywords["role"]

    def count(words: Ints) -> Ints:
        return np.bincount(words, minlength=len(known))

    met = np.unique(np.searchsorted(known, prints) << 32 | article)
    seen, taken = count(met >> 32), count(np.intersect1d(met, choice << 32 | chooser) >> 32) * (weight > 0)
    expected = seen * weight * taken.sum() / max((seen * weight).sum(), 1)
    weight = weight * np.sqrt((taken + _PRIOR) / (expected + _PRIOR))
    last = np.roll(case == SIGN, -1) & np.roll(chosen != chosen[0], -1)  # before a sign, but not a hyphen
    role |= HEAD * (count(choice[last]) >= _SURE) | MODIFIER * (count(choice[~last]) >= _SURE)
    kept = np.isin(known, keywords["fingerprint"]) | (seen > 1)
    return {
        "fingerprint": known[kept],
        "weight": np.rint(weight).clip(max=np.iinfo(np.uint16).max).astype(np.uint16)[kept],
        "role": role.astype(np.uint8)[kept],
    }
