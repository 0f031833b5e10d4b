"""Which stages there are. It imports none until it is asked for one, so that `--help` can list them at once."""

import re
from collections.abc import Callable
from functools import cache
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, TypeVar

from newsgraph.core.errors import BadInput, NewsgraphError

if TYPE_CHECKING:
    from newsgraph.stages.base import Stage

StageClass = TypeVar("StageClass", bound="type[Stage]")

BUILT_IN = {  # in the order of the record
    "relations": "newsgraph.stages.relations:RelationStage",
    "events": "newsgraph.stages.events:EventStage",
    "quotes": "newsgraph.stages.quotes.stage:QuoteStage",
    "sentiment": "newsgraph.stages.sentiment.stage:SentimentStage",
    "topics": "newsgraph.stages.topics.stage:TopicStage",
    "phrases": "newsgraph.stages.phrases:PhraseStage",
    "summary": "newsgraph.stages.summary:SummaryStage",
}
LINKING = ("links", "relevance")  # the pipeline's own, which make the mentions
BUILT_IN_NAMES = (*LINKING, *BUILT_IN)
EXPLAIN = "explain"  # asked for like a stage

_added: "dict[str, type[Stage]]" = {}
_resolve = cache(resolve_name)


def register_stage(stage: StageClass) -> StageClass:
    """From now on this process runs a subclass of `Stage` with the others. It may be used as a decorator."""
    from newsgraph.core.record_types import StoredArticle

    taken = {*BUILT_IN_NAMES, *StoredArticle.__annotations__, EXPLAIN, "names", "month"}  # a task; a Parquet column
    if stage.name in taken or not re.fullmatch(r"[a-z][a-z0-9_]*", stage.name):
        raise BadInput(f"a stage needs a `name` of its own, in small letters, digits and _, not {stage.name!r}")
    if stage.result is None:
        raise BadInput(f"the stage {stage.name!r} needs a `result`: the type of what it finds, such as list[str]")
    _added[stage.name] = stage
    return stage


def added_stages() -> "list[type[Stage]]":
    """Those of users, by name: a record does not depend on the order in which they were registered."""
    _register_installed()
    return [_added[name] for name in sorted(_added)]


def stage_names() -> tuple[str, ...]:
    return (*BUILT_IN_NAMES, *(stage.name for stage in added_stages()))


def stage_class(name: str) -> "type[Stage]":
    return _resolve(BUILT_IN[name]) if name in BUILT_IN else _added[name]


def stage_classes() -> "dict[str, type[Stage]]":
    return {name: stage_class(name) for name in stage_names() if name not in LINKING}


def trainer_of(name: str) -> Callable[..., Any]:
    trainers = {name: stage.trainer for name, stage in stage_classes().items() if stage.trainer}
    if name not in trainers:
        raise BadInput(f"there is no trainer for {name!r}. There is one for: {', '.join(trainers)}")
    trainer: Callable[..., Any] = _resolve(trainers[name])
    return trainer


@cache
def _register_installed() -> None:
    from importlib.metadata import entry_points

    for entry in entry_points(group="newsgraph.stages"):
        try:
            if (stage := entry.load()).name not in _added:
                register_stage(stage)
        except (ImportError, AttributeError) as error:
            raise NewsgraphError(f"the installed stage {entry.value} cannot be loaded: {error}") from None
