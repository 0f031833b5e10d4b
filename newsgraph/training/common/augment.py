"""Made-up training text that several tasks use: text in another case, and model-written sentences with slots."""

import re
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from random import Random

from newsgraph.core.records import EntityType

SLOT_TYPES: dict[str, EntityType] = {"o": "organization", "p": "person", "l": "location", "d": "product"}
_SLOT = re.compile(r"\{(\w+)(?::([^}]*))?\}")
# People write in small letters, shout, and set headlines in title case.
_RECASINGS: list[Callable[[str], str]] = [
    str.lower,
    str.lower,
    str.upper,
    lambda text: re.sub(r"(?<![\w'’])[a-z](?=\w\w\w)", lambda letter: letter[0].upper(), text),
]


def recase(text: str, random: Random) -> str | None:
    """The text in another case, unless that would move its offsets."""
    changed = random.choice(_RECASINGS)(text)
    return changed if len(changed) == len(text) else None


def written_lines() -> list[list[str]]:
    """Each sentence, and its relations: `{o1} snaps up {o2} | ACQUIRED o1 o2`. `{o1:its}` is a pronoun for o1."""
    lines = Path(__file__).with_name("model-written.txt").read_text("utf-8").splitlines()
    return [line.rsplit(" |", 1) for line in lines]


def filled(sentence: str, names: dict[str, list[str]]) -> tuple[str, dict[str, list[tuple[int, int]]]]:
    """The text and each slot's spans, given the names for each letter of SLOT_TYPES."""
    text, spans, at = "", defaultdict(list), 0
    for slot in _SLOT.finditer(sentence):
        text += sentence[at : slot.start()]
        filler = slot[2] or names[slot[1][0]][int(slot[1][1:]) - 1]
        spans[slot[1]].append((len(text), len(text) + len(filler)))
        text, at = text + filler, slot.end()
    return text + sentence[at:], spans
