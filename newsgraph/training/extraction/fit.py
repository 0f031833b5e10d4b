"""Fine-tune the extractor on relations, events and tone at once."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import nn

from newsgraph.core.records import OnProgress
from newsgraph.stages.extraction.labels import MODALITY
from newsgraph.training.common.torch_loop import DEVICE, descend, like_lengths, mixed_precision
from newsgraph.training.encoder.network import PRETRAINED, parameter_groups
from newsgraph.training.extraction.examples import Example
from newsgraph.training.extraction.network import ExtractorNetwork

_NEW_LAYER_RATE = 1e-3
_MODALITY_WEIGHT, _DETAIL_WEIGHT, _TONE_WEIGHT = 0.7, 0.3, 0.8
_HIDDEN_TRAITS = 0.4  # of the ends, since a user's graph may know nothing of a name


class Hyperparams(NamedTuple):
    pretrained: str = PRETRAINED
    epochs: float = 6
    batch: int = 1200  # pieces
    rate: float = 2e-4


def fit(examples: Sequence[Example], hyperparams: Hyperparams, progress: OnProgress) -> ExtractorNetwork:
    torch.manual_seed(0)
    network = ExtractorNetwork(hyperparams.pretrained).to(DEVICE).train()
    drawn = list(_batches(examples, hyperparams, np.random.default_rng(0)))
    losses = (_loss(network, each) * len(each) / (hyperparams.batch / 30) for each in drawn)
    groups = parameter_groups(network, _NEW_LAYER_RATE)
    descend(groups, losses, len(drawn), hyperparams.rate, "Training the extractor", progress)
    return network.eval()  # type: ignore[no-any-return]


def _batches(
    examples: Sequence[Example], hyperparams: Hyperparams, random: np.random.Generator
) -> Iterator[list[Example]]:
    chances, sizes = np.array([(each.chance, len(each.given.pieces)) for each in examples]).T
    for epoch in range(int(np.ceil(hyperparams.epochs))):
        times = chances * min(hyperparams.epochs - epoch, 1) + random.random(len(chances))
        rows = np.arange(len(examples)).repeat(times.astype(int))
        for some in like_lengths(sizes[rows], hyperparams.batch, random):
            yield [examples[row] for row in rows[some]]


def _loss(network: ExtractorNetwork, examples: list[Example]) -> Any:
    """The mean over the sentences."""
    pieces, shapes, ends, traits, left, right = map(_padded, zip(*(each.given for each in examples), strict=True))
    labels, label_weights, tones, details, detail_weights = map(
        _padded, zip(*(each.wanted for each in examples), strict=True)
    )
    traits = traits * (torch.rand_like(traits[..., :1]) > _HIDDEN_TRAITS)
    with mixed_precision():
        hidden = network(pieces, shapes)
        odds = network.pairs(hidden, pieces > 0, ends, traits, left, right).float()
        tone_odds, detail_odds = network.tones(network.dropout(hidden)).float(), network.details(hidden).float()
    binary = nn.functional.binary_cross_entropy_with_logits
    # The modalities exclude each other, and a label may allow several.
    modality = odds[..., MODALITY].log_softmax(-1).masked_fill(labels[..., MODALITY] == 0, -30).logsumexp(-1)
    loss = -_MODALITY_WEIGHT * (modality * label_weights[..., MODALITY.start].clone()).sum()
    label_weights[..., MODALITY] = 0
    loss += binary(odds, labels, label_weights, reduction="sum")
    loss += _DETAIL_WEIGHT * binary(detail_odds, details, detail_weights, reduction="sum")
    return (loss - _TONE_WEIGHT * (tone_odds.log_softmax(-1) * tones).sum()) / len(examples)


def _padded(rows: Sequence[Any]) -> Any:
    """With one row at least, since a sentence may have no end."""
    padded = np.zeros((len(rows), max(1, *map(len, rows)), *rows[0].shape[1:]), rows[0].dtype)
    for into, row in zip(padded, rows, strict=True):
        into[: len(row)] = row
    tensor = torch.from_numpy(padded).to(DEVICE)
    return tensor.float() if tensor.is_floating_point() else tensor.long()
