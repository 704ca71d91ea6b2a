"""Estimates a level and its range, or declines when there is too little English."""

import math
from collections.abc import Sequence

from tutor_core.assessment.level.features import WINDOW, features
from tutor_core.assessment.level.lexicon import rated_words
from tutor_core.assessment.level.weights import along, fitted
from tutor_core.language.cefr import BANDS, Band, band_of
from tutor_core.records import Frozen

MIN_WORDS = WINDOW


class Estimate(Frozen):
    """A learner's estimated level, with its likely range.

    From 1 (A1) to 5 (C1). The range from `low` to `high` is fitted to hold the true level 4 times in 5.
    """

    level: float
    band: Band
    low: float
    high: float
    words: int


def count_words(lines: Sequence[str]) -> int:
    return len(rated_words(lines))


def estimate_level(lines: Sequence[str]) -> Estimate | None:
    """Estimates the level of the lines, or returns None if they have fewer than MIN_WORDS words.

    Pass them through `own_english` first.
    """
    found = rated_words(lines)
    if len(found) < MIN_WORDS:
        return None
    weights = fitted()
    level = round(weights.scorer.score(features(found)).level(weights.level_by_proficiency), 2)
    ratio = along(weights.ratio_by_words, len(found)) ** math.sqrt(level)
    return Estimate(
        level=level,
        band=band_of(level),
        low=round(max(level / ratio, 1), 2),
        high=round(min(level * ratio, len(BANDS)), 2),
        words=len(found),
    )
