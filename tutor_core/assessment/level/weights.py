"""The fitted numbers, and how they turn features into a level."""

import math
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Literal, NamedTuple

import numpy as np

from tutor_core.records import Frozen

FILE_NAME = "weights.json"
FLUENT_LEVEL = 4.0

Curve = tuple[tuple[float, float], ...]
"""Points to join with straight lines. The curve is flat beyond its ends."""


class Scores(NamedTuple):
    proficiency: float
    """The logarithm of the rank that an examiner would give."""
    fluent: float
    """The log odds that the choice of words is a fluent speaker's."""
    accurate: float
    """The log odds that small words and endings are in place."""

    def level(self, by_proficiency: Curve) -> float:
        """Combines the three scores into a level from 1 to 5."""
        # Proficiency alone marks down plain service talk, which examiners mostly ask of beginners.
        level = along(by_proficiency, self.proficiency)
        return level + _chance(self.fluent) * _chance(self.accurate) * max(FLUENT_LEVEL - level, 0)


class Scorer(Frozen):
    """Three linear models over the same features."""

    intercepts: Scores
    weights: dict[str, Scores]

    def score(self, features: Mapping[str, float]) -> Scores:
        total = np.array(self.intercepts)
        for name in sorted(features.keys() & self.weights.keys()):
            total += np.multiply(self.weights[name], features[name])
        return Scores(*total.tolist())


class Weights(Frozen):
    format: Literal[1] = 1
    credit: tuple[str, ...]
    terms: str
    columns: tuple[str, ...] = Scores._fields
    level_by_proficiency: Curve
    ratio_by_words: Curve
    """At level 1, the range is the level divided and multiplied by this ratio. Higher up it is wider."""
    scorer: Scorer


def along(curve: Curve, at: float) -> float:
    """The curve's value at this point."""
    return float(np.interp(at, [x for x, _ in curve], [y for _, y in curve]))


def _chance(log_odds: float) -> float:
    return (1 + math.tanh(log_odds / 2)) / 2


@cache
def fitted() -> Weights:
    return Weights.model_validate_json(files(__package__).joinpath(FILE_NAME).read_bytes())
