"""`train sentiment` and `train aspects`: learn a user's labels."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from threadpoolctl import threadpool_limits

from newsgraph.core.arrays import Floats, Ints
from newsgraph.core.errors import BadInput
from newsgraph.core.records import OnProgress
from newsgraph.pipeline.pipeline import Pipeline
from newsgraph.stages.sentiment.aspects import AspectList
from newsgraph.stages.sentiment.network import Network
from newsgraph.stages.sentiment.stage import ASPECT_SENTIMENT, SENTIMENT, SentimentStage
from newsgraph.text.embeddings import Embeddings
from newsgraph.text.language import ENGLISH
from newsgraph.training.common.adopt import Trainer, TrainingReport
from newsgraph.training.common.split import fold_of
from newsgraph.training.sentiment.evaluate import confusions, f1s
from newsgraph.training.sentiment.examples import concatenate, examples_of
from newsgraph.training.sentiment.files import gathered
from newsgraph.training.sentiment.fit import Hyperparams, fit
from newsgraph.training.sentiment.labels import GoldSentiment, template_sentences
from newsgraph.training.sentiment.vocabulary import widened

MIN_LABELS = 100
_SEED_WORDS = 3
_HYPERPARAMS = Hyperparams(epochs=7, batch=16, rate=0.003, word_rate=0.025, noise=0.25, unknown=0.07)


def train_sentiment(
    pipeline: Pipeline, labelled: Sequence[GoldSentiment], aspects: bool, progress: OnProgress
) -> TrainingReport:
    _check(pipeline, labelled)
    stage = SentimentStage(pipeline.models)
    name, present = (ASPECT_SENTIMENT, stage.aspect_network) if aspects else (SENTIMENT, stage.network)

    def train(training: list[GoldSentiment]) -> Network:
        examples = examples_of(pipeline, training, names=not aspects)
        start = widened(present, examples.key, Embeddings(pipeline.models.read("meanings")))
        # The templates keep what the labels may not show, such as negation, from being unlearned.
        templated = examples_of(pipeline, list(template_sentences(each=6)), names=True)
        with threadpool_limits(1):
            return fit(start, concatenate([examples, templated]), _HYPERPARAMS, progress)

    return Trainer[GoldSentiment, Network](
        unit="label",
        size=lambda gold: len(gold.targets),
        fold=lambda gold: fold_of(gold.text),
        train=train,
        count=lambda network, held_out: confusions(network, examples_of(pipeline, held_out, names=not aspects)),
        to_arrays=Network.to_arrays,
        score=_macro_f1,
    ).run(present, labelled, pipeline.models.folder, name)


def with_labelled_terms(present: AspectList, labelled: Sequence[GoldSentiment]) -> AspectList:
    """A term that is given to an aspect twice becomes its seed, unless it is given to another more often."""
    uses = Counter(
        (target.aspect, term)
        for gold in labelled
        for target in gold.targets
        if target.aspect and (term := gold.text[target.start : target.end].lower()).count(" ") < _SEED_WORDS
    )
    owners = {term: aspect for (aspect, term), count in reversed(uses.most_common()) if count > 1}
    added = ((name, [term]) for term, name in reversed(owners.items()))
    wider = present._replace(seeds=gathered([*present.seeds.items(), *added]))
    if owners:
        wider.check()
    return wider


def _check(pipeline: Pipeline, labelled: Sequence[GoldSentiment]) -> None:
    given = Counter(target.sign for gold in labelled for target in gold.targets)
    if given.total() < MIN_LABELS:
        raise BadInput(f"there are {given.total()} labels, and it takes at least {MIN_LABELS} to learn from")
    if len(given) == 1:
        raise BadInput("all the labels are the same, so a model would learn to give only that answer")
    sample = [gold.article() for gold in labelled[:: len(labelled) // 200 + 1]]
    language = Counter(pipeline.running(("links",)).annotate(sample).languages).most_common(1)[0][0]
    if language not in (ENGLISH, None):
        raise BadInput(f"the texts are in {language!r}, and sentiment is for English only")


def _macro_f1(confusion: Ints) -> Floats:
    """Over the sentiments that the labels use."""
    return np.asarray(f1s(confusion).sum(axis=-1) / np.maximum(confusion.any(axis=-1).sum(axis=-1), 1))
