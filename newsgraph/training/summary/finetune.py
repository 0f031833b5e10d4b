"""`train summary`: fit the shipped stage to a user's own summaries."""

from collections.abc import Sequence

from newsgraph.core.records import OnProgress
from newsgraph.io.sources import Source
from newsgraph.models import SHIPPED, Models
from newsgraph.pipeline.pipeline import Pipeline
from newsgraph.stages.summary import SummaryStage
from newsgraph.text.alphabet import TEXT_VERSION
from newsgraph.training.common.adopt import TrainingReport
from newsgraph.training.common.extractive import Trained, style_arrays
from newsgraph.training.common.labelled_articles import Labelled
from newsgraph.training.summary.evaluate import SUMMARY


def train_summary(pipeline: Pipeline, sources: Sequence[Source], progress: OnProgress) -> TrainingReport:
    def train(labelled: list[Labelled]) -> Trained:
        stage = SUMMARY.tune(pipeline, SummaryStage(Models(SHIPPED, TEXT_VERSION)), labelled, progress)
        return stage, style_arrays(stage)

    return SUMMARY.finetune(pipeline, sources, train)
