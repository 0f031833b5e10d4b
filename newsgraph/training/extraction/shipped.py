"""Rebuild the extractor, and the fast models that learn from it."""

from itertools import chain

from newsgraph.core.records import Progress
from newsgraph.models import Arrays
from newsgraph.stages.extraction.extractor import EXTRACTOR
from newsgraph.stages.extraction.proposals import FAST_PAIRS, FAST_TOKENS
from newsgraph.training.common.datasets import Build
from newsgraph.training.extraction.datasets import labelled_sets, targeted_sets, unlabelled_texts
from newsgraph.training.extraction.distil import distil
from newsgraph.training.extraction.examples import examples_of, labelled_batches, labelled_tones
from newsgraph.training.extraction.taught import taught_labelled, taught_texts


def rebuild_extractor(build: Build) -> dict[str, bytes]:
    """It takes the teacher's torch, so without that the shipped one serves."""
    if not build.teacher:
        return {}
    from newsgraph.training.extraction import fit, network, taught_tones, tone_teacher

    data, pipeline, progress = build.data, build.pipeline(), build.progress
    teacher = tone_teacher.ToneTeacher(tone_teacher.Hyperparams())
    taught_tones.train_teacher(teacher, targeted_sets(data), pipeline, progress)
    examples = list(taught_tones.taught_examples(teacher, data, pipeline, progress))
    progress(Progress("Reading the labelled sentences"))
    for labelled in labelled_batches(labelled_sets(data), pipeline):
        examples += examples_of(labelled, pipeline, labelled_tones(labelled))
    return {EXTRACTOR: network.extractor_model(fit.fit(examples, fit.Hyperparams(), progress))}


def rebuild_fast_extraction(build: Build) -> dict[str, Arrays]:
    data, pipeline = build.data, build.pipeline()
    plain = taught_texts(unlabelled_texts(data), pipeline, build.progress)
    pairs, tokens = distil(chain(taught_labelled(data, pipeline), plain))
    return {FAST_PAIRS: pairs.to_arrays(), FAST_TOKENS: tokens.to_arrays()}
