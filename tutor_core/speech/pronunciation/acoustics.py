"""Runs wav2vec 2.0 on the CPU. Its checkpoint is turned into an 8-bit ONNX graph as it is loaded."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load_file

from tutor_core.downloads import fetch, is_downloaded
from tutor_core.jobs import OnStep, no_progress, runtime_lock
from tutor_core.language.encoder.model import in_8_bits
from tutor_core.speech.audio import RATE, Samples
from tutor_core.speech.extra import THREADS
from tutor_core.translation import N_

REPO, WEIGHTS = "facebook/wav2vec2-base-960h", "model.safetensors"
LETTERS = "____|ETAONIHSRDLUMWCFGYPBVK'XJQZ"
"""The model's outputs. The first means that no new letter starts, and | ends a word."""
_STRIDES, _DEPTH, _HEADS = (5, 2, 2, 2, 2, 2, 2), 12, 12
_LONGEST_PART = 20 * RATE
"""Attention grows with the square of the length."""
_RUNNING = runtime_lock()


def download(on_step: OnStep = no_progress) -> Path:
    step = N_("Downloading the pronunciation model")
    return fetch(REPO, WEIGHTS, lambda done, total: on_step(step, done / (total or 1)))


def load() -> None:
    """Loads the model early, if it has been downloaded."""
    if is_downloaded(REPO, WEIGHTS):
        with _RUNNING:
            _session(download())


def letters_heard(samples: Samples, on_step: OnStep = no_progress) -> NDArray[np.float32]:
    """For each 20 ms, the log probability of each of `LETTERS`. The model is downloaded on first use."""
    path = download(on_step)
    parts = np.array_split(samples, len(samples) // _LONGEST_PART + 1)
    scaled = [((part - part.mean()) / np.sqrt(part.var() + 1e-7))[None, None] for part in parts]
    with _RUNNING:
        return np.concatenate([_session(path).run(None, {"x": part})[0][0] for part in scaled])


class _Graph:
    """Collects ONNX nodes. Each method adds some, and returns the name of the result."""

    def __init__(self, checkpoint: Path) -> None:
        self.weights = {
            name.removeprefix("wav2vec2."): value for name, value in load_file(checkpoint).items()
        }
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def add(self, operation: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        result, names = f"n{len(self.nodes)}", []
        for given in inputs:
            if not isinstance(given, str):
                self.constants.append(numpy_helper.from_array(given, f"c{len(self.constants)}"))
            names.append(given if isinstance(given, str) else self.constants[-1].name)
        self.nodes.append(helper.make_node(operation, names, [result], **attributes))
        return result

    def dense(self, x: str, name: str) -> str:
        rounded, scales, shape = in_8_bits(self.weights.pop(f"{name}.weight"))
        product = self.add("MatMulNBits", x, rounded, scales, domain="com.microsoft", **shape)
        return self.add("Add", product, self.weights[f"{name}.bias"])

    def normalise(self, x: str, name: str, operation: str = "LayerNormalization") -> str:
        return self.add(operation, x, self.weights[f"{name}.weight"], self.weights[f"{name}.bias"])

    def turn(self, x: str) -> str:
        """Swaps time and channels: a convolution wants them the other way round."""
        return self.add("Transpose", x, perm=[0, 2, 1])


@cache
def _session(checkpoint: Path) -> onnxruntime.InferenceSession:
    graph = _Graph(checkpoint)
    x = _embedded(graph, "x")
    for layer in range(_DEPTH):
        x = _layer(graph, x, f"encoder.layers.{layer}")
    letters = graph.add("LogSoftmax", graph.dense(x, "lm_head"))
    given, made = (helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in ("x", letters))
    model = helper.make_model(
        helper.make_graph(graph.nodes, "wav2vec2", [given], [made], graph.constants),
        ir_version=9,
        opset_imports=[helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)],
    )
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.enable_cpu_mem_arena = THREADS, False
    options.add_session_config_entry(
        "session.intra_op.allow_spinning", "0"
    )  # The chat model needs the cores.
    return onnxruntime.InferenceSession(model.SerializeToString(), options)


def _embedded(graph: _Graph, x: str) -> str:
    """From samples to a vector for each frame, which also tells where the frame is among its neighbours."""
    for layer, stride in enumerate(_STRIDES):
        name = f"feature_extractor.conv_layers.{layer}"
        x = graph.add("Conv", x, graph.weights[f"{name}.conv.weight"], strides=[stride])
        x = graph.add(
            "Gelu", x if layer else graph.normalise(x, f"{name}.layer_norm", "InstanceNormalization")
        )
    x = graph.normalise(graph.turn(x), "feature_projection.layer_norm")
    x = graph.dense(x, "feature_projection.projection")
    length, direction, bias = (
        graph.weights[f"encoder.pos_conv_embed.conv.{part}"] for part in ("weight_g", "weight_v", "bias")
    )
    kernel = length * direction / np.sqrt((direction**2).sum((0, 1), keepdims=True))
    place = graph.add("Gelu", graph.add("Conv", graph.turn(x), kernel, bias, group=16, pads=[64, 63]))
    return graph.normalise(graph.add("Add", x, graph.turn(place)), "encoder.layer_norm")


def _layer(graph: _Graph, x: str, name: str) -> str:
    parts = (graph.dense(x, f"{name}.attention.{part}_proj") for part in "qkv")
    heard = graph.add("MultiHeadAttention", *parts, domain="com.microsoft", num_heads=_HEADS)
    x = graph.normalise(
        graph.add("Add", x, graph.dense(heard, f"{name}.attention.out_proj")), f"{name}.layer_norm"
    )
    wide = graph.add("Gelu", graph.dense(x, f"{name}.feed_forward.intermediate_dense"))
    x = graph.add("Add", x, graph.dense(wide, f"{name}.feed_forward.output_dense"))
    return graph.normalise(x, f"{name}.final_layer_norm")
