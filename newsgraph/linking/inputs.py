"""All that is known of a batch before any link is chosen."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from newsgraph.core.arrays import Bools, Floats, Ints, group_max, offsets, pair_groups, ranges, take, unit
from newsgraph.encoder.outputs import Encoded
from newsgraph.graph.index.layout import Index
from newsgraph.graph.index.variants import LOCATION
from newsgraph.linking.candidates import Candidates, find_candidates
from newsgraph.linking.gazetteer.matches import GazetteerMatches, find_matches, hints_of
from newsgraph.linking.hops import are_neighbours
from newsgraph.linking.spans import Antecedents, Spans, find_antecedents, propose
from newsgraph.ner.tagger import Tagger, Tagging, retagged
from newsgraph.ner.token_features import Hints, Script, namelike
from newsgraph.text.lexicon import WordStats
from newsgraph.text.short_forms import word_bits
from newsgraph.text.tokens import CAPITALISED, UNCASED, Texts

if TYPE_CHECKING:
    from newsgraph.encoder.entities import EntityEncoder

Column = NDArray[Any]


_OF_SPANS = "same_name", "say", "types_of_name"  # the cached properties that no candidate changes
_GAP = 1  # tokens between two names that stand side by side
_READ_SAY = 4  # unread mentions of a name count for as much as one that the encoder read


class Contexts(NamedTuple):
    """What the encoder made of each span."""

    read: Bools
    retagged: Bools  # read, and the tagger's beliefs corrected
    vector: Floats  # zeros if it was not read
    entities: "EntityEncoder | None"  # None if nothing was read


class Adjacent(NamedTuple):
    """Pairs of candidates whose names stand side by side."""

    earlier: Ints
    later: Ints
    joined: Bools  # by an edge


@dataclass
class LinkerInput:
    index: Index
    texts: Texts
    word_stats: WordStats
    english: bool  # whether the English tagger read it
    matches: GazetteerMatches
    tagging: Tagging
    spans: Spans
    antecedents: Antecedents
    candidates: Candidates
    contexts: Contexts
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

    @cached_property
    def same_meaning(self) -> Ints:
        """Groups the candidates that are one entity under one name in one article."""
        return pair_groups(self.of_span(self.same_name), self.candidates.entity)

    @cached_property
    def word_bits(self) -> Ints:
        """Of each span."""
        return word_bits(self.texts, self.spans.first, self.spans.last)

    @cached_property
    def say(self) -> Floats:
        """How much each span counts, where the mentions of a name are pooled."""
        return np.where(self.contexts.retagged, np.float32(_READ_SAY), np.float32(1))

    @cached_property
    def types_of_name(self) -> Floats:
        """As the spans' `types`, but pooled over the mentions of each name."""
        spans = self.spans
        weight = self.say * np.where(spans.tagged, 1, spans.inside / 10) + 1e-9
        sums = np.stack([np.bincount(self.same_name, weight * column) for column in spans.types.T], axis=1)
        pooled: Floats = (sums / np.bincount(self.same_name, weight)[:, None]).astype(np.float32)
        return pooled.take(self.same_name, axis=0)

    @cached_property
    def usual(self) -> Floats:
        """Each candidate's share of its name's use, by the table of usual meanings. "La." is not "LA"."""
        usual, spelled_so = self.of_posting(self.index.postings.usual), self.candidates.spelled_so
        return np.asarray(usual * (spelled_so | (group_max(usual * spelled_so, self.candidates.span) == 0)))

    @cached_property
    def adjacent_places(self) -> Adjacent:
        rows = np.flatnonzero(self.of_entity(self.index.entities.type) == LOCATION)
        span, entity = self.candidates.span[rows], self.candidates.entity
        apart = (_GAP + 1) * self.spans.article[span]  # the next article's first name follows nothing
        starts, ends = self.spans.first[span] + apart, self.spans.last[span] + apart
        first, last = starts.searchsorted(ends), starts.searchsorted(ends + _GAP, "right")
        earlier, later = np.repeat(rows, last - first), rows[ranges(first, last)]
        return Adjacent(earlier, later, are_neighbours(self.index.entities.neighbours, entity[earlier], entity[later]))

    @cached_property
    def in_the_next_place(self) -> Ints:
        return self._joined(self.adjacent_places.earlier)

    @cached_property
    def holds_the_place_before(self) -> Ints:
        return self._joined(self.adjacent_places.later)

    def _joined(self, side: Ints) -> Ints:
        """For each candidate: 2 if it has an edge to the place beside it, 0 if not, and 1 if no place stands there."""
        column = np.ones(len(self.candidates.span), np.int8)
        column[side] = 0
        column[side[self.adjacent_places.joined]] = 2
        return column

    def keeping(self, rows: Ints) -> "LinkerInput":
        kept = replace(self, candidates=take(self.candidates, rows))
        vars(kept).update({name: vars(self)[name] for name in _OF_SPANS if name in vars(self)})
        return kept


def look_up(index: Index, texts: Texts, word_stats: WordStats, script: Script) -> tuple[GazetteerMatches, Hints]:
    matches = find_matches(index, texts, namelike(texts, word_stats, script), not script.english)
    return matches, hints_of(index, matches, len(texts.tokens.word))


def gather(index: Index, tagger: Tagger, texts: Texts, word_stats: WordStats) -> LinkerInput:
    matches, hints = look_up(index, texts, word_stats, tagger.script)
    return _input_of(index, texts, word_stats, tagger.script.english, matches, tagger.tag(texts, word_stats, hints))


def with_encoder(inputs: LinkerInput, encoded: Encoded, entities: "EntityEncoder", retag: bool = True) -> LinkerInput:
    """With the contexts of the sentences that the encoder read and, if `retag`, with its view of their names."""
    if retag:
        tagging = retagged(inputs.tagging, inputs.texts, encoded.token, encoded.tags)
        inputs = _input_of(inputs.index, inputs.texts, inputs.word_stats, inputs.english, inputs.matches, tagging)
    first, last = (encoded.token.searchsorted(tokens) for tokens in (inputs.spans.first, inputs.spans.last))
    read = last - first == inputs.spans.last - inputs.spans.first
    vector = np.zeros((len(read), encoded.context.shape[1]), np.float32)
    starts = offsets((last - first)[read])[:-1]
    vector[read] = unit(np.add.reduceat(encoded.context[ranges(first[read], last[read])], starts))
    return replace(inputs, contexts=Contexts(read, read & retag, vector, entities))


def _input_of(
    index: Index, texts: Texts, word_stats: WordStats, english: bool, matches: GazetteerMatches, tagging: Tagging
) -> LinkerInput:
    spans = propose(texts, tagging, matches)
    antecedents = find_antecedents(texts, spans)
    candidates = find_candidates(index, texts, spans, antecedents)
    never = np.zeros_like(spans.tagged)
    unread = Contexts(never, never, np.zeros((len(never), 0), np.float32), None)
    return LinkerInput(index, texts, word_stats, english, matches, tagging, spans, antecedents, candidates, unread)
