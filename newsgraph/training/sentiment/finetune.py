"""`train sentiment` and `train aspects`: learn a user's labels, and adopt the result only if it is better."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from threadpoolctl import threadpool_limits

from newsgraph.core.errors import BadInput
from newsgraph.core.records import OnProgress
from newsgraph.models import write_model
from newsgraph.pipeline.pipeline import Pipeline
from newsgraph.stages.sentiment.aspects import AspectList
from newsgraph.stages.sentiment.network import Network
from newsgraph.stages.sentiment.stage import ASPECT_SENTIMENT, SENTIMENT, SentimentStage
from newsgraph.text.alphabet import TEXT_VERSION
from newsgraph.text.embeddings import Embeddings
from newsgraph.text.language import ENGLISH
from newsgraph.training.sentiment.examples import Examples, lessons_of, together
from newsgraph.training.sentiment.files import gathered
from newsgraph.training.sentiment.fit import Hyperparams, fit
from newsgraph.training.sentiment.labels import Judged, drills
from newsgraph.training.sentiment.evaluate import confusions, f1s
from newsgraph.training.sentiment.vocabulary import widened

MIN_LABELS = 100
_HELD_OUT = 5  # one text in this many
_SEED_WORDS = 3
_REGIMEN = Hyperparams(epochs=7, batch=16, rate=0.003, word_rate=0.025, noise=0.25, unknown=0.07)


@dataclass
class SentimentReport:
    labels: int  # that it learned from
    before: float  # mean F1 on the held-out texts
    after: float
    adopted: bool


def train_own(pipeline: Pipeline, labelled: Sequence[Judged], aspects: bool, progress: OnProgress) -> SentimentReport:
    _check(pipeline, labelled)
    held_out, training = (
        lessons_of(pipeline, [judged for judged in labelled if judged.held_out(_HELD_OUT) == side], names=not aspects)
        for side in (True, False)
    )
    if not (len(held_out.key) and len(training.key)):
        raise BadInput("the labels have too few distinct texts to hold some out. Split them into sentences")
    judge = SentimentStage(pipeline.models)
    present = judge.aspect_network if aspects else judge.network
    start = widened(present, training.key, Embeddings(pipeline.models.read("meanings")))
    # The drills keep what the labels may not show, such as negation, from being unlearned.
    reminders = lessons_of(pipeline, list(drills(each=6)), names=True)
    with threadpool_limits(1):
        trained = fit(start, together([training, reminders]), _REGIMEN, progress)
    before, after = (_f1(network, held_out) for network in (present, trained))
    if after > before:
        name = ASPECT_SENTIMENT if aspects else SENTIMENT
        write_model(pipeline.models.folder / f"{name}.npz", trained.to_arrays(), TEXT_VERSION)
    return SentimentReport(round(float(training.wanted.sum())), before, after, after > before)


def with_labelled_terms(present: AspectList, labelled: Sequence[Judged]) -> AspectList:
    """A term that is given to an aspect twice becomes its seed, unless it is given to another more often."""
    uses = Counter(
        (target.aspect, term)
        for judged in labelled
        for target in judged.targets
        if target.aspect and (term := judged.text[target.start : target.end].lower()).count(" ") < _SEED_WORDS
    )
    owners = {term: aspect for (aspect, term), count in reversed(uses.most_common()) if count > 1}
    wider = present._replace(
        seeds=gathered([*present.seeds.items(), *((name, [term]) for term, name in reversed(owners.items()))])
    )
    if owners:
        wider.check()
    return wider


def _check(pipeline: Pipeline, labelled: Sequence[Judged]) -> None:
    given = Counter(target.sign for judged in labelled for target in judged.targets)
    if given.total() < MIN_LABELS:
        raise BadInput(f"there are {given.total()} labels, and it takes at least {MIN_LABELS} to learn from")
    if len(given) == 1:
        raise BadInput("all the labels are the same, so a model would learn to give only that answer")
    sample = [judged.article() for judged in labelled[:: len(labelled) // 200 + 1]]
    language = Counter(pipeline.running(("links",)).annotate(sample).languages).most_common(1)[0][0]
    if language not in (ENGLISH, None):
        raise BadInput(f"the texts are in {language!r}, and sentiment is for English only")


def _f1(network: Network, lessons: Examples) -> float:
    """Over the sentiments that the labels use."""
    confusion = confusions(network, lessons).sum(axis=0)
    return round(float(np.mean(f1s(confusion), where=confusion.any(axis=1))), 1)
