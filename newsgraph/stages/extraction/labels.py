"""What the models say of a pair of ends, of one end and of a token."""

from typing import Literal, get_args

from newsgraph.core.records import EVENT_TYPES, EventType
from newsgraph.graph.store.triples import SYMMETRIC

RELATION_TYPES = [
    "ACQUIRED",
    "INVESTED_IN",
    "FOUNDED_BY",
    "CEO_OF",
    "WORKS_FOR",
    "SUBSIDIARY_OF",
    "PARTNERS_WITH",
    "COMPETES_WITH",
    "PRODUCT_OF",
    "HEADQUARTERED_IN",
    "EDUCATED_AT",
    "BORN_IN",
    "SPOUSE_OF",
]
# For each role in an event: the type of pair that gives it, and whether the event's subject is that pair's head.
# The sides of a deal are read from its relation, so that the two agree.
PARTIES: dict[EventType, dict[str, tuple[str, bool]]] = {
    "acquisition": {"target": ("ACQUIRED", True), "seller": ("seller", True)},
    "funding": {"lead_investor": ("lead_investor", True), "investor": ("INVESTED_IN", False)},
    "appointment": {"person": ("appointed", True)},
    "departure": {"person": ("departed", True)},
    "partnership": {"partner": ("PARTNERS_WITH", True)},
    "contract": {"customer": ("customer", True)},
    "lawsuit": {"plaintiff": ("plaintiff", True)},
    "investigation": {"authority": ("authority", True)},
    "fine": {"authority": ("authority", True)},
    "recall": {"product": ("product", True)},
    "launch": {"product": ("product", True)},
    "breach": {"attacker": ("attacker", True)},
}
PAIR_TYPES = list(dict.fromkeys([*RELATION_TYPES, *(type for own in PARTIES.values() for type, _ in own.values())]))
ROLE_TYPES = PAIR_TYPES[len(RELATION_TYPES) :]
PRICED = RELATION_TYPES[:2]

Modality = Literal["current", "past", "announced", "rumoured", "cancelled"]  # a denial counts as `cancelled`
MODALITIES: tuple[Modality, ...] = get_args(Modality)
REAL = 3  # so many of them come first, and make a relation
DETAILS = ("amount", "valuation", "stake", "series", "job_title", "jobs", "date")
DETAILS_OF: dict[EventType, tuple[str, ...]] = {  # beside its date
    "acquisition": ("amount", "stake"),
    "funding": ("amount", "series", "valuation", "stake"),
    "ipo": ("amount", "valuation"),
    "appointment": ("job_title",),
    "departure": ("job_title",),
    "layoffs": ("jobs",),
    **dict.fromkeys(("earnings", "partnership", "contract", "lawsuit", "fine"), ("amount",)),
}

# The columns of the scores. A pair has the first two runs of them, and an end the middle two.
DIRECTED = slice(0, 2 * len(PAIR_TYPES))
MODALITY = slice(DIRECTED.stop, DIRECTED.stop + len(MODALITIES))
EVENT = slice(MODALITY.stop, MODALITY.stop + len(EVENT_TYPES))
LABELS = EVENT.stop


def label_of(types: list[str], type: str, forwards: bool) -> int:
    """Type n has two labels: 2n where the left end is the head, and 2n + 1 where the right one is."""
    return 2 * types.index(type) + (not forwards and type not in SYMMETRIC)
