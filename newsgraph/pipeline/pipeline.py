"""The stages in order: articles in, records out."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from copy import copy
from functools import cached_property
from pathlib import Path
from typing import Protocol

import numpy as np
from threadpoolctl import ThreadpoolController

from newsgraph.core.arrays import join, take
from newsgraph.core.errors import BadInput
from newsgraph.core.findings import Findings
from newsgraph.core.memory import keep_freed_memory
from newsgraph.core.records import Article, Json
from newsgraph.graph.index.layout import Index, mapped
from newsgraph.linking import relevance
from newsgraph.linking.batch import LinkedBatch, locate
from newsgraph.linking.explanation import explain
from newsgraph.linking.inputs import gather
from newsgraph.linking.linker import Linker
from newsgraph.models import Models
from newsgraph.ner.network import Network
from newsgraph.ner.tagger import NEUTRAL, Tagger
from newsgraph.pipeline.annotations import EXPLAIN, Annotations, Mentions, records_of
from newsgraph.pipeline.apply_overrides import override_links, override_relevance
from newsgraph.pipeline.overrides import NO_OVERRIDES, Overrides
from newsgraph.stages.phrases import PhraseStage
from newsgraph.stages.relations.stage import RelationStage
from newsgraph.stages.sentiment.stage import SentimentStage
from newsgraph.stages.summary import SummaryStage
from newsgraph.stages.topics.stage import TopicStage
from newsgraph.text.alphabet import TEXT_VERSION
from newsgraph.text.articles import article_and_field, fields_of
from newsgraph.text.language import ENGLISH, code_of, languages_of
from newsgraph.text.lexicon import Lexicon, WordStats
from newsgraph.text.tokens import SIGN, Texts, tokenise


class Stage(Protocol):
    """A stage after linking."""

    def predict(self, batch: LinkedBatch) -> Sequence[object]:
        """For each article, the stage's field of `Findings`."""


STAGE_CLASSES: dict[str, Callable[[Models], Stage]] = {
    "relations": RelationStage,
    "sentiment": SentimentStage,
    "topics": TopicStage,
    "phrases": PhraseStage,
    "summary": SummaryStage,
}
STAGES = ("links", "relevance", *STAGE_CLASSES)


def stages_for(only: Collection[str] | None, explain: bool = False) -> tuple[str, ...]:
    """The stages that were asked for, with the links that all of them need. None asks for every one."""
    asked = set(STAGES if only is None else [only] if isinstance(only, str) else only)
    if unknown := asked.difference(STAGES):
        raise BadInput(f"there is no stage {min(unknown)!r}. The stages are: {', '.join(STAGES)}")
    stages = tuple(stage for stage in STAGES if stage in asked or stage == "links")
    return (*stages, EXPLAIN) if explain else stages


def texts_of(articles: Sequence[Article]) -> Texts:
    return tokenise(fields_of(articles))


class Pipeline:
    """One revision of the entities and one set of models. It changes nothing, so threads may share it."""

    def __init__(self, index: Path, models: Path, stages: tuple[str, ...] = STAGES) -> None:
        self.folders, self.stages = (index, models), stages  # from which a worker makes the same
        self.index = mapped(Index, index)
        self.models = Models(models, TEXT_VERSION)
        self.lexicon = Lexicon(self.models.read("lexicon"))
        self.salience = relevance.from_arrays(self.models.read("relevance"))
        self._taggers: dict[str, Tagger] = {}
        self._loaded: dict[str, Stage] = {}
        self.linker = Linker.from_arrays(self.models.read("linker"))
        self._blas = ThreadpoolController()
        keep_freed_memory()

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
            tagger = Tagger.from_arrays(self.models.read(f"names-{language}"))
            paths = self.models.paths
            # The headlines' network goes with the tagger that it came from, not with one that a user trained.
            if language == ENGLISH and paths["headlines"].parent == paths["names-en"].parent:
                tagger = tagger._replace(headlines=Network.from_arrays(self.models.read("headlines")))
            self._taggers[language] = tagger
        return self._taggers[language]

    def stage(self, name: str) -> Stage:
        if name not in self._loaded:
            self._loaded[name] = STAGE_CLASSES[name](self.models)
        return self._loaded[name]

    def tagger_language(self, language: str | None) -> str:
        code = code_of(language or ENGLISH)
        return code if f"names-{code}" in self.models.paths else NEUTRAL

    def annotate(self, articles: Sequence[Article], overrides: Overrides = NO_OVERRIDES) -> Annotations:
        texts = texts_of(articles)
        word_stats = self.lexicon.describe(texts)
        words = int(np.count_nonzero((texts.words.case > SIGN).take(texts.tokens.word)))
        with self._blas.limit(limits=1, user_api="blas"):  # the cores are for workers
            languages = languages_of(articles, texts, word_stats)
            code = {language: code_of(language or ENGLISH) for language in set(languages)}
            codes = [code[language] for language in languages]
            taggers = np.array([self.tagger_language(language) for language in languages])
            # The commonest language is read from the whole batch. The other articles are then read again.
            (usual, _), *others = Counter(taggers.tolist()).most_common()
            batch = self._link(list(articles), codes, texts, word_stats, usual, overrides)
            found, findings = self._predict(batch, overrides)
            if others:
                parts = [take(found, taggers[found.article] == usual)]
                for tagger, _ in others:
                    numbers = np.flatnonzero(taggers == tagger).tolist()
                    own, own_overrides = [articles[number] for number in numbers], overrides.of(numbers)
                    batch = self.linked(own, [codes[number] for number in numbers], own_overrides)
                    part, own_findings = self._predict(batch, own_overrides)
                    parts.append(part._replace(article=np.array(numbers)[part.article]))
                    for number, each in zip(numbers, own_findings, strict=True):
                        findings[number] = each
                found = join(parts)
                found = take(found, np.argsort(found.article, kind="stable"))
        return Annotations(found, findings, languages, words, list(map(overrides.fingerprint, range(len(articles)))))

    def linked(
        self, articles: list[Article], languages: list[str] | None = None, overrides: Overrides = NO_OVERRIDES
    ) -> LinkedBatch:
        """Articles that one tagger reads, by default the English one, as the later stages get them."""
        texts = texts_of(articles)
        languages = languages or [ENGLISH] * len(articles)
        tagger = self.tagger_language(languages[0])
        return self._link(articles, languages, texts, self.lexicon.describe(texts), tagger, overrides)

    def _link(
        self,
        articles: list[Article],
        languages: list[str],
        texts: Texts,
        word_stats: WordStats,
        tagger: str,
        overrides: Overrides,
    ) -> LinkedBatch:
        inputs = gather(self.index, self.tagger(tagger), texts, word_stats)
        links = override_links(self.index, texts, self.linker.link(inputs), overrides)
        why = explain(self.linker, inputs, links) if EXPLAIN in self.stages else None
        return LinkedBatch(articles, languages, self.index, texts, word_stats, links, why)

    def _predict(self, batch: LinkedBatch, overrides: Overrides) -> tuple[Mentions, list[Findings]]:
        skipped = [None] * len(batch.articles)
        columns = (self.stage(name).predict(batch) if name in self.stages else skipped for name in STAGE_CLASSES)
        return self._mentions(batch, overrides), list(map(Findings, *columns))

    def _mentions(self, batch: LinkedBatch, overrides: Overrides) -> Mentions:
        texts, links = batch.texts, batch.links
        text, start, end = locate(texts, links.first, links.last)
        article, field = article_and_field(text)
        about, why = np.full(len(text), np.nan, np.float32), np.empty(len(text), np.object_)
        if "relevance" in self.stages:
            about = relevance.relevance(self.salience, self.index, texts, links)
            override_relevance(about, article, links.entity, overrides)
        if batch.explanations:
            why = np.fromiter(batch.explanations, np.object_)
        score, rated = (values.astype(np.float64).round(3) for values in (links.score, about))
        return Mentions(article, field, start, end, links.type, links.entity, score, links.key, rated, why)

    def records(self, articles: Sequence[Article], annotations: Annotations) -> Iterator[Json]:
        return records_of(articles, annotations, self.index, self.stages)
