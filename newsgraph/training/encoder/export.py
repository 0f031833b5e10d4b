"""Write the trained networks as ONNX, with 8-bit weights and ONNX Runtime's fused operators."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from transformers import AutoModel, AutoTokenizer

from newsgraph.models import Arrays
from newsgraph.training.encoder.network import EntityNetwork, TextNetwork, Transformer

FUSED = "com.microsoft"
_WEIGHT_STEPS = 63  # not 127: without VNNI, a processor adds two products in 16 bits, which would overflow


def word_piece_arrays(pretrained: str) -> Arrays:
    tokenizer = AutoTokenizer.from_pretrained(pretrained).backend_tokenizer
    tokenizer.no_padding()
    tokenizer.no_truncation()
    vectors = array_of(AutoModel.from_pretrained(pretrained).embeddings.word_embeddings.weight)
    table, scale = _quantised(vectors, axis=1, steps=127)
    return {"tokenizer": np.frombuffer(tokenizer.to_str().encode(), np.uint8), "table": table, "scale": scale}


def text_model(network: TextNetwork) -> bytes:
    """Its inputs are those of a `Window`, but for the pieces' vectors in place of the pieces."""
    graph = OnnxGraph()
    hidden = graph.transformer(network)
    tokens = graph.op("Gather", graph.op("Squeeze", hidden, np.array([0])), "heads")
    outputs = {
        "tags": graph.op("LogSoftmax", graph.linear(tokens, network.tags)),
        "context": graph.linear(tokens, network.context),
        "mean": graph.op("ReduceMean", hidden, axes=[0, 1], keepdims=0),
    }
    return graph.model({"shapes": ["pieces"], "heads": ["tokens"]}, {"pieces": ["pieces", "width"]}, outputs)


def entity_model(network: EntityNetwork) -> bytes:
    """For one entity."""
    graph = OnnxGraph()
    read = graph.op("Gelu", graph.linear(graph.op("Concat", "words", "fields", axis=1), network.word), domain=FUSED)
    sizes = graph.op("Sqrt", graph.op("Add", graph.op("ReduceSum", "fields", np.array([0])), np.ones(1, np.float32)))
    sums = graph.op("MatMul", graph.op("Transpose", graph.op("Div", "fields", sizes)), read)
    hidden = graph.linear(graph.op("Reshape", sums, np.array([1, -1])), network.fields)
    hidden = graph.op("Add", hidden, graph.op("Gather", array_of(network.types.weight), "type"))
    vector = graph.op("LpNormalization", graph.linear(graph.op("Gelu", hidden, domain=FUSED), network.output))
    floats = {"words": ["words", "dimensions"], "fields": ["words", "fields"]}
    return graph.model({"type": ["one"]}, floats, {"vector": vector})


def array_of(weights: Any) -> NDArray[np.float32]:
    array: NDArray[np.float32] = weights.detach().float().cpu().numpy()
    return array


def _quantised(weights: NDArray[np.float32], axis: int, steps: int) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    scale = np.maximum(np.abs(weights).max(axis, keepdims=True), 1e-9) / np.float32(steps)
    return np.rint(weights / scale).astype(np.int8), scale


class OnnxGraph:
    """Each method adds some nodes, and returns the name of their result."""

    def __init__(self) -> None:
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def op(self, kind: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        named = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        self.nodes.append(helper.make_node(kind, named, [result := f"value{len(self.nodes)}"], **attributes))
        return result

    def transformer(self, network: Transformer) -> str:
        """From the inputs `pieces` and `shapes` to a vector for each piece, in a batch of one."""
        embeddings, config = network.bert.embeddings, network.bert.config
        positions = array_of(embeddings.position_embeddings.weight + embeddings.token_type_embeddings.weight[0])
        positions_used = self.op("Slice", positions, np.array([0]), self.op("Shape", "shapes"))
        given = self.op("Add", "pieces", self.op("Gather", array_of(network.shapes.weight), "shapes"))
        given, positions_used = (self.op("Unsqueeze", each, np.array([0])) for each in (given, positions_used))
        hidden = self.normalised(given, positions_used, embeddings.LayerNorm)
        for layer in network.bert.encoder.layer:
            attention = layer.attention.self
            projected = (self.linear_8_bit(hidden, part) for part in (attention.query, attention.key, attention.value))
            attended = self.op("MultiHeadAttention", *projected, domain=FUSED, num_heads=config.num_attention_heads)
            output = layer.attention.output
            hidden = self.normalised(self.linear_8_bit(attended, output.dense), hidden, output.LayerNorm)
            wide = self.op("Gelu", self.linear_8_bit(hidden, layer.intermediate.dense), domain=FUSED)
            hidden = self.normalised(self.linear_8_bit(wide, layer.output.dense), hidden, layer.output.LayerNorm)
        return hidden

    def linear(self, inputs: str, layer: Any) -> str:
        return self.op("Add", self.op("MatMul", inputs, array_of(layer.weight).T), array_of(layer.bias))

    def linear_8_bit(self, inputs: str, layer: Any) -> str:
        weights, scale = _quantised(array_of(layer.weight).T, axis=0, steps=_WEIGHT_STEPS)
        return self.op("DynamicQuantizeMatMul", inputs, weights, scale[0], "", array_of(layer.bias), domain=FUSED)

    def normalised(self, first: str, second: str, norm: Any) -> str:
        """Their sum. The fused SkipLayerNormalization is several times slower than these two."""
        weights = array_of(norm.weight), array_of(norm.bias)
        return self.op("LayerNormalization", self.op("Add", first, second), *weights, epsilon=norm.eps)

    def model(self, integers: dict[str, list[str]], floats: dict[str, list[str]], outputs: dict[str, str]) -> bytes:
        """The inputs come with the names of their axes."""
        inputs = [
            helper.make_tensor_value_info(name, type, axes)
            for type, shapes in ((TensorProto.INT64, integers), (TensorProto.FLOAT, floats))
            for name, axes in shapes.items()
        ]
        self.nodes += [helper.make_node("Identity", [value], [name]) for name, value in outputs.items()]
        results = [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs]
        graph = helper.make_graph(self.nodes, "newsgraph", inputs, results, self.constants)
        operators = [helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)]
        model = helper.make_model(graph, opset_imports=operators, ir_version=8)
        return bytes(model.SerializeToString())

    def _constant(self, array: NDArray[Any]) -> str:
        self.constants.append(numpy_helper.from_array(array, name := f"constant{len(self.constants)}"))
        return name
