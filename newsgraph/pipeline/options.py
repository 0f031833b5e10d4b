"""What a user may choose about how the pipeline runs."""

from collections.abc import Sequence
from dataclasses import dataclass

from newsgraph.core.errors import BadInput, option
from newsgraph.core.records import DEFAULT_EFFORT, Effort, effort_named
from newsgraph.pipeline.pipeline import Pipeline, stages_for


@dataclass(frozen=True)
class RunOptions:
    only: Sequence[str] | None = None  # the stages; None for all
    explain: bool = False
    workers: int | None = None  # None for every core
    ray: str | None = None  # a cluster's address
    effort: str | None = None  # None for a stored article's own, and the default for any other

    def __post_init__(self) -> None:
        stages_for(self.only)  # which refuses an unknown one
        self.asked_effort()
        if self.workers is not None and self.workers < 1:
            raise BadInput(f"{option('workers')} must be 1 or more, not {self.workers}")
        if self.ray and self.workers:
            cause = f"{option('workers')} is for this machine, and {option('ray')} uses every core of a cluster"
            raise BadInput(f"{cause}. Give one of them")

    def asked_effort(self) -> Effort | None:
        return None if self.effort is None else effort_named(self.effort)

    def effort_for_new(self) -> Effort:
        return self.asked_effort() or DEFAULT_EFFORT

    def applied_to(self, pipeline: Pipeline) -> Pipeline:
        return pipeline.running(stages_for(self.only, self.explain)).at(self.effort_for_new())
