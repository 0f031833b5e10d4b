"""What a user may choose about how the pipeline runs."""

from collections.abc import Sequence
from dataclasses import dataclass

from newsgraph.core.errors import BadInput, option
from newsgraph.pipeline.pipeline import Pipeline, stages_for


@dataclass(frozen=True)
class RunOptions:
    only: Sequence[str] | None = None  # the stages; None for all
    explain: bool = False
    workers: int | None = None  # None for every core
    ray: str | None = None  # a cluster's address

    def __post_init__(self) -> None:
        stages_for(self.only)  # which refuses an unknown one
        if self.workers is not None and self.workers < 1:
            raise BadInput(f"{option('workers')} must be 1 or more, not {self.workers}")
        if self.ray and self.workers:
            cause = f"{option('workers')} is for this machine, and {option('ray')} uses every core of a cluster"
            raise BadInput(f"{cause}. Give one of them")

    def applied_to(self, pipeline: Pipeline) -> Pipeline:
        return pipeline.running(stages_for(self.only, self.explain))
