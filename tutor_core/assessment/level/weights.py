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
    fluent: float
    """The chance that the wording is a fluent speaker's."""

    def level(self, by_proficiency: Curve) -> float:
        """Proficiency alone marks down plain service talk, which in the interviews comes mostly from beginners."""
        level = along(by_proficiency, self.proficiency)
        return level + self.fluent * max(FLUENT_LEVEL - level, 0)


class Scorer(Frozen):
    """Two linear models over the same features. Each pair of numbers is in the order of `Scores`."""

    intercepts: tuple[float, float]
    weights: dict[str, tuple[float, float]]

    def score(self, features: Mapping[str, float]) -> Scores:
        proficiency, log_odds = self.intercepts
        for name, value in features.items():
            first, second = self.weights.get(name, (0, 0))
            proficiency += first * value
            log_odds += second * value
        return Scores(proficiency, 1 / (1 + math.exp(-log_odds)))


class Weights(Frozen):
    format: Literal[1] = 1
    credit: tuple[str, ...]
    terms: str
    level_by_proficiency: Curve
    ratio_by_words: Curve
    """The range runs from the level divided by this ratio to the level multiplied by it."""
    scorer: Scorer


def along(curve: Curve, at: float) -> float:
    return float(np.interp(at, [x for x, _ in curve], [y for _, y in curve]))


@cache
def fitted() -> Weights:
    return Weights.model_validate_json(files(__package__).joinpath(FILE_NAME).read_bytes())
