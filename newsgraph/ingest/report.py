"""What a run of `load` or `link` did."""

import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from newsgraph.io.rejects import Rejects


@dataclass
class Report:
    seconds: float = 0.0
    unchanged: int = 0  # already in the store as they are
    removed: int = 0  # kept out because they were removed earlier
    rejected: int = 0  # broken or refused rows, and files that could not be read
    causes: list[str] = field(default_factory=list)  # of the first rejects
    rejects: Path | None = None  # the folder of their copies
    passed_over: list[str] = field(default_factory=list)  # files that are known to hold nothing to read

    def add(self, counts: dict[str, int]) -> None:
        for name, count in counts.items():
            setattr(self, name, getattr(self, name) + count)

    def close(self, rejects: Rejects) -> Self:
        self.seconds = time.perf_counter() - rejects.started
        self.rejected, self.causes, self.passed_over = rejects.count, rejects.first_causes, rejects.passed
        self.rejects = rejects.folder if rejects.count else None
        return self


@dataclass
class LoadReport(Report):
    entities: int = 0
    aliases: int = 0
    edges: int = 0
    events: int = 0  # funding rounds, IPOs and funds
    replaced: int = 0  # entities and edges that have given way to a new version
    versions: int = 0  # that are kept of them. A dump of Wikidata or CrunchBase leaves none
    unlisted: int = 0  # edges that an edited file no longer has, beside its new ones. They stay
    accounts: int = 0
    follows: int = 0
    listings: int = 0  # members of lists
    reactions: int = 0
    reads: int = 0
    skipped: int = 0  # records with no name in the chosen languages, or of a kind that is not kept
    merged: int = 0  # by `match`
    proposed: int = 0  # pairs of namesakes that may be one entity
    deleted: dict[str, int] = field(default_factory=dict)  # by `replace`
    behind: bool = False  # whether the stored articles were linked before this
    withheld: str | None = None  # why it deleted nothing after all


@dataclass
class LinkReport(Report):
    articles: int = 0
    words: int = 0
    mentions: int = 0
    linked: int = 0  # mentions with an entity
    unsure: int = 0  # mentions without one, which may yet mean one of the graph's
    events: int = 0  # as the records have them: one for each sentence that reports one
    quotes: int = 0
    provisional: int = 0  # entities that the graph has afterwards
    skipped: int = 0  # records of an archive or a wiki that are no articles
    without_relations: int = 0  # articles in a language that has no relation model
    new: int = 0
    corrected: int = 0  # each has replaced a version, which is kept
    teasers: int = 0  # left out, since the store has the whole article
    relinked: int = 0  # the same text, read again after a load, with new models or with more effort
