"""Turns a recording's measures into scores from 0 to 10, with weights that were fitted to human raters."""

from functools import cache
from pathlib import Path

import numpy as np

from tutor_core.jobs import OnStep, no_progress
from tutor_core.language.transcript import Pronunciation, WordScore
from tutor_core.records import Frozen
from tutor_core.speech.audio import Samples
from tutor_core.speech.pronunciation.acoustics import letters_heard
from tutor_core.speech.pronunciation.measures import Measures, Numbers, measure
from tutor_core.speech.timing import without_long_pauses

WEIGHTS = Path(__file__).with_name("weights.json")
MARGIN = 0.5
"""The seconds of a pause that are kept on each side of speech."""


class Linear(Frozen):
    """A linear model. A measure is held within the range that it was fitted on."""

    least: tuple[float, ...]
    most: tuple[float, ...]
    weights: tuple[float, ...]
    bias: float

    def __call__(self, measures: Numbers) -> float:
        return float(measures.clip(self.least, self.most) @ np.array(self.weights)) + self.bias


class Weights(Frozen):
    credit: str = ""
    word: Linear
    sentence: Linear
    other_text: Linear
    """Above 0, the recording is of another text."""


def score(samples: Samples, text: str, on_step: OnStep = no_progress) -> Pronunciation | None:
    """How clearly the text was said. None for silence, noise or another sentence."""
    speech = without_long_pauses(samples, MARGIN)
    found = measure(letters_heard(speech, on_step), text.split()) if len(speech) else None
    return found and scored(found, text, _weights())


def scored(found: Measures, text: str, weights: Weights) -> Pronunciation | None:
    if weights.other_text(found.fit) > 0:
        return None
    own = {place: _out_of_ten(weights.word(measures)) for place, measures in found.words.items()}
    return Pronunciation(
        score=_out_of_ten(weights.sentence(found.sentence)),
        words=tuple(WordScore(word=word, score=own.get(place)) for place, word in enumerate(text.split())),
    )


def _out_of_ten(value: float) -> float:
    return round(min(max(value, 0), 10), 1)


@cache
def _weights() -> Weights:
    return Weights.model_validate_json(WEIGHTS.read_bytes())
