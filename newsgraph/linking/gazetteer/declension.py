"""The forms that a declined word may have in the nominative, by tables of endings.

Endings are written as keys have them: without accents, and in Latin letters. "ie>a" turns Warszawie into Warszawa.
"""

from itertools import product

import numpy as np

from newsgraph.core.arrays import Ints, absorb, absorb_all
from newsgraph.core.kernels import no_alloc
from newsgraph.text.alphabet import LOWER, Characters, absorb_letters, write_letters
from newsgraph.text.sentences import is_at, kind_at

MAX_FORMS = 12  # of one word

_GERMANIC = "s es ens"
_FINNISH = "n in a ia ta na ina en on iin an un sta>nen seen>nen"
_FINNISH_CASES = "n ssa sta lla lta lle ksi"  # those that take the weak stem
_FINNISH_STEMS = "> i> e>i se>nen kse>s de>si hde>hti"
_GRADATION = "ng>nk k>kk p>pp t>tt d>t nn>nt ll>lt rr>rt mm>mp r>rk l>lk v>p"
_WEST_SLAVIC = (
    "e i u y em om ie iem owi ovi e>a i>a u>a y>a ie>a ou>a ii>ia ego>y iego>i iemu>i im>i ym>y iej>a ej>a eho>y "
    "ze>ha dze>ga ce>ka cie>t cie>ta dzie>d rze>r rze>ra iu ka>ek kiem>ek kowi>ek la>el lem>el"
)
_HUNGARIAN = "ban ben nak nek bol rol tol hoz hez nal nel val vel"
_BALTIC = "oje>a uje>us aus>us yje>is ijos>ija ui>as"
_CYRILLIC = (
    "a e i u y ya yu om em ym ovi e>a i>a u>a y>a oi>a ei>a oyu>a i>ya e>ya yu>ya ei>ya ya>i yu>i em>i e>i "
    "ogo>ii ogo>yi ogo>oi omu>ii omu>yi im>ii om>ii ym>yi om>yi oi>aya uyu>aya la>el lom>el"
)
_GREEK = "s o>os i>is a>as e>es e>os oy oy>os oy>o oy>is oys>os oys>oi on>a on>es on>oi eos>i"
_LATIN_ROOT, _GREEK_ROOT, _CYRILLIC_ROOT = range(3)
_SHORTEST_STEM, _LONGEST_REPLACEMENT = 3, 3


def _rules(table: str) -> list[tuple[str, str]]:
    return [(ending, base) for ending, _, base in (rule.partition(">") for rule in table.split())]


def _finnish() -> list[tuple[str, str]]:
    graded = [(weak + vowel, strong + vowel) for (weak, strong), vowel in product(_rules(_GRADATION), "aiouy")]
    stems = product(_rules(_FINNISH_STEMS) + graded, _FINNISH_CASES.split())
    return _rules(_FINNISH) + [(stem + case, base) for (stem, base), case in stems]


def _trie(*scripts: list[tuple[str, str]]) -> tuple[Ints, Ints, Ints]:
    """Of endings read backwards, with a root for each script: its edges, each node's rules, and their replacements."""
    nodes: dict[tuple[int, str], int] = {(root, ""): root for root in range(len(scripts))}
    found = []
    for root, rules in enumerate(scripts):
        for ending, base in dict.fromkeys(rules):
            for at in reversed(range(len(ending))):
                nodes.setdefault((root, ending[at:]), len(nodes))
            found.append((nodes[root, ending], base))
    edges = np.zeros((len(nodes), 26), np.int16)
    for (root, ending), node in nodes.items():
        if ending:
            edges[nodes[root, ending[1:]], ord(ending[0]) - ord("a")] = node
    found.sort(key=lambda rule: rule[0])
    bounds = np.searchsorted([node for node, _ in found], np.arange(len(nodes) + 1))
    return edges, bounds, np.array([list(base.encode().ljust(_LONGEST_REPLACEMENT, b"\0")) for _, base in found])


_EDGES, _BOUNDS, _REPLACEMENTS = _trie(
    _rules(_GERMANIC) + _finnish() + _rules(f"{_WEST_SLAVIC} {_HUNGARIAN} {_BALTIC}"),
    _rules(_GREEK),
    _rules(_CYRILLIC),
)


@no_alloc
def base_forms(text: Characters, start: int, end: int, before: int, letters: Ints, forms: Ints) -> int:
    """Write a row of `forms` for each, shortest ending first, and return how many. `letters` is scratch space.

    A row has the running hash `before` carried on over the form, and how much shorter than the word the form is.
    """
    for at in range(start + _SHORTEST_STEM, end - 1):
        if is_at(text, at, "'") and kind_at(text, at + 1) == LOWER:  # Turkish sets its endings off: Ankara'da
            forms[0, 0], forms[0, 1] = absorb_letters(before, text, start, at), end - at
            return 1
    length, code, count = write_letters(text, start, end, letters), text.codes[start], 0
    node = _GREEK_ROOT if 0x370 <= code < 0x400 else _CYRILLIC_ROOT if 0x400 <= code < 0x530 else _LATIN_ROOT
    for kept in range(length - 1, 1, -1):
        node = _EDGES[node, letters[kept] - ord("a")] if ord("a") <= letters[kept] <= ord("z") else 0
        if not node:
            break
        for rule in range(_BOUNDS[node], _BOUNDS[node + 1]):
            state, added = absorb_all(before, letters, 0, kept), 0
            while added < _LONGEST_REPLACEMENT and _REPLACEMENTS[rule, added]:
                state = absorb(state, _REPLACEMENTS[rule, added])
                added += 1
            if (kept >= _SHORTEST_STEM or added == _LONGEST_REPLACEMENT) and count < len(forms):
                forms[count, 0], forms[count, 1] = state, length - kept - added
                count += 1
    return count
