"""The level that is shown: a mean of recent attempts, and a band that one day cannot flip."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from tutor_core.language.cefr import Band, band_of, level_of
from tutor_core.learner.results import Result

_RECENT, _FADE = 5, 0.7
_ANOTHER_DAY = timedelta(hours=12)


class Standing(NamedTuple):
    level: float
    low: float
    high: float
    band: Band


def standings(results: Sequence[Result]) -> Iterator[Standing]:
    """Where the learner stood after each rated attempt. `results` is oldest first."""
    rated = [(result.at, result.estimate) for result in results if result.estimate]
    band: Band | None = None
    run: list[datetime] = []  # The latest attempts that all lie on one side of the band.
    side = 0
    for count, (at, estimate) in enumerate(rated, 1):
        recent = [one for _, one in reversed(rated[max(count - _RECENT, 0) : count])]
        level = _mean([one.level for one in recent])
        band = band or estimate.band
        before, side = side, _side(estimate.band, band)
        run = [*run, at] if side == before else [at]
        settling = at - rated[0][0] < _ANOTHER_DAY
        lasting = len(run) >= _RECENT or at - run[0] >= _ANOTHER_DAY or (settling and len(run) > 1)
        if side and lasting and _side(band_of(level), band) == side:
            band, side = band_of(level), 0
        yield Standing(level, _mean([one.low for one in recent]), _mean([one.high for one in recent]), band)


def _mean(newest_first: Sequence[float]) -> float:
    weights = [_FADE**age for age in range(len(newest_first))]
    return sum(weight * value for weight, value in zip(weights, newest_first, strict=True)) / sum(weights)


def _side(band: Band, of: Band) -> int:
    return (level_of(band) > level_of(of)) - (level_of(band) < level_of(of))
