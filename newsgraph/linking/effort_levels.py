"""Which models find and link the names of a batch, at each effort."""

from functools import cached_property
from typing import TYPE_CHECKING

from newsgraph.core.arrays import Bools
from newsgraph.core.records import Effort
from newsgraph.graph.index.layout import Index
from newsgraph.linking.inputs import LinkerInput, gather, with_encoder
from newsgraph.linking.linker import Linker
from newsgraph.linking.sentence_selection import sentences_to_read
from newsgraph.models import Models
from newsgraph.ner.tagger import Tagger
from newsgraph.text.language import ENGLISH
from newsgraph.text.lexicon import WordStats
from newsgraph.text.tokens import Texts

if TYPE_CHECKING:
    from newsgraph.encoder.entities import EntityEncoder
    from newsgraph.encoder.model import Encoder

FAST_LINKER, ENCODER_LINKER = "linker", "linker-encoder"


class LinkingModels:
    """Each is loaded when it is first needed. A model that a user trained has the last word at every effort."""

    def __init__(self, models: Models, index: Index) -> None:
        self.models, self.index = models, index
        self._taggers: dict[str, Tagger] = {}

    def tagger(self, language: str) -> Tagger:
        """By a language's code."""
        if language not in self._taggers:
            self._taggers[language] = Tagger.from_arrays(self.models.read(f"names-{language}"))
        return self._taggers[language]

    @cached_property
    def fast_linker(self) -> Linker:
        return Linker.from_arrays(self.models.read(FAST_LINKER))

    @cached_property
    def encoder_linker(self) -> Linker:
        if self.models.is_users(FAST_LINKER) and not self.models.is_users(ENCODER_LINKER):
            return self.fast_linker
        return Linker.from_arrays(self.models.read(ENCODER_LINKER))

    @cached_property
    def encoder(self) -> "Encoder":
        from newsgraph.encoder.model import Encoder

        return Encoder(self.models)

    @cached_property
    def entity_encoder(self) -> "EntityEncoder":
        from newsgraph.encoder.entities import EntityEncoder

        return EntityEncoder(self.models, self.index.entities)

    def read(
        self, texts: Texts, word_stats: WordStats, language: str, english: Bools, effort: Effort
    ) -> tuple[LinkerInput, Linker]:
        """What is known of a batch in one tagger's language, and the linker for it. The encoder reads only English."""
        inputs = gather(self.index, self.tagger(language), texts, word_stats)
        if effort == "fast" or language != ENGLISH:
            return inputs, self.fast_linker
        encoded = self.encoder.read(texts, sentences_to_read(inputs, self.fast_linker, effort, english))
        retag = not self.models.is_users(f"names-{ENGLISH}") or self.models.is_users(
            "encoder"
        )  # as after a whole rebuild
        return with_encoder(inputs, encoded, self.entity_encoder, retag), self.encoder_linker
