"""Rebuild the shipped lexicon and taggers."""

from collections.abc import Sequence

import numpy as np
from threadpoolctl import threadpool_limits

from newsgraph.core.records import Progress
from newsgraph.graph.index.build import build_index
from newsgraph.graph.index.layout import NAME, UNTYPED
from newsgraph.graph.index.source import Material
from newsgraph.models import Arrays
from newsgraph.ner.tagger import Tagger
from newsgraph.text.language import ENGLISH
from newsgraph.text.lexicon import Lexicon
from newsgraph.training.common.datasets import ENGLISH_SETS, OTHER_SETS, Build
from newsgraph.training.ner.datasets import passage_of, passages_of
from newsgraph.training.ner.headlines import train_headlines
from newsgraph.training.ner.lexicon import count_lexicon
from newsgraph.training.ner.teacher_labels import model_labelled
from newsgraph.training.ner.trainer import TaggerTrainer


def rebuild_taggers(build: Build, graph: Material) -> tuple[dict[str, Arrays], TaggerTrainer, Tagger]:
    """The models, and what the linker is then trained with: the trainer's index and lexicon, and the English tagger."""
    data, progress = build.data, build.progress
    teacher_labelled = list(map(passage_of, model_labelled(data.teacher_texts(), progress))) if build.teacher else []
    english = passages_of(data, ENGLISH_SETS)
    progress(Progress("Counting words"))
    lexicon = _lexicon(data.prose() + [passage.text for passage in english], graph)
    trainer = TaggerTrainer(graph, build_index(graph), lexicon, progress)
    labelled = {language: passages_of(data, sets) for language, sets in OTHER_SETS.items()}
    labelled[ENGLISH] = [passage._replace(chance=passage.chance / 4) for passage in english + teacher_labelled]
    with threadpool_limits(1):
        tagger = trainer.english(english, teacher_labelled)
        models = {f"names-{code}": each.to_arrays() for code, each in [(ENGLISH, tagger), *trainer.others(labelled)]}
        headlines = train_headlines(trainer, tagger, english, [gold.text for gold in data.news])
    return models | {"lexicon": lexicon.arrays, "headlines": headlines.to_arrays()}, trainer, tagger


def _lexicon(prose: Sequence[str], graph: Material) -> Lexicon:
    types = graph.type[graph.posting]
    rows = np.flatnonzero((graph.flags == NAME) & (types != UNTYPED))
    return count_lexicon(prose, [graph.text[row] for row in rows], types[rows])
