"""The level that is shown: a mean of recent attempts, and a band that changes only when several agree."""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from typing import NamedTuple

from tutor_core.language.cefr import Band, band_of, level_of
from tutor_core.learner.results import Result

_RECENT, _FADE, _EDGE = 5, 0.7, 0.49
_ANOTHER_DAY = timedelta(hours=18)


class Standing(NamedTuple):
    level: float
    low: float
    high: float
    band: Band


def standings(results: Sequence[Result]) -> Iterator[Standing]:
    """Yields the learner's level and band after each rated attempt. `results` is oldest first."""
    rated = [(result.at, result.estimate) for result in results if result.estimate]
    band: Band | None = None
    first = 0
    for count, (at, estimate) in enumerate(rated, 1):
        if estimate.is_a_ruling:  # A teacher's word holds at once, and outweighs what came before.
            first, band = count - 1, estimate.band
        window = rated[max(count - _RECENT, first) : count]
        recent = [one for _, one in reversed(window)]
        level = _mean([one.level for one in recent])
        band = band or estimate.band
        if (side := _compare_bands(estimate.band, band)) and side == _compare_bands(band_of(level), band):
            agreeing = [when for when, one in window if _compare_bands(one.band, band) == side]
            # On the first day there is no history to protect, so a second attempt is proof enough.
            enough = 2 if at - rated[0][0] < _ANOTHER_DAY else _RECENT
            if at - agreeing[0] >= _ANOTHER_DAY or len(agreeing) >= enough:
                band = band_of(level)
        # While the band waits for proof, the number waits at its edge.
        level = min(max(level, level_of(band) - _EDGE), level_of(band) + _EDGE)
        low, high = _mean([one.low for one in recent]), _mean([one.high for one in recent])
        yield Standing(level, min(low, level), max(high, level), band)


def _mean(newest_first: Sequence[float]) -> float:
    """A weighted mean, in which newer values count for more."""
    weights = [_FADE**age for age in range(len(newest_first))]
    return sum(weight * value for weight, value in zip(weights, newest_first, strict=True)) / sum(weights)


def _compare_bands(band: Band, of: Band) -> int:
    """1 if `band` is above `of`, -1 if it is below, and 0 if they are the same."""
    return (level_of(band) > level_of(of)) - (level_of(band) < level_of(of))
