"""Masked sentences with the sentiments wanted at some of their positions."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from newsgraph.core.arrays import Floats, Ints, offsets, ranges
from newsgraph.core.iterables import batches
from newsgraph.linking.batch import LinkedBatch
from newsgraph.pipeline.pipeline import Pipeline
from newsgraph.stages.sentiment.masking import Masked, mask
from newsgraph.text.articles import BODY, text_number
from newsgraph.text.tokens import CAPITALISED
from newsgraph.training.common.batches import BATCH
from newsgraph.training.sentiment.labels import GoldSentiment

_GRAMMAR = 1  # the rarity up to which a word that starts a target is no name: "He", "The city"


class Examples(NamedTuple):
    key: Ints  # of the word at each position
    bounds: Ints  # the first position of each sentence, and one more
    wanted: Floats  # at each position, the chances of negative, neutral and positive, times its weight. Mostly zeros

    @classmethod
    def of(cls, masked: Masked, wanted: Floats) -> "Examples":
        """Without the sentences that teach nothing."""
        whole = cls(masked.keys[masked.word], masked.bounds, wanted)
        return whole.sentences(np.flatnonzero(np.add.reduceat(wanted.sum(axis=1), masked.bounds[:-1])))

    def masked(self) -> Masked:
        each = np.arange(len(self.key))
        return Masked(self.key, each, self.bounds, each)

    def sentences(self, numbers: Ints) -> "Examples":
        starts, ends = self.bounds[numbers], self.bounds[numbers + 1]
        positions = ranges(starts, ends)
        return Examples(self.key[positions], offsets(ends - starts), self.wanted[positions])


_NONE = Examples(np.zeros(0, np.int64), offsets([]), np.zeros((0, 3), np.float32))


def concatenate(parts: Sequence[Examples]) -> Examples:
    keys, bounds, wanted = zip(*parts, strict=True)
    return Examples(np.concatenate(keys), offsets(np.concatenate(list(map(np.diff, bounds)))), np.concatenate(wanted))


def examples_of(pipeline: Pipeline, labelled: Sequence[GoldSentiment], names: bool) -> Examples:
    parts = [_NONE]
    for some in batches(labelled, BATCH):
        parts.append(Examples.of(*marked(pipeline.linked([gold.article() for gold in some]), some, names)))
    return concatenate(parts)


class PlacedTarget(NamedTuple):
    first: int  # tokens
    last: int
    sign: int
    whole: bool  # whether it is all of its text


def placed_targets(batch: LinkedBatch, labelled: Sequence[GoldSentiment], names: bool = True) -> Iterator[PlacedTarget]:
    """With `names`, a target is the link that overlaps it most, if any does."""
    texts, links = batch.texts, batch.links
    for number, gold in enumerate(labelled):
        origin = texts.first_character[text_number(number, BODY)]
        own = slice(*batch.first_link[number : number + 2])
        for target in gold.targets:
            first = int(np.searchsorted(texts.tokens.end, np.int32(origin + target.start), "right"))
            last = int(np.searchsorted(texts.tokens.start, np.int32(origin + target.end)))
            shared = np.minimum(links.last[own], last) - np.maximum(links.first[own], first)
            if names and not gold.is_whole(target) and shared.max(initial=0) > 0:
                link = own.stop - 1 - shared[::-1].argmax()
                first, last = int(links.first[link]), int(links.last[link])
            if first < last:
                yield PlacedTarget(first, last, target.sign, gold.is_whole(target))


def marked(batch: LinkedBatch, labelled: Sequence[GoldSentiment], names: bool) -> tuple[Masked, Floats]:
    """With `names`, a target that looks like one is masked even if the tagger missed it."""
    texts, targets = batch.texts, list(placed_targets(batch, labelled, names))
    spans = set(zip(batch.links.first.tolist(), batch.links.last.tolist(), strict=True))
    spans |= {
        (first, last) for first, last, _, whole in targets if names and not whole and _looks_like_name(batch, first)
    }
    masked = mask(texts, *_apart(spans))
    wanted = np.zeros((len(masked.word), 3), np.float32)
    for first, last, sign, whole in targets:
        if whole:  # its sentences share it
            start, end = np.searchsorted(masked.bounds, masked.position[[first, last - 1]]) - 1
            wanted[masked.bounds[start : end + 1], sign + 1] = 1 / (end + 1 - start)
        else:
            wanted[masked.position[last - 1], sign + 1] = 1
    return masked, wanted


def _looks_like_name(batch: LinkedBatch, token: int) -> bool:
    word = batch.texts.tokens.word[token]
    return bool(batch.texts.words.case[word] >= CAPITALISED and batch.word_stats.rarity[word] > _GRAMMAR)


def _apart(spans: set[tuple[int, int]]) -> Ints:
    """The firsts and the lasts, in order, of those that overlap no earlier one."""
    kept: list[tuple[int, int]] = []
    for span in sorted(spans):
        if not kept or span[0] >= kept[-1][1]:
            kept.append(span)
    return np.array(kept, np.int64).reshape(-1, 2).T
