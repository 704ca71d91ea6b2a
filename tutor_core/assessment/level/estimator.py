"""Estimates a level and its range, or declines when there is too little English.

The estimate is a linear model over the error tagger's reading of the words, without capitals or punctuation.
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from tutor_core.assessment.corrections import tagger
from tutor_core.assessment.corrections.tokens import tokenise
from tutor_core.assessment.level.lexicon import rated_words, spell_out
from tutor_core.language.cefr import BANDS, Band, band_of, level_of
from tutor_core.language.words import word_level
from tutor_core.records import Frozen

MIN_WORDS = 50
WEIGHTS = Path(__file__).with_name("weights.json")
_LONG_LINE, _HARD_SHARE, _FAR_ABOVE, _BROKEN = 12, 0.2, 1.5, 0.5


class Estimate(Frozen):
    """A learner's estimated level, with its likely range.

    From 1 (A1) to 5 (C1). The range from `low` to `high` is fitted to hold the true level 4 times in 5.
    """

    level: float
    band: Band
    low: float
    high: float
    words: int

    @property
    def is_a_ruling(self) -> bool:
        """A teacher's level has no range."""
        return self.low == self.high


class Weights(Frozen):
    format: Literal[2] = 2
    credit: str
    margin_by_words: dict[int, float]
    """How far the range reaches on each side of the level."""
    intercept: float
    weights: tuple[float, ...]


def count_words(lines: Sequence[str]) -> int:
    return len(rated_words(lines))


def words_needed(lines: Sequence[str]) -> int:
    """How many more words a level needs. Pasted lines do not count."""
    return max(MIN_WORDS - count_words(without_pasted(lines)), 0)


def estimate_level(lines: Sequence[str]) -> Estimate | None:
    """Estimates the level of the lines, or returns None if they have fewer than MIN_WORDS words.

    Pass them through `own_english` first.
    """
    found = rated_words(without_pasted(lines))
    if len(found) < MIN_WORDS:
        return None
    level, margins = round(_level(found), 2), fitted().margin_by_words
    margin = float(np.interp(len(found), [*margins], [*margins.values()]))
    return Estimate(
        level=level,
        band=band_of(level),
        low=round(max(level - margin, 1), 2),
        high=round(min(level + margin, len(BANDS)), 2),
        words=len(found),
    )


def passages(found: Sequence[str]) -> NDArray[np.float32]:
    """A row of numbers for each passage of about MIN_WORDS words. The model reads their mean."""
    parts = np.array_split(spell_out(found), max(round(len(found) / MIN_WORDS), 1))
    return np.array([tagger.tag("", tokenise(" ".join(part))).vectors.mean(0) for part in parts])


@cache
def fitted() -> Weights:
    return Weights.model_validate_json(WEIGHTS.read_bytes())


def _level(found: Sequence[str]) -> float:
    return float(np.clip(passages(found).mean(0) @ fitted().weights + fitted().intercept, 1, len(BANDS)))


def _is_bookish(line: str) -> bool:
    """Whether it is long and full of words from B1 up. One line is too little to judge by its level alone."""
    found = rated_words([line])
    hard = sum((word_level(word) or 0) >= level_of("B1") for word in found)
    return len(found) >= _LONG_LINE and hard >= _HARD_SHARE * len(found)


def without_pasted(lines: Sequence[str]) -> list[str]:
    """The lines, less bookish and faultless ones that are far above the rest, if most of the rest are broken."""
    if count_words(lines) < MIN_WORDS or not any(map(_is_bookish, lines)):
        return [*lines]
    is_broken = {line: tagger.tag("", tokenise(line)).worst_doubt > _BROKEN for line in lines}
    long = [line for line in lines if _is_bookish(line) and not is_broken[line]]
    rest = [line for line in lines if line not in long]
    if not (long and rated_words(rest) and 2 * sum(is_broken[line] for line in rest) >= len(rest)):
        return [*lines]
    ceiling = _level(rated_words(rest)) + _FAR_ABOVE
    return [line for line in lines if line in rest or _level(rated_words([line])) < ceiling]
