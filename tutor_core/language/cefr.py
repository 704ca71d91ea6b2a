"""The CEFR scale, as bands and as a number from 1 (A1) to 5 (C1)."""

from typing import Literal, get_args

Band = Literal["A1", "A2", "B1", "B2", "C1"]
BANDS: tuple[Band, ...] = get_args(Band)
NAMED_BANDS: dict[str, Band] = {"beginner": "A2", "intermediate": "B1", "advanced": "C1"}
MAX_WORDS: dict[Band, int] = {"A1": 25, "A2": 35, "B1": 45, "B2": 55, "C1": 55}
"""The most words in one line that a character says."""


def level_of(band: Band) -> int:
    return BANDS.index(band) + 1


def band_of(level: float) -> Band:
    return BANDS[min(max(int(level + 0.5), 1), len(BANDS)) - 1]
