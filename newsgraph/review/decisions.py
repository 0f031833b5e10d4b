"""Record decisions and undo them, each with what it does to the entities, in one transaction."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime

from newsgraph.core.errors import BadInput, NotFound
from newsgraph.core.records import Json, content_hash
from newsgraph.graph.articles.writer import stored_articles
from newsgraph.graph.decisions.mention_locator import spans_of
from newsgraph.graph.decisions.stored import (
    REVIEW,
    Decision,
    Entry,
    OnAlias,
    OnEdge,
    OnLink,
    OnMerge,
    OnName,
    address,
    entries,
    latest_on,
)
from newsgraph.graph.entities import merges
from newsgraph.graph.facts import edge_decisions
from newsgraph.graph.maintenance.remove import REMOVED_ENTITIES, forget
from newsgraph.graph.store.database import AMONG, Store, Transaction, to_json
from newsgraph.graph.store.ids import CANONICAL_OF_ID, Keys


def record(store: Store, decisions: Mapping[str, Decision], source: str) -> list[Decision]:
    """All or none. They come by their place, which an error names. Returns those that were not decided so already."""
    recorded = []
    with store.write() as transaction:
        for place, decision in decisions.items():
            earlier = latest_on(store, decision)
            if earlier == decision and not (
                isinstance(decision, OnEdge) and edge_decisions.differ(transaction, decision)
            ):
                continue
            kind, subject, article = address(decision)
            row = kind, subject, article, to_json(decision), transaction.revision, source
            transaction.db.execute("INSERT INTO decisions VALUES (NULL, ?, ?, ?, ?, ?, ?)", row)
            try:
                _enact(store, transaction, earlier, decision)
            except (BadInput, NotFound) as cause:
                raise BadInput(f"{place}: {cause}. Nothing was applied") from None
            recorded.append(decision)
    return recorded


def undo(store: Store, numbers: Sequence[int], sheet: str | None) -> list[Decision]:
    """These decisions, those of a sheet, or else the latest that were made together. Any that they replaced return."""
    with store.write() as transaction:
        chosen = _chosen(store, numbers, sheet)
        for entry in reversed(chosen):
            stood = latest_on(store, entry.decision)
            transaction.db.execute("DELETE FROM decisions WHERE key = ?", [entry.number])
            if (stands := latest_on(store, entry.decision)) != stood or isinstance(stood, OnEdge):
                _enact(store, transaction, stood, stands)
    return [entry.decision for entry in chosen]


def listing(store: Store) -> list[Json]:
    """The latest first."""
    with store.snapshot():
        return [
            {
                "number": entry.number,
                "made": datetime.fromtimestamp(entry.made // 10**6, UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
                "source": entry.source,
                "kind": entry.decision.kind,
                "decision": _in_words(entry.decision),
                "status": "replaced"
                if not entry.stands
                else "lapsed"
                if has_lapsed(store, entry.decision)
                else "stands",
            }
            for entry in reversed(list(entries(store)))
        ]


def has_lapsed(store: Store, decision: Decision) -> bool:
    """Whether the article or the sentence that it speaks of is gone."""
    if not isinstance(decision, OnLink):
        return False
    articles = stored_articles(store, [store.value("SELECT key FROM articles WHERE id = ?", decision.article)])
    return not any(span for _, article in articles for span in spans_of(article, decision.anchor))


def _chosen(store: Store, numbers: Sequence[int], sheet: str | None) -> list[Entry]:
    if numbers and sheet:
        raise BadInput("give either numbers or --sheet")
    if numbers:
        chosen = list(entries(store, f"key {AMONG}", to_json(numbers)))
        if missing := set(numbers).difference(entry.number for entry in chosen):
            raise NotFound(f"there is no decision {min(missing)}. `review list` gives their numbers")
    elif sheet:
        chosen = list(entries(store, "source = ?", sheet))
    else:
        chosen = list(entries(store, "made = (SELECT made FROM decisions ORDER BY key DESC)"))
    if not chosen:
        raise NotFound(f"there is no decision {f'from {sheet} ' if sheet else ''}to undo")
    return chosen


def _enact(store: Store, transaction: Transaction, old: Decision | None, new: Decision | None) -> None:
    """One decision gives way to another on its subject. One on a link changes no entity: the pipeline reads it."""
    if isinstance(old, OnName) and old.holds:
        _withdraw_name(transaction, old)
    if isinstance(new, OnName) and new.holds:
        _add_name(store, transaction, new)
    match new or old:
        case OnMerge(entity=entity, other=other, holds=holds):
            reason = merges.Reason.name if not new else merges.Reason.chosen if holds else merges.Reason.apart
            merges.judge(store, transaction, entity, other, reason)
        case OnAlias(entity=entity):  # so that its aliases are tidied again
            transaction.changes.entities.add(store.value(CANONICAL_OF_ID, entity))
        case OnEdge() as question:
            if new and new.holds:
                _resume(store, transaction)
            edge_decisions.apply_decision(store, transaction, question)


def _resume(store: Store, transaction: Transaction) -> None:
    """To accept something after `remove --origin review` ends that removal, as a load would."""
    if transaction.tombstones("origin", [REVIEW]):
        forget(transaction, "origin", REVIEW)
        edge_decisions.rebuild(store, transaction)


def _add_name(store: Store, transaction: Transaction, name: OnName) -> None:
    _resume(store, transaction)
    keys, db = Keys(transaction, [name.entity]), transaction.db
    place = keys.lead(name.entity), keys[name.entity], transaction.origin(REVIEW)
    if store.value(f"SELECT 1 FROM ({REMOVED_ENTITIES}) WHERE lead = ?", place[0]):
        raise BadInput(f"the entity {name.entity!r} was removed. `remove --undo` brings it back")
    if not name.right:
        db.execute(
            """REPLACE INTO profiles (entity, member, origin, part, rank, revision, digest, name, type, description)
            VALUES (?, ?, ?, '', 0, ?, ?, ?, ?, ?)""",
            [*place, transaction.revision, content_hash(name), name.spellings[0], name.type, name.description],
        )
    # Without a revision, as a former name is: a person chose it, so it is never set aside as a suspect.
    aliases = name.spellings if name.right else name.spellings[1:]
    db.executemany("REPLACE INTO aliases VALUES (?, ?, ?, ?, NULL, NULL)", [(*place, alias) for alias in aliases])
    transaction.changes.entities.add(place[0])
    merges.settle(transaction, [place[1]])


def _withdraw_name(transaction: Transaction, name: OnName) -> None:
    keys, db = Keys(transaction, [name.entity]), transaction.db
    place = keys.lead(name.entity), keys[name.entity], transaction.origin(REVIEW)
    own = "(entity, member, origin) = (?, ?, ?)"
    db.execute(f"DELETE FROM aliases WHERE {own} AND alias {AMONG}", [*place, to_json(name.spellings)])
    if not name.right:
        db.execute(f"DELETE FROM profiles WHERE {own}", place)
    transaction.changes.entities.add(place[0])
    merges.settle(transaction, [place[1]])


def _in_words(decision: Decision) -> str:
    verb = "is" if decision.holds else "is not"
    match decision:
        case OnMerge():
            return f"{decision.entity} {verb} {decision.other}"
        case OnEdge():
            return f"{decision.entity} {decision.relation} {decision.other} is {'right' if decision.holds else 'wrong'}"
        case OnAlias():
            return f"{decision.alias!r} {verb} a name of {decision.entity}"
        case OnName():
            return f"{decision.spellings[0]!r} is {decision.entity if decision.holds else 'dismissed'}"
    said = [f"{verb} {decision.entity}" if decision.holds is not None else f"as {decision.entity}"]
    said += [f"but {decision.right}"] if decision.right else [] if decision.is_name else ["nor a name"]
    said += [] if decision.relevant is None else ["relevant" if decision.relevant else "not relevant"]
    return f"{decision.anchor.text!r} in {decision.article} {', '.join(said)}"
