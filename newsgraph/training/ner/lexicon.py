"""Count what the lexicon knows: from plain text, and from a graph's names."""

from collections.abc import Sequence

import numpy as np

from newsgraph.core.arrays import Ints, owners
from newsgraph.core.records import TYPES
from newsgraph.text.lexicon import CLUSTER_DEPTH, MAX_RARITY, UNKNOWN_CAPITALS, Lexicon, fingerprints
from newsgraph.text.tokens import CAPITALISED, SMALL, tokenise
from newsgraph.training.common.batches import tokenised_batches
from newsgraph.training.ner.clusters import brown_clusters

_POSITIONS = 4  # within, last, first, alone
_MIN_COUNT, _MIN_CLUSTERED = 2, 3


def count_lexicon(prose: Sequence[str], names: Sequence[str], name_types: Ints) -> Lexicon:
    """`name_types` are positions in TYPES."""
    used, within, capitalised = _uses(prose)
    named, role = _roles(names, name_types)
    known, counts = np.unique(np.concatenate([used, named]), return_counts=True)
    known = known[counts >= _MIN_COUNT]

    def count(prints: Ints, kinds: Ints | int = 0, width: int = 1) -> Ints:
        row = np.searchsorted(known, prints).clip(max=len(known) - 1)
        cells = (row * width + kinds)[known[row] == prints]
        return np.bincount(cells, minlength=len(known) * width).reshape(-1, width)

    uses, uses_within, capitals = (count(prints)[:, 0] for prints in (used, used[within], used[within & capitalised]))
    rarity = np.ceil(np.log(len(used) / 1000 / np.maximum(uses, 0.5)) / np.log(3)).clip(0, MAX_RARITY - 1)
    tenths = np.rint(10 * capitals / np.maximum(uses_within, 1))
    roles = count(named, role, len(TYPES) * _POSITIONS)
    total, usual = roles.sum(axis=1), roles.max(axis=1)
    # Its usual role, whether it has few others, and on how much evidence.
    role = 1 + (roles.argmax(axis=1) * 2 + (usual > 0.7 * total)) * 3 + np.digitize(total, [3, 12])
    clustered = uses >= _MIN_CLUSTERED
    row = np.searchsorted(known, used).clip(max=len(known) - 1)
    path = brown_clusters(np.where((known[row] == used) & clustered[row], row, len(known)), len(known) + 1)[:-1]
    return Lexicon(
        {
            "fingerprint": known,
            "rarity": np.where(uses, rarity, MAX_RARITY).astype(np.uint8),
            "capitals": np.where(uses_within, tenths, UNKNOWN_CAPITALS).astype(np.uint8),
            "role": np.where(total, role, 0).astype(np.uint8),
            "cluster": np.where(clustered, path + 2**CLUSTER_DEPTH, 0).astype(np.uint16),
        }
    )


def _uses(prose: Sequence[str]) -> list[Ints]:
    """For each token: its word, whether it stands within a sentence, and whether it has a capital."""
    parts = []
    for texts in tokenised_batches(prose):
        word = texts.tokens.word
        case = texts.words.case[word]
        # A quotation or a bracket starts with a capital as a sentence does.
        after_sign = np.concatenate([[False], texts.tokens.end[:-1] == texts.tokens.start[1:]])
        parts.append((fingerprints(texts.words.key)[word], ~texts.tokens.opens[:-1] & ~after_sign, case >= CAPITALISED))
    return [np.concatenate(column) for column in zip(*parts, strict=True)]


def _roles(names: Sequence[str], types: Ints) -> tuple[Ints, Ints]:
    texts = tokenise(names)
    name, token = owners(texts.first_token), np.arange(len(texts.tokens.word))
    position = 2 * (token == texts.first_token[name]) + (token == texts.first_token[name + 1] - 1)
    kept = texts.words.case[texts.tokens.word] >= SMALL
    role = types[name].astype(int) * _POSITIONS + position
    return fingerprints(texts.words.key)[texts.tokens.word[kept]], role[kept]
