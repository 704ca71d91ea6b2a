"""Runs the reader's network on the CPU, with its adapter, in NumPy and ONNX Runtime."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors import safe_open
from safetensors.numpy import load_file

from tutor_core.language.reader import network
from tutor_core.language.reader.network import Array
from tutor_core.records import refuse_newer

_BLOCK = 128


class Model:
    """A `network.Backend` for reading. Its large matrices take 8 bits a weight, and a quarter of the memory."""

    def __init__(self, adapter: network.Weights) -> None:
        weights = network.base_weights() | {name: value.astype(np.float32) for name, value in adapter.items()}
        self._products = {}
        for name in [name.removesuffix(".up") for name in adapter if name.endswith(".up")]:
            whole = weights.pop(f"{name}.weight") + weights.pop(f"{name}.up") @ weights.pop(f"{name}.down")
            self._products[name] = _product_with(whole)
        self._weights = weights

    def embed(self, ids: list[int]) -> Array:
        return self._weights["embeddings.word_embeddings.weight"][ids].astype(np.float32)

    def constant(self, values: NDArray[Any]) -> Array:
        return values

    def weight(self, name: str) -> Array:
        return self._weights[name]

    def dense(self, x: Array, name: str) -> Array:
        if product := self._products.get(name):
            return product.run(None, {"x": x})[0] + self._weights[f"{name}.bias"]
        return self.product(x, self._weights[f"{name}.weight"].T) + self._weights[f"{name}.bias"]

    def normalise(self, x: Array, name: str) -> Array:
        return network.normalised(x, self._weights, name)

    def product(self, x: Array, y: Array) -> Array:
        # Not NumPy's: its threads wait for each other, and are a hundred times slower beside a busy chat model.
        return _operation("MatMul", "xy").run(None, {"x": x, "y": y})[0]

    def gelu(self, x: Array) -> Array:
        return _operation("Gelu").run(None, {"x": x})[0]

    def softmax(self, x: Array) -> Array:
        return _operation("Softmax").run(None, {"x": x})[0]

    def columns(self, x: Array, index: Array) -> Array:
        return x.take(index, axis=1)

    def split(self, x: Array, sizes: list[int]) -> Sequence[Array]:
        return np.split(x, np.cumsum(sizes)[:-1])

    def stack(self, parts: Sequence[Array]) -> Array:
        return np.concatenate(parts)


@cache
def load() -> Model:
    """The model with the adapter that ships with Rehearse."""
    with safe_open(network.ADAPTER, "numpy") as file:
        refuse_newer({"format": int(file.metadata()["format"])}, network.ADAPTER.name, network.ADAPTER_FORMAT)
    return Model(load_file(network.ADAPTER))


def _product_with(matrix: NDArray[np.float32]) -> onnxruntime.InferenceSession:
    outputs, inputs = matrix.shape
    blocks = matrix.reshape(outputs, -1, _BLOCK)
    scales = np.abs(blocks).max(-1, keepdims=True) / 127
    rounded = (np.round(blocks / scales) + 128).astype(np.uint8)
    shape = {"K": inputs, "N": outputs, "bits": 8, "block_size": _BLOCK, "accuracy_level": 4}
    node = helper.make_node(
        "MatMulNBits", ["x", "weights", "scales"], ["result"], domain="com.microsoft", **shape
    )
    return _session(node, weights=rounded, scales=scales.ravel())


@cache
def _operation(name: str, inputs: str = "x") -> onnxruntime.InferenceSession:
    return _session(helper.make_node(name, [*inputs], ["result"]))


def _session(node: Any, **constants: NDArray[Any]) -> onnxruntime.InferenceSession:
    """A graph of one node."""
    given, made = (
        [
            helper.make_tensor_value_info(name, TensorProto.FLOAT, None)
            for name in names
            if name not in constants
        ]
        for names in (node.input, node.output)
    )
    tensors = [numpy_helper.from_array(value, name) for name, value in constants.items()]
    versions = [helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)]
    model = helper.make_model(
        helper.make_graph([node], "node", given, made, tensors), ir_version=9, opset_imports=versions
    )
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # The chat model needs the other cores.
    options.enable_cpu_mem_arena = False  # Each of 72 sessions would keep one.
    return onnxruntime.InferenceSession(model.SerializeToString(), options)
