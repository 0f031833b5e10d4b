"""Which files of a data folder the shipped models learn from, and what their labels mean."""

import re
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import msgspec
from xopen import xopen

from newsgraph.core.errors import BadInput
from newsgraph.core.records import TYPES, EntityType, Json
from newsgraph.training.common.gold import Gold, read_gold
from newsgraph.training.common.metrics import SCORED_TYPES
from newsgraph.training.ner.examples import Marked, Passage

Types = tuple[EntityType, ...]

_MISC: Types = ("product", "other")


class NameSet(NamedTuple):
    file: str
    unmarked: Types = ()
    chance: float = 1.0  # of a passage to be used in an epoch


ENGLISH_SETS = [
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
OTHER_SETS = {
    "de": [NameSet("germeval14.dev")],
    "da": [NameSet("uner-da_ddt.train", _MISC), NameSet("uner-da_ddt.dev", _MISC)],
    "sv": [NameSet("uner-sv_talbanken.train", _MISC), NameSet("uner-sv_talbanken.dev", _MISC)],
    "no": [NameSet("norne-nob.train"), NameSet("norne-nob.dev")],
    "fi": [NameSet("turku.train"), NameSet("turku.dev")],
    "pt": [NameSet("uner-pt_bosque.train", _MISC), NameSet("uner-pt_bosque.dev", _MISC)],
    "zh": [NameSet("uner-zh_gsdsimp.train"), NameSet("uner-zh_gsdsimp.dev")],
}
# By the weight of an example. Sets that mark every name are few, and alone show what is no mention.
LINK_SETS = {
    "current-events-train": 0.6,
    "gum-wikinews": 2.0,
    "gum-wiki": 1.5,
    "wiki-fair": 3.0,
    "wned-wiki": 0.4,
    "istex-train": 0.2,
    "sel-wikinews-train": 0.7,
}
RELEVANCE_SETS = ("sel-wikinews-train", "gum-wikinews")
WORLD_NEWS = "worldwide.train"
POSTS = ("dong2014.train", "doc-tweeteval.val", "sentfin.train")
_TAUGHT_NEWS = 2600  # articles, of which the teacher reads the first paragraphs
_TEST_FILES = re.compile(r"test|news-fair|rss-500|tweeki|bbc")

_LABELS: dict[Types, str] = {
    ("person",): "writer musicalartist politician scientist researcher",
    ("organization",): "politicalparty band university",
    ("location",): "country building",
    ("product",): "product programlang pro",
    ("other",): "creative-work art event other election award book album song poem conference evt norp locderiv",
    ("organization", "other"): "academicjournal magazine",
    _MISC: "misc oth prod",
}
_LABEL_TYPES = {label: types for types, labels in _LABELS.items() for label in labels.split()}
_NO_NAMES = ("time", "num", "date", "money", "drv", "orgpart", "locpart", "perpart", "othpart")


def label_types(label: str) -> Types:
    """Few-NERD's labels are "organization-company" and the like."""
    for key in (label.lower(), label.lower().partition("-")[0]):
        if found := _LABEL_TYPES.get(key) or tuple(type for type in TYPES if type == SCORED_TYPES.get(key)):
            return found
    return ()


def passage_of(gold: Gold, unmarked: Types = (), chance: float = 1.0, unknown: Types = ()) -> Passage:
    """`unknown` is what a label means that is not listed here."""
    names = []
    for mention in gold.mentions:
        label, written = mention.type or "", gold.text[mention.start : mention.end]
        if label.lower() not in _NO_NAMES:
            types = () if mention.optional else label_types(label) or unknown
            common_noun = written.islower() and "other" in types and not unknown
            start = mention.start + written.startswith("#")
            names.append(Marked(start, mention.end, () if common_noun else types))
    return Passage(
        gold.text, names, unmarked, any(gold.text[name.start : name.start + 1] == "@" for name in names), chance
    )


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
        return self.untested(read_gold(self.folder / "labelled" / "ner" / f"{file}.jsonl.gz"))

    def links(self, file: str) -> list[Gold]:
        return self.untested(read_gold(self.folder / "linking" / "gold" / f"{file}.jsonl.gz"))

    def relations(self, file: str) -> list[Json]:
        """As the source has them."""
        with xopen(self.folder / "labelled" / "relations" / f"{file}.jsonl.gz", "rb", threads=0) as lines:
            rows: list[Json] = list(map(msgspec.json.decode, lines))
        return [row for row in rows if self._tested.isdisjoint(_sentences(row["text"]))]

    @cached_property
    def news(self) -> list[Gold]:
        """Unlabelled, in a fixed order that mixes the sources. The BBC's articles are kept for testing."""
        articles = (
            gold for gold in read_gold(self.folder / "news") if "bbc" not in f"{gold.source} {gold.url}".lower()
        )
        return sorted(self.untested(articles), key=checksum)

    def passages(self, sets: Iterable[NameSet]) -> list[Passage]:
        return [passage_of(gold, each.unmarked, each.chance) for each in sets for gold in self.names(each.file)]

    @cached_property
    def world_news(self) -> list[str]:
        """Only the texts of this set are used: its labels have no licence."""
        return [gold.text for gold in self.names(WORLD_NEWS)]

    def for_the_teacher(self) -> list[str]:
        openings = (gold.text[:cut] if (cut := gold.text.find("\n", 1800)) > 0 else gold.text for gold in self.news)
        return self.world_news + [text for text in openings if len(text) <= 4000][:_TAUGHT_NEWS]

    def prose(self) -> list[str]:
        """Text to count words in."""
        short = [
            gold for file in POSTS for gold in read_gold(self.folder / "labelled" / "sentiment" / f"{file}.jsonl.gz")
        ]
        return [gold.text for gold in self.news + self.untested(short)] + self.world_news

    def untested(self, documents: Iterable[Gold]) -> list[Gold]:
        return [gold for gold in documents if self._tested.isdisjoint(_sentences(gold.text))]

    @cached_property
    def _tested(self) -> set[int]:
        folders = ("linking/gold", "labelled/ner", "labelled/sentiment")
        files = [
            path for folder in folders for path in (self.folder / folder).glob("*") if _TEST_FILES.search(path.name)
        ]
        files += (self.folder / "labelled" / "relations-gold").glob("*")
        return {sentence for path in files for gold in read_gold(path) for sentence in _sentences(gold.text)}
