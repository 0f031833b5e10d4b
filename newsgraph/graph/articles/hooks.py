"""What the store works out from its articles. Whoever changes their rows calls these, in the same transaction."""

from collections.abc import Collection

from newsgraph.graph.authors import authorship
from newsgraph.graph.facts import edges
from newsgraph.graph.search import fulltext, rollups
from newsgraph.graph.store.database import Transaction

_HOOKS = (authorship, edges, fulltext, rollups)  # the rollups are counted from the rows that `fulltext` writes


def after_write(transaction: Transaction, articles: Collection[int]) -> None:
    """Once their rows are written or restored."""
    for hook in _HOOKS:
        hook.after_write(transaction, articles)


def before_delete(transaction: Transaction, articles: Collection[int]) -> None:
    """Before their rows go or are replaced."""
    for hook in reversed(_HOOKS):
        hook.before_delete(transaction, articles)
