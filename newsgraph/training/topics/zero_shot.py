"""Make a model from a taxonomy's own words, with no labelled text."""

from collections.abc import Sequence

import numpy as np

from newsgraph.core.arrays import Floats, Ints, owners, unit
from newsgraph.models import Arrays, style_in
from newsgraph.stages.topics.features import Classifier, with_own_words
from newsgraph.stages.topics.model import Prototypes, Thresholds, TopicModel
from newsgraph.stages.topics.taxonomy import Concept
from newsgraph.text.embeddings import NO_EMBEDDING, STEPS, Embeddings
from newsgraph.text.lexicon import fingerprints
from newsgraph.text.tokens import SMALL, tokenise
from newsgraph.training.topics.classifier import with_classifier

_SHARPNESS = 20.0  # logits for a cosine of 1
_NEAR = 0.22  # the cosine at which a prototype draws level with "no topic"
_PARENT = 0.35  # how much of its parent's meaning a topic takes, by which "Java" under "Travel" is an island
_FINER = 0.8  # the logits that a prototype loses for each level down: a narrow topic needs more evidence
_BORROWED = 1.5  # the weight of what the base model knows of a topic with the same name
_OWN_WORD = 2.5  # the weight of a keyword that the shipped embeddings lack


def zero_shot_model(
    concepts: Sequence[Concept], embeddings: Arrays, common_direction: Floats, base: TopicModel | None = None
) -> TopicModel:
    """A prototype for each topic's name and description, and one for each of its keywords. Parents come first.

    `common_direction` is the direction that all news has in common. `base` knows what news on its own topics is like.
    """
    number = {concept.id: at for at, concept in enumerate(concepts)}
    parent = np.array([-1 if concept.parent is None else number[concept.parent] for concept in concepts], np.int32)
    own = _own_words(concepts, Embeddings(embeddings))
    known = with_own_words(embeddings, own)
    topic, points = _points(concepts, parent, known)
    if base:
        points += _BORROWED * _borrowed(points, base, known)
    points = unit(points - np.outer(points @ common_direction, common_direction))
    depth = np.zeros(len(concepts), np.float32)
    for child in np.flatnonzero(parent >= 0):
        depth[child] = depth[parent[child]] + 1
    meant = points.any(axis=1)
    bias = -_SHARPNESS * _NEAR - _FINER * depth[topic[meant]]
    prototypes = Prototypes(topic[meant], _SHARPNESS * points[meant].T, bias)
    names = {"id": np.array([each.id for each in concepts]), "name": np.array([each.name for each in concepts])}
    model = TopicModel(own | names | prototypes.to_arrays() | {"parent": parent, "commonplace": common_direction})
    return _with_base(model, base) if base else model


def _points(concepts: Sequence[Concept], parent: Ints, embeddings: Embeddings) -> tuple[Ints, Floats]:
    """The topic of each prototype, and its direction."""
    wordings = zip(*((each.name, each.description, " ".join(each.keywords)) for each in concepts), strict=True)
    centres = unit(np.sum([embeddings.of_phrases(phrases) for phrases in wordings], axis=0))
    for child in np.flatnonzero((parent >= 0) & centres.any(axis=1)):
        centres[child] = unit(centres[child] + _PARENT * centres[parent[child]])
    keyed = np.array([at for at, concept in enumerate(concepts) for _ in concept.keywords], int)
    keywords = embeddings.of_phrases([keyword for concept in concepts for keyword in concept.keywords])
    points = np.concatenate([centres, unit(keywords + _PARENT * centres[keyed])])
    return np.concatenate([np.arange(len(concepts)), keyed]), points


def _with_base(model: TopicModel, base: TopicModel) -> TopicModel:
    """If the base model has most of these topics, as for another release of its taxonomy, they keep what it learned."""
    number, ours = {id: at for at, id in enumerate(model.ids)}, model.prototypes
    as_ours = np.array([number.get(id, -1) for id in base.ids])
    if 2 * np.count_nonzero(as_ours >= 0) < len(base.ids):
        return model
    topic, weights, bias = base.prototypes
    theirs = Prototypes(as_ours[topic], weights[: len(ours.weights)], bias)
    shared, kept = theirs.topic >= 0, ~np.isin(ours.topic, as_ours)
    both = Prototypes._make(np.hstack([a[..., shared], b[..., kept]]) for a, b in zip(theirs, ours, strict=True))
    model = TopicModel(model.arrays | both.to_arrays() | style_in(base.arrays, Thresholds).to_arrays())
    classifier = Classifier.of(base.arrays)
    return with_classifier(model, classifier) if classifier else model


def _borrowed(prototypes: Floats, base: TopicModel, embeddings: Embeddings) -> Floats:
    """What the base model's topics of much the same name have learned to look for, with all that is below them."""
    learned = np.zeros((len(base.ids), prototypes.shape[1]), np.float32)
    np.add.at(learned, base.prototypes.topic, unit(base.prototypes.weights[: prototypes.shape[1]].T))
    for topic in np.flatnonzero(base.parent >= 0)[::-1]:
        learned[base.parent[topic]] += 0.5 * unit(learned[topic])
    likeness = prototypes @ embeddings.of_phrases(base.names).T
    pull = np.maximum(likeness - 0.5, 0) ** 2
    borrowed: Floats = unit(pull @ unit(learned)) * np.maximum(2 * likeness.max(axis=1, keepdims=True) - 1, 0)
    return borrowed


def _own_words(concepts: Sequence[Concept], embeddings: Embeddings) -> Arrays:
    """A name or a keyword that is unknown means its topic, and something of its own."""
    phrases = [" ".join([concept.name, *concept.keywords]) for concept in concepts]
    texts = tokenise(phrases)
    word = texts.tokens.word
    unknown = np.flatnonzero(((embeddings.rows(texts.words.key) == NO_EMBEDDING) & (texts.words.case >= SMALL))[word])
    prints, first = np.unique(fingerprints(texts.words.key)[word[unknown]], return_index=True)
    senses = embeddings.of_phrases(phrases)[owners(texts.first_token)[unknown[first]]]
    noise = unit(np.random.default_rng(0).normal(size=senses.shape))
    return {
        "fingerprint": prints,
        "direction": np.rint(STEPS * unit(senses + noise)).astype(np.int8),
        "weight": np.full(len(prints), _OWN_WORD, np.float16),
    }
