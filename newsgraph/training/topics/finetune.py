"""`train topics`: a user's own taxonomy, and their labelled articles."""

from collections.abc import Sequence
from dataclasses import dataclass

from newsgraph.core.records import OnProgress, Progress
from newsgraph.io.sources import Source
from newsgraph.models import SHIPPED, Models
from newsgraph.pipeline.pipeline import Pipeline
from newsgraph.stages.topics.features import Features
from newsgraph.stages.topics.model import TopicModel
from newsgraph.stages.topics.stage import MODEL
from newsgraph.stages.topics.taxonomy import Concept, ordered
from newsgraph.text.alphabet import TEXT_VERSION
from newsgraph.training.common.adopt import Trainer, TrainingReport, adopt
from newsgraph.training.common.labelled_articles import Labelled, check_enough, in_english, read_labelled
from newsgraph.training.common.metrics import percentage
from newsgraph.training.topics.evaluate import is_right
from newsgraph.training.topics.examples import LABELS, embed, numbered
from newsgraph.training.topics.fit import fit
from newsgraph.training.topics.zero_shot import zero_shot_model

_STIFFNESS = 0.05  # of the pull back to the untrained model, against one example


@dataclass
class TopicsReport(TrainingReport):
    topics: int = 0
    from_labels: bool = False  # whether the labels became the taxonomy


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
    embeddings, base = models.read("meanings"), TopicModel(Models(SHIPPED, TEXT_VERSION).read(MODEL))
    labelled = in_english(pipeline, read_labelled(sources, LABELS)) if sources else []
    model, from_labels = base if afresh else TopicModel(models.read(MODEL)), False
    if concepts is None and not afresh and model.ids == base.ids:
        concepts = _taxonomy_of(labelled, model)
        from_labels = concepts is not None
    if concepts is not None:
        model = zero_shot_model(concepts, embeddings, base.arrays["commonplace"], base)
    report = TrainingReport(MODEL, 0, "article", "accuracy", adopted=True)
    if labelled:
        progress(Progress("Learning topics"))
        report = _learn(pipeline, model, Features(embeddings, model.arrays), labelled)
    if not (labelled and report.adopted):  # the taxonomy that was asked for is taken all the same
        if concepts is not None:
            adopt(models.folder, MODEL, model.arrays)
        elif afresh:
            (models.folder / f"{MODEL}.npz").unlink(missing_ok=True)
    return TopicsReport(**vars(report), topics=len(model.ids), from_labels=from_labels)


def _learn(pipeline: Pipeline, start: TopicModel, features: Features, labelled: list[Labelled]) -> TrainingReport:
    labels = numbered(labelled, start.numbers())
    check_enough(labelled)
    vectors = embed(pipeline, features, [each.article for each in labelled])

    def train(rows: list[int]) -> TopicModel:
        each, label = zip(*((row, [topic]) for row in rows for topic in labels[row]), strict=True)
        steps = 400 + min(len(rows) // 20, 2000)
        return fit(start, vectors[list(each)], label, steps=steps, stiffness=_STIFFNESS / len(rows))

    def count(model: TopicModel, rows: list[int]) -> list[tuple[bool, int]]:
        found = zip(rows, model.topics(vectors[rows]), strict=True)
        return [(is_right(model, topics, labels[row]), 1) for row, topics in found]

    return Trainer[int, TopicModel](
        unit="article",
        fold=lambda row: labelled[row].fold(),
        train=train,
        count=count,
        to_arrays=lambda model: model.arrays,
        metric="accuracy",
        score=percentage,
        refit=True,
    ).run(start, range(len(labelled)), pipeline.models.folder, MODEL)


def _taxonomy_of(labelled: list[Labelled], model: TopicModel) -> list[Concept] | None:
    known, locations = model.numbers(), {label: each.location for each in labelled for label in each.labels}
    if all(label.casefold() in known for label in locations) or any(label in model.ids for label in locations):
        return None
    names = sorted({label.casefold(): label for label in sorted(locations, reverse=True)}.values())
    return ordered([Concept(label, label.replace("_", " "), where=locations[label]) for label in names])
