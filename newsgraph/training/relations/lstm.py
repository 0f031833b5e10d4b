"""Fit the LSTM of the relations stage with torch, which only this needs."""

import numpy as np
import torch
from torch import nn

from newsgraph.core.arrays import Floats, Ints, offsets, ranges
from newsgraph.core.records import OnProgress, Progress
from newsgraph.stages.relations.lstm import CLUSTERS, DISTANCES, SIZE, Network, Passages, symbols_of
from newsgraph.text.embeddings import Embeddings

_COMMON = 60  # uses from which a word has a vector of its own
_EMBEDDING_GAIN = 6  # embeddings are unit vectors, and would be lost among the others
_BATCH, _HIDDEN = 64, 128


class _Lstm(nn.Module):  # type: ignore[misc]
    def __init__(self, words: int, dimensions: int, labels: int) -> None:
        super().__init__()
        self.symbols = nn.Embedding(words + 1 + CLUSTERS + DISTANCES, SIZE)
        nn.init.normal_(self.symbols.weight, 0, 0.1)
        self.meaning = nn.Linear(dimensions, SIZE, bias=False)
        self.lstm = nn.LSTM(SIZE, SIZE, batch_first=True, bidirectional=True)
        self.hidden, self.output, self.drop = nn.Linear(6 * SIZE, _HIDDEN), nn.Linear(_HIDDEN, labels), nn.Dropout(0.25)
        nn.init.constant_(self.output.bias, -3)

    def forward(self, symbols: torch.Tensor, embeddings: torch.Tensor, ends: torch.Tensor) -> torch.Tensor:
        """The passages of a batch have one length, so none is padded."""
        symbols = symbols.clone()
        symbols[..., 0] *= torch.rand(symbols.shape[:2]) > 0.1
        vectors = self.symbols(symbols)
        words = self.drop(vectors[:, :, :2].sum(2) + self.meaning(_EMBEDDING_GAIN * embeddings))
        states = self.lstm(words + vectors[:, :, 2:].sum(2))[0]
        at_ends = states[torch.arange(len(states))[:, None], ends].flatten(1)
        return self.output(self.hidden(self.drop(torch.cat([states.amax(1), at_ends], 1))).relu())

    def exported(self, vocabulary: Ints) -> Network:
        def stacked(*parts: torch.Tensor) -> Floats:
            return np.ascontiguousarray(torch.column_stack(parts).detach().numpy().T)

        lstm, gates = dict(self.lstm.named_parameters()), []
        for way in ("l0", "l0_reverse"):
            bias = lstm[f"bias_ih_{way}"] + lstm[f"bias_hh_{way}"]
            gates.append(stacked(lstm[f"weight_hh_{way}"], bias))
        entry = stacked(torch.cat([lstm["weight_ih_l0"], lstm["weight_ih_l0_reverse"]]))
        hidden, output = (stacked(layer.weight, layer.bias) for layer in (self.hidden, self.output))
        symbols, meaning = self.symbols.weight.detach().numpy(), stacked(_EMBEDDING_GAIN * self.meaning.weight)
        return Network(vocabulary, symbols, meaning, entry, np.stack(gates), hidden, output)


def fit_lstm(
    passages: Passages, targets: Floats, weights: Floats, embeddings: Embeddings, epochs: int, progress: OnProgress
) -> Network:
    """`targets` and `weights` are by pair and label."""
    torch.manual_seed(0)
    random, starts, known = np.random.default_rng(0), offsets(passages.size), np.flatnonzero(weights.any(axis=1))
    keys, uses = np.unique(passages.word[ranges(starts[known], starts[known + 1])], return_counts=True)
    vocabulary, rows = keys[uses >= _COMMON], embeddings.rows(passages.word)
    symbols, ends = symbols_of(passages, vocabulary), np.column_stack([passages.left, passages.right])
    lstm = _Lstm(len(vocabulary), embeddings.directions.shape[1], targets.shape[1])
    batches = [batch for _ in range(epochs) for batch in _batches(known, passages.size[known], random)]
    optimiser = torch.optim.AdamW(lstm.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 7e-3, total_steps=len(batches), pct_start=0.1)
    for step, pairs in enumerate(batches):
        units = starts[pairs, None] + np.arange(passages.size[pairs[0]])
        scores = lstm(*map(torch.from_numpy, (symbols[units], embeddings.vectors(rows[units]), ends[pairs])))
        wanted, weight = torch.from_numpy(targets[pairs]), torch.from_numpy(weights[pairs])
        optimiser.zero_grad()
        nn.functional.binary_cross_entropy_with_logits(scores, wanted, weight, reduction="sum").backward()
        optimiser.step()
        schedule.step()
        if step % 100 == 0:
            progress(Progress("Training the relation LSTM", step, "steps", step / len(batches)))
    return lstm.exported(vocabulary)


def _batches(pairs: Ints, sizes: Ints, random: np.random.Generator) -> list[Ints]:
    alike = (random.permutation(pairs[sizes == size]) for size in np.unique(sizes))
    batches = [batch for group in alike for batch in np.array_split(group, -(-len(group) // _BATCH))]
    return [batches[at] for at in random.permutation(len(batches))]
