"""Runs the network on the CPU, with an adapter, in NumPy and ONNX Runtime."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors import safe_open
from safetensors.numpy import load_file

from tutor_core.downloads import fetch
from tutor_core.jobs import runtime_lock
from tutor_core.language.encoder import network
from tutor_core.language.encoder.network import Array
from tutor_core.records import refuse_newer

_BLOCK = 128
_RUNNING = runtime_lock()


class Model:
    """A `network.Backend` for reading. Its large matrices take 8 bits a weight, and a quarter of the memory."""

    def __init__(self, adapter: network.Weights, depth: int) -> None:
        weights = network.base_weights(depth)
        weights |= {name: value.astype(np.float32) for name, value in adapter.items()}
        self._products = {}
        for name in [name.removesuffix(".up") for name in adapter if name.endswith(".up")]:
            whole = weights.pop(f"{name}.weight") + weights.pop(f"{name}.up") @ weights.pop(f"{name}.down")
            self._products[name] = _product_with(whole)
        self._weights = weights

    def embed(self, ids: list[int]) -> Array:
        return network.embeddings(ids)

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


@contextmanager
def running(adapter: Path, depth: int = network.DEPTH) -> Iterator[Model]:
    """Gives the model with this adapter, to one thread at a time. It is downloaded and loaded on first use."""
    fetch(network.REPO, network.WEIGHTS)  # Outside the lock, which Python waits for as it exits.
    with _RUNNING:
        yield _load(adapter, depth)


@cache
def metadata(adapter: Path) -> dict[str, str]:
    """The notes in an adapter's file. A file from a newer release is refused."""
    with safe_open(adapter, "numpy") as file:
        notes: dict[str, str] = file.metadata()
    refuse_newer({"format": int(notes["format"])}, adapter.name, network.ADAPTER_FORMAT)
    return notes


@cache
def _load(adapter: Path, depth: int) -> Model:
    metadata(adapter)
    return Model(load_file(adapter), depth)


def in_8_bits(matrix: NDArray[np.float32]) -> tuple[NDArray[np.uint8], NDArray[np.float32], dict[str, Any]]:
    """The weights, the scales and the attributes of a MatMulNBits node that multiplies by the matrix."""
    outputs, inputs = matrix.shape
    blocks = matrix.reshape(outputs, -1, _BLOCK)
    scales = np.abs(blocks).max(-1, keepdims=True) / 127
    shape = {"K": inputs, "N": outputs, "bits": 8, "block_size": _BLOCK, "accuracy_level": 4}
    return (np.round(blocks / scales) + 128).astype(np.uint8), scales.ravel(), shape


def _product_with(matrix: NDArray[np.float32]) -> onnxruntime.InferenceSession:
    rounded, scales, shape = in_8_bits(matrix)
    node = helper.make_node(
        "MatMulNBits", ["x", "weights", "scales"], ["result"], domain="com.microsoft", **shape
    )
    return _session(node, weights=rounded, scales=scales)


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
