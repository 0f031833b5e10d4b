"""What a run of `load` or `link` did."""

from dataclasses import dataclass, field
from pathlib import Path

from newsgraph.ingest.rejects import Rejects


@dataclass
class Report:
    seconds: float = 0.0
    unchanged: int = 0  # already in the store as they are
    removed: int = 0  # kept out because they were removed earlier
    rejected: int = 0  # broken or refused rows, and files that could not be read
    causes: list[str] = field(default_factory=list)  # of the first rejects
    rejects: Path | None = None  # the folder of their copies

    def add(self, counts: dict[str, int]) -> None:
        for name, count in counts.items():
            setattr(self, name, getattr(self, name) + count)

    def close(self, rejects: Rejects, seconds: float) -> None:
        self.seconds, self.rejected, self.causes = seconds, rejects.count, rejects.first_causes
        self.rejects = rejects.folder if rejects.count else None


@dataclass
class LoadReport(Report):
    entities: int = 0
    aliases: int = 0
    edges: int = 0
    events: int = 0  # funding rounds, IPOs and funds
    skipped: int = 0  # dump lines with no English or shared name


@dataclass
class LinkReport(Report):
    articles: int = 0
    words: int = 0
    mentions: int = 0
    linked: int = 0  # mentions with an entity
    new: int = 0
    corrected: int = 0
    relinked: int = 0  # the same text, read again after a load or with new models
