"""Sentence meanings as vectors, from a small model that runs in this process."""

from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from tutor_core.downloads import fetch
from tutor_core.jobs import runtime_lock

REPO = "Xenova/all-MiniLM-L6-v2"
WEIGHTS = "onnx/model_quantized.onnx"

_RUNNING = runtime_lock()


def similarity(first: Sequence[str], second: Sequence[str]) -> NDArray[np.float32]:
    """The cosine of each text in `first` (rows) with each in `second` (columns)."""
    if not first or not second:
        return np.zeros((len(first), len(second)), np.float32)
    cosines: NDArray[np.float32] = np.array([*map(embed, first)]) @ np.array([*map(embed, second)]).T
    return cosines


@lru_cache(maxsize=8192)
def embed(text: str) -> NDArray[np.float32]:
    """The text's meaning as a vector of length 1."""
    # One text at a time: in a quantised batch, a vector would depend on its neighbours.
    files = _files()
    with _RUNNING:
        tokenizer, session = _model(*files)
        ids = np.array([tokenizer.encode(text).ids], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        vector: NDArray[np.float32] = session.run(None, inputs)[0][0].mean(axis=0)
    vector /= np.linalg.norm(vector)
    return vector


@cache
def _files() -> tuple[Path, Path]:
    return fetch(REPO, "tokenizer.json"), fetch(REPO, WEIGHTS)


@cache
def _model(vocabulary: Path, weights: Path) -> tuple[Tokenizer, onnxruntime.InferenceSession]:
    tokenizer = Tokenizer.from_file(str(vocabulary))
    tokenizer.no_padding()
    tokenizer.enable_truncation(256)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # The chat model needs the cores.
    return tokenizer, onnxruntime.InferenceSession(weights, options)
