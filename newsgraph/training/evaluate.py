"""`evaluate`: score a task on a file of labelled documents."""

from pathlib import Path

from newsgraph.core.errors import BadInput, option
from newsgraph.core.records import Json
from newsgraph.graph.store.database import Store
from newsgraph.pipeline.pipeline import Pipeline
from newsgraph.training.authors.evaluate import evaluate_authors
from newsgraph.training.common.gold import Evaluator
from newsgraph.training.linking.evaluate import evaluate_links, evaluate_relevance
from newsgraph.training.ner.evaluate import evaluate_names
from newsgraph.training.phrases.evaluate import PHRASES
from newsgraph.training.relations.evaluate import evaluate_relations
from newsgraph.training.sentiment.evaluate import evaluate_aspects, evaluate_sentiment
from newsgraph.training.summary.evaluate import SUMMARY
from newsgraph.training.topics.evaluate import evaluate_topics

TASKS: dict[str, Evaluator] = {
    "links": evaluate_links,
    "names": evaluate_names,
    "relevance": evaluate_relevance,
    "relations": evaluate_relations,
    "sentiment": evaluate_sentiment,
    "aspects": evaluate_aspects,
    "topics": evaluate_topics,
    "authors": evaluate_authors,
    "phrases": PHRASES.evaluate,
    "summary": SUMMARY.evaluate,
}


def evaluate(store: Store, pipeline: Pipeline, path: Path, task: str) -> Json:
    if task not in TASKS:
        raise BadInput(f"there is no task {task!r}. The tasks are: {', '.join(TASKS)}")
    scores = TASKS[task](pipeline, store, path)
    if scores.get("gold") == 0:
        raise BadInput(f"{path} has no labels for the task {task!r}. Check {option('task')}")
    return scores
