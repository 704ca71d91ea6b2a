"""The encoder in PyTorch. Only a low-rank adapter (LoRA) and the heads over it learn."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from statistics import fmean
from typing import Any, TypeVar

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn import functional

from tutor_core.language.encoder import network
from tutor_core.language.encoder.network import Array

_RANK, _DROPOUT = 16, 0.05
# PyTorch compiles a kernel for each shape that it meets, so rows are padded to a few shapes.
_ROWS = 128
_WARM_UP, _SAVE_EVERY = 30, 50
T = TypeVar("T")


class Learning:
    """A `network.Backend` whose `learned` weights have gradients."""

    def __init__(
        self, start: network.Weights, heads: Mapping[str, tuple[int, int]], depth: int = network.DEPTH
    ) -> None:
        """`heads` gives each head's outputs and inputs. One that the hub model lacks starts from zero."""
        self._fixed = {name: torch.from_numpy(value) for name, value in network.base_weights(depth).items()}
        self.learned = {
            name: self._fixed.get(name, torch.zeros(shape))
            for head, size in heads.items()
            for name, shape in ((f"{head}.weight", size), (f"{head}.bias", size[:1]))
        }
        for layer in range(depth):
            for part in network.ADAPTED:
                name = f"encoder.layer.{layer}.{part}"
                self._fixed[f"{name}.weight"] = weight = self._fixed[f"{name}.weight"].bfloat16()
                outputs, inputs = weight.shape
                self.learned[f"{name}.down"] = torch.randn(_RANK, inputs) * inputs**-0.5
                self.learned[f"{name}.up"] = torch.zeros(outputs, _RANK)
        self.learned |= {name: torch.from_numpy(value).float() for name, value in start.items()}
        for name, value in self.learned.items():
            value.requires_grad_(not name.endswith((".centre", ".spread")))

    def centre(self, head: str, inputs: Array) -> None:
        """Notes how to scale a head's inputs to a mean of 0 and a spread of 1. Unscaled, it learns slowly."""
        self.learned.setdefault(f"{head}.centre", inputs.mean(0))
        self.learned.setdefault(f"{head}.spread", inputs.std(0))

    def saved(self) -> network.Weights:
        return {name: value.detach().numpy().astype(np.float16) for name, value in self.learned.items()}

    def embed(self, ids: list[int]) -> Array:
        return torch.from_numpy(network.embeddings(ids))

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
        return torch.cat([*parts])


def descend(
    model: Learning,
    examples: Sequence[T],
    loss_of: Callable[[Learning, Sequence[T]], Array],
    batch: int,
    rate: float,
) -> Iterator[str]:
    """Trains on the examples in order. Now and then, and at the end, it yields its progress: time to save."""
    steps, losses = len(examples) // batch, []
    optimiser = torch.optim.AdamW(model.learned.values(), rate, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / _WARM_UP, 1, 1.5 * (1 - step / steps))
    )
    for step in range(1, steps + 1):
        loss = loss_of(model, examples[(step - 1) * batch : step * batch])
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.learned.values(), 1.0)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
        losses.append(loss.item())
        if step % _SAVE_EVERY == 0 or step == steps:
            yield f"Step {step} of {steps}: loss {fmean(losses[-_SAVE_EVERY:]):.3f}"
