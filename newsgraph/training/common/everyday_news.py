"""Passages of everyday news whose names and links a language model labelled. The labels are offsets, without text."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec
from msgspec import Struct
from msgspec.structs import replace
from xopen import xopen

from newsgraph.training.common.gold import Gold, GoldMention, read_documents, read_gold
from newsgraph.training.common.split import checksum

Split = Literal["train", "choose", "report"]  # for training, for choosing settings, and for the published figures
DOUBTFUL = "doubtful"  # the subject of a sentence that was picked because a linker was unsure of a name in it


def split_of(article: Gold) -> Split:
    """Of a US article. A fifth of them are reserved for reporting, and nothing learns from those."""
    number = checksum(article.id)
    return "report" if number % 5 == 0 else "choose" if number % 25 == 1 else "train"


class _Plain(Struct):
    text: str
    id: str | int = ""
    title: str | None = None


class _Labels(Struct):
    file: str  # in the data folder
    id: str | int
    subject: str  # us, world, business, sport or posts; or DOUBTFUL
    start: int
    end: int
    mentions: list[GoldMention]


class Excerpt(NamedTuple):
    article: Gold  # with the passage's mentions
    start: int
    end: int
    subject: str

    def alone(self) -> Gold:
        """The passage as a text of its own."""
        mentions = [mention.moved(-self.start) for mention in self.article.mentions]
        return Gold(self.article.text[self.start : self.end], self.article.id, mentions=mentions)

    def in_article(self, read_on: int | None = None) -> Gold:
        """The article, whole or up to so many characters further. Only the passage counts."""
        text = self.article.text[: read_on and self.end + read_on]
        around = [GoldMention(start, end, optional=True) for start, end in [(0, self.start), (self.end, len(text))]]
        return replace(self.article, text=text, mentions=self.article.mentions + [m for m in around if m.start < m.end])


def read_excerpts(folder: Path, split: Split | Literal["commonest"]) -> Iterator[Excerpt]:
    """Those whose articles the data folder has. "commonest" has single mentions, of the reserve's commonest names."""
    by_file: dict[str, dict[str | int, list[_Labels]]] = defaultdict(lambda: defaultdict(list))
    with xopen(Path(__file__).with_name(f"everyday-news.{split}.jsonl.gz"), "rb", threads=0) as lines:
        for labels in map(msgspec.json.Decoder(_Labels).decode, lines):
            by_file[labels.file][labels.id].append(labels)
    for file, by_id in sorted(by_file.items()):
        for article in read_articles(folder / file):
            for found in by_id.get(article.id, ()):
                yield Excerpt(replace(article, mentions=found.mentions), found.start, found.end, found.subject)


def read_written(learner: Literal["taggers", "linkers"]) -> list[Gold]:
    """Passages that a model wrote, with what real news shows too seldom: strangers, namesakes, and towns as teams.

    The linkers get another half than the taggers and the encoder, or they would trust those too far.
    """
    written = read_gold(Path(__file__).with_name("everyday-news.written.jsonl.gz"))
    return [gold for gold in written if checksum(gold.id) % 2 == (learner == "linkers")]


def read_articles(path: Path) -> list[Gold]:
    """Without any labels of their own. The Dow set's texts are a sentence or two, and are read with their titles."""
    articles = read_documents(path, _Plain) if path.exists() else []
    if path.name.startswith("dow."):
        return [Gold(f"{each.title}\n\n{each.text}", each.id) for each in articles]
    return [Gold(each.text, each.id, each.title) for each in articles]
