"""Rebuild the shipped models of coreference and of speakers."""

from dataclasses import replace

import numpy as np

from newsgraph.core.arrays import Bools, Floats
from newsgraph.linking.coreference import resolver
from newsgraph.linking.coreference.resolver import Referents, Resolver, antecedents_in
from newsgraph.models import Arrays
from newsgraph.models.ranking import Choices, Ranker
from newsgraph.stages.quotes.spans import spans_in
from newsgraph.stages.quotes.speakers import speakers_in
from newsgraph.stages.quotes.stage import QuoteStage
from newsgraph.training.common.batches import linked_batches
from newsgraph.training.common.datasets import Build
from newsgraph.training.common.everyday_news import split_of
from newsgraph.training.common.forests import train_forest
from newsgraph.training.quotes.counts import count_words
from newsgraph.training.quotes.labels import Judge, read_labelled
from newsgraph.training.quotes.written import read_written

_FOLDS = 4
_SETTINGS = {"learning_rate": 0.15, "min_data_in_leaf": 12, "lambda_l2": 3.0, "feature_fraction": 0.5, "max_bin": 63}
_PRONOUNS, _SPEAKERS = (60, 20), (50, 12)  # trees, and the leaves of each
# More of these never counts against a candidate, and more of the others never for it.
_RISING = [
    "score",
    "lead",
    "unnamed_lead",
    "salience",
    "gender",
    "pronouns",
    "same_title",
    "doubt",
    "share_of_names",
    "chance",
]
_FALLING = ["since_name", "since_subject", "sentences_between", "capitals"]


def rebuild_quotes(build: Build) -> dict[str, Arrays]:
    """They stay as shipped if the data folder lacks the labelled articles."""
    data = build.data
    labelled = [each for each in read_labelled(data.folder, "train") if data.without_test_sentences([each.article])]
    if not labelled:
        return {}
    labelled += read_written()
    pipeline = build.pipeline().at("fast")
    counts = count_words(linked_batches(pipeline, (gold.article() for gold in data.news if split_of(gold) == "train")))
    batch = pipeline.linked([each.article.article() for each in labelled])
    batch = replace(batch, resolver=Resolver(counts | pipeline.resolver.ranker.to_arrays()))
    judge, discourse = Judge(batch, [each.passage for each in labelled]), batch.discourse

    antecedents = antecedents_in(discourse)
    known, right = judge.verdicts("pronouns", discourse.phrases.first, discourse.phrases.last, antecedents)
    # The speakers' forest learns how far to trust a pronoun from articles that its resolver never saw.
    fold = discourse.places.article[antecedents.case] % _FOLDS
    unseen = [_fit(antecedents, known & (fold != out), right, *_PRONOUNS).odds(antecedents) for out in range(_FOLDS)]
    referents = Referents.of(discourse, antecedents.best(np.choose(fold, unseen)))
    spans = spans_in(discourse)
    speakers = speakers_in(discourse, referents, spans)
    return {
        resolver.MODEL: counts | _fit(antecedents, known, right, *_PRONOUNS).to_arrays(),
        QuoteStage.name: _fit(
            speakers, *judge.verdicts("quotes", spans.first, spans.last, speakers), *_SPEAKERS
        ).to_arrays(),
    }


def _fit(choices: Choices, known: Bools, right: Bools, trees: int, leaves: int) -> Ranker:
    """By the likelihood of a softmax over each case's candidates and "none". Several names may be right."""
    names, right = list(choices.features), right[known]
    case = np.unique(choices.case[known], return_inverse=True)[1]

    def objective(scores: Floats, _: object) -> tuple[Floats, Floats]:
        odds = np.exp(scores)
        chance = odds / (1 + np.bincount(case, odds))[case]
        wanted = np.divide(odds, np.bincount(case, odds * right)[case], np.zeros_like(odds), where=right)
        return chance - wanted, chance * (1 - chance)

    signs = [(name in _RISING) - (name in _FALLING) for name in names]
    settings = _SETTINGS | {"objective": objective, "num_leaves": leaves, "monotone_constraints": signs}
    return Ranker(names, train_forest(settings, trees, choices.matrix(names).T[known], right.astype(np.float32), None))
