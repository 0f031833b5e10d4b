"""A vector for each entity, from its name, description, type and neighbours, which fits the contexts that name it."""

from typing import NamedTuple

import numpy as np

from newsgraph.core.arrays import Floats, Ints, group_offsets, owners, unit
from newsgraph.encoder.runtime import session
from newsgraph.graph.index.layout import UNTYPED, Entities, Runs
from newsgraph.models import Models
from newsgraph.text.embeddings import NO_EMBEDDING, Embeddings
from newsgraph.text.tokens import tokenise

NAME, DESCRIPTION, NEIGHBOURS = range(3)
FIELDS = 3
DIMENSIONS = 128
# Beside the entities' types: those of a person and of an organization that the graph lacks. They have no words.
STRANGERS = np.array([UNTYPED + 1, UNTYPED + 2])
_NEIGHBOURS = 12  # the best connected, among which are its classes, its occupations and its country
_REMEMBERED = 50_000  # entities
_ONE_HOT = np.eye(FIELDS, dtype=np.float32)


class Bags(NamedTuple):
    """The words that describe some entities."""

    words: Runs  # by entity: rows of the word embeddings
    field: Ints  # of each word
    type: Ints  # by entity


def bags_of(entities: Entities, keys: Ints, embeddings: Embeddings) -> Bags:
    around = entities.neighbours.take(keys)
    near = owners(around.bounds)
    # An update of the index does not put a list in order again when only a neighbour's degree has changed.
    listed = around.items[np.lexsort((entities.rank[around.items], -entities.degree_pct[around.items], near))]
    kept = np.arange(len(near)) - around.bounds[near] < _NEIGHBOURS
    neighbours, which = np.unique(listed[kept], return_inverse=True)
    names = tokenise(entities.name.texts(np.concatenate([keys, neighbours])))
    name_words = Runs(names.first_token, names.words.key[names.tokens.word])
    own, described = name_words.take(np.arange(len(keys))), entities.words.take(keys)
    theirs = name_words.take(len(keys) + which)

    owner = np.concatenate([owners(own.bounds), owners(described.bounds), near[kept][owners(theirs.bounds)]])
    field = np.repeat([NAME, DESCRIPTION, NEIGHBOURS], [len(each.items) for each in (own, described, theirs)])
    rows = embeddings.rows(np.concatenate([own.items, described.items, theirs.items]))
    known = np.flatnonzero(rows != NO_EMBEDDING)
    order = known[np.argsort(owner[known], kind="stable")]
    return Bags(Runs(group_offsets(owner[order], len(keys)), rows[order]), field[order], entities.type[keys])


class EntityVectors(NamedTuple):
    """A row for each entity, with a length of 1."""

    context: Floats  # it points towards the encoder's vectors of the contexts that name the entity
    words: Floats  # the embedding of its description and its neighbours' names; zeros if it has neither


class EntityEncoder:
    """For one revision of the graph. An entity's vectors are worked out when it is first a candidate."""

    def __init__(self, models: Models, entities: Entities) -> None:
        self._session = session(models.paths["entity-encoder"])
        self.embeddings = Embeddings(models.read("meanings"))
        self._entities = entities
        self._known: dict[int, Floats] = {}
        nothing = np.zeros(0, np.int64)
        self.strangers = [self._context_vector(nothing, nothing, type) for type in STRANGERS]

    def vectors(self, keys: Ints) -> EntityVectors:
        if len(self._known) > _REMEMBERED:
            self._known = {}
        known, wanted = self._known, keys.tolist()  # another thread may start afresh meanwhile
        if new := sorted(set(wanted).difference(known)):
            known.update(zip(new, self._encoded(np.array(new)), strict=True))
        both = np.array([known[key] for key in wanted], np.float32).reshape(-1, 2, DIMENSIONS)
        return EntityVectors(both[:, 0], both[:, 1])

    def _encoded(self, keys: Ints) -> Floats:
        """One at a time, since a matrix product rounds by the shape of its batch."""
        (bounds, rows), field, types = bags_of(self._entities, keys, self.embeddings)
        each = zip(bounds[:-1], bounds[1:], types, strict=True)
        context = [self._context_vector(rows[start:end], field[start:end], type) for start, end, type in each]
        described, around = (
            self.embeddings.of_runs(np.where(field == own, rows, NO_EMBEDDING), bounds)
            for own in (DESCRIPTION, NEIGHBOURS)
        )
        return np.stack([context, unit(described + around)], axis=1)

    def _context_vector(self, rows: Ints, field: Ints, type: int) -> Floats:
        given = {"words": self.embeddings.vectors(rows), "fields": _ONE_HOT[field], "type": np.array([type], np.int64)}
        vector: Floats = self._session.run(None, given)[0][0]
        return vector
