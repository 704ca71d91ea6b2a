"""The network, DeBERTa-v3, written once for NumPy (reading) and PyTorch (training).

An exchange and several claims about it share one sequence. Each claim attends to the exchange and to itself,
and the exchange only to itself. So the exchange is read once, and no claim changes another's score.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from tokenizers import Tokenizer

from tutor_core.downloads import fetch

REPO = "MoritzLaurer/deberta-v3-base-zeroshot-v2.0"
VOCABULARY, WEIGHTS = "tokenizer.json", "model.safetensors"
ADAPTER_FORMAT = 1
DEPTH, WIDTH, HEADS = 12, 768, 12
ADAPTED = (
    "attention.self.query_proj",
    "attention.self.key_proj",
    "attention.self.value_proj",
    "attention.output.dense",
    "intermediate.dense",
    "output.dense",
)
LONGEST_LINE = 96
"""In tokens. A longer line is read in parts."""
LONGEST_CLAIM, _LONGEST_PROMPT = 120, 56
_START, _END = 1, 2
_EMBEDDINGS = "deberta.embeddings.word_embeddings.weight"
# DeBERTa tells distances apart exactly up to here. We treat any greater one as this.
_REACH, _NO_DISTANCE = 128, 256
_SCALE = (3 * WIDTH / HEADS) ** -0.5

Array = Any
"""A NumPy array or a PyTorch tensor."""
Weights = dict[str, NDArray[Any]]


class Packed(NamedTuple):
    """An exchange with its claims, as tokens."""

    ids: list[int]
    starts: list[int]
    """Where each claim begins. The model gives its verdict there."""
    line: slice
    """Where the learner's words are."""
    reach: int
    mask: NDArray[np.float32]
    by_query: NDArray[np.int64]
    by_key: NDArray[np.int64]
    """For each pair of tokens, where to find the score of their distance."""


class Backend(Protocol):
    """The operations that the two libraries spell differently."""

    def embed(self, ids: list[int]) -> Array: ...
    def constant(self, values: NDArray[Any]) -> Array: ...
    def weight(self, name: str) -> Array: ...
    def dense(self, x: Array, name: str) -> Array: ...
    def normalise(self, x: Array, name: str) -> Array: ...
    def product(self, x: Array, y: Array) -> Array: ...
    def gelu(self, x: Array) -> Array: ...
    def softmax(self, x: Array) -> Array: ...
    def columns(self, x: Array, index: Array) -> Array: ...
    def split(self, x: Array, sizes: list[int]) -> Sequence[Array]: ...
    def stack(self, parts: Sequence[Array]) -> Array: ...


@cache
def tokenizer() -> Tokenizer:
    """The network's tokenizer, downloaded on first use. It neither pads nor cuts a text."""
    loaded = Tokenizer.from_file(str(fetch(REPO, VOCABULARY)))
    loaded.no_padding()
    loaded.no_truncation()
    loaded.encode_special_tokens = True  # A typed "[SEP]" is only text.
    return loaded


def tokens(text: str) -> list[int]:
    return tokenizer().encode(text, add_special_tokens=False).ids


def pack(
    prompt: list[int], line: list[int], claims: Sequence[list[int]], longest: int = LONGEST_LINE
) -> Packed:
    """Lays out the tokens of an exchange and its claims, with what each token may attend to."""
    ids = [_START, *prompt[-_LONGEST_PROMPT:], *line[:longest], _END]
    length, starts = len(ids), []
    said = slice(length - len(line[:longest]) - 1, length)
    places, owners = [*range(length)], [0] * length
    for number, claim in enumerate(claims, 1):
        own = [*claim[:LONGEST_CLAIM], _END]
        starts.append(len(ids))
        # Each claim is placed as if it alone followed the exchange, with a start token of its own.
        ids += [_START, *own]
        places += [0, *range(length, length + len(own))]
        owners += [number] * (len(own) + 1)
    place, owner, reach = np.array(places), np.array(owners), min(max(places), _REACH)
    seen = (owner[None] == 0) | (owner[None] == owner[:, None])
    seen[length:, 0] = False
    distance = np.clip(place[:, None] - place[None], -reach, reach) + reach
    row = np.arange(len(ids)) * (2 * reach + 1)
    mask = np.where(seen, 0, -1e4).astype(np.float32)
    return Packed(ids, starts, said, reach, mask, (distance + row[:, None]).ravel(), (distance + row).ravel())


def layers(backend: Backend, batch: Sequence[Packed], depth: int = DEPTH) -> Iterator[Sequence[Array]]:
    """Runs the network. After each layer, yields a matrix for each sequence, with a row for each token."""
    sizes = [len(one.ids) for one in batch]
    x = backend.normalise(backend.embed([token for one in batch for token in one.ids]), "embeddings")
    for layer in range(depth):
        name = f"encoder.layer.{layer}"
        parts = [backend.split(backend.dense(x, f"{name}.{part}"), sizes) for part in ADAPTED[:3]]
        heard = backend.stack([_attend(backend, name, *one) for one in zip(batch, *parts, strict=True)])
        x = backend.normalise(x + backend.dense(heard, f"{name}.{ADAPTED[3]}"), f"{name}.attention.output")
        wide = backend.gelu(backend.dense(x, f"{name}.{ADAPTED[4]}"))
        x = backend.normalise(x + backend.dense(wide, f"{name}.{ADAPTED[5]}"), f"{name}.output")
        yield backend.split(x, sizes)


def embeddings(ids: Sequence[int]) -> NDArray[np.float32]:
    """A row for each token. The table is half of the model, so it stays in its file."""
    table = _embedding_table()
    return np.concatenate([table[token : token + 1] for token in ids]).astype(np.float32)


@cache
def _embedding_table() -> Any:
    file: Any = safe_open(fetch(REPO, WEIGHTS), "numpy")
    return file.get_slice(_EMBEDDINGS)


def base_weights(depth: int = DEPTH) -> Weights:
    """The hub model's first layers, with their distance tables added. An adapter leaves those alone."""
    unused = (_EMBEDDINGS, *(f"deberta.encoder.layer.{layer}." for layer in range(depth, DEPTH)))
    with safe_open(fetch(REPO, WEIGHTS), "numpy") as file:
        names = file.keys()
        stored = {name: file.get_tensor(name) for name in names if not name.startswith(unused)}
    weights = {  # Large matrices stay in 16 bits until they are used, to save memory.
        name.removeprefix("deberta."): value
        if value.size >= WIDTH**2 and "pooler" not in name
        else value.astype(np.float32)
        for name, value in stored.items()
    }
    table = weights["encoder.rel_embeddings.weight"][_NO_DISTANCE - _REACH : _NO_DISTANCE + _REACH + 1]
    table = normalised(table, weights, "encoder")
    for layer in range(depth):
        for part in ADAPTED[:2]:
            name = f"encoder.layer.{layer}.{part}"
            projected = table @ weights[f"{name}.weight"].astype(np.float32).T + weights[f"{name}.bias"]
            weights[f"{name}.distances"] = projected.reshape(len(table), HEADS, -1).transpose(1, 2, 0).copy()
    return weights


def normalised(x: Array, weights: Weights, name: str) -> Array:
    x = x - x.mean(-1, keepdims=True)
    x *= ((x * x).mean(-1, keepdims=True) + 1e-7) ** -0.5
    return x * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]


def _attend(backend: Backend, layer: str, packed: Packed, *parts: Array) -> Array:
    size, near = len(packed.ids), slice(_REACH - packed.reach, _REACH + packed.reach + 1)
    query, key, value = (part.reshape(size, HEADS, -1).swapaxes(0, 1) for part in parts)
    scores = backend.product(query, key.swapaxes(1, 2))
    for own, other, index in ((query, ADAPTED[1], packed.by_query), (key, ADAPTED[0], packed.by_key)):
        table = backend.weight(f"{layer}.{other}.distances")[:, :, near]
        by_distance = backend.product(own, table).reshape(HEADS, -1)
        scores = scores + backend.columns(by_distance, backend.constant(index)).reshape(HEADS, size, size)
    shares = backend.softmax(scores * _SCALE + backend.constant(packed.mask))
    return backend.product(shares, value).swapaxes(0, 1).reshape(size, WIDTH)
