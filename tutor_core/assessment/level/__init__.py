"""A learner's CEFR level, estimated from their own English with no chat model."""

from tutor_core.assessment.level.estimator import (
    MIN_WORDS,
    Estimate,
    count_words,
    estimate_level,
    without_pasted,
    words_needed,
)
from tutor_core.assessment.level.own_words import own_english, without_repeats

__all__ = [
    "MIN_WORDS",
    "Estimate",
    "count_words",
    "estimate_level",
    "own_english",
    "without_pasted",
    "without_repeats",
    "words_needed",
]
