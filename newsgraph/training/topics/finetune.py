"""`train topics` and `evaluate --task topics`: a user's own taxonomy, and their labelled articles."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from newsgraph.core.arrays import Bools, Floats
from newsgraph.core.errors import BadInput
from newsgraph.core.findings import Topic
from newsgraph.core.records import Article, Json, OnProgress, Progress
from newsgraph.io.sources import Source, find_sources
from newsgraph.models import SHIPPED, Models, write_model
from newsgraph.pipeline.pipeline import Pipeline
from newsgraph.stages.topics.embedding import embed_articles
from newsgraph.stages.topics.model import TopicModel
from newsgraph.stages.topics.stage import MODEL, TopicStage, with_own_words
from newsgraph.stages.topics.taxonomy import Concept, ordered
from newsgraph.text.alphabet import TEXT_VERSION
from newsgraph.text.embeddings import Embeddings
from newsgraph.training.common.labelled_articles import BATCH, Column, Labelled, check_enough, in_english, read_labelled
from newsgraph.training.topics.fit import fit
from newsgraph.training.topics.zero_shot import describe

LABELS = Column(("labels", "topics", "category", "label", "topic", "categories", "section"))
_STIFFNESS = 0.05  # of the pull back to the untrained model, against one example


@dataclass
class TopicsReport:
    topics: int
    labelled: int = 0
    from_labels: bool = False  # whether the labels became the taxonomy
    before: float | None = None  # the percentage of held-out articles whose surest topic was right
    after: float | None = None
    adopted: bool = True


def gists_of(pipeline: Pipeline, embeddings: Embeddings, articles: Sequence[Article]) -> Floats:
    batches = (list(articles[at : at + BATCH]) for at in range(0, len(articles), BATCH))
    return np.concatenate([embed_articles(embeddings, pipeline.linked(batch)) for batch in batches])


def train_topics(
    pipeline: Pipeline,
    concepts: Sequence[Concept] | None,
    sources: Sequence[Source],
    progress: OnProgress,
    *,
    afresh: bool,
) -> TopicsReport:
    """Adopt a taxonomy, learn from labels, or both. Labels that the default taxonomy lacks become the taxonomy.

    `afresh` starts from the shipped model, whatever the database has.
    """
    models = Models(pipeline.models.folder, TEXT_VERSION)
    embeddings, lender = models.read("meanings"), TopicModel(Models(SHIPPED, TEXT_VERSION).read(MODEL))
    labelled = in_english(pipeline, read_labelled(sources, LABELS)) if sources else []
    model, report = lender if afresh else TopicModel(models.read(MODEL)), TopicsReport(0, len(labelled))
    if concepts is None and not afresh and model.ids == lender.ids:
        concepts = _taxonomy_of(labelled, model)
        report.from_labels = concepts is not None
    if concepts is not None:
        model = describe(concepts, embeddings, lender.arrays["commonplace"], lender)
    if labelled:
        progress(Progress("Learning topics"))
        labels = _numbered(labelled, model.numbers())
        gists = gists_of(pipeline, with_own_words(embeddings, model.arrays), [each.article for each in labelled])
        check_enough(labelled)
        model = _better(model, gists, labels, np.array([each.held_out for each in labelled]), report)
    if model is lender:
        (models.folder / f"{MODEL}.npz").unlink(missing_ok=True)
    elif report.adopted or concepts is not None:
        write_model(models.folder / f"{MODEL}.npz", model.arrays, TEXT_VERSION)
    report.topics = len(model.ids)
    return report


def _taxonomy_of(labelled: list[Labelled], model: TopicModel) -> list[Concept] | None:
    known, places = model.numbers(), {label: each.place for each in labelled for label in each.labels}
    if all(label.casefold() in known for label in places) or any(label in model.ids for label in places):
        return None
    spellings = {label.casefold(): label for label in sorted(places, reverse=True)}
    return ordered(
        [Concept(label, label.replace("_", " "), place=places[label]) for label in sorted(spellings.values())]
    )


def _numbered(labelled: list[Labelled], numbers: dict[str, int]) -> list[list[int]]:
    numbers = {name.casefold(): number for name, number in numbers.items()} | numbers
    for each in labelled:
        if unknown := [label for label in each.labels if label not in numbers and label.casefold() not in numbers]:
            raise BadInput(f"{each.place}: {unknown[0]!r} is neither the id nor the name of a topic of the taxonomy")
    return [[numbers.get(label, numbers.get(label.casefold(), 0)) for label in each.labels] for each in labelled]


def _better(
    model: TopicModel, gists: Floats, labels: list[list[int]], held_out: Bools, report: TopicsReport
) -> TopicModel:
    """The model that has learned from all the labels, unless to learn from four fifths did harm on the rest."""

    def learned(rows: Sequence[int]) -> TopicModel:
        each, label = zip(*((row, [topic]) for row in rows for topic in labels[row]), strict=True)
        return fit(
            model, gists[list(each)], label, steps=400 + min(len(rows) // 20, 2000), stiffness=_STIFFNESS / len(rows)
        )

    def right(tried: TopicModel) -> float:
        rows = np.flatnonzero(held_out)
        return _percent(
            [_is_right(tried, found, labels[row]) for row, found in zip(rows, tried.topics(gists[rows]), strict=True)]
        )

    report.before, report.after = right(model), right(learned(np.flatnonzero(~held_out).tolist()))
    report.adopted = report.after >= report.before
    return learned(range(len(labels))) if report.adopted else model


def _is_right(model: TopicModel, found: list[Topic], labels: list[int]) -> bool:
    """Whether a label is the surest top topic, or the surest under that, and so on."""
    wanted, parent = {model.ids[label] for label in labels}, None
    for topic in found:
        if topic.parent == parent:
            if topic.id in wanted:
                return True
            parent = topic.id
    return False


def _percent(right: Sequence[bool]) -> float:
    return round(100 * sum(right) / len(right), 1)


def evaluate_topics(pipeline: Pipeline, path: Path) -> Json:
    """A label that the taxonomy lacks, as a newspaper's section, is read as the top topic that its name falls under.

    `accuracy` is that of the surest topic, and `forced` that of the surest among the topics that the labels use.
    """
    classifier, labelled = (
        TopicStage(pipeline.models),
        in_english(pipeline, read_labelled(find_sources([path]), LABELS)),
    )
    model, numbers = classifier.model, classifier.model.numbers()
    strange = sorted(
        {label for each in labelled for label in each.labels if not {label, label.casefold()} & numbers.keys()}
    )
    guesses = classifier.of_phrases([label.replace("_", " ") for label in strange])
    read_as = {label: found[0] for label, found in zip(strange, guesses, strict=True) if found}
    labels = _numbered(labelled, numbers | {label: numbers[topic.id] for label, topic in read_as.items()})
    gists = gists_of(pipeline, classifier.embeddings, [each.article for each in labelled])
    found, used = model.topics(gists), np.unique(np.concatenate(labels))
    forced = used[model.scores(gists)[:, used].argmax(axis=1)]
    return {
        "documents": len(labelled),
        "accuracy": _percent([_is_right(model, *pair) for pair in zip(found, labels, strict=True)]),
        "forced": _percent([topic in own for topic, own in zip(forced.tolist(), labels, strict=True)]),
        "recall": _percent(
            [
                model.ids[label] in {topic.id for topic in topics}
                for topics, own in zip(found, labels, strict=True)
                for label in own
            ]
        ),
        "no_topic": _percent([not topics for topics in found]),
    } | ({"read_as": {label: topic.name for label, topic in read_as.items()}} if read_as else {})
