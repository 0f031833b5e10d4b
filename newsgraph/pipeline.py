"""The stages in order: articles in, records out."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from copy import copy
from functools import cached_property
from itertools import pairwise
from math import isnan
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from newsgraph.arrays import Floats, Ints, group_offsets, join, take
from newsgraph.errors import BadInput
from newsgraph.graph.index.layout import Index, mapped
from newsgraph.graph.rulings import NO_RULINGS, Rulings
from newsgraph.linking import relevance
from newsgraph.linking.evidence import gather
from newsgraph.linking.explanation import explain
from newsgraph.linking.linker import UNLINKED, Linker
from newsgraph.models import Models
from newsgraph.overruling import overrule_links, overrule_relevance
from newsgraph.records import FIELDS, RELEVANT, TYPES, Article, Json, Mention
from newsgraph.text.alphabet import TEXT_VERSION
from newsgraph.text.language import ENGLISH, code_of, languages_of
from newsgraph.text.lexicon import Lexicon, Traits
from newsgraph.text.tagger import NEUTRAL, Tagger
from newsgraph.text.tokens import SIGN, Texts, tokenise

STAGES = ("links", "relevance")
EXPLAIN = "explain"  # asked for like a stage


class Mentions(NamedTuple):
    """A row for each, by article and then in order."""

    article: Ints
    field: Ints
    start: Ints
    end: Ints
    type: Ints
    entity: Ints
    score: Floats
    name_key: Ints
    relevance: Floats  # of its entity to its article; NaN if it has none, or the stage did not run
    candidates: NDArray[np.object_]  # its explanation, if one was asked for


class Annotations(NamedTuple):
    """What the pipeline found in a batch of articles."""

    found: Mentions
    languages: list[str | None]
    words: int
    decided: list[int]  # for each article, the fingerprint of the rulings that were applied

    @property
    def entity(self) -> Ints:
        return self.found.entity

    def mentions(self) -> list[list[Mention]]:
        """For each article."""
        article, *columns, _ = self.found
        field, start, end, type, entity, score, name_key, about = (column.tolist() for column in columns)
        entity = [None if key == UNLINKED else key for key in entity]
        rows = list(zip(field, start, end, type, entity, score, name_key, about, strict=True))
        return [rows[start:end] for start, end in pairwise(group_offsets(article, len(self.languages)).tolist())]


def stages_for(only: Collection[str] | None, explain: bool = False) -> tuple[str, ...]:
    """The stages that were asked for, with the links that all of them need. None asks for every one."""
    asked = set(STAGES if only is None else [only] if isinstance(only, str) else only)
    if unknown := asked.difference(STAGES):
        raise BadInput(f"there is no stage {min(unknown)!r}. The stages are: {', '.join(STAGES)}")
    return tuple(stage for stage in STAGES if stage in asked or stage == "links") + (EXPLAIN,) * explain


def texts_of(articles: Sequence[Article]) -> Texts:
    return tokenise([text for article in articles for text in (article.title or "", article.text)])


def locate(texts: Texts, first: Ints, last: Ints) -> tuple[Ints, Ints, Ints]:
    """For spans of tokens: the number of the text that each is in, and its offsets there. A hashtag keeps its sign."""
    text = np.searchsorted(texts.first_token, first, "right") - 1
    origin, start = texts.first_character[text], texts.tokens.start[first]
    return text, start - origin - (texts.characters.codes[start - 1] == ord("#")), texts.tokens.end[last - 1] - origin


class Pipeline:
    """One revision of the entities and one set of models. It changes nothing, so threads may share it."""

    def __init__(self, index: Path, models: Path, stages: tuple[str, ...] = STAGES) -> None:
        self.folders, self.stages = (index, models), stages  # from which a worker makes the same
        self.index = mapped(Index, index)
        self.models = Models(models, TEXT_VERSION)
        self.lexicon = Lexicon(self.models.read("lexicon"))
        self.salience = relevance.from_arrays(self.models.read("relevance"))
        self._taggers: dict[str, Tagger] = {}
        self.linker = Linker.from_arrays(self.models.read("linker"))
        self._blas = ThreadpoolController()
        # glibc hands freed arrays back to the system, and faults their pages in again for the next batch,
        # unless it has once seen a larger block freed.
        np.empty(31 * 2**20, np.uint8)

    @cached_property
    def version(self) -> str:
        return self.models.version()

    def running(self, stages: tuple[str, ...]) -> "Pipeline":
        """The same models, for other stages."""
        other = copy(self)
        other.stages = stages
        return other

    def tagger(self, language: str) -> Tagger:
        """By a language's code."""
        if language not in self._taggers:
            self._taggers[language] = Tagger.from_arrays(self.models.read(f"names-{language}"))
        return self._taggers[language]

    def tagger_language(self, language: str | None) -> str:
        code = code_of(language or ENGLISH)
        return code if f"names-{code}" in self.models.paths else NEUTRAL

    def annotate(self, articles: Sequence[Article], rulings: Rulings = NO_RULINGS) -> Annotations:
        texts = texts_of(articles)
        traits = self.lexicon.describe(texts)
        words = int(np.count_nonzero((texts.words.case > SIGN).take(texts.tokens.word)))
        with self._blas.limit(limits=1, user_api="blas"):  # the cores are for workers
            languages = languages_of(articles, texts, traits)
            readers = np.array([self.tagger_language(language) for language in languages])
            # The commonest language is read in place, with the strays, whose mentions are then found again.
            (usual, _), *others = Counter(readers.tolist()).most_common()
            found = self._mentions(texts, traits, usual, rulings)
            if others:
                parts = [take(found, readers[found.article] == usual)]
                for language, _ in others:
                    numbers = np.flatnonzero(readers == language)
                    texts = texts_of([articles[number] for number in numbers.tolist()])
                    part = self._mentions(texts, self.lexicon.describe(texts), language, rulings.of(numbers.tolist()))
                    parts.append(part._replace(article=numbers[part.article]))
                found = join(parts)
                found = take(found, np.argsort(found.article, kind="stable"))
        return Annotations(found, languages, words, list(map(rulings.fingerprint, range(len(articles)))))

    def _mentions(self, texts: Texts, traits: Traits, language: str, rulings: Rulings) -> Mentions:
        evidence = gather(self.index, self.tagger(language), texts, traits)
        links = overrule_links(self.index, texts, self.linker.link(evidence), rulings)
        text, start, end = locate(texts, links.first, links.last)
        about, why = np.full(len(text), np.nan, np.float32), np.empty(len(text), np.object_)
        if "relevance" in self.stages:
            about = relevance.relevance(self.salience, self.index, texts, links)
            overrule_relevance(about, text // 2, links.entity, rulings)
        if EXPLAIN in self.stages:
            why = np.fromiter(explain(self.linker, evidence, links), np.object_)
        score, rated = (values.astype(np.float64).round(3) for values in (links.score, about))
        return Mentions(text // 2, text % 2, start, end, links.type, links.entity, score, links.key, rated, why)

    def records(self, articles: Sequence[Article], annotations: Annotations) -> Iterator[Json]:
        found = annotations.found
        keys, which = np.unique(found.entity, return_inverse=True)
        linked = keys[keys != UNLINKED]
        ids: list[str | None] = [*[None] * (len(keys) - len(linked)), *self.index.entities.id.texts(linked)]
        names = dict(zip(reversed(ids), reversed(self.index.entities.name.texts(linked)), strict=False))
        entity_ids = np.array(ids, np.object_)[which].tolist()
        fields = [text for article in articles for text in (article.title or "", article.text)]
        columns = (
            column.tolist()
            for column in (2 * found.article + found.field, found.start, found.end, found.type, found.score)
        )
        mentions: list[Json] = [
            {
                "start": start,
                "end": end,
                "text": fields[at][start:end],
                "type": TYPES[type],
                "entity": id,
                "score": score,
            }
            for id, at, start, end, type, score in zip(entity_ids, *columns, strict=True)
        ]
        for row in np.flatnonzero(found.field == FIELDS.index("title")).tolist():
            mentions[row]["field"] = "title"
        if EXPLAIN in self.stages:
            for mention, candidates in zip(mentions, found.candidates, strict=True):
                mention["candidates"] = candidates
        ratings, bounds = found.relevance.tolist(), pairwise(group_offsets(found.article, len(articles)).tolist())
        for article, language, (first, last) in zip(articles, annotations.languages, bounds, strict=True):
            rated = dict(zip(entity_ids[first:last], ratings[first:last], strict=True))
            entities = [_entity(id, names[id], rating) for id, rating in rated.items() if id is not None]
            yield {"id": article.id, "language": language, "mentions": mentions[first:last], "entities": entities}


def _entity(id: str, name: str, rating: float) -> Json:
    if isnan(rating):
        return {"id": id, "name": name}
    return {"id": id, "name": name, "relevance": rating, "relevant": rating >= RELEVANT}
