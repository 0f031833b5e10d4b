"""Rebuild the shipped word embeddings."""

from collections.abc import Callable, Iterable, Sequence

from newsgraph.core.arrays import Floats
from newsgraph.models import Arrays
from newsgraph.training.common.datasets import ENGLISH_SETS, HEADLINES, TUNING_FOLDS, Build, DataFolder
from newsgraph.training.common.gold import read_gold
from newsgraph.training.common.split import checksum, is_held_out
from newsgraph.training.embeddings.distil import distil, vocabulary
from newsgraph.training.embeddings.teacher import Encoder


def rebuild_embeddings(build: Build) -> dict[str, Arrays]:
    """They come from a teacher alone, so without one the shipped ones serve."""
    if not build.teacher:
        return {}
    encoder = Encoder(build.progress)
    return {"meanings": train_embeddings(build.data, encoder.words(), encoder.encode)}


def train_embeddings(data: DataFolder, known: Sequence[str], encode: Callable[[Sequence[str]], Floats]) -> Arrays:
    """`known` are the words that the encoder knows whole."""
    headlines = [gold.text for gold in read_gold(data.folder / HEADLINES) if not is_held_out(gold.text, TUNING_FOLDS)]
    events = [gold.text for gold in data.links("current-events-train")]
    general = [gold.text for each in ENGLISH_SETS for gold in data.names(each.file)]
    # American politics would otherwise take most of the passages.
    passages = [
        *_some(headlines, 16_000),
        *_some(events, 4000),
        *_some(general, 10_000),
        *_some(data.world_news, 5000),
        *_some((gold.text for gold in data.news), 9000),
    ]
    words, shares = vocabulary(data.prose() + headlines + events + general, known)
    return distil(words, shares, passages, encode)


def _some(texts: Iterable[str], count: int) -> list[str]:
    """Short paragraphs, the same ones each time."""
    lines = {line for text in texts for line in text.splitlines() if 40 <= len(line) <= 280}
    return sorted(lines, key=lambda line: (checksum(line), line))[:count]
