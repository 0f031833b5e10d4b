"""Fine-tune the encoder on names and links at once."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import nn
from torch.utils.data import DataLoader

from newsgraph.core.arrays import Floats, Ints
from newsgraph.core.records import OnProgress
from newsgraph.encoder.entities import FIELDS
from newsgraph.training.common.torch_loop import DEVICE, descend, mixed_precision, partial_label_loss
from newsgraph.training.encoder.examples import Batch, Examples
from newsgraph.training.encoder.network import PRETRAINED, EntityNetwork, TextNetwork, parameter_groups

_SHARPNESS = 14.0  # turns the cosine of a context and an entity into log odds
_LINK_WEIGHT, _SIMILARITY_WEIGHT = 0.03, 0.3  # beside the tags' loss
_SIMILARITY_SAMPLE = 4  # one window in so many is also read by the pretrained model
_NEW_LAYER_RATE = 1.5e-3


class Hyperparams(NamedTuple):
    pretrained: str = PRETRAINED
    layers: tuple[int, ...] = (0, 3, 5)  # those of its six that are kept. All of them gain half a point on names
    epochs: int = 11
    batch: int = 384  # windows
    rate: float = 3e-4


def fit(
    examples: Examples, word_vectors: Floats, hyperparams: Hyperparams, progress: OnProgress
) -> tuple[TextNetwork, EntityNetwork]:
    torch.manual_seed(0)
    learner = _Learner(hyperparams, word_vectors).to(DEVICE)
    random = np.random.default_rng(0)
    drawn = [each for _ in range(hyperparams.epochs) for each in examples.epoch(hyperparams.batch, random)]
    # A GPU is quicker than one process can make its batches.
    workers = (os.cpu_count() or 1) - 1 if DEVICE == "cuda" else 0
    batches = DataLoader(_Batches(examples, drawn), None, num_workers=workers, pin_memory=DEVICE == "cuda")
    groups = parameter_groups(learner, _NEW_LAYER_RATE)
    descend(groups, map(learner, batches), len(drawn), hyperparams.rate, "Training the encoder", progress)
    return learner.text.eval(), learner.entities.eval()


@dataclass
class _Batches:
    examples: Examples
    drawn: Sequence[list[Ints]]

    def __len__(self) -> int:
        return len(self.drawn)

    def __getitem__(self, step: int) -> Batch:
        return self.examples.batch(self.drawn[step], np.random.default_rng(step))


class _Learner(nn.Module):  # type: ignore[misc]
    """Called with a batch, it gives the loss."""

    def __init__(self, hyperparams: Hyperparams, word_vectors: Floats) -> None:
        super().__init__()
        self.text = TextNetwork(hyperparams.pretrained, hyperparams.layers).train()
        self.original = TextNetwork(hyperparams.pretrained).eval().requires_grad_(False)
        self.entities = EntityNetwork(word_vectors.shape[1])
        self.word_vectors = nn.Embedding.from_pretrained(torch.from_numpy(word_vectors))
        self.bias = nn.Parameter(torch.tensor(-10.0))

    def forward(self, given: Any) -> Any:
        batch: Any = Batch(*(each.to(DEVICE, non_blocking=True) for each in given))
        with mixed_precision():
            hidden = self.text(batch.pieces, batch.shapes)
            tokens = hidden.flatten(0, 1)[batch.heads]
            tags = self.text.tags(tokens).float().log_softmax(-1)
            links, drift = self._link_loss(tokens, batch), self._drift(hidden, batch)
        return partial_label_loss(tags, batch.allowed) + _LINK_WEIGHT * links + _SIMILARITY_WEIGHT * drift

    def _link_loss(self, tokens: Any, batch: Any) -> Any:
        """A mention must fit its entity better than the batch's others, and better than a stranger."""
        if not len(batch.target):
            return 0
        parts = self.text.context(tokens[batch.named]).float()
        contexts = parts.new_zeros(len(batch.target), parts.shape[1]).index_add(0, batch.mention, parts)
        fields = (batch.fields[..., None] == torch.arange(FIELDS, device=DEVICE)).float()
        entities = self.entities(self.word_vectors(batch.words), fields, batch.type)
        odds = _SHARPNESS * (nn.functional.normalize(contexts, dim=-1) @ entities.T).float()
        right = (batch.target[:, None] == torch.arange(len(entities), device=DEVICE)).float()
        among = nn.functional.cross_entropy(odds, batch.target, reduction="none")
        alone = nn.functional.binary_cross_entropy_with_logits(odds + self.bias, right, reduction="none").sum(1)
        return ((among + alone / 2) * batch.weight).sum() / batch.weight.sum()

    def _drift(self, hidden: Any, batch: Any) -> Any:
        """How far each window's mean has moved from the pretrained model's, whose sense of similarity is to stay."""
        hidden, pieces, shapes = (each[::_SIMILARITY_SAMPLE] for each in (hidden, batch.pieces, batch.shapes))
        means = ((each * (pieces > 0)[..., None]).float().sum(1) for each in (hidden, self.original(pieces, shapes)))
        return 1 - nn.functional.cosine_similarity(*means).mean()
