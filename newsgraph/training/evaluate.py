"""`evaluate`: score a task on a file of labelled documents."""

from collections import Counter
from collections.abc import Hashable
from pathlib import Path
from pkgutil import resolve_name

import msgspec

from newsgraph.core.errors import BadInput, option
from newsgraph.graph.store.database import Store
from newsgraph.pipeline.pipeline import Pipeline
from newsgraph.stages.registry import stage_classes
from newsgraph.training.authors.evaluate import evaluate_authors
from newsgraph.training.common.extractive import overlap
from newsgraph.training.common.gold import Evaluator, Gold, evaluator
from newsgraph.training.common.metrics import Scores
from newsgraph.training.linking.evaluate import evaluate_links, evaluate_relevance
from newsgraph.training.ner.evaluate import evaluate_names


def tasks() -> dict[str, Evaluator]:
    found: dict[str, Evaluator] = {"links": evaluate_links, "names": evaluate_names, "relevance": evaluate_relevance}
    for name, stage in stage_classes().items():
        found |= {task: resolve_name(scorer) for task, scorer in stage.tasks.items()} or {name: _exact_match(name)}
    return found | {"authors": evaluate_authors}


def evaluate(store: Store, pipeline: Pipeline, path: Path, task: str) -> Scores:
    if task not in (known := tasks()):
        raise BadInput(f"there is no task {task!r}. The tasks are: {', '.join(known)}")
    scores = known[task](pipeline, store, path)
    if scores.get("gold") == 0:
        raise BadInput(f"{path} has no labels for the task {task!r}. Check {option('task')}")
    return scores


def _exact_match(stage: str) -> Evaluator:
    """For a stage that brings no task. A document has the right result under the stage's name."""

    def items(result: object) -> Counter[Hashable]:
        listed = result if isinstance(result, list) else [result]
        return Counter(msgspec.json.encode(item, order="sorted") for item in listed if item is not None)

    shape = msgspec.defstruct("Labelled", [(stage, object, None)], bases=(Gold,))
    return evaluator(stage, shape, lambda gold, record: overlap(items(record[stage]), items(getattr(gold, stage))))
