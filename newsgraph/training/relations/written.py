"""Sentences that a language model wrote, with slots for names, to show wordings that the labelled sets lack."""

import random
import re
from collections.abc import Iterator
from itertools import product

from newsgraph.core.errors import BadInput
from newsgraph.training.common.augment import filled, written_lines
from newsgraph.training.relations.labels import TYPES, GoldRelations, Span, relations_of

# By a slot's letter: the relation, and the end of it, whose names can fill it.
_FILLERS = {
    "o": ("CEO_OF", "tail"),
    "p": ("CEO_OF", "head"),
    "l": ("HEADQUARTERED_IN", "tail"),
    "d": ("PRODUCT_OF", "head"),
}
_FILLINGS = 2
_SLOTS = 9  # of one letter in a sentence, at most


def written_sentences(labelled: list[GoldRelations]) -> Iterator[GoldRelations]:
    """With names drawn from some labelled documents."""
    draw, names = random.Random(0), {letter: _names(labelled, *end) for letter, end in _FILLERS.items()}
    for number, (sentence, listed) in enumerate(written_lines()):
        for _ in range(_FILLINGS):
            text, slots = filled(sentence, {letter: draw.sample(pool, _SLOTS) for letter, pool in names.items()})
            spans = {slot: [Span(*span) for span in own] for slot, own in slots.items()}
            facts = [
                fact
                for type, heads, tails, *status in map(str.split, filter(str.strip, listed.split(";")))
                for head, tail in product(heads.split(","), tails.split(","))
                for fact in relations_of(spans[head], spans[tail], type, *status or ["current"])
            ]
            yield GoldRelations(
                text, TYPES, facts, number, judged_spans=[span for each in spans.values() for span in each]
            )


def _names(documents: list[GoldRelations], type: str, end: str) -> list[str]:
    ends = ((each.text, getattr(one, end)) for each in documents for one in each.relations if one.type == type)
    written = {text[span.start : span.end] for text, spans in ends for span in spans}
    names = sorted(name for name in written if re.fullmatch(r"(?!The )[A-Z][\w -]{3,}", name))
    if len(names) < _SLOTS:
        raise BadInput("the data folder lacks the news in which relations were model-labelled")
    return names
