"""Passages that a model wrote, each filled in with several sets of names."""

import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from random import Random
from string import Template

from newsgraph.training.common.gold import Gold
from newsgraph.training.quotes.labels import Label, Labelled, Passage

_FILLINGS = 3
_LABEL = re.compile(r"\[([^|\]]+)\|(\w*)\]")


def read_written() -> Iterator[Labelled]:
    slots, random = tomllib.loads(Path(__file__).with_name("model-written.toml").read_text()), Random(0)
    for template in slots.pop("passages") * _FILLINGS:
        names = {slot: random.choice(choices) for slot, choices in slots.items()}
        yield _labelled(Template(template.replace(r"\n", "\n")).substitute(names, mr=names["man"].split()[-1]), names)


def _labelled(marked: str, names: dict[str, str]) -> Labelled:
    text = _LABEL.sub(r"\1", marked)
    passage = Passage("", "", 0, len(text), [], [])
    for match in _LABEL.finditer(marked):
        start, name = len(_LABEL.sub(r"\1", marked[: match.start()])), names.get(match[2])
        named = (text.index(name), text.index(name) + len(name)) if name else None
        labels = passage.quotes if text[start - 1] == '"' else passage.pronouns
        labels.append(Label(start, start + len(match[1]), named))
    return Labelled(Gold(text), passage)
