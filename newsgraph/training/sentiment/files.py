"""Read a user's sentiment labels, and their list of aspects."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

import msgspec

from newsgraph.core.errors import BadInput
from newsgraph.io import cells
from newsgraph.io.cells import Cells
from newsgraph.io.sources import Source
from newsgraph.training.common.tables import open_table
from newsgraph.training.sentiment.labels import GoldSentiment, Target

T = TypeVar("T")

_SEEDS = "seed", "seed_words", "words", "keywords", "terms", "synonyms", "aliases"


def read_labels(sources: Iterable[Source]) -> list[GoldSentiment]:
    return [gold for source in sources for gold in _rows(source, "text", _gold)]


def read_aspects(sources: Iterable[Source]) -> dict[str, list[str]]:
    """An aspect may have several rows."""
    return gathered(row for source in sources for row in _rows(source, "aspect", _aspect))


def gathered(aspects: Iterable[tuple[str, Iterable[str]]]) -> dict[str, list[str]]:
    """Each aspect and each of its seeds once, whatever its case. A seed may be several, with commas between."""
    terms: dict[str, dict[str, str]] = {}
    for written, seeds in aspects:
        name = cells.name(written)
        own = terms.setdefault(name.casefold(), {name.casefold(): name})
        for seed in filter(None, (cells.name(part) for each in seeds for part in re.split("[,;|]", each))):
            own.setdefault(seed.casefold(), seed)
    return {name: seeds for name, *seeds in (own.values() for own in terms.values())}


def _rows(source: Source, needed: str, read: Callable[[Cells], T]) -> Iterator[T]:
    with open_table(source, lambda columns: needed in columns) as table:
        if needed not in table.columns:
            raise BadInput(f"it has no column {needed!r}")
        yield from (read(Cells(table.cells(row))) for row in table.rows)


def _aspect(row: Cells) -> tuple[str, list[str]]:
    return cells.required(*row.take("aspect")), cells.texts(*row.take("seeds", _SEEDS))


def _gold(row: Cells) -> GoldSentiment:
    """With a list of targets, or with one label: for a target given as text, or else for the whole."""
    written, column = row.take("text")
    plain = cells.required(written, column)
    text = written if isinstance(written, str) else plain  # offsets count its leading spaces
    if (targets := row.take("targets")[0]) is not None:
        listed = msgspec.json.decode(targets) if isinstance(targets, str) else targets
        return GoldSentiment(text, msgspec.convert(listed, list[Target]))
    label = cells.required(*row.take("label", ["sentiment", "polarity"]))
    target = row.take("target", ["term", "entity"])
    aspect = cells.text(*row.take("aspect"))
    if not (words := cells.text(*target) or aspect):
        return GoldSentiment(text, [Target(0, len(text), label)])
    pattern = r"\s+".join(map(re.escape, words.split()))
    if not (found := re.search(rf"(?<!\w){pattern}(?!\w)", text, re.IGNORECASE)):
        raise BadInput(f"the text does not hold its target, {cells.shown(words)}")
    return GoldSentiment(text, [Target(*found.span(), label, aspect=aspect)])
