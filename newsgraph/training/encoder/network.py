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


class TextNetwork(nn.Module):  # type: ignore[misc]
    """Some layers of a pretrained BERT, with the case as a further input and a head for each task."""

    def __init__(self, pretrained: str, layers: Sequence[int] | None = None) -> None:
        super().__init__()
        self.bert = AutoModel.from_pretrained(pretrained, add_pooling_layer=False, **_SETTINGS)
        if layers:
            self.bert.encoder.layer = nn.ModuleList(self.bert.encoder.layer[layer] for layer in layers)
        width = self.bert.config.hidden_size
        self.shapes = nn.Embedding(SHAPES, width)
        nn.init.zeros_(self.shapes.weight)
        self.tags, self.context = nn.Linear(width, TAGS), nn.Linear(width, DIMENSIONS)

    def forward(self, pieces: Any, shapes: Any) -> Any:
        """A vector for each piece. Piece 0 is padding."""
        given = self.bert.embeddings.word_embeddings(pieces) + self.shapes(shapes)
        return self.bert(inputs_embeds=given, attention_mask=pieces > 0).last_hidden_state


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
