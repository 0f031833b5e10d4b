"""Read names labelled in the CoNLL layout: a token a line, its tag in a later column, a blank line after a sentence."""

import io
import re
from collections.abc import Iterator
from itertools import groupby

from newsgraph.core.errors import BadInput
from newsgraph.io.sources import Source
from newsgraph.training.common.gold import Gold, GoldMention, documents_of

_TAG = re.compile(r"O|([BIESUL])-(\S+)")
_NO_SPACE_BEFORE = re.compile(r"[,.;:!?)\]%]+|['’]s|n't")
_UNSPACED = re.compile(r"[\u0e00-\u0eff\u3000-\u9fff\uff00-\uffef]")


def read_conll(source: Source) -> list[Gold]:
    """JSON Lines by the file's name, or else CoNLL."""
    if ".json" in source.name:
        return documents_of(source, Gold)
    with source.open() as stream:
        try:
            return list(_sentences(io.TextIOWrapper(stream, "utf-8-sig")))
        except (BadInput, UnicodeDecodeError) as error:
            raise BadInput(f"{source}: {error}") from None


def _sentences(lines: Iterator[str]) -> Iterator[Gold]:
    for filled, block in groupby(enumerate(lines, 1), lambda line: bool(line[1].strip())):
        rows = [(number, line.split()) for number, line in block if not line.startswith(("# ", "-DOCSTART-"))]
        if filled and rows:
            numbered = all(len(cells) > 2 and cells[0] == str(at) for at, (_, cells) in enumerate(rows, 1))
            yield _sentence([(number, cells[numbered:]) for number, cells in rows])


def _sentence(rows: list[tuple[int, list[str]]]) -> Gold:
    gold, inside = Gold(""), False
    for number, (token, *cells) in rows:
        # The last of several tags, as CoNLL-2003 has a phrase's before the name's. GermEval's outer name comes first.
        tags = [tag for cell in cells if (tag := _TAG.fullmatch(cell))]
        if not tags:
            raise BadInput(f"line {number:,} has no tag such as O, B-PER or I-ORG after its token")
        position, type = tags[0 if len(tags) == len(cells) else -1].groups()
        glued = _NO_SPACE_BEFORE.fullmatch(token) or _UNSPACED.match(token) or _UNSPACED.match(gold.text[-1:])
        gold.text += " " * bool(gold.text and not glued and not gold.text.endswith(("(", "[")))
        if type and not (inside and position in "IEL" and gold.mentions[-1].type == type):
            gold.mentions.append(GoldMention(len(gold.text), 0, type=type))
        gold.text += token
        if type:
            gold.mentions[-1].end = len(gold.text)
        inside = bool(type) and position in "BI"
    return gold
