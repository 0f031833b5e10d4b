"""The encoder and the entities' encoder, as torch trains them. `export.py` writes the same for ONNX Runtime."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import nn
from transformers import AutoModel

from newsgraph.encoder.entities import DIMENSIONS, FIELDS, STRANGERS
from newsgraph.encoder.windows import SHAPES
from newsgraph.ner.crf import TAGS
from newsgraph.training.common.torch_loop import DEVICE

PRETRAINED = "sentence-transformers/all-MiniLM-L6-v2"
# There is text enough to do without dropout. Torch's fused attention is slow to differentiate on a CPU.
_SETTINGS = {
    "hidden_dropout_prob": 0.0,
    "attention_probs_dropout_prob": 0.0,
    "attn_implementation": "sdpa" if DEVICE == "cuda" else "eager",
}
_WORD_WIDTH, _ENTITY_WIDTH = 256, 512


class Transformer(nn.Module):  # type: ignore[misc]
    """Some layers of a pretrained BERT, with each piece's shape as a further input."""

    def __init__(self, pretrained: str, shapes: int, layers: Sequence[int] | None = None) -> None:
        super().__init__()
        self.bert = AutoModel.from_pretrained(pretrained, add_pooling_layer=False, **_SETTINGS)
        self.bert.embeddings.word_embeddings.requires_grad_(False)  # so that rare pieces still fit the rest
        if layers:
            self.bert.encoder.layer = nn.ModuleList(self.bert.encoder.layer[layer] for layer in layers)
        self.shapes = nn.Embedding(shapes, self.bert.config.hidden_size)
        nn.init.zeros_(self.shapes.weight)

    def forward(self, pieces: Any, shapes: Any) -> Any:
        """A vector for each piece. Piece 0 is padding."""
        given = self.bert.embeddings.word_embeddings(pieces) + self.shapes(shapes)
        return self.bert(inputs_embeds=given, attention_mask=pieces > 0).last_hidden_state


class TextNetwork(Transformer):
    """With a head for names and one for links."""

    def __init__(self, pretrained: str, layers: Sequence[int] | None = None) -> None:
        super().__init__(pretrained, SHAPES, layers)
        width = self.bert.config.hidden_size
        self.tags, self.context = nn.Linear(width, TAGS), nn.Linear(width, DIMENSIONS)


def parameter_groups(network: nn.Module, new_layer_rate: float) -> list[dict[str, Any]]:
    """The pretrained layers, which learn at the optimiser's own rate, and the new ones."""
    learning = [(name, each) for name, each in network.named_parameters() if each.requires_grad]
    pretrained, new = ([each for name, each in learning if ("bert." in name) == old] for old in (True, False))
    return [{"params": pretrained}, {"params": new, "lr": new_layer_rate}]


class EntityNetwork(nn.Module):  # type: ignore[misc]
    """Each word is read alone; the words of each field are summed; and the sums are read with the type."""

    def __init__(self, word_dimensions: int) -> None:
        super().__init__()
        self.word = nn.Linear(word_dimensions + FIELDS, _WORD_WIDTH)
        self.fields, self.types = (
            nn.Linear(FIELDS * _WORD_WIDTH, _ENTITY_WIDTH),
            nn.Embedding(STRANGERS.max() + 1, _ENTITY_WIDTH),
        )
        self.output = nn.Linear(_ENTITY_WIDTH, DIMENSIONS)
        nn.init.normal_(self.word.weight, std=0.7)  # the words' vectors have a length of 1
        nn.init.normal_(self.types.weight, std=0.2)
        self.dropout = nn.Dropout(0.1)

    def forward(self, words: Any, fields: Any, type: Any) -> Any:
        """By entity, then by word. `fields` is one-hot, and all zeros for padding."""
        read = nn.functional.gelu(self.word(torch.cat([words, fields], -1)))
        sums = (fields / (fields.sum(1, keepdim=True) + 1).sqrt()).transpose(1, 2) @ read
        hidden = nn.functional.gelu(self.fields(self.dropout(sums.flatten(1))) + self.types(type))
        return nn.functional.normalize(self.output(self.dropout(hidden)).float(), dim=-1)
