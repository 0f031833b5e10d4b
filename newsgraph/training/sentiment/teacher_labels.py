"""The unlabelled sentences that the teacher is asked about, and what the small model takes from its answers."""

from typing import NamedTuple

import numpy as np

from newsgraph.core.arrays import Bools, Floats, Ints, offsets, owners, ranges
from newsgraph.core.records import TYPES
from newsgraph.linking.batch import LinkedBatch
from newsgraph.stages.sentiment.masking import NAME, SENTENCE, mask
from newsgraph.text.alphabet import keys_of
from newsgraph.text.articles import TITLE, article_and_field
from newsgraph.text.tokens import SMALL
from newsgraph.training.sentiment.examples import Examples
from newsgraph.training.sentiment.teacher import Sentence, spelled

_LENGTHS = range(5, 51)  # of a sentence
_WHERE = keys_of("in at near outside across from to around throughout of")


class TeacherInput(NamedTuple):
    sentences: list[Sentence]
    key: Ints
    weight: Floats  # of the answer at each position
    setting: Bools  # a name that only sets the scene: "in Ohio", "a Dutch court"

    def examples(self, chances: Floats) -> Examples:
        """The labelled sets have no such names, so the teacher never learned that they are neutral."""
        chances = np.where(self.setting[:, None], np.array([0, 1, 0], np.float32), chances)
        return Examples(self.key, offsets(list(map(len, self.sentences))), chances * self.weight[:, None])


def teacher_input(batch: LinkedBatch, share: float, word_weight: float) -> TeacherInput:
    """Every headline, and a share of the other sentences. `word_weight` is for common words, which may be aspects."""
    texts, links = batch.texts, batch.links
    masked = mask(texts, links.first, links.last)
    key, weight = masked.keys[masked.word], np.zeros(len(masked.word), np.float32)
    common = (texts.words.case == SMALL) & (batch.word_stats.rarity >= 2)
    weight[masked.position[common[texts.tokens.word]]] = word_weight
    weight[masked.position[batch.coreference.last - 1]] = weight[masked.word == SENTENCE] = 0.6
    weight[masked.word == NAME] = 1
    setting, positions = np.zeros(len(key), np.bool_), masked.position[links.first]
    located = (links.type == TYPES.index("location")) & np.isin(key[positions - 1], _WHERE)
    setting[positions] = located | (links.type == TYPES.index("other"))

    starts, ends = masked.bounds[:-1], masked.bounds[1:]
    named = np.bincount(owners(masked.bounds), masked.word == NAME) > 0
    opening = np.searchsorted(masked.position, starts)
    titles = article_and_field(np.searchsorted(texts.first_token, opening, "right") - 1)[1] == TITLE
    drawn = np.random.default_rng(0).random(len(starts)) < np.where(named, share, share**1.5)
    chosen = np.flatnonzero((drawn | titles) & np.isin(ends - starts, _LENGTHS))
    kept, sentences = ranges(starts[chosen], ends[chosen]), spelled(batch, masked)
    return TeacherInput([sentences[at] for at in chosen], key[kept], weight[kept], setting[kept])
