"""All that is known of a batch before any link is chosen."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from newsgraph.core.arrays import Ints, pair_groups, take
from newsgraph.graph.index.layout import Index
from newsgraph.linking.candidates import Candidates, find_candidates
from newsgraph.linking.gazetteer import GazetteerMatches, find_matches, hints_of
from newsgraph.linking.spans import Antecedents, Spans, find_antecedents, propose
from newsgraph.ner.tagger import Tagger, Tagging
from newsgraph.ner.token_features import Hints, Script, namelike
from newsgraph.text.lexicon import WordStats
from newsgraph.text.tokens import CAPITALISED, UNCASED, Texts

Column = NDArray[Any]


@dataclass
class LinkerInput:
    index: Index
    texts: Texts
    word_stats: WordStats
    tagging: Tagging
    spans: Spans
    antecedents: Antecedents
    candidates: Candidates
    _gathered: dict[int, tuple[Column, Column]] = field(default_factory=dict, init=False)

    def of_span(self, column: Column) -> Column:
        """A column of the spans, for each candidate."""
        return column.take(self.candidates.span, axis=0)

    def of_entity(self, column: Column) -> Column:
        return self._of_index(column, self.candidates.entity)

    def of_posting(self, column: Column) -> Column:
        return self._of_index(column, self.candidates.posting)

    def of_name(self, column: Column) -> Column:
        return self._of_index(column, self.candidates.name)

    def _of_index(self, column: Column, rows: Ints) -> Column:
        """Several features read the same column, whose rows lie far apart."""
        if id(column) not in self._gathered:
            self._gathered[id(column)] = column, column.take(rows)  # while it is kept, no other has its id
        return self._gathered[id(column)][1]

    def of_word(self, column: Column, tokens: Ints) -> Column:
        """A column of the words, at a token of each span, for each candidate."""
        return self.of_span(column.take(self.texts.tokens.word.take(tokens, mode="clip")))

    @cached_property
    def case(self) -> Ints:
        """Of each word. The model learned from English, where what is a name in a script without case has a capital."""
        return np.where(self.texts.words.case == UNCASED, CAPITALISED, self.texts.words.case)

    @cached_property
    def same_name(self) -> Ints:
        """Groups the spans that spell one name in one article."""
        return pair_groups(self.spans.article, self.spans.key)

    @cached_property
    def same_entity(self) -> Ints:
        """Groups the candidates that are one entity in one article."""
        return pair_groups(self.of_span(self.spans.article), self.candidates.entity)

    def keeping(self, rows: Ints) -> "LinkerInput":
        return replace(self, candidates=take(self.candidates, rows))


def look_up(index: Index, texts: Texts, word_stats: WordStats, script: Script) -> tuple[GazetteerMatches, Hints]:
    matches = find_matches(index, texts, namelike(texts, word_stats, script), not script.english)
    return matches, hints_of(index, matches, len(texts.tokens.word))


def gather(index: Index, tagger: Tagger, texts: Texts, word_stats: WordStats) -> LinkerInput:
    matches, hints = look_up(index, texts, word_stats, tagger.script)
    tagging = tagger.tag(texts, word_stats, hints)
    spans = propose(texts, tagging, matches)
    antecedents = find_antecedents(texts, spans)
    candidates = find_candidates(index, texts, spans, antecedents)
    return LinkerInput(index, texts, word_stats, tagging, spans, antecedents, candidates)
