"""`train phrases`: fit the shipped stage to a user's own key phrases."""

from collections.abc import Sequence

from newsgraph.core.records import OnProgress
from newsgraph.io.sources import Source
from newsgraph.models import SHIPPED, Models
from newsgraph.pipeline.pipeline import Pipeline
from newsgraph.stages.keywords import KeywordModel
from newsgraph.stages.phrases import PhraseStage
from newsgraph.text.alphabet import TEXT_VERSION
from newsgraph.training.common.adopt import TrainingReport
from newsgraph.training.common.extractive import Trained, style_arrays
from newsgraph.training.common.labelled_articles import Labelled
from newsgraph.training.phrases.evaluate import PHRASES
from newsgraph.training.phrases.fit import reweighed


def train_phrases(pipeline: Pipeline, sources: Sequence[Source], progress: OnProgress) -> TrainingReport:
    shipped = Models(SHIPPED, TEXT_VERSION)

    def train(labelled: list[Labelled]) -> Trained:
        stage = PHRASES.tune(pipeline, PhraseStage(shipped), labelled, progress)
        # After the style: words that have learned from these very articles would make it trust words too much.
        words = reweighed(shipped.read("keywords"), labelled)
        stage.keywords = KeywordModel(words)
        return stage, style_arrays(stage) | words

    return PHRASES.finetune(pipeline, sources, train)
