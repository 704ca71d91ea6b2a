"""What the reader takes from the encoder: a verdict on each claim, and the traits of the line."""

from collections.abc import Sequence
from pathlib import Path

from tutor_core.language.encoder import network
from tutor_core.language.encoder.network import Array, Backend, Packed

ADAPTER = Path(__file__).with_name("adapter.safetensors")
SUMMARISED = (5, 8)
"""The layers that traits are read from. The last ones keep little but a claim's verdict."""
LONGEST_KNOWLEDGE = 240
"""In tokens: what a character knows, when their answer is checked."""


def run(backend: Backend, batch: Sequence[Packed]) -> tuple[Array, Array]:
    """Runs the network. Returns a summary of each line, for `trait_scores`, and each claim's log odds."""
    summaries = []
    for layer, sequences in enumerate(network.layers(backend, batch)):
        read = [*zip(batch, sequences, strict=True)]
        if layer in SUMMARISED:
            summaries.append(backend.stack([rows[one.line].mean(0)[None] for one, rows in read]).T)
    verdicts = backend.stack([rows[one.starts] for one, rows in read])
    scores = backend.dense(backend.gelu(backend.dense(verdicts, "pooler.dense")), "classifier")
    return backend.stack(summaries).T, scores[:, 0] - scores[:, 1]


def trait_scores(backend: Backend, summaries: Array) -> Array:
    """A row of scores for each summary, in the order of `traits.CHOICES`."""
    centred = (summaries - backend.weight("traits.centre")) / backend.weight("traits.spread")
    return backend.dense(centred, "traits")
