"""Estimates a level, with a range, from fitted weights."""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files

from tutor_core.assessment.level.features import features
from tutor_core.assessment.level.lexicon import bare_words
from tutor_core.language.cefr import Band, band_of
from tutor_core.records import Frozen

MIN_WORDS = 50


class Estimate(Frozen):
    level: float
    band: Band
    low: float
    high: float
    words: int


class Weights(Frozen):
    intercept: float
    weights: dict[str, float]


def count_words(lines: Sequence[str]) -> int:
    return sum(len(bare_words(line)) for line in lines)


def estimate_level(lines: Sequence[str]) -> Estimate | None:
    found = bare_words(" ".join(lines))
    if len(found) < MIN_WORDS:
        return None
    fitted = _weights()
    score = fitted.intercept + sum(
        fitted.weights.get(name, 0) * value for name, value in features(found).items()
    )
    level = round(min(max(score, 1), 5), 2)
    return Estimate(
        level=level, band=band_of(level), low=max(level - 0.7, 1), high=min(level + 0.7, 5), words=len(found)
    )


@cache
def _weights() -> Weights:
    return Weights.model_validate_json(files(__package__).joinpath("weights.json").read_bytes())
