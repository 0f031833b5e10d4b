"""The stages in order: articles in, records out."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from copy import copy
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from threadpoolctl import ThreadpoolController

from newsgraph.core.arrays import join, take
from newsgraph.core.errors import BadInput
from newsgraph.core.findings import Findings
from newsgraph.core.memory import keep_freed_memory
from newsgraph.core.records import DEFAULT_EFFORT, Article, Effort, effort_named
from newsgraph.graph.annotations.writer import AnnotatedArticle
from newsgraph.graph.index.layout import Index, mapped
from newsgraph.linking import boilerplate, relevance
from newsgraph.linking.batch import LinkedBatch
from newsgraph.linking.coreference import resolver
from newsgraph.linking.effort_levels import LinkingModels
from newsgraph.linking.explanation import explain
from newsgraph.models import Models
from newsgraph.ner.tagger import NEUTRAL
from newsgraph.pipeline.apply_overrides import override_links, override_relevance
from newsgraph.pipeline.overrides import NO_OVERRIDES, Overrides
from newsgraph.stages.base import Stage
from newsgraph.stages.mentions import Mentions
from newsgraph.stages.records import record_of
from newsgraph.stages.registry import EXPLAIN, LINKING, stage_class, stage_names
from newsgraph.text.alphabet import TEXT_VERSION
from newsgraph.text.articles import fields_of
from newsgraph.text.language import ENGLISH, code_of, languages_of
from newsgraph.text.lexicon import Lexicon, WordStats
from newsgraph.text.tokens import SIGN, Texts, tokenise


class Annotations(NamedTuple):
    """What the pipeline found in a batch."""

    mentions: Mentions
    findings: list[Findings]
    languages: list[str | None]
    words: int
    overrides_hashes: list[int]
    efforts: Sequence[Effort]

    def of(self, articles: Sequence[Article]) -> list[AnnotatedArticle]:
        """As the store takes them."""
        mentions, maybes = self.mentions.by_article(len(articles)), self.mentions.maybes_by_article(len(articles))
        columns = self.findings, self.languages, self.overrides_hashes, self.efforts
        return list(map(AnnotatedArticle, articles, mentions, *columns, maybes))


def stages_for(only: Collection[str] | None, explain: bool = False) -> tuple[str, ...]:
    """The stages that were asked for, with the links that all of them need. None asks for every one."""
    known = stage_names()
    asked = set(known if only is None else [only] if isinstance(only, str) else only)
    if unknown := asked.difference(known):
        raise BadInput(f"there is no stage {min(unknown)!r}. The stages are: {', '.join(known)}")
    stages = tuple(stage for stage in known if stage in asked or stage == "links")
    return (*stages, EXPLAIN) if explain else stages


def texts_of(articles: Sequence[Article]) -> Texts:
    return tokenise(fields_of(articles))


class Pipeline:
    """One revision of the entities and one set of models. It changes nothing, so threads may share it."""

    def __init__(
        self, index: Path, models: Path, stages: tuple[str, ...] = (), effort: Effort = DEFAULT_EFFORT
    ) -> None:
        self.folders, self._stages, self.effort = (index, models), stages, effort  # from which a worker makes the same
        self.index = mapped(Index, index)
        self.models = Models(models, TEXT_VERSION)
        self.lexicon = Lexicon(self.models.read("lexicon"))
        self.salience = relevance.from_arrays(self.models.read("relevance"))
        self.detector = boilerplate.Detector.from_arrays(self.models.read(boilerplate.MODEL))
        self.resolver = resolver.Resolver(self.models.read(resolver.MODEL))
        self._loaded: dict[type[Stage], Stage] = {}
        self.linking = LinkingModels(self.models, self.index)
        self._blas = ThreadpoolController()
        keep_freed_memory()

    @property
    def stages(self) -> tuple[str, ...]:
        """By default all that are registered by now."""
        return self._stages or stage_names()

    @cached_property
    def version(self) -> str:
        return self.models.version()

    def running(self, stages: tuple[str, ...]) -> "Pipeline":
        """The same models, for other stages."""
        other = copy(self)
        other._stages = stages
        return other

    def at(self, effort: str) -> "Pipeline":
        """The same models, at another effort."""
        other = copy(self)
        other.effort = effort_named(effort)
        return other

    def stage(self, name: str) -> Stage:
        if (kind := stage_class(name)) not in self._loaded:
            self._loaded[kind] = kind(self.models)
        return self._loaded[kind]

    def tagger_language(self, language: str | None) -> str:
        code = code_of(language or ENGLISH)
        return code if f"names-{code}" in self.models.paths else NEUTRAL

    def annotate(
        self, articles: Sequence[Article], overrides: Overrides = NO_OVERRIDES, efforts: Sequence[Effort] = ()
    ) -> Annotations:
        """`efforts` has one for each article. By default all have the pipeline's."""
        texts, efforts = texts_of(articles), efforts or [self.effort] * len(articles)
        word_stats = self.lexicon.describe(texts)
        words = int(np.count_nonzero((texts.words.case > SIGN).take(texts.tokens.word)))
        with self._blas.limit(limits=1, user_api="blas"):  # the cores are for workers
            languages = languages_of(articles, texts, word_stats)
            code = {language: code_of(language or ENGLISH) for language in set(languages)}
            codes = [code[language] for language in languages]
            ways = list(zip(map(self.tagger_language, languages), efforts, strict=True))
            # The commonest tagger and effort read the whole batch. The other articles are then read again.
            ((tagger, effort), _), *others = Counter(ways).most_common()
            batch = self.at(effort)._link(list(articles), codes, texts, word_stats, tagger, overrides)
            found, findings = self._predict(batch, overrides)
            if others:
                parts = [take(found, np.array([way == (tagger, effort) for way in ways])[found.article])]
                for (tagger, effort), _ in others:
                    numbers = [number for number, way in enumerate(ways) if way == (tagger, effort)]
                    own, own_overrides = [articles[number] for number in numbers], overrides.of(numbers)
                    batch = self.at(effort).linked(own, [codes[number] for number in numbers], own_overrides)
                    part, own_findings = self._predict(batch, own_overrides)
                    parts.append(part._replace(article=np.array(numbers)[part.article]))
                    for number, each in zip(numbers, own_findings, strict=True):
                        findings[number] = each
                found = join(parts)
                found = take(found, np.argsort(found.article, kind="stable"))
        hashes = list(map(overrides.fingerprint, range(len(articles))))
        return Annotations(found, findings, languages, words, hashes, efforts)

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
        inputs, linker = self.linking.read(texts, word_stats, tagger, np.equal(languages, ENGLISH), self.effort)
        links = override_links(self.index, texts, linker.link(inputs), overrides)
        why = explain(linker, inputs, links) if EXPLAIN in self.stages else None
        models = self.detector, self.resolver
        return LinkedBatch(articles, languages, self.index, texts, word_stats, links, *models, self.effort, why)

    def _predict(self, batch: LinkedBatch, overrides: Overrides) -> tuple[Mentions, list[Findings]]:
        findings: list[Findings] = [{} for _ in batch.articles]
        for name in (name for name in self.stages if name not in (*LINKING, EXPLAIN)):
            for own, result in zip(findings, self.stage(name).checked(batch), strict=True):
                own[name] = result
        found = Mentions.of(batch)
        if "relevance" in self.stages:
            about = relevance.relevance(self.salience, self.index, batch.texts, batch.links, batch.in_boilerplate)
            override_relevance(about, found.article, found.entity, overrides)
            found = found._replace(relevance=about.astype(np.float64).round(3))
        return found, findings

    def records(self, articles: Sequence[Article], annotations: Annotations) -> Iterator[Any]:
        """Each is a `Record`."""
        ids, names = annotations.mentions.ids_and_names(self.index)
        candidates = iter(annotations.mentions.candidates) if EXPLAIN in self.stages else None
        return (record_of(each, ids, names, candidates) for each in annotations.of(articles))
