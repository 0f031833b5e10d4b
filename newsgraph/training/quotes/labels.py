"""Passages whose quotations and pronouns a language model labelled. The labels are offsets, without text."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec
import numpy as np
from msgspec import Struct
from xopen import xopen

from newsgraph.core.arrays import Bools, Ints
from newsgraph.linking.batch import LinkedBatch
from newsgraph.models.ranking import Choices
from newsgraph.text.articles import BODY, text_number
from newsgraph.training.common.everyday_news import Split, read_articles
from newsgraph.training.common.gold import Gold

LABELS = Path(__file__).parent
Kind = Literal["quotes", "pronouns"]


class Label(Struct, array_like=True):
    """What stands between quotation marks, or a pronoun or a description."""

    start: int
    end: int
    name: tuple[int, int] | None  # where the article names who is meant. None if it does not, or nobody is
    optional: bool = False  # no answer is right or wrong


class Passage(Struct):
    file: str  # in the data folder
    id: str | int
    start: int
    end: int
    quotes: list[Label]
    pronouns: list[Label]


class Labelled(NamedTuple):
    article: Gold
    passage: Passage


def read_labelled(folder: Path, split: Split) -> Iterator[Labelled]:
    """Those whose articles the data folder has."""
    by_file: dict[str, dict[str | int, Passage]] = defaultdict(dict)
    with xopen(LABELS / f"model-labelled.{split}.jsonl.gz", "rb", threads=0) as lines:
        for passage in map(msgspec.json.Decoder(Passage).decode, lines):
            by_file[passage.file][passage.id] = passage
    for file, by_id in sorted(by_file.items()):
        yield from (Labelled(each, by_id[each.id]) for each in read_articles(folder / file) if each.id in by_id)


class Judge:
    """Holds a batch's answers against the labels of its articles."""

    def __init__(self, batch: LinkedBatch, passages: Sequence[Passage]) -> None:
        self.batch, self.passages = batch, passages
        self.text, self.start, self.end = batch.locate(batch.links.first, batch.links.last)
        self.fullest: dict[int, set[str]] = defaultdict(set)  # the words of each chain's longest name
        for chain, text, start, end in zip(batch.chains.tolist(), self.text, self.start, self.end, strict=True):
            words = _words(batch.articles[text // 2].fields[text % 2][start:end])
            self.fullest[chain] = max(self.fullest[chain], words, key=len)

    def labels_of(self, kind: Kind, first: Ints, last: Ints) -> list[Label | None]:
        """For spans of tokens. A label is known by its end, since a description may be found to start elsewhere."""
        by_end = {
            (text_number(article, BODY), label.end): label
            for article, passage in enumerate(self.passages)
            for label in getattr(passage, kind)
            if not label.optional
        }
        text, _, end = self.batch.locate(first, last)
        return [by_end.get(key) for key in zip(text.tolist(), end.tolist(), strict=True)]

    def link_of(self, article: int, label: Label) -> int | None:
        """The one that a label names, if the tagger found it."""
        start, end = label.name or (0, 0)
        rows = np.flatnonzero((self.text == text_number(article, BODY)) & (self.start < end) & (self.end > start))
        return int(rows[0]) if len(rows) else None

    def is_right(self, link: int, label: Label | None) -> bool:
        """Whether a link is in the chain of a label's name, or in one whose name is a part or the whole of that."""
        if label is None or label.name is None or link < 0:
            return False
        article, chains = int(self.text[link]) // 2, self.batch.chains
        wanted = self.link_of(article, label)
        if wanted is not None and chains[wanted] == chains[link]:
            return True
        given, written = self.fullest[chains[link]], _words(self.batch.articles[article].text[slice(*label.name)])
        meant = written if wanted is None else self.fullest[chains[wanted]]
        return given <= meant or meant <= given

    def verdicts(self, kind: Kind, first: Ints, last: Ints, choices: Choices) -> tuple[Bools, Bools]:
        """For each candidate of some spans of tokens: whether its span is labelled, and whether it is right."""
        of_spans = self.labels_of(kind, first, last)
        labels = [of_spans[case] for case in choices.case]
        right = list(map(self.is_right, choices.link.tolist(), labels))
        return np.array([label is not None for label in labels], np.bool_), np.array(right, np.bool_)


def _words(name: str) -> set[str]:
    return set(re.findall(r"\w+", name.lower()))
