"""Train the lexicon and the tagger."""

import random
import re
from collections.abc import Callable, Sequence

import numpy as np

from newsgraph.arrays import group_offsets
from newsgraph.graph.index.layout import NAME, UNTYPED, Index
from newsgraph.graph.index.source import Material
from newsgraph.linking.evidence import look_up
from newsgraph.pipeline import texts_of
from newsgraph.records import Article, OnProgress
from newsgraph.text import suspects
from newsgraph.text.lexicon import Lexicon
from newsgraph.text.network import Network
from newsgraph.text.tagger import find_suspects
from newsgraph.text.training.fit import Lessons, fit
from newsgraph.text.training.labels import Passage, allowed_tags
from newsgraph.text.training.lexicon import count_lexicon

# People write in small letters, shout, and set headlines in title case.
_RECASINGS: list[Callable[[str], str]] = [
    str.lower,
    str.upper,
    lambda text: re.sub(r"(?<![\w'’])[a-z](?=\w\w\w)", lambda letter: letter[0].upper(), text),
]
_RECASED = 0.12  # of the passages


def train_lexicon(prose: Sequence[str], material: Material) -> Lexicon:
    types = material.type[material.bearer]
    rows = np.flatnonzero((material.flags == NAME) & (types != UNTYPED))
    return count_lexicon(prose, [material.text[row] for row in rows], types[rows])


def lessons_of(passages: Sequence[tuple[Passage, float]], index: Index, lexicon: Lexicon) -> Lessons:
    """Given passages with their chance to be used in an epoch."""
    shown, chances = zip(*passages, *_recased(passages), strict=True)
    texts = texts_of([Article(passage.text, "-") for passage in shown])
    traits, _, hints = look_up(index, lexicon, texts)
    found = find_suspects(texts, traits, hints)
    passage = (np.searchsorted(texts.first_token, found.token, "right") - 1) // 2
    return Lessons(
        suspects.word_features(texts, traits),
        found,
        allowed_tags(shown, texts, found),
        group_offsets(passage, len(shown)),
        np.array(chances, np.float32),
        found.features[hints[found.token].argmin(), : suspects.HINT_FEATURES].copy(),
    )


def train_tagger(lessons: Lessons, progress: OnProgress) -> Network:
    return fit(lessons, table_bits=16, epochs=8, progress=progress)


def _recased(passages: Sequence[tuple[Passage, float]]) -> list[tuple[Passage, float]]:
    """Copies of some passages' first sentences. Where types go unmarked, capitals are needed to tell where."""
    chooser, copies = random.Random(0), []
    for passage, chance in passages:
        if not passage.unmarked and chooser.random() < _RECASED * (3 if len(passage.text) > 500 else 1):
            text = passage.text[:300].rpartition(" ")[0] if len(passage.text) > 300 else passage.text
            if len(recased := chooser.choice(_RECASINGS)(text)) == len(text):
                names = [name for name in passage.names if name.start < len(text)]
                copies.append((Passage(recased, names), chance))
    return copies
