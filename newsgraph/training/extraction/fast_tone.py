"""Train the fast sentiment model further, on people's labels and the extractor's tones."""

from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np
from threadpoolctl import threadpool_limits

from newsgraph.core.arrays import owners
from newsgraph.core.records import TYPES, Article, Progress
from newsgraph.linking.batch import LinkedBatch
from newsgraph.models import Arrays
from newsgraph.stages.extraction.extractor import Extracted
from newsgraph.stages.sentiment.masking import MARKS, NAME, SENTENCE, mask
from newsgraph.stages.sentiment.network import Network
from newsgraph.stages.sentiment.stage import SENTIMENT
from newsgraph.text.alphabet import keys_of
from newsgraph.text.embeddings import Embeddings
from newsgraph.text.tokens import SMALL
from newsgraph.training.common.batches import linked_batches
from newsgraph.training.common.datasets import Build
from newsgraph.training.extraction.datasets import sentiment_labels, tone_labels, unlabelled_texts
from newsgraph.training.extraction.taught import taught_texts
from newsgraph.training.sentiment.augment import contrasts
from newsgraph.training.sentiment.examples import Examples, concatenate, examples_of
from newsgraph.training.sentiment.fit import Hyperparams, fit
from newsgraph.training.sentiment.labels import template_sentences
from newsgraph.training.sentiment.vocabulary import common_words, widened

_SETS = "newsmtsc.train", "sentfin.train", "doc-tweeteval.val"
_REVIEWS = "semeval14-laptops.train"  # only its texts are used: its labels have no licence
# Made-up sentences, at most. A small data folder gets fewer, or they would drown its labels.
_PER_TEMPLATE, _CONTRASTS = 200, 35_000
_WHERE = keys_of("in at near outside across from to around throughout of")
_HYPERPARAMS = Hyperparams(epochs=4, rate=0.003, word_rate=0.008, noise=0.15)


def rebuild_sentiment(build: Build) -> dict[str, Arrays]:
    data, pipeline, progress = build.data, build.pipeline(), build.progress
    politics, finance, posts = (sentiment_labels(data, name) for name in _SETS)
    templated = list(template_sentences(each=min(_PER_TEMPLATE, (len(politics) + len(finance) + len(posts)) // 50)))
    sets = politics, finance, posts, tone_labels(data), templated
    reviews, unlabelled = _articles({gold.text for gold in sentiment_labels(data, _REVIEWS)}), unlabelled_texts(data)
    progress(Progress("Counting words"))
    counted = chain(_articles(gold.text for gold in chain(*sets)), reviews, *unlabelled.values())
    keys = common_words(linked_batches(pipeline.at("fast"), counted))
    embeddings = Embeddings(pipeline.models.read("meanings"))
    taught = [
        _taught_examples(each.batch, each.extracted, word_weight)
        for texts, word_weight in (({"reviews": reviews}, 0.3), (unlabelled, 0.03))
        for each in taught_texts(texts, pipeline, progress)
    ]
    labelled = [examples_of(pipeline, each, names=True) for each in sets]
    with threadpool_limits(1):
        start = widened(Network.from_arrays(pipeline.models.read(SENTIMENT)), keys, embeddings)
        return {SENTIMENT: fit(start, _training_set(labelled, taught), _HYPERPARAMS, progress).to_arrays()}


def _taught_examples(batch: LinkedBatch, read: Extracted, word_weight: float) -> Examples:
    """Of the sentences that it read. `word_weight` is for common words, which may be aspects."""
    texts, links = batch.texts, batch.links
    masked = mask(texts, links.first, links.last)
    chances, weight = np.zeros((len(masked.word), 3), np.float32), np.zeros(len(masked.word), np.float32)
    chances[masked.position[read.token]], chances[masked.position[read.opening] - 1] = read.tones, read.sentence_tones
    common = (texts.words.case == SMALL) & (batch.word_stats.rarity >= 2)
    weight[masked.position[common[texts.tokens.word]]] = word_weight
    weight[masked.position[batch.coreference.last - 1]] = weight[masked.word == SENTENCE] = 0.6
    weight[masked.word == NAME] = 1

    # All names look alike to the fast model, so it needs telling plainly that "in Ohio" only sets the scene.
    positions = masked.position[links.first]
    located = (links.type == TYPES.index("location")) & np.isin(masked.keys[masked.word[positions - 1]], _WHERE)
    chances[positions[located]] = chances[positions[located]].sum(axis=1, keepdims=True) * [0, 1, 0]
    return Examples.of(masked, chances * weight[:, None])


def _training_set(labelled: Sequence[Examples], taught: Sequence[Examples]) -> Examples:
    politics, finance, *others = labelled
    plain = concatenate([politics, _with_wholes(finance), *others, *taught])
    return concatenate([plain, contrasts(plain, min(_CONTRASTS, len(plain.bounds) - 1))])


def _with_wholes(examples: Examples) -> Examples:
    """A headline as a whole is what it is for its targets, where they agree."""
    sentence, wanted = owners(examples.bounds), examples.wanted.copy()
    given = np.add.reduceat(wanted, examples.bounds[:-1]) > 0
    agreed = (examples.key == MARKS[SENTENCE]) & (given.sum(axis=1) == 1)[sentence]
    wanted[agreed] = given[sentence[agreed]] / 2
    return examples._replace(wanted=wanted)


def _articles(texts: Iterable[str]) -> list[Article]:
    return [Article(text, "-") for text in sorted(texts)]
