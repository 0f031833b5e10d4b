"""A batch whose names are linked: what the later stages read."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from newsgraph.core.arrays import Bools, Ints, group_offsets
from newsgraph.core.records import Article, Effort, Json
from newsgraph.graph.index.layout import Index
from newsgraph.linking.boilerplate import Detector, by_token
from newsgraph.linking.coreference import Coreference, chains_of
from newsgraph.linking.coreference.discourse import Discourse, read_discourse
from newsgraph.linking.coreference.resolver import Referents, Resolver, coreference_in
from newsgraph.linking.linker import Links
from newsgraph.text.articles import article_of
from newsgraph.text.language import ENGLISH
from newsgraph.text.lexicon import WordStats
from newsgraph.text.tokens import Texts, is_hashtag

Found = TypeVar("Found")


@dataclass
class LinkedBatch:
    articles: list[Article]
    languages: list[str]  # codes
    index: Index
    texts: Texts
    word_stats: WordStats
    links: Links
    detector: Detector
    resolver: Resolver
    effort: Effort
    explanations: Iterable[list[Json]] | None = None  # of each link
    _found: dict[object, Any] = field(default_factory=dict, init=False)

    def once(self, find: "Callable[[LinkedBatch], Found]") -> Found:
        """What several stages need is worked out for the first that asks."""
        if find not in self._found:
            self._found[find] = find(self)
        found: Found = self._found[find]
        return found

    @cached_property
    def english(self) -> Bools:
        """For each article."""
        return np.array([language == ENGLISH for language in self.languages])

    @cached_property
    def sentences(self) -> Ints:
        """The first token of each, and one more."""
        return np.flatnonzero(self.texts.tokens.opens)

    @cached_property
    def boilerplate(self) -> Bools:
        """For each sentence, whether it is a caption, a credit, a teaser or the like."""
        return self.detector.find(self.texts, self.word_stats, self.english)

    @cached_property
    def in_boilerplate(self) -> Bools:
        """For each token."""
        return by_token(self.texts, self.boilerplate)

    @cached_property
    def first_link(self) -> Ints:
        """Of each article, and one more."""
        return group_offsets(article_of(self.texts, self.links.first), len(self.articles))

    @cached_property
    def chains(self) -> Ints:
        """For each link, the row of its article's first name for the same thing, known or not."""
        return chains_of(self.texts, self.links)

    @cached_property
    def discourse(self) -> Discourse:
        """This and the next two mean something only in English."""
        grammar = self.resolver.counts.describe(self.texts)
        return read_discourse(self.texts, grammar, self.links, self.chains, self.in_boilerplate)

    @cached_property
    def referents(self) -> Referents:
        return self.resolver.resolve(self.discourse)

    @cached_property
    def coreference(self) -> Coreference:
        return coreference_in(self.discourse, self.referents)

    def locate(self, first: Ints, last: Ints) -> tuple[Ints, Ints, Ints]:
        return locate(self.texts, first, last)


def locate(texts: Texts, first: Ints, last: Ints) -> tuple[Ints, Ints, Ints]:
    """For spans of tokens: the number of the text that each is in, and its offsets there. A hashtag keeps its sign."""
    text = np.searchsorted(texts.first_token, first, "right") - 1
    origin, start = texts.first_character[text], texts.tokens.start[first]
    return text, start - origin - is_hashtag(texts, first), texts.tokens.end[last - 1] - origin
