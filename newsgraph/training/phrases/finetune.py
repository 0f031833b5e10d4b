"""`train phrases` and `train summary`: fit a stage to a user's labels, and adopt that only if it is better."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from itertools import product

import numpy as np

from newsgraph.core.records import OnProgress, Progress
from newsgraph.io.sources import Source
from newsgraph.models import SHIPPED, Arrays, Models, write_model
from newsgraph.pipeline.pipeline import Pipeline
from newsgraph.stages.keywords import Glossary
from newsgraph.stages.phrases import PhraseStage
from newsgraph.stages.summary import SummaryStage
from newsgraph.text.alphabet import TEXT_VERSION
from newsgraph.training.common.labelled_articles import check_enough, in_english, read_labelled
from newsgraph.training.common.eval_set import TASKS, Exam
from newsgraph.training.phrases.fit import reweighed

_STEPS = (2, 2, 2, 2**0.5)  # by which a setting is multiplied or divided, in each round
_GAIN = 1.002  # that a step must bring: less is chance
_MOST_TRIED = 1000  # articles. More do not settle a dozen numbers any better

Stage = PhraseStage | SummaryStage


@dataclass
class GistsReport:
    articles: int
    before: float  # mean F1 on the held-out articles
    after: float
    adopted: bool


def train_gists(stage: str, pipeline: Pipeline, sources: Sequence[Source], progress: OnProgress) -> GistsReport:
    """It starts from the shipped stage, and has to beat the database's present one."""
    task, shipped = TASKS[stage], Models(SHIPPED, TEXT_VERSION)
    labelled = in_english(pipeline, read_labelled(sources, task.column))
    check_enough(labelled)
    held_out, taught = ([each for each in labelled if each.held_out == side] for side in (True, False))
    lessons, exam = (Exam(pipeline, task, some[:: len(some) // _MOST_TRIED + 1]) for some in (taught, held_out))
    trained = _climbed(PhraseStage(shipped) if stage == "phrases" else SummaryStage(shipped), lessons, progress)
    arrays: Arrays = {name: np.array(value) for name, value in trained.style._asdict().items()}
    if stage == "phrases":
        # After the style: words that have learned from these very articles would make it trust words too much.
        arrays |= reweighed(shipped.read("keywords"), taught)
        trained.glossary = Glossary(arrays)
    before, after = (round(exam.f1(each), 1) for each in (pipeline.analyst(stage), trained))
    if after > before:
        write_model(pipeline.models.folder / f"{stage}.npz", arrays, TEXT_VERSION)
    return GistsReport(len(taught), before, after, after > before)


def _climbed(best: Stage, lessons: Exam, progress: OnProgress) -> Stage:
    """One setting at a time, by the very score that counts."""
    score, moves = lessons.f1(best), list(product(_STEPS, best.style._fields))
    for done, (step, name) in enumerate(moves):
        progress(Progress("Trying settings", fraction=done / len(moves)))
        for factor in (step, 1 / step):
            tried = copy(best)
            tried.style = best.style._replace(**{name: getattr(best.style, name) * factor})
            if (new := lessons.f1(tried)) > score * _GAIN:
                best, score = tried, new
                break
    return best
