"""`evaluate`: run the pipeline over labelled documents and score it."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from newsgraph.core.errors import BadInput
from newsgraph.core.records import Json
from newsgraph.graph.store.database import Store
from newsgraph.pipeline.pipeline import Pipeline
from newsgraph.training.common.gold import Gold, read_documents, read_gold
from newsgraph.training.common.metrics import TASKS, summarise, tallies
from newsgraph.training.relations.labels import Judged, tally_relations

_BATCH = 500  # documents


def evaluate(store: Store, pipeline: Pipeline, path: Path, task: str) -> Json:
    from newsgraph.training.authors.evaluate import evaluate_authors
    from newsgraph.training.common.eval_set import evaluate_gists
    from newsgraph.training.sentiment.evaluate import evaluate_aspects, evaluate_sentiment
    from newsgraph.training.topics.finetune import evaluate_topics

    others: dict[str, Callable[[Pipeline, Path], Json]] = {
        "sentiment": evaluate_sentiment,
        "aspects": evaluate_aspects,
        "topics": evaluate_topics,
        "authors": partial(evaluate_authors, store),
        "phrases": partial(evaluate_gists, "phrases"),
        "summary": partial(evaluate_gists, "summary"),
    }
    if task in others:
        return others[task](pipeline, path)
    if task == "relations":
        judged = read_documents(path, Judged)
        counted = list(map(tally_relations, judged, records_of(pipeline.running(("links", task)), judged)))
    elif task in TASKS:
        documents = read_gold(path)
        counted = tallies(task, documents, records_of(pipeline.running(("links", "relevance")), documents))
    else:
        raise BadInput(f"there is no task {task!r}. The tasks are: {', '.join([*TASKS, 'relations', *others])}")
    if not (score := summarise(counted))["gold"]:
        raise BadInput(f"{path} has no labels for the task {task!r}. Check --task")
    return score


def records_of(pipeline: Pipeline, documents: Sequence[Gold | Judged]) -> Iterator[Json]:
    for at in range(0, len(documents), _BATCH):
        articles = [gold.article() for gold in documents[at : at + _BATCH]]
        yield from pipeline.records(articles, pipeline.annotate(articles))
