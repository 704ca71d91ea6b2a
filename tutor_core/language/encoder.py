"""Each word in its context as a vector, from the first layers of RoBERTa, run with NumPy."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from tokenizers import Tokenizer

from tutor_core.downloads import fetch

REPO = "FacebookAI/roberta-base"
VOCABULARY, WEIGHTS = "tokenizer.json", "model.safetensors"
MOST_PIECES = 256
# Grammar shows best in the middle layers, so the last ones are never run.
_READ_AT = (5, 9)
_HEADS, _START, _END, _FIRST_POSITION = 12, 0, 2, 2

Matrix = NDArray[np.float32]


def encode(texts: Sequence[Sequence[str]]) -> list[Matrix]:
    """A matrix for each text: a row for each word and one for its end. Words past MOST_PIECES get none."""
    tokenizer, weights = _model()
    split = [_pieces(tokenizer, words) for words in texts]
    # The texts are laid end to end: one large product is several times quicker than many small ones.
    ids = np.concatenate([pieces for pieces, _ in split])
    places = np.concatenate([np.arange(len(pieces)) + _FIRST_POSITION for pieces, _ in split])
    joins = np.cumsum([len(pieces) for pieces, _ in split])[:-1]

    def dense(x: Matrix, name: str) -> Matrix:
        return (weights[f"{name}.weight"] @ x.T).T + weights[f"{name}.bias"]

    def normal(x: Matrix, name: str) -> Matrix:
        scaled: Matrix = (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + 1e-5)
        return scaled * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]

    x = (
        weights["embeddings.word_embeddings.weight"][ids]
        + weights["embeddings.position_embeddings.weight"][places]
    )
    x, read = normal(x + weights["embeddings.token_type_embeddings.weight"], "embeddings"), []
    for depth in range(max(_READ_AT)):
        layer = f"encoder.layer.{depth}"
        parts = [
            np.split(dense(x, f"{layer}.attention.self.{part}"), joins) for part in ("query", "key", "value")
        ]
        heard = np.vstack([_attend(*text) for text in zip(*parts, strict=True)])
        x = normal(x + dense(heard, f"{layer}.attention.output.dense"), f"{layer}.attention.output")
        wide = dense(x, f"{layer}.intermediate.dense")
        wide *= 0.5 + 0.5 * np.tanh(0.7978846 * wide * (1 + 0.044715 * wide * wide))  # GELU
        x = normal(x + dense(wide, f"{layer}.output.dense"), f"{layer}.output")
        if depth + 1 in _READ_AT:
            read.append(x)
    return [rows[firsts] for rows, (_, firsts) in zip(np.split(np.hstack(read), joins), split, strict=True)]


def _pieces(tokenizer: Tokenizer, words: Sequence[str]) -> tuple[list[int], list[int]]:
    """The ids of the text's pieces, and where each word and the end start among them."""
    ids, firsts = [_START], []
    for place, word in enumerate(words):
        pieces = tokenizer.encode(f" {word}" if place and word not in ".,!?;:" else word).ids[1:-1]
        if len(ids) + len(pieces) >= MOST_PIECES:
            break
        firsts.append(len(ids))
        ids += pieces
    return [*ids, _END], [*firsts, len(ids)]


def _attend(*parts: Matrix) -> Matrix:
    query, key, value = (part.reshape(len(part), _HEADS, -1).swapaxes(0, 1) for part in parts)
    heard: Matrix = softmax(query @ key.swapaxes(1, 2) / query.shape[-1] ** 0.5) @ value
    return heard.swapaxes(0, 1).reshape(parts[0].shape)


def softmax(scores: Matrix) -> Matrix:
    raised = np.exp(scores - scores.max(-1, keepdims=True))
    shares: Matrix = raised / raised.sum(-1, keepdims=True)
    return shares


@cache
def _model() -> tuple[Tokenizer, dict[str, Matrix]]:
    vocabulary, checkpoint = fetch(REPO, VOCABULARY), fetch(REPO, WEIGHTS)
    wanted = ("roberta.embeddings.", *(f"roberta.encoder.layer.{depth}." for depth in range(max(_READ_AT))))
    with safe_open(checkpoint, "numpy") as file:
        names = file.keys()
        weights = {
            name.removeprefix("roberta."): file.get_tensor(name) for name in names if name.startswith(wanted)
        }
    return Tokenizer.from_file(str(vocabulary)), weights
