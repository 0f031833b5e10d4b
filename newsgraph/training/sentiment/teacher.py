"""A transformer that learns the labelled sets, and then labels news for the small model to learn from."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain, islice, pairwise
from typing import Any

import numpy as np

from newsgraph.core.arrays import Floats, offsets
from newsgraph.core.records import TYPES, OnProgress, Progress
from newsgraph.linking.batch import LinkedBatch
from newsgraph.stages.sentiment.masking import NAME, Masked
from newsgraph.training.common.optim import schedule

TEACHER = "distilbert/distilroberta-base"
# It reads these in place of the names, so that it has no opinion of its own to pass on.
_COMPANIES = "Atlas Apex Orion Vista Summit Sigma"
_STAND_INS = {
    "person": "Smith Jones Miller Davis Wilson Moore",
    "organization": _COMPANIES,
    "product": _COMPANIES,
    "location": "Norway Ohio Spain Denver Chile Leeds",
    "other": "Dutch Swiss Danish Belgian Finnish Czech",
}
_BATCH, _LONGEST = 700, 128  # pieces
_RATE = 6e-5

Sentence = list[str]  # a word for each position, with the space before it


def spelled(batch: LinkedBatch, masked: Masked) -> list[Sentence]:
    tokens, links = batch.texts.tokens, batch.links
    text = batch.texts.characters.plain[batch.texts.characters.codes].tobytes().decode("utf-32-le")
    words = [""] * len(masked.word)
    for position, start, end in np.column_stack([masked.position, tokens.start, tokens.end])[::-1].tolist():
        words[position] = " " * text[start - 1].isspace() + text[start:end]
    named = zip(links.type.tolist(), np.where(links.entity < 0, links.key, links.entity).tolist(), strict=True)
    named_at = dict(zip(masked.position[links.first].tolist(), named, strict=True))
    for start, end in pairwise(masked.bounds.tolist()):
        met: dict[int, int] = {}
        for position in (start + np.flatnonzero(masked.word[start:end] == NAME)).tolist():
            type, who = named_at.get(position, (TYPES.index("organization"), position))
            names = _STAND_INS[TYPES[type]].split()
            words[position] = " " + names[(start + met.setdefault(who, len(met))) % len(names)]
        first = words[start + 1].strip()
        words[start + 1] = " " + first[0].upper() + first[1:]
    return [words[start:end] for start, end in pairwise(masked.bounds.tolist())]


class Teacher:
    def __init__(self) -> None:
        import torch
        from transformers import AutoModel, AutoTokenizer

        torch.manual_seed(0)
        self.tokenizer = AutoTokenizer.from_pretrained(TEACHER)
        self.encoder = AutoModel.from_pretrained(TEACHER, add_pooling_layer=False, attention_probs_dropout_prob=0.0)
        self.encoder.embeddings.requires_grad_(False)
        self.head = torch.nn.Linear(self.encoder.config.hidden_size, 3)
        self._pieces = cache(lambda word: self.tokenizer.encode(word, add_special_tokens=not word)[: 6 if word else 1])

    def learn(self, sentences: Sequence[Sentence], wanted: Sequence[Floats], progress: OnProgress) -> None:
        """One pass. `wanted` has a row for each word of its sentence."""
        import torch

        weights = [each for part in (self.encoder, self.head) for each in part.parameters() if each.requires_grad]
        optimiser = torch.optim.AdamW(weights, betas=(0.9, 0.98), fused=True)
        batches = list(self._batches(sentences))
        self.encoder.train()
        for step, number in enumerate(np.random.default_rng(0).permutation(len(batches))):
            progress(Progress("Training the teacher", step, "steps", step / len(batches)))
            optimiser.param_groups[0]["lr"] = _RATE * schedule(step, len(batches), warm_up=40, slope=1.3)
            labels = torch.from_numpy(np.concatenate([wanted[at] for at in batches[number]]))
            scores = self.head(self._states([sentences[at] for at in batches[number]]))
            (-(labels * scores.log_softmax(-1)).sum() / labels.sum()).backward()
            torch.nn.utils.clip_grad_norm_(weights, 1.0)
            optimiser.step()
            optimiser.zero_grad()
        self.encoder.eval().bfloat16().requires_grad_(False)
        self.head.requires_grad_(False)

    def chances(self, sentences: Sequence[Sentence]) -> Floats:
        """Of negative, neutral and positive, at every word."""
        bounds = offsets(list(map(len, sentences)))
        chances = np.empty((bounds[-1], 3), np.float32)
        for batch in self._batches(sentences):
            positions = np.concatenate([np.arange(bounds[at], bounds[at + 1]) for at in batch])
            chances[positions] = self.head(self._states([sentences[at] for at in batch])).softmax(-1).numpy()
        return chances

    def word_states(self, words: Sequence[str]) -> Floats:
        """Its state on reading each word alone."""
        sentences, states = [["", f" {word}"] for word in words], np.empty((len(words), self.head.in_features), "f")
        for batch in self._batches(sentences):
            states[batch] = self._states([sentences[at] for at in batch]).reshape(len(batch), 2, -1).mean(1).numpy()
        return states

    def _batches(self, sentences: Sequence[Sentence]) -> Iterator[list[int]]:
        """Of sentences of about one length."""
        lengths = np.array([sum(len(self._pieces(word)) for word in sentence) for sentence in sentences], int)
        order = np.lexsort((np.random.default_rng(0).random(len(lengths)), lengths))
        cuts = np.flatnonzero(np.diff(np.cumsum(lengths[order]) // _BATCH)) + 1
        return (part.tolist() for part in np.split(order, cuts) if len(part))

    def _states(self, sentences: Sequence[Sentence]) -> Any:
        """At the first piece of every word."""
        import torch

        pieces = [[self._pieces(word) for word in sentence] for sentence in sentences]
        rows = [[*islice(chain(*words), _LONGEST), self.tokenizer.eos_token_id] for words in pieces]
        padded = self.tokenizer.pad({"input_ids": rows}, return_tensors="pt")
        with torch.autocast("cpu", torch.bfloat16):
            states = self.encoder(**padded).last_hidden_state
        firsts = (np.minimum(offsets(list(map(len, words)))[:-1], _LONGEST) for words in pieces)
        return torch.cat([state[first] for state, first in zip(states, firsts, strict=True)]).float()
