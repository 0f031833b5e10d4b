"""The line that ends a run of `load`, `link`, `watch` or `train`."""

from typing import TYPE_CHECKING

from typer import Exit

from newsgraph.cli.output import note
from newsgraph.display.wording import counted

if TYPE_CHECKING:
    from newsgraph.ingest.report import LinkReport, LoadReport, Report
    from newsgraph.library import Graph
    from newsgraph.training.common.adopt import TrainingReport

RELINK = "`newsgraph relink` applies it to the stored articles"
_BEHIND = "`newsgraph relink` brings the stored articles up to date."
_KEPT = "`newsgraph versions` lists what was replaced, and `newsgraph restore` puts it back."
_NOUNS = {"entities": "entity", "aliases": "alias", "edges": "edge", "events": "event", "articles": "article"}
_OF_AUTHORS = {"accounts": "account", "follows": "follow", "listings": "listing", "reactions": "reaction"}


def counted_kinds(counts: dict[str, int]) -> str:
    return ", ".join(counted(count, (_NOUNS | _OF_AUTHORS)[kind]) for kind, count in counts.items()) or "nothing"


def relink_advice(graph: "Graph") -> str:
    """To follow a sentence, after the entities have changed."""
    from newsgraph.graph.articles.writer import is_behind

    return f" {_BEHIND}" if is_behind(graph.store) else ""


def load_summary(report: "LoadReport", dry_run: bool = False) -> str:
    loaded = [counted(report.entities, "entity"), counted(report.aliases, "alias"), counted(report.edges, "edge")]
    social = [counted(count, noun) for kind, noun in _OF_AUTHORS.items() if (count := getattr(report, kind))]
    others = social + [counted(report.reads, "read")] * bool(report.reads)
    loaded = others if others and not (report.entities or report.aliases or report.edges) else loaded + others
    outcomes = {"rounds and other events": report.events, "replaced": report.replaced}
    outcomes |= {"unchanged": report.unchanged, "merged": report.merged}
    asides = _asides(outcomes | {"skipped for their kind or for lack of a name": report.skipped}, report)
    verb = "Would load" if dry_run else "Loaded"
    listed = " and ".join(filter(None, [", ".join(loaded[:-1]), loaded[-1]]))
    lines = [f"{verb} {listed} in {report.seconds:.1f} s{asides}."]
    if report.withheld:
        lines.append(f"Nothing {'would be' if dry_run else 'was'} deleted: {report.withheld}.")
    elif report.deleted:
        lines.append(f"{'Would delete' if dry_run else 'Deleted'} {counted_kinds(report.deleted)}.")
    if report.versions and not dry_run:
        lines.append(_KEPT)
    if report.unlisted:
        lines.append(
            f"The files lack {counted(report.unlisted, 'earlier edge')} near the new ones, which the graph keeps. "
            "If the files are all of their origin, --replace with --origin deletes what they lack."
        )
    if report.proposed:
        lines.append(
            f"{counted(report.proposed, 'pair')} of namesakes from different sources may be one entity. "
            "`newsgraph merge` lists them."
        )
    if social and not dry_run:
        lines.append("`newsgraph authors` works out the authors' topics.")
    if report.behind:
        lines.append(_BEHIND)
    return "\n".join(lines)


def link_summary(report: "LinkReport", stored: bool) -> str:
    outcomes = {
        outcome: getattr(report, outcome) for outcome in ("new", "corrected", "relinked", "unchanged", "skipped")
    }
    outcomes["left out as shorter than the stored version"] = report.teasers
    outcomes["in a language with no relation model"] = report.without_relations
    rate = f" ({report.words / report.seconds:,.0f} words/s)" if report.words > 100_000 else ""
    absent = report.mentions - report.linked - report.unsure
    others = f" Of the other names, {report.unsure:,} unsure and {absent:,} not in the graph." if report.unsure else ""
    found = f" Found {counted(report.events, 'report')} of events and {counted(report.quotes, 'quote')}."
    made = f" The graph has {counted(report.provisional, 'provisional entity')}, which `newsgraph provisional` lists."
    return (
        f"Linked {report.linked:,} of {counted(report.mentions, 'name')} in {counted(report.articles, 'article')} "
        f"in {report.seconds:.1f} s{rate}{_asides(outcomes, report)}{'' if stored else '; nothing stored'}.{others}"
        f"{found if report.events or report.quotes else ''}{made if report.provisional else ''}"
        f"{f' {_KEPT}' if report.corrected else ''}"
    )


def training_summary(report: "TrainingReport") -> str:
    given = f"The {report.model} model, with {counted(report.examples, report.unit)}"
    if report.after is None:
        return f"{given}: too few to learn from: it takes {report.needed}."
    outcome = f"adopted, and {RELINK}" if report.adopted else "no clear gain, so it was not kept"
    return f"{given}: held-out {report.metric} went from {report.before} to {report.after}: {outcome}."


def _asides(counts: dict[str, int], report: "Report") -> str:
    counts = counts | {"kept out as removed": report.removed, "rejected": report.rejected}
    listed = ", ".join(f"{count:,} {outcome}" for outcome, count in counts.items() if count)
    return f"; {listed}" if listed else ""


def finish(summary: str, report: "Report") -> None:
    note(summary)
    if report.rejects:
        copies = f", and the rejected rows in {report.rejects}" if any(report.rejects.iterdir()) else ""
        note(f"Every cause is in {report.rejects}.log{copies}")
        raise Exit(1)
