"""A made-up Wikidata dump of any size, with Zipf names and hubs, to stand beside the standard graph.

The names are made of the standard graph's own words, as often as it uses them, so real news finds their entities.
"""

import gzip
import json
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np
from xopen import xopen

FIRST_ID = 200_000_000  # above any real one
_BLOCK = 20_000
_SYLLABLES = [start + vowel + end for start in "bdfgklmnprstvz" for vowel in "aeiou" for end in ("", "n", "r")]
# A class, its share of the items, and four properties that lead to other items.
_KINDS = [
    (5, 0.5, (19, 27, 69, 108)),
    (4830453, 0.15, (159, 112, 749, 169)),
    (532, 0.2, (131, 17, 47, 190)),
    (11424, 0.15, (57, 161, 495, 272)),
]
_TERM = '{"language":"en","value":"%s"}'
_STATEMENT = (
    '"P%d":[{"mainsnak":{"snaktype":"value","datavalue":{"value":{"entity-type":"item","id":"Q%d"},'
    '"type":"wikibase-entityid"}},"id":"Q%d$00000000-0000-0000-0000-00000000000N","rank":"normal"}]'
)
_CLAIMS = ",".join(_STATEMENT.replace("0N", f"0{number}") for number in range(5))


def zipf(random: np.random.Generator, size: int, count: int) -> np.ndarray:
    """Numbers below `size`, of which the nth is drawn 1/n times as often as the first."""
    return np.exp(random.random(count) * np.log(size + 1)).astype(np.int64) - 1


class Items:
    """Each has five statements. Half of the targets are hubs, and half of the names end in a made-up word."""

    def __init__(self, data: Path, size: int) -> None:
        with gzip.open(data / "linking/kb/wikidata-slice.json.gz") as lines:
            real = [json.loads(line.rstrip(b",\n")) for line in islice(lines, 1, 120_000, 3)]
        labels, texts = (
            [each[part].get("en", {}).get("value", "") for each in real] for part in ("labels", "descriptions")
        )
        names = [words for words in map(str.split, labels) if len(words) > 1 and "".join(words).isalpha()]
        self.first, self.last = ([words[end].title() for words in names] for end in (0, -1))
        self.descriptions = [json.dumps(text)[1:-1] for text in texts]
        self.size = size

    def block(self, number: int) -> list[tuple[int, int, str, str, str, list[int]]]:
        """The same for a given number: id, kind, name, alias, description and targets."""
        random, count = np.random.default_rng(number), min(_BLOCK, self.size - number * _BLOCK)

        def some(words: list[str]) -> list[str]:
            return [words[at] for at in random.integers(len(words), size=count).tolist()]

        coined = [_word(each) for each in (zipf(random, self.size, count) + 300).tolist()]
        last = np.where(random.random(count) < 0.5, coined, some(self.last)).tolist()
        names = [f"{first} {end}" for first, end in zip(some(self.first), last, strict=True)]
        aliases = [
            f"{first} {name}" * (at % 3 == 0)
            for at, (first, name) in enumerate(zip(some(self.first), names, strict=True))
        ]
        hubs = zipf(random, self.size, 4 * count) * 2654435761 % self.size  # scattered over the dump
        targets = np.where(random.random(4 * count) < 0.5, hubs, random.integers(self.size, size=4 * count))
        kinds = random.choice(len(_KINDS), count, p=[share for _, share, _ in _KINDS]).tolist()
        ids = range(FIRST_ID + number * _BLOCK, FIRST_ID + number * _BLOCK + count)
        ends = (FIRST_ID + targets).reshape(-1, 4).tolist()
        return list(zip(ids, kinds, names, aliases, some(self.descriptions), ends, strict=True))

    def blocks(self) -> Iterator[list[tuple[int, int, str, str, str, list[int]]]]:
        return map(self.block, range(-(-self.size // _BLOCK)))


def _word(number: int) -> str:
    word = ""
    while number:
        number, syllable = divmod(number, len(_SYLLABLES))
        word += _SYLLABLES[syllable]
    return word.title()


def _line(id: int, kind: int, name: str, alias: str, description: str, targets: list[int]) -> str:
    class_, _, (a, b, c, d) = _KINDS[kind]
    claims = _CLAIMS % (31, class_, id, a, targets[0], id, b, targets[1], id, c, targets[2], id, d, targets[3], id)
    aliases = f'"en":[{_TERM % alias}]' if alias else ""
    sitelinks = ",".join(f'"{wiki}wiki":{{"title":"{name}"}}' for wiki in ("de", "fr", "es")[: id % 7])
    return (
        f'{{"type":"item","id":"Q{id}","labels":{{"en":{_TERM % name}}},"descriptions":{{"en":{_TERM % description}}},'
        f'"aliases":{{{aliases}}},"claims":{{{claims}}},"sitelinks":{{{sitelinks}}}}}\n'
    )


def write_dumps(data: Path, size: int, whole: Path, update: Path) -> None:
    """The update restates every hundredth item with another alias and one other target. A tenth of those are new."""
    with xopen(whole, "wb", threads=0, compresslevel=1) as dump, xopen(update, "wb", threads=0) as changes:
        for block in Items(data, size).blocks():
            dump.write("".join([_line(*item) for item in block]).encode())
            for at in range(1, len(block), 100):
                (id, kind, name, _, description, targets), other = block[at], block[at - 1]
                id += size * (at % 1000 == 1)
                alias = f"{name} {other[2].split()[-1]}"
                changes.write(_line(id, kind, name, alias, description, [other[5][0], *targets[1:]]).encode())
