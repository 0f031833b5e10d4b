"""Whether a candidate agrees with the name's type, and with the places beside it."""

from collections.abc import Callable

import numpy as np

from newsgraph.core.arrays import group_max
from newsgraph.core.records import TYPES
from newsgraph.graph.index.layout import MISSING, UNTYPED
from newsgraph.graph.index.variants import PERSON
from newsgraph.linking.features.registry import Features
from newsgraph.linking.inputs import Column, LinkerInput

feature = Features[LinkerInput]()


@feature
def entity_type(e: LinkerInput) -> Column:
    return e.of_entity(e.index.entities.type)


@feature
def common_noun(e: LinkerInput) -> Column:
    return e.of_entity(e.index.entities.common)


@feature
def type_agreement(e: LinkerInput) -> Column:
    """The tagger's belief that the name is of the entity's type."""
    type = entity_type(e)
    return np.where(type == UNTYPED, MISSING, e.spans.types[e.candidates.span, type % UNTYPED])


@feature
def type_agreement_of_name(e: LinkerInput) -> Column:
    """The same, over all its mentions in the article."""
    type = entity_type(e)
    return np.where(type == UNTYPED, MISSING, e.types_of_name[e.candidates.span, type % UNTYPED])


@feature
def name_seems_person(e: LinkerInput) -> Column:
    return e.of_span(e.types_of_name[:, PERSON])


@feature
def in_the_next_place(e: LinkerInput) -> Column:
    """Whether it is a place with an edge to the one that follows, as in "Durango, Colorado"."""
    return e.in_the_next_place


@feature
def holds_the_place_before(e: LinkerInput) -> Column:
    """The same for the state in "Redmond, Washington"."""
    return e.holds_the_place_before


@feature
def placed(e: LinkerInput) -> Column:
    """2 if it has an edge to an adjacent place at any mention of this name, 0 if only its rivals have, and else 1."""
    own = group_max(np.maximum(e.in_the_next_place, e.holds_the_place_before), e.same_meaning) == 2
    return np.where(own, 2, 1 - group_max(own, e.candidates.span))


@feature
def was_read(e: LinkerInput) -> Column:
    """Whether the encoder read the sentence, which makes the beliefs about its names surer."""
    return e.of_span(e.contexts.retagged)


def _seems(type: int) -> Callable[[LinkerInput], Column]:
    return lambda e: e.of_span(e.spans.types[:, type])


feature.functions |= {f"seems_{name}": _seems(type) for type, name in enumerate(TYPES)}
