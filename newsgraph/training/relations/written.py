"""Sentences that a language model wrote, with slots for names, to show wordings that the labelled sets lack.

A line is `{o1} snaps up {o2} | ACQUIRED o1 o2`. `{o1:its}` is a pronoun for the name in that slot.
"""

import random
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from pathlib import Path

from newsgraph.core.records import EntityType
from newsgraph.training.relations.labels import TYPES, Judged, Span, facts_of

WRITTEN = Path(__file__).parents[1] / "common" / "model-written.txt"
SLOT_TYPES: dict[str, EntityType] = {"o": "organization", "p": "person", "l": "location", "d": "product"}
_SLOT = re.compile(r"\{(\w+)(?::([^}]*))?\}")
# By a slot's letter: the relation, and the end of it, whose names can fill it.
_FILLERS = {
    "o": ("CEO_OF", "tail"),
    "p": ("CEO_OF", "head"),
    "l": ("HEADQUARTERED_IN", "tail"),
    "d": ("PRODUCT_OF", "head"),
}
_FILLINGS = 2


def written_lines() -> list[list[str]]:
    """Each is a sentence and its facts."""
    return [line.rsplit(" |", 1) for line in WRITTEN.read_text(encoding="utf-8").splitlines()]


def written_sentences(labelled: list[Judged]) -> Iterator[Judged]:
    """With names drawn from some labelled documents."""
    draw, names = random.Random(0), {letter: _names(labelled, *place) for letter, place in _FILLERS.items()}
    for number, (sentence, listed) in enumerate(written_lines()):
        for _ in range(_FILLINGS):
            text, spans = filled(sentence, {letter: draw.sample(pool, 9) for letter, pool in names.items()})
            facts = [
                fact
                for type, heads, tails, *status in map(str.split, filter(str.strip, listed.split(";")))
                for head, tail in product(heads.split(","), tails.split(","))
                for fact in facts_of(spans[head], spans[tail], type, *status or ["current"])
            ]
            yield Judged(text, TYPES, facts, number, judged_spans=[span for each in spans.values() for span in each])


def _names(documents: list[Judged], type: str, end: str) -> list[str]:
    spans = (
        (each, span)
        for each in documents
        for fact in each.relations
        if fact.type == type
        for span in getattr(fact, end)
    )
    written = {each.text[span.start : span.end] for each, span in spans}
    return sorted(name for name in written if re.fullmatch(r"(?!The )[A-Z][\w -]{3,}", name))


def filled(sentence: str, names: dict[str, list[str]]) -> tuple[str, dict[str, list[Span]]]:
    text, spans, at = "", defaultdict(list), 0
    for slot in _SLOT.finditer(sentence):
        text += sentence[at : slot.start()]
        filler = slot[2] or names[slot[1][0]][int(slot[1][1:]) - 1]
        spans[slot[1]].append(Span(len(text), len(text) + len(filler)))
        text, at = text + filler, slot.end()
    return text + sentence[at:], spans
