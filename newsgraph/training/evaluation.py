"""`evaluate`: run the pipeline over labelled documents and score it."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from newsgraph.errors import BadInput
from newsgraph.pipeline import Pipeline
from newsgraph.records import Json
from newsgraph.training.gold import Gold, read_gold
from newsgraph.training.relations.gold import Judged
from newsgraph.training.scoring import TASKS, summarise, tallies

_BATCH = 500  # documents


def evaluate(pipeline: Pipeline, path: Path, task: str) -> Json:
    if task not in TASKS:
        raise BadInput(f"there is no task {task!r}. The tasks are: {', '.join(TASKS)}")
    documents = read_gold(path)
    score = summarise(tallies(task, documents, records_of(pipeline, documents)))
    if not score["gold"]:
        raise BadInput(f"{path} has no labels for the task {task!r}. Check --task")
    return score


def records_of(pipeline: Pipeline, documents: Sequence[Gold | Judged]) -> Iterator[Json]:
    for at in range(0, len(documents), _BATCH):
        articles = [gold.article() for gold in documents[at : at + _BATCH]]
        yield from pipeline.records(articles, pipeline.annotate(articles))
