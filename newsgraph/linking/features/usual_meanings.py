"""What a name usually means: by the loaded counts, and by the shipped table of well-known names."""

import numpy as np

from newsgraph.core.arrays import Bools, group_max
from newsgraph.graph.index.layout import MISSING
from newsgraph.graph.index.variants import LOCATION, ORGANIZATION
from newsgraph.linking.features.registry import Features
from newsgraph.linking.inputs import Column, LinkerInput

feature = Features[LinkerInput]()


@feature
def uses(e: LinkerInput) -> Column:
    """How often the name was seen to mean this entity; unknown if it was never counted for any."""
    return np.where(e.of_name(e.index.names.uses) > 0, e.of_posting(e.index.postings.uses), MISSING)


@feature
def share_of_uses(e: LinkerInput) -> Column:
    total = e.of_name(e.index.names.uses)
    return np.where(total > 0, e.of_posting(e.index.postings.uses) / (total + 0.5), MISSING)


@feature
def usual_meaning(e: LinkerInput) -> Column:
    """How much of this name's use in news means this entity; unknown unless the table lists the two together."""
    return np.where((e.usual > 0) & _table_applies(e), e.usual, MISSING)


@feature
def usual_rivals(e: LinkerInput) -> Column:
    """How much of this name's use in news means other entities of the graph."""
    return np.where(_table_applies(e), (e.of_name(e.index.names.usual) - e.usual).round(2).clip(0, 1), 0)


def _table_applies(e: LinkerInput) -> Bools | bool:
    """English keeps "Sevilla" for the club. In other languages that says nothing against a well-known town."""
    if e.english:
        return True
    type, weight, span = e.of_entity(e.index.entities.type), e.of_entity(e.index.entities.weight), e.candidates.span
    club = group_max(weight * (type == ORGANIZATION) * (e.usual > 0), span)
    return np.asarray((club == 0) | (group_max(weight * (type == LOCATION), span) < club / 2))
