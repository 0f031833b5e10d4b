"""Correct and extend the graph: unknown names, questions and their answers, decisions, and relinking."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from newsgraph.core.errors import BadInput, option
from newsgraph.core.records import Article, OnProgress, effort_named, entity_type, quiet
from newsgraph.graph.decisions.stored import Decision, Entry, OnEdge, OnEvent, OnName, OnSplit
from newsgraph.io.sources import PathLike, find_sources
from newsgraph.library.queries import articles
from newsgraph.library.session import Session
from newsgraph.queries.articles import mention_at
from newsgraph.queries.facts import fact_of, fact_page, keys_to_review
from newsgraph.queries.limits import check_page
from newsgraph.queries.types.statements import Fact
from newsgraph.queries.types.upkeep import Doubt, ListedDecision, UnknownName

if TYPE_CHECKING:
    from newsgraph.review.relink import RelinkReport


@dataclass
class ReviewReport:
    decisions: int  # recorded or undone
    changed: int  # articles whose names or entities are others than before
    unchanged: int = 0  # answers that were given before, or undone decisions that a later one had replaced
    unanswered: int = 0  # rows
    entities: tuple[str, ...] = ()  # the ids of the accepted names
    numbers: tuple[int, ...] = ()  # of the decisions, to undo them by


def unknown(session: Session, limit: int = 20, *, type: str | None = None) -> list[UnknownName]:
    """The names that the graph lacks, the most written about first, with examples and the entities around them."""
    from newsgraph.review.unknown import unknown_names

    index, chosen = session.pipeline().index, None if type is None else entity_type(type)
    with session.store.snapshot():
        return [shown for _, shown in islice(unknown_names(session.store, index, chosen), limit)]


def accept(
    session: Session,
    *names: str,
    type: str | None = None,
    description: str | None = None,
    entity: str | None = None,
    progress: OnProgress = quiet,
) -> ReviewReport:
    """Make each unknown name or provisional id an entity, or another name of `entity`, and link its earlier mentions.

    Where an entity has that name already, a namesake takes `entity="new"`.
    """
    from newsgraph.review.answers import NEW, accepted

    known = option("entity", flag="--as")
    if entity not in (None, NEW) and (type or description):
        raise BadInput(
            f"{option('type')} and {option('description')} are for a new entity, and {known} names a known one"
        )
    index, chosen, decisions = session.pipeline().index, None if type is None else entity_type(type), {}
    for name in _unknown(session, names):
        described = replace(
            name,
            type=chosen or name.type,
            description=description or (None if entity not in (None, NEW) else name.description),
        )
        try:
            decisions[name.spellings[0]] = accepted(session.store, index, described, entity)
        except BadInput as cause:
            raise BadInput(f"{name.spellings[0]}: {cause}{'' if entity else f', with {known}'}") from None
    report = decide(session, decisions, "accept", progress)
    report.entities = tuple(name.entity for name in decisions.values())
    return report


def dismiss(session: Session, *names: str, progress: OnProgress = quiet) -> ReviewReport:
    """Keep unknown names off the list, and provisional entities out of the graph."""
    dismissed = {name.spellings[0]: replace(name, holds=False, description=None) for name in _unknown(session, names)}
    return decide(session, dismissed, "dismiss", progress)


def doubts(session: Session, limit: int = 20, *, kinds: Collection[str] | None = None) -> list[Doubt]:
    """The questions that are most worth an answer. Each has a "ref" to answer it by."""
    from newsgraph.review.questions import choose_questions

    pipeline = session.pipeline()
    with session.store.snapshot():
        return choose_questions(session.store, pipeline, [kinds] if isinstance(kinds, str) else kinds, limit)


def answer(
    session: Session, answers: Iterable[Mapping[str, object]], source: str = "answers", *, seen: int | None = None
) -> ReviewReport:
    """Apply all of them, or none if one is bad. Each has a "ref", and "present", "relevant" or "right".

    With `seen`, the number of the latest decision that you know of, one that would overrule a later decision is bad.
    """
    from newsgraph.review.answers import decisions_in
    from newsgraph.review.sheets import PRESENT, REF, RELEVANT, RIGHT, Line

    columns, lines = {"ref": REF, "present": PRESENT, "relevant": RELEVANT, "right": RIGHT}, []
    for number, answer in enumerate(answers, 1):
        cells = {column: str(answer[key]).strip() for key, column in columns.items() if answer.get(key) is not None}
        lines.append(line := Line(f"answer {number}", cells))
        if not line.is_answered:
            raise BadInput(f'answer {number} has none of "present", "relevant" and "right"')
    return decide(session, decisions_in(session.store, session.pipeline().index, lines), source, quiet, seen)


def correct_link(
    session: Session, article: str, start: int, right: str, *, field: str = "text", seen: int | None = None
) -> ReviewReport:
    """Say what the name at `start` of a stored article means there: an id or a name, "none", or "not a name"."""
    from newsgraph.review.answers import corrected

    index, stored = session.pipeline().index, articles.article(session, article)
    _, mention = mention_at(stored, field, start)
    decision = corrected(session.store, index, Article(stored["text"], article, stored["title"]), mention, right)
    return decide(session, {mention["text"]: decision}, "link", quiet, seen)


def doubtful_edges(session: Session, limit: int = 20, *, offset: int = 0) -> list[Fact]:
    """The extracted edges that are most worth a decision, as `facts` gives them."""
    with session.store.snapshot():
        return [fact_of(session.store, key) for key in keys_to_review(session.store, limit, offset)]


def decide_edge(
    session: Session, head: str, relation: str, tail: str, holds: bool, *, seen: int | None = None
) -> ReviewReport:
    """Accept an extracted edge, so that it feeds linking, or reject it, so that it stays out of the graph.

    `relation` is its type, or the predicate of a RELATED_TO.
    """
    fact = fact_page(session.store, head, relation, tail, limit=0)
    decision = OnEdge(fact["head"]["id"], fact["relation"], fact["tail"]["id"], fact["status"], holds=holds)
    return decide(session, {f"{head} {relation} {tail}": decision}, "edge", quiet, seen)


def decide_event(session: Session, id: str, holds: bool, *, seen: int | None = None) -> ReviewReport:
    """Mark an event as accepted, or reject it, so that it stays out of the graph whatever later articles say."""
    from newsgraph.review.decisions import on_event

    return decide(session, {id: on_event(session.store, id, holds)}, "event", quiet, seen)


def export_review(
    session: Session, path: PathLike, *, limit: int = 100, kinds: Collection[str] | None = None
) -> dict[str, int]:
    """Write the most useful doubts to a new .csv or .xlsx file. Returns how many there are of each kind."""
    from newsgraph.review.sheets import check_target, write_sheet

    check_target(Path(path))
    if found := doubts(session, limit, kinds=kinds):
        write_sheet(Path(path), found)
    return dict(Counter(doubt["kind"] for doubt in found))


def import_review(
    session: Session, path: PathLike, *, encoding: str = "utf-8", progress: OnProgress = quiet
) -> ReviewReport:
    """Apply a sheet's answers: all of them, or none if a cell is bad."""
    from newsgraph.review.answers import decisions_in
    from newsgraph.review.sheets import read_sheet

    if Path(path).is_dir():
        raise BadInput(f"{path} is a folder. Name one sheet")
    (source,) = find_sources([path], encoding)
    lines = read_sheet(source)
    report = decide(session, decisions_in(session.store, session.pipeline().index, lines), source.name, progress)
    report.unanswered = sum(not line.is_answered for line in lines)
    return report


def decisions(session: Session, *, limit: int | None = None, offset: int = 0) -> list[ListedDecision]:
    """The decisions with their numbers, the latest first."""
    from newsgraph.review.listing import listing

    check_page(limit, offset)
    return listing(session.store, limit, offset)


def last_decision(session: Session) -> int:
    """Its number, or 0."""
    return int(session.store.value("SELECT coalesce(max(key), 0) FROM decisions"))


def undo(session: Session, *numbers: int, sheet: PathLike | None = None, progress: OnProgress = quiet) -> ReviewReport:
    """Take back decisions: by number, all from a sheet, or else those of the last import, accept or dismiss."""
    from newsgraph.review.decisions import undo

    undone: list[Entry] = []

    def change() -> dict[int, Decision]:
        undone.extend(undo(session.store, numbers, Path(sheet).name if sheet else None))
        return {entry.number: entry.decision for entry in undone}

    report = _applied(session, change, progress)
    report.unchanged = sum(not entry.stands for entry in undone)
    return report


def relink(
    session: Session,
    *,
    all: bool = False,
    stale: bool = False,
    effort: str | None = None,
    workers: int | None = None,
    progress: OnProgress = quiet,
) -> "RelinkReport":
    """Bring stored articles up to date with the entities, models and decisions.

    `all` reads every one, and `stale` only those that other models read. Each keeps its effort, unless `effort`
    asks for another: then those that were read with more or less are out of date too.
    """
    from newsgraph.review.relink import relink

    if all and stale:
        raise BadInput(f"give either {option('all')} or {option('stale')}")
    asked = None if effort is None else effort_named(effort)
    session.drop_pipeline()  # another process may have trained a model
    with session.changing("articles", progress), session.pinned(progress) as (pipeline, revision):
        return relink(
            session.store, pipeline, revision, progress, everything=all, stale=stale, effort=asked, workers=workers
        )


def _unknown(session: Session, names: Collection[str]) -> list[OnName]:
    from newsgraph.review.provisional import question_on

    with session.store.snapshot():
        return [question_on(session.store, name) for name in names]


def decide(
    session: Session, decisions: Mapping[str, Decision], source: str, progress: OnProgress, seen: int | None = None
) -> ReviewReport:
    from newsgraph.review.decisions import record

    report = _applied(session, lambda: record(session.store, decisions, source, seen), progress)
    report.unchanged = len(decisions) - report.decisions
    return report


def _applied(session: Session, change: Callable[[], dict[int, Decision]], progress: OnProgress) -> ReviewReport:
    """Change the decisions, and then the articles that this bears on."""
    from newsgraph.review.relink import relink

    since = session.store.revision
    with session.changing("articles", progress):
        with session.changing("entities"):
            changed = change()
        if changed and all(isinstance(each, OnEdge | OnEvent | OnSplit) for each in changed.values()):
            # An edge's ends may be in most of the articles, and it seldom tips a link. That can wait for `relink`.
            return ReviewReport(len(changed), 0, numbers=tuple(changed))
        with session.pinned(progress) as (pipeline, revision):
            relinked = relink(session.store, pipeline, revision, progress, since=since)
        return ReviewReport(len(changed), relinked.changed, numbers=tuple(changed))
