"""List the decisions that have been made."""

from datetime import UTC, datetime

from newsgraph.graph.decisions.stored import entries
from newsgraph.graph.store.database import Store
from newsgraph.queries.types.upkeep import ListedDecision
from newsgraph.review.decisions import has_lapsed
from newsgraph.review.wording import in_words, with_ids


def listing(store: Store, limit: int | None, offset: int) -> list[ListedDecision]:
    """The latest first."""
    page = "key IN (SELECT key FROM decisions ORDER BY key DESC LIMIT ? OFFSET ?)"
    with store.snapshot():
        return [
            {
                "number": entry.number,
                "made": datetime.fromtimestamp(entry.made // 10**6, UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
                "source": entry.source,
                "kind": entry.decision.kind,
                "decision": with_ids(entry.decision),
                "in_words": in_words(store, entry.decision),
                "status": ("lapsed" if has_lapsed(store, entry.decision) else "stands") if entry.stands else "replaced",
            }
            for entry in reversed(list(entries(store, page, -1 if limit is None else limit, offset)))
        ]
