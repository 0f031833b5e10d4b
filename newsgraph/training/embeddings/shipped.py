"""Which text of a data folder the shipped word meanings learn from."""

from collections.abc import Iterable
from zlib import crc32

from newsgraph.core.records import OnProgress
from newsgraph.models import Arrays
from newsgraph.training.common.datasets import ENGLISH_SETS, Corpus
from newsgraph.training.common.gold import read_gold
from newsgraph.training.embeddings.distil import distil, vocabulary
from newsgraph.training.embeddings.teacher import Encoder

HEADLINES = "labelled/topics/huffpost900.all.jsonl.gz"


def is_held_out(text: str) -> bool:
    """A fixed tenth of any training text, on which settings are chosen."""
    return crc32(text.encode()) % 10 == 0


def train_meanings(corpus: Corpus, progress: OnProgress) -> Arrays:
    encoder = Encoder(progress)
    headlines = [gold.text for gold in read_gold(corpus.folder / HEADLINES) if not is_held_out(gold.text)]
    events = [gold.text for gold in corpus.links("current-events-train")]
    general = [passage.text for passage in corpus.passages(ENGLISH_SETS)]
    # American politics would otherwise take most of the passages.
    passages = [
        *_some(headlines, 16_000),
        *_some(events, 4000),
        *_some(general, 10_000),
        *_some(corpus.world_news, 5000),
        *_some((gold.text for gold in corpus.news), 9000),
    ]
    words, shares = vocabulary(corpus.prose() + headlines + events + general, encoder.words())
    return distil(words, shares, passages, encoder.encode)


def _some(texts: Iterable[str], count: int) -> list[str]:
    """Short paragraphs, the same ones each time."""
    lines = {line for text in texts for line in text.splitlines() if 40 <= len(line) <= 280}
    return sorted(lines, key=lambda line: (crc32(line.encode()), line))[:count]
