"""Texts with sentiments towards parts of them: their shape, and the sentences of templates.toml."""

import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from random import Random

from msgspec import Struct

from newsgraph.core.findings import SENTIMENTS
from newsgraph.core.records import Article

_SIGNS = {"-": -1, "0": 0, "+": 1}
_LABELS = {spelling: sign for sign, name in SENTIMENTS.items() for spelling in (name, name[:3], str(sign))}
_SLOT, _TARGET = re.compile(r"\{(~?)(\w+)\}"), re.compile(r"\[([-0+]) ?([^]]*)\]")
_STAND_INS = ("Smith", "Jones", "Miller", "Davis")


class Target(Struct):
    start: int
    end: int
    label: str | int
    optional: bool = False  # no name, so a score from raw text leaves it out
    aspect: str | None = None

    def __post_init__(self) -> None:
        if str(self.label).strip().lower() not in _LABELS:
            raise ValueError(f"a label is positive, neutral or negative, not {self.label!r}")

    @property
    def sign(self) -> int:
        return _LABELS[str(self.label).strip().lower()]


class GoldSentiment(Struct):
    """A target that covers all the text gives the sentiment of the whole."""

    text: str
    targets: list[Target] = []

    def __post_init__(self) -> None:
        for target in self.targets:
            if not 0 <= target.start < target.end <= len(self.text):
                raise ValueError(f"the target at {target.start} to {target.end} lies outside the text")

    def is_whole(self, target: Target) -> bool:
        return not (self.text[: target.start] + self.text[target.end :]).strip()

    def article(self) -> Article:
        return Article(self.text, "-")


def template_sentences(each: int) -> Iterator[GoldSentiment]:
    """So many sentences from every pattern of templates.toml."""
    grammar, random = tomllib.loads(Path(__file__).with_name("templates.toml").read_text("utf-8")), Random(0)
    lists = {name: [words] if isinstance(words, str) else words for name, words in grammar["lists"].items()}
    for pattern in grammar["patterns"].strip().splitlines():
        two_sided = any(len(lists[name]) == 2 for _, name in _SLOT.findall(pattern))
        for number in range(each):
            yield _filled(pattern, lists, two_sided and number % 2 == 1, random)


def _filled(pattern: str, lists: dict[str, list[str]], turned: bool, random: Random) -> GoldSentiment:
    def word(slot: re.Match[str]) -> str:
        sides = lists[slot[2]]
        return random.choice(sides[(turned != bool(slot[1])) % len(sides)].split("|"))

    line = re.sub(r" +([,.;]|$)", r"\1", " ".join(_SLOT.sub(word, pattern[2:]).split()))
    text, targets, names, factor = "", [], iter(random.sample(_STAND_INS, len(_STAND_INS))), -1 if turned else 1
    *marked, rest = _TARGET.split(line)
    for before, sign, words in zip(marked[::3], marked[1::3], marked[2::3], strict=True):
        start, text = len(text + before), text + before + (words or next(names))
        targets.append(Target(start, len(text), factor * _SIGNS[sign]))
    text += rest
    whole = Target(0, len(text), factor * _SIGNS[pattern[0]])
    return GoldSentiment(text, [*targets, whole])
