"""What the encoder learns from, and the batches that are drawn from it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from newsgraph.core.arrays import Floats, Ints, take
from newsgraph.core.records import TYPES
from newsgraph.encoder.entities import DESCRIPTION, NAME, NEIGHBOURS, STRANGERS, Bags
from newsgraph.encoder.windows import WINDOW, Window, sentences_of, window_of, windows
from newsgraph.encoder.word_pieces import WordPieces
from newsgraph.graph.index.layout import UNTYPED
from newsgraph.text.articles import BODY, text_number
from newsgraph.text.tokens import CAPITALISED, CAPITALS, MIXED, SMALL, spellings
from newsgraph.training.ner.examples import Passage, tags_of_tokens, texts_of_passages

STRANGER, UNSETTLED = -1, -2  # a name that is no entity of the graph, and one of which that is not known
_PERSON, _OTHER = TYPES.index("person"), TYPES.index("other")
_SWAPPED = 0.45  # of the windows get other names, so that the encoder must read the context
_RECASINGS = {"small": 0.03, "capitals": 0.01, "title": 0.05, "as written": 0.91}
# How often a part of an entity is hidden, as users' tables lack it.
_HIDDEN = {NAME: 0.25, DESCRIPTION: 0.25, NEIGHBOURS: 0.35}
_HIDDEN_TYPE, _HIDDEN_PERSONAL_NAME, _HIDDEN_WORD = 0.25, 0.8, 0.1
_MAX_WORDS = 64  # of an entity


class Mentions(NamedTuple):
    """In order."""

    passage: Ints
    start: Ints
    end: Ints
    type: Ints
    entity: Ints  # a row of the bags, or STRANGER or UNSETTLED


class Batch(NamedTuple):
    pieces: Ints  # by window, padded with 0
    shapes: Ints
    heads: Ints  # by token: its first piece, among all
    allowed: Ints  # by token
    named: Ints  # the tokens of the mentions whose entity is settled,
    mention: Ints  # and whose each is
    target: Ints  # by mention: a row of the entities, the last of which are the STRANGERS
    weight: Floats
    words: Ints  # by entity, then by word
    fields: Ints  # -1 for padding
    type: Ints


class Examples:
    def __init__(self, passages: Sequence[Passage], mentions: Mentions, bags: Bags, pieces: WordPieces) -> None:
        self.texts, self.mentions, self.bags = texts_of_passages(passages), mentions, bags
        self.allowed = tags_of_tokens(passages, self.texts)
        self.chance = np.array([passage.chance for passage in passages])
        self.sentences = sentences_of(self.texts)
        self.pieces = pieces.of_words(spellings(self.texts, np.arange(len(self.texts.words.start))))
        origin = self.texts.first_character[text_number(mentions.passage, BODY)]
        self.first = self.texts.tokens.end.searchsorted(origin + mentions.start, "right")
        self.last = self.texts.tokens.start.searchsorted(origin + mentions.end)
        self.starting = np.full(len(self.allowed), -1, np.int32)  # the mention at each token
        self.starting[self.first] = np.arange(len(self.first))
        linked = mentions.entity >= 0
        uses = np.bincount(mentions.entity[linked], minlength=1)[mentions.entity.clip(0)]
        # The much named count for less, or the encoder would learn little but presidents.
        self.weight = np.where(linked, (1 + uses / 10) ** -0.6, 0.4).astype(np.float32)
        random, self.stand_ins = np.random.default_rng(0), {}
        kinds = self._kind(np.arange(len(linked)))
        for kind in np.unique(kinds[linked & (mentions.type != _OTHER)]).tolist():
            rows = np.flatnonzero(linked & (kinds == kind))
            chances = self.weight[rows].astype(np.float64) ** 1.5
            self.stand_ins[kind] = random.choice(rows, 100_000, p=chances / chances.sum())

    def epoch(self, size: int, random: np.random.Generator) -> Iterator[list[Ints]]:
        """Batches of windows: some of single sentences, and some with gaps, as a long article is read."""
        times = random.poisson(self.chance[self.sentences.article] / 3, (3, len(self.sentences.first)))
        drawn: list[Ints] = []
        for width, chosen in zip((WINDOW, WINDOW, WINDOW // 3), times, strict=True):
            drawn += windows(take(self.sentences, chosen > 0), width)
        drawn = [drawn[at] for at in np.argsort(list(map(len, drawn)) + 12 * random.random(len(drawn)))]  # less padding
        for at in random.permutation(range(0, len(drawn), size)):
            yield drawn[at : at + size]

    def batch(self, drawn: Sequence[Ints], random: np.random.Generator) -> Batch:
        given, allowed, spans, rivals, count = [], [], [], [], 0
        for original in drawn:
            tokens, places, stand_ins = self._with_other_names(original, random.random() < _SWAPPED, random)
            given.append(self._window(tokens, places, random))
            allowed.append(self.allowed[tokens])
            spans += [(mention, count + start, count + end) for mention, start, end in places]
            rivals += stand_ins
            count += len(tokens)
        mention, start, end = np.array(spans, np.int64).reshape(-1, 3).T
        settled = self.mentions.entity[mention] != UNSETTLED
        mention, start, sizes = mention[settled], start[settled], (end - start)[settled]
        entity = self.mentions.entity[mention]
        entities = np.union1d(entity[entity >= 0], self.mentions.entity[np.array(rivals, np.int64)])
        owner = np.repeat(np.arange(len(mention)), sizes)
        width = -(-max(len(window.pieces) for window in given) // 8) * 8  # as a GPU likes it
        return Batch(
            _padded([window.pieces for window in given], width),
            _padded([window.shapes for window in given], width),
            np.concatenate([row * width + window.heads for row, window in enumerate(given)]),
            np.concatenate(allowed),
            start[owner] + np.arange(len(owner)) - (np.cumsum(sizes) - sizes)[owner],
            owner,
            np.where(
                entity >= 0, entities.searchsorted(entity), len(entities) + (self.mentions.type[mention] != _PERSON)
            ),
            self.weight[mention],
            *self._partly_hidden(entities, random),
        )

    def _kind(self, mention: Ints) -> Ints:
        """A name stands in for one of its type, and a surname for a surname."""
        type = self.mentions.type[mention]
        kind: Ints = 2 * type + ((self.last[mention] - self.first[mention] > 1) & (type == _PERSON))
        return kind

    def _with_other_names(
        self, original: Ints, swap: bool, random: np.random.Generator
    ) -> tuple[Ints, list[tuple[int, int, int]], list[int]]:
        """A window's tokens, each mention with its start and end among them, and the mentions that stand in."""
        first, last, starting = self.first, self.last, self.starting[original]
        parts, places, done, count = [], [], 0, 0
        stand_ins: dict[bytes, int] = {}
        for at in np.flatnonzero(starting >= 0).tolist():
            mention = shown = starting[at]
            size = last[mention] - first[mention]
            if at < done or at + size > len(original) or original[at + size - 1] != last[mention] - 1:
                continue  # the window cuts it
            if swap and (pool := self.stand_ins.get(int(self._kind(mention)))) is not None:
                spelling = self.texts.tokens.word[first[mention] : last[mention]].tobytes()
                shown = stand_ins.setdefault(spelling, pool[random.integers(len(pool))])
            parts += [original[done:at], np.arange(first[shown], last[shown])]
            places.append((mention, count + at - done, count := count + at - done + last[shown] - first[shown]))
            done = at + size
        return np.concatenate([*parts, original[done:]]), places, list(stand_ins.values())

    def _window(self, tokens: Ints, places: list[tuple[int, int, int]], random: np.random.Generator) -> Window:
        words, opens = self.texts.words, self.texts.tokens.opens[tokens]
        for mention, start, end in places:
            opens[start:end] = False
            opens[start] = self.texts.tokens.opens[self.first[mention]]
        word = self.texts.tokens.word[tokens]
        case, recasing = words.case[word], random.choice(list(_RECASINGS), p=list(_RECASINGS.values()))
        if recasing == "title":
            case[(case == SMALL) & (words.end[word] - words.start[word] > random.choice([0, 3]))] = CAPITALISED
        elif recasing != "as written":
            case[(case >= SMALL) & (case <= MIXED)] = SMALL if recasing == "small" else CAPITALS
        return window_of(self.pieces.take(word), case, opens)

    def _partly_hidden(self, entities: Ints, random: np.random.Generator) -> tuple[Ints, Ints, Ints]:
        """The words, fields and types of some entities and the STRANGERS.

        A person's name says little, and would be learned by heart.
        """
        bounds, type = self.bags.words.bounds, self.bags.type[entities].astype(np.int64)
        at = bounds[entities, None] + np.arange(_MAX_WORDS)
        fields = self.bags.field.take(at, mode="clip").astype(np.int64)
        chances = np.tile(list(_HIDDEN.values()), (len(entities), 1))
        chances[type == _PERSON, NAME] = _HIDDEN_PERSONAL_NAME
        hidden = np.take_along_axis(random.random(chances.shape) < chances, fields, axis=1)
        fields[hidden | (at >= bounds[entities + 1, None]) | (random.random(at.shape) < _HIDDEN_WORD)] = -1
        type[random.random(len(type)) < _HIDDEN_TYPE] = UNTYPED
        words, more = self.bags.words.items.take(at, mode="clip").astype(np.int64), ((0, len(STRANGERS)), (0, 0))
        return np.pad(words, more), np.pad(fields, more, constant_values=-1), np.append(type, STRANGERS)


def _padded(rows: Sequence[Ints], width: int) -> Ints:
    matrix = np.zeros((len(rows), width), np.int64)
    for row, values in zip(matrix, rows, strict=True):
        row[: len(values)] = values
    return matrix
