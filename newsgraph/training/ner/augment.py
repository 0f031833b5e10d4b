"""More passages from the labelled ones, showing what those lack."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from random import Random

from newsgraph.core.records import EntityType
from newsgraph.training.common.augment import recase
from newsgraph.training.ner.examples import Marked, Passage

_RECASED_LENGTH = 300


def recased(passages: Iterable[Passage], share: float) -> Iterator[Passage]:
    """The starts of some passages in another case. Where types go unmarked, capitals are needed to tell where."""
    random = Random(0)
    for passage in passages:
        long = len(passage.text) > _RECASED_LENGTH
        if not passage.unmarked and random.random() < share * (5 if long else 1):
            text = passage.text[:_RECASED_LENGTH].rpartition(" ")[0] if long else passage.text
            if changed := recase(text, random):
                yield passage._replace(text=changed, names=[name for name in passage.names if name.start < len(text)])


def with_other_places(passages: Sequence[Passage], places: Sequence[str], copies: int) -> Iterator[Passage]:
    """Each place gives way to another, also where it stands for its team, so that only the context tells which."""
    return renamed([*passages] * copies, {"location": places, "organization": places}, 1, set(places).__contains__)


def renamed(
    passages: Iterable[Passage],
    names: Mapping[EntityType, Sequence[str]],
    chance: float,
    may_change: Callable[[str], bool] = lambda name: bool(name.strip()) and not name.islower() and not name.isupper(),
) -> Iterator[Passage]:
    """With other names of the same types, so that the tagger must read the context and meets names from everywhere."""
    random = Random(0)
    for passage in passages:
        text, marked, done = "", [], 0
        stand_ins: dict[str, str] = {}
        for start, end, types in sorted(passage.names):
            if start < done:
                continue
            text, name = text + passage.text[done:start], passage.text[start:end]
            if len(types) == 1 and names.get(types[0]) and may_change(name):
                other = random.choice(names[types[0]])
                if types == ("person",):  # a surname stays a surname, and that of the same person
                    stand_ins.setdefault(name.split()[-1], other.split()[-1])
                name = stand_ins.setdefault(name, other)
            marked.append(Marked(len(text), len(text) + len(name), types))
            text, done = text + name, end
        if marked:
            yield passage._replace(text=text + passage.text[done:], names=marked, chance=chance * passage.chance)
