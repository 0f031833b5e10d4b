"""Train the lexicon and the taggers."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from newsgraph.core.arrays import group_offsets
from newsgraph.core.records import TYPES, Article, EntityType, OnProgress
from newsgraph.graph.index.layout import NAME, UNTYPED, Index
from newsgraph.graph.index.source import Material
from newsgraph.linking.inputs import look_up
from newsgraph.ner import token_features
from newsgraph.ner.tagger import NEUTRAL, Tagger
from newsgraph.ner.token_features import Script
from newsgraph.pipeline.pipeline import texts_of
from newsgraph.text.language import ENGLISH
from newsgraph.text.lexicon import Lexicon
from newsgraph.text.tokens import UNCASED, tokenise
from newsgraph.training.ner.augment import recased, renamed
from newsgraph.training.ner.fit import Examples, Hyperparams, fit
from newsgraph.training.ner.examples import Passage, allowed_tags
from newsgraph.training.ner.lexicon import count_lexicon

# German capitalises every noun and Chinese nothing, so neither says much of other languages.
_UNLIKE_OTHERS = ("de", "zh")


def train_lexicon(prose: Sequence[str], material: Material) -> Lexicon:
    types = material.type[material.posting]
    rows = np.flatnonzero((material.flags == NAME) & (types != UNTYPED))
    return count_lexicon(prose, [material.text[row] for row in rows], types[rows])


def lessons_of(passages: Sequence[Passage], index: Index, lexicon: Lexicon, script: Script) -> Examples:
    texts = texts_of([Article(passage.text, "-") for passage in passages])
    word_stats = lexicon.describe(texts)
    _, hints = look_up(index, texts, word_stats, script)
    found = token_features.find(texts, word_stats, hints, script)
    passage = (np.searchsorted(texts.first_token, found.token, "right") - 1) // 2
    return Examples(
        token_features.word_features(texts, word_stats),
        found,
        allowed_tags(passages, texts, found),
        group_offsets(passage, len(passages)),
        np.array([passage.chance for passage in passages], np.float32),
    )


def script_of(passages: Sequence[Passage], language: str) -> Script:
    texts = tokenise([passage.text for passage in passages[:1000]])
    return Script(language == ENGLISH, bool(np.mean(texts.words.case[texts.tokens.word] == UNCASED) > 0.2))


def onward(
    start: Tagger, passages: Sequence[Passage], script: Script, index: Index, lexicon: Lexicon, progress: OnProgress
) -> Tagger:
    """Go on from a tagger to a new language or domain, for which there are few labels."""
    names: dict[EntityType, list[str]] = {}
    for passage in passages:
        for name in (name for name in passage.names if len(name.types) == 1):
            names.setdefault(name.types[0], []).append(passage.text[name.start : name.end])
    shuffled = renamed([*passages] * 4, {type: sorted(set(own)) for type, own in names.items()}, chance=0.15)
    lessons = lessons_of([*passages, *shuffled], index, lexicon, script)
    # Where a character is a word, the character is all there is to know of it.
    regimen = Hyperparams(epochs=12, noise=0.08 if script.uncased else 0.2, min_count=3)
    return Tagger(fit(lessons, start.network, regimen, progress), script)


@dataclass
class TaggerSchool:
    """Trains the shipped taggers."""

    material: Material
    index: Index
    lexicon: Lexicon
    progress: OnProgress

    def english(self, labelled: Sequence[Passage], taught: Sequence[Passage]) -> Tagger:
        passages = [*labelled, *taught]
        passages += [*recased(passages, 0.15), *renamed(taught, self.names, chance=0.5)]
        return self._fit(ENGLISH, passages, Hyperparams(epochs=8, min_count=25))

    def others(self, labelled: Mapping[str, Sequence[Passage]]) -> Iterator[tuple[str, Tagger]]:
        """The neutral tagger learns from many languages at once, and each language's own goes on from it."""
        mixed = [passage for language, own in labelled.items() if language not in _UNLIKE_OTHERS for passage in own]
        mixed += renamed(mixed[:], self.names, chance=0.5)
        neutral = self._fit(NEUTRAL, mixed, Hyperparams(epochs=6, min_count=25))
        yield NEUTRAL, neutral
        for language, own in labelled.items():
            if language != ENGLISH:
                yield (
                    language,
                    onward(neutral, own, script_of(own, language), self.index, self.lexicon, self._shown(language)),
                )

    def _fit(self, language: str, passages: Sequence[Passage], regimen: Hyperparams) -> Tagger:
        script = Script(english=language == ENGLISH, uncased=False)
        lessons = lessons_of(passages, self.index, self.lexicon, script)
        return Tagger(fit(lessons, None, regimen, self._shown(language)), script)

    def _shown(self, language: str) -> OnProgress:
        return lambda progress: self.progress(progress._replace(task=f"{progress.task} ({language})"))

    @cached_property
    def names(self) -> dict[EntityType, list[str]]:
        """Plain names from the graph, to stand in for those of the passages."""
        names: dict[EntityType, list[str]] = {"person": [], "organization": [], "location": [], "product": []}
        for name, type in zip(self.material.name, self.material.type.tolist(), strict=True):
            if type != UNTYPED and name[:1].isupper() and name.count(" ") < 4 and not set("(,:") & set(name):
                names.get(TYPES[type], []).append(name)
        return names
