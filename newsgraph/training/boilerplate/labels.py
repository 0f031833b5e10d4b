"""Sentences of news that a language model labelled as boilerplate or not. The labels are offsets, without text."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
from msgspec import Struct
from xopen import xopen

from newsgraph.core.arrays import Bools, Ints
from newsgraph.core.records import Article
from newsgraph.text.articles import BODY, text_number
from newsgraph.text.tokens import Texts
from newsgraph.training.common.everyday_news import Split, read_articles
from newsgraph.training.common.gold import Gold


class Labelled(NamedTuple):
    gold: Gold
    starts: list[int]  # of the labelled sentences, in the text
    boilerplate: list[bool]

    def article(self) -> Article:
        return self.gold.article()


class _Labels(Struct):
    file: str  # in the data folder
    id: str | int
    starts: list[int]
    boilerplate: list[bool]


def read_labels(folder: Path, split: Split) -> list[Labelled]:
    """Those whose articles the data folder has."""
    by_file: dict[str, dict[str | int, _Labels]] = defaultdict(dict)
    with xopen(Path(__file__).with_name(f"sentences.{split}.jsonl.gz"), "rb", threads=0) as lines:
        for labels in map(msgspec.json.Decoder(_Labels).decode, lines):
            by_file[labels.file][labels.id] = labels
    return [
        Labelled(gold, found.starts, found.boilerplate)
        for file, by_id in sorted(by_file.items())
        for gold in read_articles(folder / file)
        if (found := by_id.get(gold.id))
    ]


def labelled_sentences(texts: Texts, labelled: Sequence[Labelled]) -> tuple[Ints, Bools]:
    """Their numbers among the sentences of these articles, and their labels."""
    origins = texts.first_character[text_number(np.arange(len(labelled)), BODY)]
    starts = [origin + start for origin, each in zip(origins.tolist(), labelled, strict=True) for start in each.starts]
    numbers = texts.tokens.start[texts.tokens.opens[:-1]].searchsorted(starts, "right") - 1
    return numbers, np.array([label for each in labelled for label in each.boilerplate], np.bool_)
