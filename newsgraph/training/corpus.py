"""Which files of a data folder the shipped models learn from, and what their labels mean."""

import re
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from newsgraph.errors import BadInput
from newsgraph.records import TYPES, EntityType
from newsgraph.text.training.labels import Marked, Passage
from newsgraph.training.gold import Gold, read_gold
from newsgraph.training.scoring import SCORED_TYPES

_MISC: tuple[EntityType, ...] = ("product", "other")


class NameSet(NamedTuple):
    file: str
    unmarked: tuple[EntityType, ...] = ()
    chance: float = 1.0  # of a passage to be used in an epoch


NAME_SETS = [
    NameSet("wnut17.train", ("other",)),
    NameSet("wnut17.dev", ("other",)),
    NameSet("btc.train", _MISC),
    NameSet("btc.dev", _MISC),
    NameSet("uner-en_ewt.dev", _MISC),
    NameSet("wikigold.all"),
    NameSet("crossner.train", chance=0.5),
    NameSet("crossner.dev", chance=0.5),
    NameSet("redocred-mentions.dev", chance=0.5),
    NameSet("fewnerd-PARTIAL-LABELS.train", TYPES, chance=0.4),
]
# By the weight of an example. Sets that mark every name are few, and alone show what is no mention.
LINK_SETS = {
    "current-events-train": 0.6,
    "gum-wikinews": 2.0,
    "gum-wiki": 1.5,
    "wiki-fair": 3.0,
    "wned-wiki": 1.0,
    "istex-train": 0.3,
    "sel-wikinews-train": 0.7,
}
_TEST_FILES = re.compile(r"test|news-fair|rss-500|tweeki|bbc")

_LABELS: dict[tuple[EntityType, ...], str] = {
    ("person",): "writer musicalartist politician scientist researcher",
    ("organization",): "politicalparty band university",
    ("location",): "country building",
    ("product",): "product programlang",
    ("other",): "creative-work art event other election award book album song poem conference",
    ("organization", "other"): "academicjournal magazine",
    _MISC: "misc",
}
_LABEL_TYPES = {label: types for types, labels in _LABELS.items() for label in labels.split()}
_NO_NAMES = ("time", "num")


def label_types(label: str) -> tuple[EntityType, ...]:
    """Few-NERD's labels are "organization-company" and the like."""
    for key in (label.lower(), label.lower().partition("-")[0]):
        if found := _LABEL_TYPES.get(key) or tuple(type for type in TYPES if type == SCORED_TYPES.get(key)):
            return found
    return ()


def passage_of(gold: Gold, unmarked: tuple[EntityType, ...] = ()) -> Passage:
    names = []
    for mention in gold.mentions:
        label, written = mention.type or "", gold.text[mention.start : mention.end]
        if label.lower() not in _NO_NAMES:
            types = () if mention.optional else label_types(label)
            common_noun = written.islower() and "other" in types
            start = mention.start + written.startswith(("@", "#"))
            names.append(Marked(start, mention.end, () if common_noun else types))
    return Passage(gold.text, names, unmarked)


def checksum(gold: Gold) -> int:
    return crc32(str(gold.id).encode())


def _sentences(text: str) -> Iterable[int]:
    letters = (re.sub(r"\W+", "", sentence).lower() for sentence in re.split(r"[.!?\n]", text))
    return (hash(sentence) for sentence in letters if len(sentence) >= 60)


class Corpus:
    """A data folder. Nothing that it hands out has a sentence of one of its test sets."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.graph = folder / "linking" / "kb"
        if missing := [
            part for part in ("linking/kb", "linking/gold", "labelled/ner", "news") if not (folder / part).is_dir()
        ]:
            raise BadInput(f"{folder} is not a data folder: it has no {', '.join(missing)}")

    def names(self, file: str) -> list[Gold]:
        return self._clean(read_gold(self.folder / "labelled" / "ner" / f"{file}.jsonl.gz"))

    def links(self, file: str) -> list[Gold]:
        return self._clean(read_gold(self.folder / "linking" / "gold" / f"{file}.jsonl.gz"))

    @cached_property
    def news(self) -> list[Gold]:
        """Unlabelled, in a fixed order that mixes the sources. The BBC's articles are kept for testing."""
        articles = (
            gold for gold in read_gold(self.folder / "news") if "bbc" not in f"{gold.source} {gold.url}".lower()
        )
        return sorted(self._clean(articles), key=checksum)

    def _clean(self, documents: Iterable[Gold]) -> list[Gold]:
        return [gold for gold in documents if self._tested.isdisjoint(_sentences(gold.text))]

    @cached_property
    def _tested(self) -> set[int]:
        folders = ("linking/gold", "labelled/ner", "labelled/sentiment")
        files = [
            path for folder in folders for path in (self.folder / folder).glob("*") if _TEST_FILES.search(path.name)
        ]
        return {sentence for path in files for gold in read_gold(path) for sentence in _sentences(gold.text)}
