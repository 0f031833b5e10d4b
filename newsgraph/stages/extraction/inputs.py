"""What the extractor is given: a sentence as word pieces, with each name masked by a stand-in of its type.

So no name has a tone of its own, and no fact can be known by heart.
"""

from collections.abc import Iterator
from itertools import pairwise, starmap
from typing import NamedTuple

import numpy as np

from newsgraph.core.arrays import Bools, Floats, Ints, offsets, ranges, take
from newsgraph.core.records import TYPES
from newsgraph.encoder.windows import SHAPES as WORD_SHAPES
from newsgraph.encoder.windows import shape_of
from newsgraph.encoder.word_pieces import END, START, WordPieces
from newsgraph.graph.index.layout import UNTYPED
from newsgraph.graph.index.variants import OTHER, PERSON
from newsgraph.linking.batch import LinkedBatch
from newsgraph.linking.coreference import FIRM, HE, HER, SHE
from newsgraph.stages.extraction.candidates import NAME, Candidates, Ends
from newsgraph.text.embeddings import Embeddings
from newsgraph.text.tokens import NUMBER, Texts, spellings

MAX_TOKENS = 120  # of a sentence. The fast models are left with a longer one
MAX_POSITIONS = 512
# A name of each type, and then what "she" and "her" are read as: a gender has no tone either.
_STAND_INS = ["smith", "siemens", "denver", "xbox", "european", "he", "his"]
_PLAIN, _NAME_SHAPE = WORD_SHAPES - 1, WORD_SHAPES
_PRONOUN_SHAPE = _NAME_SHAPE + len(TYPES)
SHAPES = _PRONOUN_SHAPE + FIRM + 1
TRAITS = 128 + UNTYPED + 2


class MaskedSentence(NamedTuple):
    pieces: Ints
    shapes: Ints  # of each piece: its word's case, or the kind of end that it is
    ends: Ints  # the position of each
    traits: Floats  # of each end: what its mask hides. Relations and events may use them, and tone may not
    left: Ints  # a row for each pair, and then for each end with itself
    right: Ints


class Placed(NamedTuple):
    """A masked sentence, and the rows of the batch that it holds."""

    given: MaskedSentence
    tokens: slice
    positions: Ints  # of each token's first piece
    ends: slice
    pairs: slice


def masked_sentences(
    batch: LinkedBatch, candidates: Candidates, numbers: Ints, pieces: WordPieces, embeddings: Embeddings
) -> Iterator[Placed]:
    """For the sentences of these numbers, which are in order."""
    token_bounds = batch.sentences[[numbers, numbers + 1]]
    end_bounds = candidates.sentence.searchsorted([numbers, numbers + 1])
    tokens, ends = ranges(*token_bounds), take(candidates.ends, ranges(*end_bounds))
    # An end is read at its last token, within its sentence.
    closes = tokens.searchsorted(np.minimum(ends.last, token_bounds[1].repeat(end_bounds[1] - end_bounds[0])) - 1)
    spelled, shapes, head = _pieces(batch.texts, tokens, ends, closes, pieces)
    traits = _traits(batch.texts, ends, embeddings)

    every = token_bounds, end_bounds, candidates.left.searchsorted(end_bounds)
    among_read = (starmap(slice, pairwise(offsets(stops - starts).tolist())) for starts, stops in every[:2])
    in_batch = (map(slice, *bounds.tolist()) for bounds in every)
    for own_tokens, own_ends, batch_tokens, batch_ends, pairs in zip(*among_read, *in_batch, strict=True):
        start, stop, alone = head[own_tokens.start], head[own_tokens.stop], np.arange(own_ends.stop - own_ends.start)
        given = MaskedSentence(
            np.concatenate([[START], spelled[start:stop], [END]]),
            np.concatenate([[_PLAIN], shapes[start:stop], [_PLAIN]]),
            head[closes[own_ends]] - start + 1,
            traits[own_ends],
            *(np.concatenate([side[pairs] - batch_ends.start, alone]) for side in (candidates.left, candidates.right)),
        )
        if len(given.pieces) <= MAX_POSITIONS:
            yield Placed(given, batch_tokens, head[own_tokens] - start + 1, batch_ends, pairs)


def _pieces(texts: Texts, tokens: Ints, ends: Ends, closes: Ints, pieces: WordPieces) -> tuple[Ints, Ints, Ints]:
    """Of some tokens: their pieces, the shapes of those, and each token's first piece, with one more."""
    words, word = np.unique(texts.tokens.word[tokens], return_inverse=True)
    shape, kept = shape_of(texts.words.case[words][word], texts.tokens.opens[tokens]), np.ones(len(tokens), np.bool_)
    masked, feminine = (ends.form == NAME) & ~_is_numbered(texts, ends), np.isin(ends.form, (SHE, HER))
    kept[ranges(tokens.searchsorted(ends.first[masked]), closes[masked])] = False
    word[closes[masked]] = len(words) + ends.type[masked]
    word[closes[feminine]] = len(words) + len(TYPES) + (ends.form[feminine] == HER)
    form = np.where(feminine, ends.form - SHE + HE, ends.form)
    shape[closes] = np.where(form == NAME, _NAME_SHAPE + ends.type, _PRONOUN_SHAPE + form)

    spelled = pieces.of_words([*spellings(texts, words), *_STAND_INS]).take(word[kept])
    head = spelled.bounds[offsets(kept.astype(int))]  # a dropped token has its name's
    shapes = np.full(len(spelled.items), _PLAIN, np.int64)
    shapes[head[:-1][kept]] = shape[kept]
    return spelled.items, shapes, head


def _is_numbered(texts: Texts, ends: Ends) -> Bools:
    """The likes of "Series B" and "Chapter 11" pass for names, but say what happened."""
    word = texts.tokens.word[ends.last - 1]
    counts = (texts.words.case[word] == NUMBER) | (texts.words.end[word] - texts.words.start[word] == 1)
    numbered: Bools = (ends.type == OTHER) & (ends.last - ends.first == 2) & counts
    return numbered


def _traits(texts: Texts, ends: Ends, embeddings: Embeddings) -> Floats:
    """The meaning of a name's words, as of a university; its entity's type in the graph; and whether it is one word."""
    worded = (ends.form == NAME) & (ends.type != PERSON)
    last = np.where(worded, ends.last, ends.first)
    rows = embeddings.rows(texts.words.key[texts.tokens.word[ranges(ends.first, last)]])
    meanings = embeddings.of_runs(rows, offsets(last - ends.first))
    known_as = ends.known_as[:, None] == np.arange(UNTYPED + 1)
    return np.column_stack([meanings, known_as, ends.last - ends.first == 1]).astype(np.float32)
