"""A large transformer that learns the tones that people labelled, and then labels plain news for the extractor."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import nn
from transformers import AutoModel, AutoTokenizer

from newsgraph.core.arrays import Floats, Ints, offsets
from newsgraph.core.records import TYPES, OnProgress
from newsgraph.linking.batch import LinkedBatch
from newsgraph.text.tokens import spellings
from newsgraph.training.common.torch_loop import DEVICE, descend, like_lengths, mixed_precision

# It reads these in place of the names, so that it has no opinion of its own to pass on.
_COMPANIES = "Atlas Apex Orion Vista Summit Sigma"
_STAND_INS = {
    "person": "Smith Jones Miller Davis Wilson Moore",
    "organization": _COMPANIES,
    "product": _COMPANIES,
    "location": "Norway Ohio Spain Denver Chile Leeds",
    "other": "Dutch Swiss Danish Belgian Finnish Czech",
}
_PIECES_OF_A_WORD = 4  # at most, so that a sentence always fits

Sentence = list[str]  # a word for each token, with the space before it. A name is at its last token


class Hyperparams(NamedTuple):
    pretrained: str = "FacebookAI/roberta-base"
    frozen: int = 3  # layers
    epochs: int = 2
    batch: int = 600  # tokens
    rate: float = 4e-5


def spelled(batch: LinkedBatch, numbers: Ints) -> Iterator[Sentence]:
    """The sentences of these numbers."""
    tokens, links = batch.texts.tokens, batch.links
    for first, last in batch.sentences[[numbers, numbers + 1]].T.tolist():
        spaced = np.append(True, tokens.start[first + 1 : last] > tokens.end[first : last - 1]).tolist()
        written = spellings(batch.texts, tokens.word[first:last])
        words, met = [" " * space + word for space, word in zip(spaced, written, strict=True)], dict[int, int]()
        for link in range(*links.first.searchsorted([first, last])):
            names, start = _STAND_INS[TYPES[links.type[link]]].split(), links.first[link] - first
            own = first + met.setdefault(batch.chains[link], len(met))
            before = [""] * (min(links.last[link], last) - links.first[link] - 1)
            words[start : start + len(before) + 1] = [*before, f" {names[own % len(names)]}"]
        yield words


class ToneTeacher:
    def __init__(self, hyperparams: Hyperparams) -> None:
        torch.manual_seed(0)
        self._hyperparams, self._tokenizer = hyperparams, AutoTokenizer.from_pretrained(hyperparams.pretrained)
        settings = {"add_pooling_layer": False, "attention_probs_dropout_prob": 0.0, "attn_implementation": "eager"}
        encoder = AutoModel.from_pretrained(hyperparams.pretrained, **settings)
        for part in (encoder.embeddings, encoder.encoder.layer[: hyperparams.frozen]):
            part.requires_grad_(False)
        self.network = nn.ModuleList([encoder, nn.Linear(encoder.config.hidden_size, 3)]).to(DEVICE)
        self._pieces = cache(lambda word: self._tokenizer.encode(word, add_special_tokens=False)[:_PIECES_OF_A_WORD])

    def learn(self, sentences: Sequence[Sentence], wanted: Sequence[Floats], progress: OnProgress) -> None:
        """`wanted` has the chances of negative, neutral and positive at each token, and zeros at most of them."""

        def loss(rows: Ints) -> Any:
            labels = torch.from_numpy(np.concatenate([wanted[row] for row in rows])).to(DEVICE)
            return -(labels * self._odds([sentences[row] for row in rows]).log_softmax(-1)).sum() / labels.sum()

        random = np.random.default_rng(0)
        drawn = [rows for _ in range(self._hyperparams.epochs) for rows in self._batches(sentences, random)]
        learning = [each for each in self.network.train().parameters() if each.requires_grad]
        descend(learning, map(loss, drawn), len(drawn), self._hyperparams.rate, "Training the tone teacher", progress)
        self.network.eval().bfloat16().requires_grad_(False)

    def tones(self, sentences: Sequence[Sentence]) -> Floats:
        """The chances at each token."""
        bounds = offsets(list(map(len, sentences)))
        chances = np.empty((bounds[-1], 3), np.float32)
        for rows in self._batches(sentences, np.random.default_rng(0)):
            tokens = np.concatenate([np.arange(bounds[row], bounds[row + 1]) for row in rows])
            chances[tokens] = self._odds([sentences[row] for row in rows]).softmax(-1).cpu().numpy()
        return chances

    def _batches(self, sentences: Sequence[Sentence], random: np.random.Generator) -> list[Ints]:
        sizes = np.array([sum(len(self._pieces(word)) for word in sentence) for sentence in sentences])
        return like_lengths(sizes, self._hyperparams.batch, random)

    def _odds(self, sentences: Sequence[Sentence]) -> Any:
        """At each token's first piece."""
        pieces, marks = [[self._pieces(word) for word in sentence] for sentence in sentences], self._tokenizer
        rows = [[marks.cls_token_id, *chain(*words), marks.sep_token_id] for words in pieces]
        encoder, head = self.network
        with mixed_precision():
            odds = head(encoder(**marks.pad({"input_ids": rows}, return_tensors="pt").to(DEVICE)).last_hidden_state)
        firsts = (offsets(list(map(len, words)))[:-1] + 1 for words in pieces)
        return torch.cat([own[first] for own, first in zip(odds, firsts, strict=True)]).float()
