"""Train the network that reads English headlines, in which a verb has a capital like any name."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from random import Random

import numpy as np

from newsgraph.core.arrays import group_offsets
from newsgraph.core.records import TYPES, Article, EntityType
from newsgraph.linking.batch import locate
from newsgraph.linking.inputs import gather
from newsgraph.ner.network import Network
from newsgraph.ner.tagger import Tagger
from newsgraph.pipeline.pipeline import texts_of
from newsgraph.training.common.augment import SLOT_TYPES, filled, written_lines
from newsgraph.training.ner.augment import renamed
from newsgraph.training.ner.examples import Marked, Passage, examples_of
from newsgraph.training.ner.fit import Hyperparams, fit
from newsgraph.training.ner.trainer import TaggerTrainer

_SENTENCES, _SURE = 25_000, 0.7
_POST = 160  # characters
_SHORT_SENTENCE = re.compile(r"(?m)^[A-Z][^.\n\"“]{25,160}(?=\.( |$))")
_CAPITAL_IN_A_SENTENCE = re.compile(r"(?<=[a-z,] )[A-Z]\w+(?= [a-z]{4})")  # "a Danish maker", which has no slot


def train_headlines(
    trainer: TaggerTrainer, tagger: Tagger, labelled: Sequence[Passage], news: Sequence[str]
) -> Network:
    """It goes on from the English tagger, with sentences whose names were plain before they were set as headlines."""
    sentences = [found[0] for text in news for found in _SHORT_SENTENCE.finditer(text)][:_SENTENCES]
    tagged, random = list(_tagged(trainer, tagger, sentences)), Random(0)
    passages = [*tagged, *renamed(tagged, trainer.names, chance=0.5), *_written(trainer.names, random)]
    set_as_headlines = [each._replace(text=text) for each in passages if (text := _as_headline(each.text, random))]
    posts = [each for each in labelled if len(each.text) < _POST]  # some of which look like headlines
    examples = examples_of([*set_as_headlines, *posts], trainer.index, trainer.lexicon, tagger.script)
    return fit(examples, tagger.network, Hyperparams(epochs=3, min_count=12), trainer.progress)


def _as_headline(text: str, random: Random) -> str | None:
    """Unless that would move its offsets."""
    start = random.choice([r"(?<![\w'’])[a-z](?=\w\w\w)"] * 4 + [r"(?<![\w'’])[a-z]"] * 2 + [r".+"])
    headline = re.sub(start, lambda letters: letters[0].upper(), text)
    return headline if len(headline) == len(text) else None


def _tagged(trainer: TaggerTrainer, tagger: Tagger, sentences: list[str]) -> Iterator[Passage]:
    texts = texts_of([Article(f"{sentence}.", "-") for sentence in sentences])
    names = gather(trainer.index, tagger, texts, trainer.lexicon.describe(texts)).tagging.names
    text, start, end = locate(texts, names.first, names.last)
    types = [(TYPES[type],) if score > _SURE else () for type, score in zip(names.type, names.score, strict=True)]
    marked = list(map(Marked, start.tolist(), end.tolist(), types))
    bounds = pairwise(group_offsets(np.asarray(text // 2), len(sentences)))
    return (Passage(each, marked[slice(*own)], chance=0.5) for each, own in zip(sentences, bounds, strict=True))


def _written(names: Mapping[EntityType, Sequence[str]], random: Random) -> Iterator[Passage]:
    """Business news, which the other sentences lack."""
    for sentence, _ in written_lines() * 3:
        fillers = {
            letter: random.choices(names[type] or names["organization"], k=9) for letter, type in SLOT_TYPES.items()
        }
        text, spans = filled(sentence.removesuffix("."), fillers)
        marked = [
            Marked(start, end, (SLOT_TYPES[slot[0]],))
            for slot, own in spans.items()
            for start, end in own
            if text[start:end] in fillers[slot[0]]
        ]
        others = (found.span() for found in _CAPITAL_IN_A_SENTENCE.finditer(text))
        marked += [Marked(*span, ()) for span in others if not any(name.start <= span[0] < name.end for name in marked)]
        yield Passage(text, sorted(marked))
