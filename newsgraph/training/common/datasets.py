"""Which files of a data folder the shipped models learn from."""

import re
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import msgspec
from xopen import xopen

from newsgraph.core.errors import BadInput
from newsgraph.core.records import TYPES, EntityType, Json, OnProgress
from newsgraph.graph.index.current import current_index
from newsgraph.graph.index.source import GraphArrays, read_graph_arrays
from newsgraph.graph.store.database import Store
from newsgraph.ingest.load import load
from newsgraph.io.rejects import Rejects
from newsgraph.io.sources import find_sources
from newsgraph.pipeline.pipeline import Pipeline
from newsgraph.training.common.everyday_news import DOUBTFUL, Excerpt, read_articles, read_excerpts, split_of
from newsgraph.training.common.gold import Gold, read_gold
from newsgraph.training.common.split import checksum

Types = tuple[EntityType, ...]

MISC: Types = ("product", "other")


class NameSet(NamedTuple):
    file: str
    unmarked: Types = ()
    chance: float = 1.0  # of a passage to be used in an epoch


ENGLISH_SETS = [
    NameSet("wnut17.train", ("other",)),
    NameSet("wnut17.dev", ("other",)),
    NameSet("btc.train", MISC),
    NameSet("btc.dev", MISC),
    NameSet("uner-en_ewt.dev", MISC),
    NameSet("wikigold.all"),
    NameSet("crossner.train", chance=0.5),
    NameSet("crossner.dev", chance=0.5),
    NameSet("redocred-mentions.dev", chance=0.5),
    NameSet("fewnerd-PARTIAL-LABELS.train", TYPES, chance=0.4),
]
OTHER_SETS = {
    "de": [NameSet("germeval14.dev")],
    "da": [NameSet("uner-da_ddt.train", MISC), NameSet("uner-da_ddt.dev", MISC)],
    "sv": [NameSet("uner-sv_talbanken.train", MISC), NameSet("uner-sv_talbanken.dev", MISC)],
    "no": [NameSet("norne-nob.train"), NameSet("norne-nob.dev")],
    "fi": [NameSet("turku.train"), NameSet("turku.dev")],
    "pt": [NameSet("uner-pt_bosque.train", MISC), NameSet("uner-pt_bosque.dev", MISC)],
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
HEADLINES = "labelled/topics/huffpost900.all.jsonl.gz"
TUNING_FOLDS = 10  # of a set, one of which is left out of training to choose settings on
# Only their texts are used. By the chance of each in an epoch, which evens out their kinds.
PLAIN_SETS = {
    f"labelled/ner/{WORLD_NEWS}": 2.0,
    "timeseries/dow.news.train": 0.7,
    "events/fintweets.train": 0.7,
    "labelled/relations/acquisition-headlines.train": 1.0,
    "labelled/relations/core.train": 1.0,
    "labelled/relations/knowledgenet.train": 1.0,
    "labelled/relations/wiki80.dev": 1.0,
    "labelled/relations/wiki80.train_10pct": 1.0,
    "labelled/relations/fewrel.val_wiki": 1.0,
    HEADLINES.removesuffix(".jsonl.gz"): 0.4,
    **{f"labelled/sentiment/{file}": 1.0 for file in POSTS},
}
_NEWS_CHANCE = 0.4
_OPENING = 60  # characters
_TEST_FILES = re.compile(r"test|news-fair|rss-500|tweeki|bbc")


def _sentences(text: str) -> Iterable[int]:
    letters = (re.sub(r"\W+", "", sentence).lower() for sentence in re.split(r"[.!?\n]", text))
    return (hash(sentence) for sentence in letters if len(sentence) >= 60)


class DataFolder:
    """A data folder. Nothing that it hands out has a sentence of one of its test sets."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.graph, self.priors = folder / "linking" / "kb", folder / "linking" / "priors"
        parts = "linking/kb", "linking/gold", "labelled/ner", "news"
        if missing := [part for part in parts if not (folder / part).is_dir()]:
            raise BadInput(f"{folder} is not a data folder: it has no {', '.join(missing)}")

    def names(self, file: str) -> list[Gold]:
        return self.without_test_sentences(read_gold(self.folder / f"labelled/ner/{file}.jsonl.gz"))

    def links(self, file: str) -> list[Gold]:
        return self.without_test_sentences(read_gold(self.folder / f"linking/gold/{file}.jsonl.gz"))

    def relations(self, file: str) -> list[Json]:
        """As the source has them."""
        with xopen(self.folder / "labelled" / "relations" / f"{file}.jsonl.gz", "rb", threads=0) as lines:
            rows: list[Json] = list(map(msgspec.json.decode, lines))
        return [row for row in rows if self._test_sentences.isdisjoint(_sentences(row["text"]))]

    def sentiment_file(self, file: str) -> Path:
        return self.folder / "labelled" / "sentiment" / f"{file}.jsonl.gz"

    @cached_property
    def news(self) -> list[Gold]:
        """Unlabelled, in a fixed order that mixes the sources. The BBC's articles are kept for testing."""
        articles = read_gold(self.folder / "news")
        articles = [gold for gold in articles if "bbc" not in f"{gold.source} {gold.url}".lower()]
        return sorted(self.without_test_sentences(articles), key=lambda gold: checksum(gold.id))

    @cached_property
    def world_news(self) -> list[str]:
        """Only the texts of this set are used: its labels have no licence."""
        return [gold.text for gold in self.names(WORLD_NEWS)]

    @cached_property
    def excerpts(self) -> list[Excerpt]:
        """The model-labelled passages that may be learned from."""
        excerpts = read_excerpts(self.folder, "train")
        return [each for each in excerpts if self._test_sentences.isdisjoint(_sentences(each.article.text))]

    def plain_texts(self) -> Iterator[tuple[str, float]]:
        """For a teacher to label, each with its chance of being used in an epoch.

        The model-labelled passages are cut out: the linker learns from those how far to trust the other models.
        """
        labelled = {each.article.text: each for each in self.excerpts if each.subject != DOUBTFUL}
        news = [gold for gold in self.news if split_of(gold) == "train"]
        others = [
            (self.without_test_sentences(read_articles(self.folder / f"{file}.jsonl.gz")), chance)
            for file, chance in PLAIN_SETS.items()
        ]
        openings = set()
        for articles, chance in [(news, _NEWS_CHANCE), *others]:
            for gold in articles:
                cut = labelled.get(gold.text)
                text = f"{gold.text[: cut.start]}\n\n{gold.text[cut.end :]}" if cut else gold.text
                if (opening := gold.text[:_OPENING]) not in openings and text.strip():  # many follow a template
                    yield (f"{gold.title}\n\n{text}" if gold.title else text), chance
                openings.add(opening)

    def prose(self) -> list[str]:
        """Text to count words in."""
        short = [gold for file in POSTS for gold in read_gold(self.sentiment_file(file))]
        return [gold.text for gold in self.news + self.without_test_sentences(short)] + self.world_news

    def without_test_sentences(self, documents: Iterable[Gold]) -> list[Gold]:
        return [gold for gold in documents if self._test_sentences.isdisjoint(_sentences(gold.text))]

    @cached_property
    def _test_sentences(self) -> set[int]:
        folders = [self.folder / part for part in ("linking/gold", "labelled/ner", "labelled/sentiment")]
        files = [path for folder in folders for path in folder.glob("*") if _TEST_FILES.search(path.name)]
        files += (self.folder / "labelled" / "relations-gold").glob("*")
        tested = [gold for path in files for gold in read_gold(path)]
        tested += [each.alone() for split in ("choose", "report") for each in read_excerpts(self.folder, split)]
        return {sentence for gold in tested for sentence in _sentences(gold.text)}


@contextmanager
def loaded(paths: list[Path], progress: OnProgress) -> Iterator[Store]:
    """A scratch store of a graph."""
    with tempfile.TemporaryDirectory() as scratch, closing(Store(Path(scratch), create=True)) as store:
        rejects = Rejects(Path(scratch))
        load(store, find_sources(paths), rejects, progress=progress)
        if rejects.count:
            raise BadInput(f"the training graph is broken: {rejects.first_causes[0]}")
        yield store


@dataclass
class Build:
    """What the rebuild of a shipped model works with."""

    data: DataFolder
    store: Store  # of the data folder's graph
    out: Path
    teacher: bool  # whether to learn from large models too
    progress: OnProgress

    @cached_property
    def graph(self) -> GraphArrays:
        return read_graph_arrays(self.store)

    @cached_property
    def rich_graph(self) -> GraphArrays:
        """With Wikipedia's link statistics, if the data folder has them."""
        if not self.data.priors.is_dir():
            return self.graph
        with loaded([self.data.graph, self.data.priors], self.progress) as store:
            return read_graph_arrays(store)

    def pipeline(self) -> Pipeline:
        """With the models that have been rebuilt so far."""
        with closing(current_index(self.store, self.progress)) as generation:
            return Pipeline(generation.path, self.out)
