"""`train decisions`: learn from people's decisions.

The shipped models' data is not at hand, so a few trees are added to the present forest, which correct its errors.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from newsgraph.core.arrays import Floats, Ints, join, take
from newsgraph.core.errors import BadInput
from newsgraph.core.extras import require
from newsgraph.core.iterables import batches
from newsgraph.core.records import RELEVANT, Article, Effort, OnProgress, Progress
from newsgraph.graph.articles.writer import stored_articles
from newsgraph.graph.store.database import Store
from newsgraph.linking import relevance
from newsgraph.linking.boilerplate import by_token
from newsgraph.linking.effort_levels import ENCODER_LINKER, FAST_LINKER
from newsgraph.linking.inputs import LinkerInput
from newsgraph.linking.linker import THRESHOLD, Linker
from newsgraph.models import Arrays
from newsgraph.models.forest import Forest, probabilities
from newsgraph.pipeline.apply_overrides import each_override, override_links, override_relevance, tokens_of
from newsgraph.pipeline.overrides import Overrides, OverrideSource
from newsgraph.pipeline.pipeline import Pipeline, texts_of
from newsgraph.text.language import ENGLISH
from newsgraph.training.common.adopt import Trainer, TrainingReport
from newsgraph.training.common.metrics import percentage
from newsgraph.training.common.split import fold_of
from newsgraph.training.linking.fit import boosted

MIN_DECISIONS = 40
_SURE = 0.85

_Decided = tuple[LinkerInput, Overrides, Ints]  # a batch, its decisions, and each article's fold


class _Cases(NamedTuple):
    features: Floats  # a row for each
    answer: Floats  # NaN where nobody decided
    fold: Ints


def train_decisions(store: Store, pipeline: Pipeline, progress: OnProgress) -> list[TrainingReport]:
    require("train")
    progress(Progress("Reading the decided articles"))
    linking = pipeline.linking
    fast = list(_decided(store, pipeline, "fast"))
    if not fast:
        raise BadInput("there are no decisions on links to learn from. Start with `review export`")
    encoded = [batch for batch in _decided(store, pipeline, "normal") if batch[0].english]
    ratings = join([_relevance_cases(pipeline, *batch) for batch in fast])
    linkers = {FAST_LINKER: (linking.fast_linker, fast), ENCODER_LINKER: (linking.encoder_linker, encoded)}
    progress(Progress("Training"))
    first, *more = [_train_linker(pipeline, name, *own) for name, own in linkers.items() if own[1]]
    return [first, _train(pipeline, "relevance", pipeline.salience, relevance.to_arrays, ratings, RELEVANT), *more]


def _train_linker(pipeline: Pipeline, name: str, linker: Linker, batches: list[_Decided]) -> TrainingReport:
    def with_second(second: Forest) -> Arrays:
        return linker._replace(second=second).to_arrays()

    cases = join([_link_cases(linker, *batch) for batch in batches])
    return _train(pipeline, name, linker.second, with_second, cases, THRESHOLD)


def _decided(store: Store, pipeline: Pipeline, effort: Effort) -> Iterator[_Decided]:
    """Batches of decided articles, each read by its own language's tagger. The copies of a story share a fold."""
    query = """SELECT key, coalesce((SELECT id FROM articles AS first WHERE first.key = articles.story), id)
        FROM articles WHERE id IN (SELECT article FROM decisions)"""
    fold = {key: fold_of(story) for key, story in store.db.execute(query)}
    override_source = OverrideSource(store)
    for batch in batches(stored_articles(store, fold), 200):
        by_tagger: dict[str, dict[int, Article]] = defaultdict(dict)
        languages = pipeline.at("fast").running(("links",)).annotate([article for _, article in batch]).languages
        for (key, article), language in zip(batch, languages, strict=True):
            by_tagger[pipeline.tagger_language(language)][key] = article
        for language, by_key in by_tagger.items():
            texts = texts_of(articles := list(by_key.values()))
            english = np.full(len(articles), language == ENGLISH)
            inputs, _ = pipeline.linking.read(texts, pipeline.lexicon.describe(texts), language, english, effort)
            yield inputs, override_source(articles), np.array([fold[key] for key in by_key])


def _link_cases(linker: Linker, inputs: LinkerInput, overrides: Overrides, folds: Ints) -> _Cases:
    scored = linker.score(inputs)
    spans, entity = scored.inputs.spans, scored.inputs.candidates.entity
    article, first, last, key = map(scored.inputs.of_span, (spans.article, spans.first, spans.last, spans.key))
    answer, disputed = np.full(len(entity), np.nan, np.float32), np.zeros(len(entity), np.bool_)
    for number, override in each_override(overrides):
        start, end = tokens_of(inputs.texts, number, override)
        for decided, right in ((override.wrong, False), (override.meant, True)):
            here = (article == number) & (entity == decided)
            exact = here & (first == start) & (last == end)
            # Within an article one name means one thing, so its other mentions are answered too.
            answer[exact | (here & np.isin(key, key[exact]) & np.isnan(answer))] = right
            disputed |= here
    return take(_Cases(scored.features.T, answer, folds[article]), ~disputed | ~np.isnan(answer))


def _relevance_cases(pipeline: Pipeline, inputs: LinkerInput, overrides: Overrides, folds: Ints) -> _Cases:
    links = override_links(inputs.index, inputs.texts, pipeline.linking.fast_linker.link(inputs), overrides)
    boilerplate = pipeline.detector.find(inputs.texts, inputs.word_stats, np.full(len(folds), inputs.english))
    naming, features = relevance.salience_features(
        inputs.index, inputs.texts, links, by_token(inputs.texts, boilerplate)
    )
    answer = np.full(len(naming.article), np.nan, np.float32)
    override_relevance(answer, naming.article, naming.links.entity, overrides)
    return take(_Cases(features.T, answer, folds[naming.article]), np.unique(naming.group, return_index=True)[1])


def _train(
    pipeline: Pipeline, name: str, present: Forest, to_arrays: Callable[[Forest], Arrays], cases: _Cases, cut: float
) -> TrainingReport:
    """Review asks mostly about unsure cases, so a forest could win on them and spoil all else.

    Where nobody decided, the present forest's score therefore stands as the answer, in training and in the objective.
    """
    decided = ~np.isnan(cases.answer)
    if decided.sum() < MIN_DECISIONS or len(set(cases.fold[decided])) < 2:
        return TrainingReport(name, int(decided.sum()), "decision", "accuracy", needed=MIN_DECISIONS)
    target = np.where(decided, cases.answer, probabilities(present, np.ascontiguousarray(cases.features.T)))
    worth = (target - cut) * (np.maximum(target, 1 - target) >= _SURE)  # of accepting a case

    def train(rows: list[int]) -> Forest:
        """The undecided cases together weigh as much as the decided ones, and keep it from forgetting."""
        known = decided[rows]
        weight = np.where(known, 1, min(known.sum() / max((~known).sum(), 1), 1))
        return boosted(present, cases.features[rows], target[rows], weight)

    def count(forest: Forest, rows: list[int]) -> Floats:
        accepted = probabilities(forest, np.ascontiguousarray(cases.features[rows].T)) >= cut
        return np.column_stack([accepted == cases.answer[rows], decided[rows], accepted * worth[rows].astype(float)])

    return Trainer[int, Forest](
        unit="decision",
        size=lambda row: int(decided[row]),
        fold=lambda row: cases.fold[row],
        train=train,
        count=count,
        to_arrays=to_arrays,
        metric="accuracy",
        score=percentage,
        objective=lambda counts: counts[..., 2],
        cross_validate=True,
        refit=True,
    ).run(present, range(len(decided)), pipeline.models.folder, name)
