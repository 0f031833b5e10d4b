"""The extractor as torch trains it, and as ONNX Runtime runs it."""

from typing import Any

import numpy as np
import torch
from torch import nn

from newsgraph.stages.extraction.inputs import SHAPES, TRAITS
from newsgraph.stages.extraction.labels import DETAILS, LABELS, MODALITY
from newsgraph.training.encoder.export import FUSED, OnnxGraph, array_of
from newsgraph.training.encoder.network import Transformer

_WIDTH, _HEADS = 256, 4
_REACH = 8  # distances from an end that are told apart, on each side
_RARE = -5.0  # the log odds of a label before training


class ExtractorNetwork(Transformer):
    """A pair attends to its sentence once more, knowing where its ends stand. An end is a pair with itself."""

    def __init__(self, pretrained: str) -> None:
        super().__init__(pretrained, SHAPES)
        width = self.bert.config.hidden_size
        self.tones, self.details = nn.Linear(width, 3), nn.Linear(width, len(DETAILS))
        self.traits = nn.Linear(TRAITS, width)
        # Each side gives its part of the query, of the sum and of the product.
        self.left, self.right = nn.Linear(width, 3 * _WIDTH), nn.Linear(width, 3 * _WIDTH)
        self.keys, self.values = nn.Linear(width, _WIDTH), nn.Linear(width, _WIDTH)
        # At first the heads look between the ends, before them, after them and anywhere.
        side = torch.arange(-_REACH, _REACH + 1).sign()[:, None]
        self.from_left = nn.Parameter(side * torch.tensor([1.5, -1.5, 0, 0]))
        self.from_right = nn.Parameter(side * torch.tensor([-1.5, 0, 1.5, 0]))
        self.hidden, self.labels = nn.Linear(3 * _WIDTH, width), nn.Linear(width, LABELS)
        self.dropout = nn.Dropout(0.1)
        for layer in (self.details, self.labels):
            nn.init.constant_(layer.bias, _RARE)
        nn.init.zeros_(self.labels.bias[MODALITY])

    def pairs(self, hidden: Any, real: Any, ends: Any, traits: Any, left: Any, right: Any) -> Any:
        """The log odds by sentence, pair and label. The arguments are padded, and `real` is false for padded pieces."""
        sentence, position = torch.arange(len(ends))[:, None], torch.arange(hidden.shape[1], device=hidden.device)
        vectors = self.dropout(hidden[sentence, ends]) + self.traits(traits)
        lefts, rights = (
            self.left(vectors)[sentence, left].chunk(3, -1),
            self.right(vectors)[sentence, right].chunk(3, -1),
        )
        from_left, from_right = (
            table[(position - ends[..., None]).clamp(-_REACH, _REACH) + _REACH][sentence, side]
            for table, side in ((self.from_left, left), (self.from_right, right))
        )
        given = lefts[0] + rights[0], self.keys(hidden), self.values(hidden)
        query, keys, values = (each.unflatten(-1, (_HEADS, -1)).transpose(1, 2) for each in given)
        odds = query @ keys.mT * query.shape[-1] ** -0.5 + (from_left + from_right).permute(0, 3, 1, 2)
        attended = (odds.masked_fill(~real[:, None, None], -1e4).softmax(-1) @ values).transpose(1, 2).flatten(2)
        both = torch.cat([attended, nn.functional.gelu(lefts[1] + rights[1]), lefts[2] * rights[2]], -1)
        return self.labels(self.dropout(nn.functional.gelu(self.hidden(both))))


def extractor_model(network: ExtractorNetwork) -> bytes:
    """Its inputs are those of a `MaskedSentence`, but for the pieces' vectors in place of the pieces."""
    graph, first = OnnxGraph(), np.array([0])
    hidden = graph.transformer(network)
    pieces = graph.op("Squeeze", hidden, first)
    vectors = graph.op("Add", graph.op("Gather", pieces, "ends"), graph.linear("traits", network.traits))
    count = graph.op("Squeeze", graph.op("Shape", "shapes"))
    position = graph.op("Range", np.array(0), count, np.array(1))
    sides, biases = [], []
    for side, layer, table in (("left", network.left, network.from_left), ("right", network.right, network.from_right)):
        own = graph.op("Unsqueeze", graph.op("Gather", graph.linear_8_bit(vectors, layer), side), first)
        sides.append(
            [
                graph.op("Slice", own, *(np.array([it]) for it in (at, at + _WIDTH, 2)))
                for at in range(0, 3 * _WIDTH, _WIDTH)
            ]
        )
        at = graph.op("Unsqueeze", graph.op("Gather", "ends", side), np.array([1]))
        distance = graph.op("Clip", graph.op("Sub", position, at), np.array(-_REACH), np.array(_REACH))
        biases.append(graph.op("Gather", array_of(table).T, graph.op("Add", distance, np.array(_REACH)), axis=1))
    query, total, product = (graph.op(kind, *both) for kind, *both in zip(("Add", "Add", "Mul"), *sides, strict=True))
    keys, values = (graph.linear_8_bit(hidden, layer) for layer in (network.keys, network.values))
    bias = graph.op("Unsqueeze", graph.op("Add", *biases), first)
    attended = graph.op("MultiHeadAttention", query, keys, values, "", "", bias, domain=FUSED, num_heads=_HEADS)
    both = graph.op("Concat", attended, graph.op("Gelu", total, domain=FUSED), product, axis=2)
    labels = graph.linear(graph.op("Gelu", graph.linear_8_bit(both, network.hidden), domain=FUSED), network.labels)
    outputs = {
        "labels": graph.op("Squeeze", labels, first),
        "tones": graph.op("Softmax", graph.linear(pieces, network.tones)),
        "details": graph.op("Sigmoid", graph.linear(pieces, network.details)),
    }
    integers = {"shapes": ["pieces"], "ends": ["ends"], "left": ["pairs"], "right": ["pairs"]}
    return graph.model(integers, {"pieces": ["pieces", "width"], "traits": ["ends", "traits"]}, outputs)
