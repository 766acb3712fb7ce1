"""Write the weightless graph of the NLI encoder: `python -m training.export_graph`.

It is built by hand, not traced, to leave out work that a traced DeBERTa repeats on every call:
projecting the table of distances, scoring distances that the text is too short to have, and
computing the last layer for any token but the first.
"""

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from peirce_models.local import layout, quantising
from peirce_models.local.weights import NLI, fetch


class Graph:
    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.inputs: list[onnx.ValueInfoProto] = []
        self.constants: dict[str, TensorProto] = {}

    def op(self, kind: str, *inputs: str, **attributes: object) -> str:
        output = f"t{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, inputs, [output], **attributes))
        return output

    def input(self, name: str, kind: int, *shape: int | str) -> str:
        self.inputs.append(helper.make_tensor_value_info(name, kind, shape))
        return name

    def constant(self, name: str, value: np.ndarray) -> str:
        self.constants[name] = numpy_helper.from_array(value, name)
        return name

    def ints(self, *values: int) -> str:
        return self.constant(f"ints{list(values)}", np.array(values, np.int64))

    def product(self, x: str, name: str, inputs: int) -> str:
        """An eight-bit product with a step for each token, so that batching changes no answer."""
        even = self.op("Mul", self.op("Sub", x, f"{name}.centre"), f"{name}.gain")
        blocks = self.op("Reshape", even, self.ints(-1, quantising.BLOCK))
        blocks = self.op("MatMul", blocks, self.constant("rotation", quantising.rotation()))
        rows = self.op("Reshape", blocks, self.ints(-1, inputs))
        reach = self.op("ReduceMax", self.op("Abs", rows), axes=[1])
        step = self.op("Div", reach, self.constant("levels", np.array(127, np.float32)))
        one = self.constant("one", np.array(1, np.float32))
        zero = self.constant("zero", np.array(128, np.uint8))
        integers = self.op("QuantizeLinear", self.op("Div", rows, step), one, zero)
        operands = (integers, f"{name}.integers", one, f"{name}.steps", zero)
        y = self.op("Mul", self.op("MatMulIntegerToFloat", *operands, domain="com.microsoft"), step)
        shape = self.op("Concat", self.op("Shape", x, end=2), self.ints(-1), axis=0)
        return self.op("Reshape", y, shape)

    def cut(self, x: str, start: int, end: int, axis: int) -> str:
        return self.op("Slice", x, self.ints(start), self.ints(end), self.ints(axis))

    def norm(self, x: str, name: str) -> str:
        return self.op("LayerNormalization", x, f"{name}.weight", f"{name}.bias", epsilon=1e-7)

    def linear(self, x: str, layer: int, matrix: str) -> str:
        name = f"{layer}.{matrix}"
        inputs, outputs = layout.MATRICES[matrix]
        y = self.product(x, name, inputs)
        if layer >= layout.FIRST_ADAPTED:
            a = self.input(f"{name}.a", TensorProto.FLOAT, inputs, "rank")
            b = self.input(f"{name}.b", TensorProto.FLOAT, "rank", outputs)
            y = self.op("Add", y, self.op("MatMul", self.op("MatMul", x, a), b))
        return self.op("Add", y, f"{name}.bias")


def attention(g: Graph, x: str, layer: int, by_query: str, by_key: str) -> str:
    heads = g.op("Reshape", g.linear(x, layer, "qkv"), g.ints(0, 0, -1, layout.HEAD_WIDTH))
    heads = g.op("Transpose", heads, perm=[0, 2, 1, 3])
    q, k, v = (g.cut(heads, n * layout.HEADS, (n + 1) * layout.HEADS, 1) for n in range(3))
    if layer == layout.LAYERS - 1:
        q, by_query, by_key = g.cut(q, 0, 1, 2), g.cut(by_query, 0, 1, 2), g.cut(by_key, 0, 1, 3)

    def against(content: str, table: str, places: str) -> str:
        used = g.op("Slice", f"{layer}.{table}", "first_place", "end_place", g.ints(2))
        return g.op("GatherElements", g.op("MatMul", content, used), places, axis=3)

    scores = g.op("MatMul", q, g.op("Transpose", k, perm=[0, 1, 3, 2]))
    scores = g.op("Add", scores, against(q, "place_keys", by_query))
    flipped = g.op("Transpose", against(k, "place_queries", by_key), perm=[0, 1, 3, 2])
    scores = g.op("Add", g.op("Add", scores, flipped), "padding")
    mixed = g.op("MatMul", g.op("Softmax", scores, axis=-1), v)
    return g.op("Reshape", g.op("Transpose", mixed, perm=[0, 2, 1, 3]), g.ints(0, 0, -1))


def weights() -> list[TensorProto]:
    """References into the file that `layout.prepared` writes."""
    references, offset = [], 0
    for name, tensor in layout.stored(layout.open_checkpoint(fetch(NLI) / "model.safetensors")):
        kind = helper.np_dtype_to_tensor_dtype(tensor.dtype)
        reference = TensorProto(name=name, data_type=kind, dims=tensor.shape)
        reference.data_location = TensorProto.EXTERNAL
        where = {"location": "weights.bin", "offset": offset, "length": tensor.nbytes}
        for key, value in where.items():
            reference.external_data.add(key=key, value=str(value))
        references.append(reference)
        offset += tensor.nbytes + -tensor.nbytes % layout.ALIGNMENT
    return references


def build() -> onnx.ModelProto:
    g = Graph()
    words = g.input("words", TensorProto.FLOAT, "batch", "length", layout.WIDTH)
    g.input("padding", TensorProto.FLOAT, "batch", 1, 1, "length")
    places = g.input("places", TensorProto.INT64, "length", "length")
    g.input("first_place", TensorProto.INT64, 1)
    g.input("end_place", TensorProto.INT64, 1)
    shape = g.op("Concat", g.op("Shape", words, end=1), g.ints(layout.HEADS, 1, 1), axis=0)
    by_query = g.op("Expand", places, shape)
    by_key = g.op("Expand", g.op("Transpose", places), shape)
    x = g.norm(words, "norm")
    for layer in range(layout.LAYERS):
        attended = g.linear(attention(g, x, layer, by_query, by_key), layer, "out")
        if layer == layout.LAYERS - 1:
            x = g.cut(x, 0, 1, 1)
        x = g.norm(g.op("Add", attended, x), f"{layer}.out_norm")
        inner = g.op("Gelu", g.linear(x, layer, "up"), domain="com.microsoft")
        x = g.norm(g.op("Add", g.linear(inner, layer, "down"), x), f"{layer}.down_norm")
    output = helper.make_tensor_value_info(x, TensorProto.FLOAT, ["batch", 1, layout.WIDTH])
    graph = helper.make_graph(
        g.nodes, "encoder", g.inputs, [output], [*g.constants.values(), *weights()]
    )
    opsets = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
    return helper.make_model(graph, opset_imports=opsets, ir_version=8)


if __name__ == "__main__":
    layout.GRAPH.write_bytes(build().SerializeToString())
