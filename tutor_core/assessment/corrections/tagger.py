"""The error tagger: an adapter over the encoder that reads each word of a line in its context.

It says how likely each word is to be wrong and how to mend it, what kind of error a change fixes, and which
skills a sentence uses.
"""

from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tutor_core.assessment.corrections.align import Change
from tutor_core.assessment.corrections.tokens import Token, sentences
from tutor_core.language.encoder import model, network
from tutor_core.language.encoder.network import Array, Backend, Packed
from tutor_core.language.words import sentences as sentences_of
from tutor_core.records import Frozen

ADAPTER, DEPTH = Path(__file__).with_name("tagger.safetensors"), 9
"""Grammar shows best in the middle layers, so the last ones are never run."""


class Labels(Frozen):
    """What each head's outputs stand for. The first tag means that the word is right."""

    tags: tuple[str, ...]
    kinds: tuple[str, ...]
    skills: tuple[str, ...]


class Tagged(NamedTuple):
    """What the tagger made of a line. Each matrix has a row for each token, and one for the end."""

    tokens: tuple[Token, ...]
    vectors: Array
    chances: Array
    uses: Array

    @property
    def worst_doubt(self) -> float:
        return self.doubt(range(len(self.chances)))

    def doubt(self, span: range) -> float:
        """The chance that the worst word of the span is wrong. For an empty span, that a word is missing."""
        return float(1 - self.chances[span.start : max(span.stop, span.start + 1), 0].min())

    def best_tag(self, at: int) -> tuple[str, float]:
        """The likeliest way to mend this word, and its chance."""
        best = 1 + int(self.chances[at, 1:].argmax())
        return labels().tags[best], float(self.chances[at, best])

    def skills(self) -> list[str]:
        """The skills that the line uses, once for each sentence that does."""
        found = (self.uses[span.start : span.stop].max(0) for span in sentences(self.tokens))
        return [skill for row in found for skill, odds in zip(labels().skills, row, strict=True) if odds > 0]


@cache
def labels(adapter: Path | None = None) -> Labels:
    return Labels.model_validate_json(model.metadata(adapter or ADAPTER)["labels"])


@lru_cache(maxsize=256)
def tag(prompt: str, line: tuple[Token, ...]) -> Tagged:
    """Reads a line that was said in answer to `prompt`."""
    packed, (rows,) = pack(prompt, [line])
    with model.running(ADAPTER, DEPTH) as tagger:
        vectors = run(tagger, [packed])[0][rows]
        chances = tagger.softmax(tagger.dense(vectors, "tags"))
        return Tagged(line, vectors, chances, tagger.dense(vectors, "skills"))


def kinds_of(change: Change, line: Tagged, corrected: Tagged) -> list[str]:
    """The kinds of error that the change may fix, as keys of kinds.toml, the likeliest first."""
    with model.running(ADAPTER, DEPTH) as tagger:
        scores = tagger.dense(describe(tagger, change, line.vectors, corrected.vectors), "kinds")[0]
    return [labels().kinds[at] for at in np.argsort(-scores)]


def pack(prompt: str, lines: Sequence[Sequence[Token]]) -> tuple[Packed, list[list[int]]]:
    """Lays out lines that answer one prompt, each unseen by the others. Also gives the row of each token."""
    pieces, firsts = zip(*map(_pieces, lines), strict=True)
    question = network.tokens("".join(sentences_of(prompt)[-1:]))
    packed = network.pack(question, [], pieces)
    return packed, [[start + 1 + at for at in own] for start, own in zip(packed.starts, firsts, strict=True)]


def run(backend: Backend, batch: Sequence[Packed]) -> list[Array]:
    """A matrix for each sequence, which the heads read."""
    *_, last = network.layers(backend, batch, DEPTH)
    return [(rows - backend.weight("words.centre")) / backend.weight("words.spread") for rows in last]


def describe(backend: Backend, change: Change, before: Array, after: Array) -> Array:
    """One row that stands for a change: its old words and its new ones, or zeros for a side with none."""
    sides = [
        vectors[span.start : span.stop].sum(0) / max(len(span), 1)
        for span, vectors in ((change.old, before), (change.new, after))
    ]
    return backend.stack(sides)[None]


def _pieces(line: Sequence[Token]) -> tuple[list[int], list[int]]:
    """The line's pieces, and where each token and the end start among them.

    Capitals are made standard, so that a verdict does not depend on how a learner types.
    """
    text, starts = "", []
    for token in line:
        word = token.text if token.is_name and not token.text.isupper() else token.word
        text += "" if token.is_mark or not text else " "
        starts.append(len(text))
        text += word.capitalize() if token.opens or word.partition("'")[0] == "i" else word
    encoded = network.tokenizer().encode(text, add_special_tokens=False)
    ids = encoded.ids[: network.LONGEST_CLAIM]
    ends = [end for _, end in encoded.offsets[: len(ids)]]
    return ids, [*np.searchsorted(ends, starts, "right").tolist(), len(ids)]
