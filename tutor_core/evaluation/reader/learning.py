"""The reader's network in PyTorch, with a low-rank adapter (LoRA) as the only part that learns."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn import functional

from tutor_core.language.reader import network, traits
from tutor_core.language.reader.network import Array

_RANK, _DROPOUT = 16, 0.05
# PyTorch compiles a kernel for each shape that it meets, so rows are padded to a few shapes.
_ROWS = 128


class Learning:
    """A `network.Backend` whose `learned` weights have gradients."""

    def __init__(self, start: network.Weights) -> None:
        self._fixed = {name: torch.from_numpy(value) for name, value in network.base_weights().items()}
        self.learned = {name: value for name, value in self._fixed.items() if name.startswith("classifier")}
        self.learned["traits.weight"] = torch.zeros(traits.WIDTH, network.WIDTH * len(network.SUMMARISED))
        self.learned["traits.bias"] = torch.zeros(traits.WIDTH)
        for layer in range(network.DEPTH):
            for part in network.ADAPTED:
                name = f"encoder.layer.{layer}.{part}"
                self._fixed[f"{name}.weight"] = weight = self._fixed[f"{name}.weight"].bfloat16()
                outputs, inputs = weight.shape
                self.learned[f"{name}.down"] = torch.randn(_RANK, inputs) * inputs**-0.5
                self.learned[f"{name}.up"] = torch.zeros(outputs, _RANK)
        self.learned |= {name: torch.from_numpy(value).float() for name, value in start.items()}
        for name, value in self.learned.items():
            value.requires_grad_(name not in ("traits.centre", "traits.spread"))

    def centre_on(self, summaries: Array) -> None:
        """Scales summaries like these to a mean of 0 and a spread of 1. Unscaled, traits are learnt too slowly."""
        self.learned.setdefault("traits.centre", summaries.mean(0))
        self.learned.setdefault("traits.spread", summaries.std(0))

    def saved(self) -> network.Weights:
        return {name: value.detach().numpy().astype(np.float16) for name, value in self.learned.items()}

    def embed(self, ids: list[int]) -> Array:
        return self._fixed["embeddings.word_embeddings.weight"][ids].float()

    def constant(self, values: NDArray[Any]) -> Array:
        return torch.from_numpy(values)

    def weight(self, name: str) -> Array:
        return self.learned[name] if name in self.learned else self._fixed[name]

    def dense(self, x: Array, name: str) -> Array:
        """Applies a linear layer, with its adapter if it has one."""
        weight, bias = self.weight(f"{name}.weight"), self.weight(f"{name}.bias")
        if f"{name}.up" not in self.learned:
            return functional.linear(x, weight, bias)
        rows = functional.pad(x.bfloat16(), (0, 0, 0, -len(x) % _ROWS))
        narrow = functional.linear(rows, self.learned[f"{name}.down"].bfloat16())
        narrow = functional.dropout(narrow, _DROPOUT)
        whole = functional.linear(rows, weight, bias.bfloat16())
        return torch.addmm(whole, narrow, self.learned[f"{name}.up"].bfloat16().T)[: len(x)].float()

    def normalise(self, x: Array, name: str) -> Array:
        scale, shift = (self._fixed[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return functional.layer_norm(x, (network.WIDTH,), scale, shift, 1e-7)

    def product(self, x: Array, y: Array) -> Array:
        return x @ y

    def gelu(self, x: Array) -> Array:
        return functional.gelu(x)

    def softmax(self, x: Array) -> Array:
        return x.softmax(-1)

    def columns(self, x: Array, index: Array) -> Array:
        return x.gather(1, index.expand(len(x), -1))

    def split(self, x: Array, sizes: list[int]) -> Sequence[Array]:
        return list(x.split(sizes))

    def stack(self, parts: Sequence[Array]) -> Array:
        return torch.cat(parts)
