"""`train decisions`: learn from people's decisions, and adopt a model only if it wins on held-out ones.

The shipped models' data is not at hand, so a few trees are added to the present forest, which correct its errors.
"""

import shutil
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.util import find_spec
from typing import NamedTuple
from zlib import crc32

import numpy as np

from newsgraph.core.arrays import Floats, Ints, join, take
from newsgraph.core.errors import BadInput, NewsgraphError
from newsgraph.core.records import RELEVANT, Article, OnProgress, Progress
from newsgraph.graph.articles.writer import stored_articles
from newsgraph.graph.projection.items import batches
from newsgraph.graph.store.database import Store
from newsgraph.linking import relevance
from newsgraph.linking.inputs import LinkerInput, gather
from newsgraph.linking.linker import THRESHOLD
from newsgraph.models import Arrays, write_model
from newsgraph.models.forest import Forest, probabilities
from newsgraph.pipeline.apply_overrides import each_override, override_links, override_relevance, tokens_of
from newsgraph.pipeline.overrides import Overrides, OverrideSource
from newsgraph.pipeline.pipeline import Pipeline, texts_of
from newsgraph.text.alphabet import TEXT_VERSION
from newsgraph.training.linking.boosting import boosted

MIN_DECISIONS = 40
_FOLDS = 5
_SURE = 0.85
_BY_CHANCE = 1.28  # standard deviations: a model that is no better passes one time in ten


@dataclass
class Trial:
    model: str
    decisions: int  # that it could learn from
    before: float | None = None  # the percentage of held-out ones that it gets right; None if there are too few
    after: float | None = None
    adopted: bool = False
    needed: int = MIN_DECISIONS


class _Cases(NamedTuple):
    features: Floats  # a row for each
    answer: Floats  # NaN where nobody decided
    fold: Ints


def train_decisions(store: Store, pipeline: Pipeline, progress: OnProgress) -> list[Trial]:
    if not find_spec("lightgbm"):
        raise NewsgraphError("training needs LightGBM. Install newsgraph with its `train` extra")
    progress(Progress("Reading the decided articles"))
    links, ratings = [], []
    for evidence, overrides, folds in _decided(store, pipeline):
        links.append(_link_cases(pipeline, evidence, overrides, folds))
        ratings.append(_relevance_cases(pipeline, evidence, overrides, folds))
    if not links:
        raise BadInput("there are no decisions on links to learn from. Start with `review export`")
    progress(Progress("Training"))
    on_links, second = _tried("linker", pipeline.linker.second, join(links), THRESHOLD)
    on_ratings, salience = _tried("relevance", pipeline.salience, join(ratings), RELEVANT)
    if on_links.adopted:
        _adopt(pipeline, "linker", pipeline.linker._replace(second=second).to_arrays())
    if on_ratings.adopted:
        _adopt(pipeline, "relevance", relevance.to_arrays(salience))
    return [on_links, on_ratings]


def _decided(store: Store, pipeline: Pipeline) -> Iterator[tuple[LinkerInput, Overrides, Ints]]:
    """Batches of decided articles, each read by its own language's tagger. The copies of a story share a fold."""
    query = """SELECT key, coalesce((SELECT id FROM articles AS first WHERE first.key = articles.story), id)
        FROM articles WHERE id IN (SELECT article FROM decisions)"""
    fold = {key: crc32(story.encode()) % _FOLDS for key, story in store.db.execute(query)}
    override_source = OverrideSource(store)
    for batch in batches(stored_articles(store, fold), 200):
        by_tagger: dict[str, dict[int, Article]] = defaultdict(dict)
        languages = pipeline.annotate([article for _, article in batch]).languages
        for (key, article), language in zip(batch, languages, strict=True):
            by_tagger[pipeline.tagger_language(language)][key] = article
        for language, by_key in by_tagger.items():
            texts = texts_of(articles := list(by_key.values()))
            evidence = gather(pipeline.index, pipeline.tagger(language), texts, pipeline.lexicon.describe(texts))
            yield evidence, override_source(articles), np.array([fold[key] for key in by_key])


def _link_cases(pipeline: Pipeline, evidence: LinkerInput, overrides: Overrides, folds: Ints) -> _Cases:
    scored = pipeline.linker.score(evidence)
    spans, entity = scored.evidence.spans, scored.evidence.candidates.entity
    article, first, last, key = map(scored.evidence.of_span, (spans.article, spans.first, spans.last, spans.key))
    answer, disputed = np.full(len(entity), np.nan, np.float32), np.zeros(len(entity), np.bool_)
    for number, override in each_override(overrides):
        start, end = tokens_of(evidence.texts, number, override)
        for decided, right in ((override.wrong, False), (override.meant, True)):
            here = (article == number) & (entity == decided)
            exact = here & (first == start) & (last == end)
            # Within an article one name means one thing, so its other mentions are answered too.
            answer[exact | (here & np.isin(key, key[exact]) & np.isnan(answer))] = right
            disputed |= here
    return take(_Cases(scored.features.T, answer, folds[article]), ~disputed | ~np.isnan(answer))


def _relevance_cases(pipeline: Pipeline, evidence: LinkerInput, overrides: Overrides, folds: Ints) -> _Cases:
    links = override_links(pipeline.index, evidence.texts, pipeline.linker.link(evidence), overrides)
    naming, features = relevance.salience_features(pipeline.index, evidence.texts, links)
    answer = np.full(len(naming.article), np.nan, np.float32)
    override_relevance(answer, naming.article, naming.links.entity, overrides)
    return take(_Cases(features.T, answer, folds[naming.article]), np.unique(naming.group, return_index=True)[1])


def _tried(model: str, forest: Forest, cases: _Cases, threshold: float) -> tuple[Trial, Forest]:
    """Each case is judged by a forest that saw nothing of its story.

    Sheets ask only about doubts, so a forest could win on them and spoil all else. It therefore also loses by each
    sure and undisputed verdict that it overturns.
    """
    decided = ~np.isnan(cases.answer)
    if decided.sum() < MIN_DECISIONS or len(set(cases.fold[decided])) < 2:
        return Trial(model, int(decided.sum())), forest
    truth, before = _truth(forest, cases), _scores(forest, cases) >= threshold
    held_out = [_scores(_taught(forest, take(cases, cases.fold != fold)), cases) for fold in range(_FOLDS)]
    after = np.choose(cases.fold, held_out) >= threshold
    gains = (after.astype(int) - before) * (truth - threshold) * (np.maximum(truth, 1 - truth) >= _SURE)
    adopted = bool(gains.sum() > _BY_CHANCE * np.linalg.norm(gains))
    right = (round(100 * float((said == truth)[decided].mean()), 1) for said in (before, after))
    trial = Trial(model, int(decided.sum()), next(right), next(right), adopted)
    return trial, _taught(forest, cases) if adopted else forest


def _taught(forest: Forest, cases: _Cases) -> Forest:
    """The undisputed cases together weigh as much as the decided ones, and keep it from forgetting."""
    decided = ~np.isnan(cases.answer)
    weight = np.where(decided, 1, min(decided.sum() / max((~decided).sum(), 1), 1))
    return boosted(forest, cases.features, _truth(forest, cases), weight)


def _truth(forest: Forest, cases: _Cases) -> Floats:
    """Where nobody decided, the forest's own belief."""
    return np.where(np.isnan(cases.answer), _scores(forest, cases), cases.answer)


def _scores(forest: Forest, cases: _Cases) -> Floats:
    return probabilities(forest, np.ascontiguousarray(cases.features.T))


def _adopt(pipeline: Pipeline, name: str, arrays: Arrays) -> None:
    path = pipeline.models.folder / f"{name}.npz"
    if path.exists():
        shutil.copyfile(path, path.with_suffix(".previous"))
    write_model(path, arrays, TEXT_VERSION)
