"""Rebuild the shipped lexicon and taggers."""

from collections.abc import Sequence
from random import Random

import numpy as np
from threadpoolctl import threadpool_limits

from newsgraph.core.records import Progress
from newsgraph.graph.index.build import build_index
from newsgraph.graph.index.layout import NAME, UNTYPED
from newsgraph.graph.index.source import GraphArrays
from newsgraph.models import Arrays
from newsgraph.ner.tagger import Tagger
from newsgraph.text.language import ENGLISH
from newsgraph.text.lexicon import Lexicon
from newsgraph.training.common.datasets import ENGLISH_SETS, OTHER_SETS, Build
from newsgraph.training.ner.datasets import passages_of, written_passages
from newsgraph.training.ner.examples import Passage
from newsgraph.training.ner.lexicon import count_lexicon
from newsgraph.training.ner.teacher_labels import teacher_labelled
from newsgraph.training.ner.trainer import TaggerTrainer

_TAUGHT = 0.8  # of what the teacher labelled is used


def rebuild_taggers(build: Build) -> tuple[dict[str, Arrays], TaggerTrainer, Tagger]:
    """The models, and what the linker is then trained with: the trainer's index and lexicon, and the English tagger."""
    data, graph, progress = build.data, build.graph, build.progress
    taught, english = taught_passages(build), passages_of(data, ENGLISH_SETS)
    progress(Progress("Counting words"))
    lexicon = _lexicon(data.prose() + [passage.text for passage in english], graph)
    trainer = TaggerTrainer(graph, build_index(graph), lexicon, progress)
    labelled = {language: passages_of(data, sets) for language, sets in OTHER_SETS.items()}
    labelled[ENGLISH] = [passage._replace(chance=passage.chance / 4) for passage in english + taught[::3]]
    with threadpool_limits(1):
        tagger = trainer.english(english + written_passages(english + taught), taught)
        models = {f"names-{code}": each.to_arrays() for code, each in [(ENGLISH, tagger), *trainer.others(labelled)]}
    return models | {"lexicon": lexicon.arrays}, trainer, tagger


def taught_passages(build: Build) -> list[Passage]:
    """A sample that has each kind of text in its due share."""
    labelled, random = teacher_labelled(build.data, build.progress) if build.teacher else [], Random(0)
    return [passage._replace(chance=1) for passage in labelled if random.random() < _TAUGHT * passage.chance]


def _lexicon(prose: Sequence[str], graph: GraphArrays) -> Lexicon:
    types = graph.type[graph.owner]
    rows = np.flatnonzero((graph.flags == NAME) & (types != UNTYPED))
    return count_lexicon(prose, [graph.text[row] for row in rows], types[rows])
