"""Train taggers from scratch, on labelled passages and a graph's names."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from newsgraph.core.records import TYPES, EntityType, OnProgress
from newsgraph.graph.index.layout import UNTYPED, Index
from newsgraph.graph.index.source import GraphArrays
from newsgraph.ner.tagger import NEUTRAL, Tagger
from newsgraph.ner.token_features import Script
from newsgraph.text.language import ENGLISH
from newsgraph.text.lexicon import Lexicon
from newsgraph.training.ner.augment import recased, renamed
from newsgraph.training.ner.examples import Passage, examples_of
from newsgraph.training.ner.finetune import finetune_tagger
from newsgraph.training.ner.fit import Hyperparams, fit

# German capitalises every noun and Chinese nothing, so neither says much of other languages.
_UNLIKE_OTHERS = ("de", "zh")


@dataclass
class TaggerTrainer:
    graph: GraphArrays
    index: Index
    lexicon: Lexicon
    progress: OnProgress

    def english(self, labelled: Sequence[Passage], teacher_labelled: Sequence[Passage]) -> Tagger:
        passages = [*labelled, *teacher_labelled]
        passages += [*recased(passages, 0.15), *renamed(teacher_labelled, self.names, chance=0.5)]
        return self._fit(ENGLISH, passages, Hyperparams(epochs=8, min_count=25))

    def others(self, labelled: Mapping[str, Sequence[Passage]]) -> Iterator[tuple[str, Tagger]]:
        """The neutral tagger learns from many languages at once, and each language's own goes on from it."""
        mixed = [passage for language, own in labelled.items() if language not in _UNLIKE_OTHERS for passage in own]
        mixed += renamed(mixed[:], self.names, chance=0.5)
        neutral = self._fit(NEUTRAL, mixed, Hyperparams(epochs=6, min_count=25))
        yield NEUTRAL, neutral
        for language, own in labelled.items():
            if language != ENGLISH:
                yield language, finetune_tagger(neutral, own, language, self.index, self.lexicon, self._shown(language))

    def _fit(self, language: str, passages: Sequence[Passage], hyperparams: Hyperparams) -> Tagger:
        script = Script(english=language == ENGLISH, uncased=False)
        examples = examples_of(passages, self.index, self.lexicon, script)
        return Tagger(fit(examples, None, hyperparams, self._shown(language)), script)

    def _shown(self, language: str) -> OnProgress:
        return lambda progress: self.progress(progress._replace(task=f"{progress.task} ({language})"))

    @cached_property
    def names(self) -> dict[EntityType, list[str]]:
        """Plain names from the graph, to stand in for those of the passages."""
        names: dict[EntityType, list[str]] = {"person": [], "organization": [], "location": [], "product": []}
        for name, type in zip(self.graph.name, self.graph.type.tolist(), strict=True):
            if type != UNTYPED and name[:1].isupper() and name.count(" ") < 4 and not set("(,:") & set(name):
                names.get(TYPES[type], []).append(name)
        return names
