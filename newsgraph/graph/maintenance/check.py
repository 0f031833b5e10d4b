"""`check`: verify the store and all that derives from it, and build again what is wrong."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal, NamedTuple, TypeVar

from newsgraph.core.records import OnProgress, Progress
from newsgraph.graph.authors import rebuild as authorship
from newsgraph.graph.entities import alias_filter
from newsgraph.graph.facts import edge_decisions, edges
from newsgraph.graph.maintenance import denormalized
from newsgraph.graph.maintenance.integrity import damage
from newsgraph.graph.search import fulltext, rollups
from newsgraph.graph.store.database import Store, Transaction
from newsgraph.graph.store.rebuild_diff import rebuild_diff

T = TypeVar("T")

_OF_EDGES = {
    "extracted edges": """SELECT head, tail, relation, type, predicate, sentences, stories, status, score, since,
        accepted, properties FROM extracted""",
    "pieces of evidence": "SELECT * FROM evidence",
    "first reports": "SELECT * FROM first_reports",
    "decisions on edges": "SELECT * FROM edge_decisions",
    "accepted edges": f"SELECT head, tail, statement, status FROM {edge_decisions.ACCEPTED_EDGES}",
}


class Part(NamedTuple):
    """Something that is worked out from the store."""

    name: str
    verify: Callable[[], list[str]]  # what is wrong, in words
    rebuild: Callable[[], object]


@dataclass
class CheckResult:
    part: str
    state: Literal["sound", "rebuilt", "faulty"]
    faults: list[str]


def check(store: Store, copies: Sequence[Part], mend: bool, progress: OnProgress) -> Iterator[CheckResult]:
    """The store, the tables that follow from it, and then these copies. Nothing is built from a damaged store."""
    progress(Progress("Checking the store"))
    faults = damage(store)
    yield CheckResult("store", "faulty" if faults else "sound", faults)
    for name, verify, rebuild in () if faults else (*_tables(store), *copies):
        progress(Progress(f"Checking the {name}"))
        if (faults := verify()) and mend:
            progress(Progress(f"Rebuilding the {name}"))
            rebuild()
            left = verify()
            yield CheckResult(name, "faulty" if left else "rebuilt", left or faults)
        else:
            yield CheckResult(name, "faulty" if faults else "sound", faults)


def _tables(store: Store) -> list[Part]:
    """Each rests on those before it."""

    def part(name: str, verify: Callable[[Transaction], list[str]], rebuild: Callable[[Transaction], None]) -> Part:
        return Part(name, partial(_writing, store, verify), partial(_writing, store, rebuild))

    def rebuild_edges(transaction: Transaction) -> None:
        edge_decisions.rebuild(store, transaction)
        edges.rebuild(transaction)

    def rebuild_search(transaction: Transaction) -> None:
        fulltext.rebuild(transaction)
        rollups.rebuild(transaction)

    return [
        part("denormalized columns", denormalized.verify, denormalized.rebuild),
        part("extracted edges", partial(rebuild_diff, rebuild=rebuild_edges, parts=_OF_EDGES), rebuild_edges),
        part("authors", authorship.verify, authorship.rebuild),
        part("search index and rollups", lambda each: fulltext.verify(each) + rollups.verify(each), rebuild_search),
        Part("alias filter", partial(alias_filter.verify, store), partial(alias_filter.rebuild, store)),
    ]


def _writing(store: Store, task: Callable[[Transaction], T]) -> T:
    with store.write() as transaction:
        return task(transaction)
