"""When someone is speaking in a recording.

It is measured in the sound itself: Whisper stretches its word times over the pauses, and some endpoints give none.
"""

from collections.abc import Sequence

import numpy as np
import onnxruntime

from tutor_core.jobs import runtime_lock
from tutor_core.speech.audio import RATE, Samples

Stretch = tuple[float, float]
"""Its start and its end, in seconds."""
SHORTEST_PAUSE = 0.3
_SHORTEST_SOUND = 0.1
_FRAME = 0.02
_RUNNING = runtime_lock()


def stretches(samples: Samples) -> list[Stretch]:
    """The start and end of each stretch of speech between pauses. Silence and steady noise have none."""
    if len(samples) < RATE * _SHORTEST_SOUND:
        return []
    try:
        return _by_voice_filter(samples)
    except (ImportError, OSError):  # An endpoint can serve without the extra.
        return _by_loudness(samples)


def without_long_pauses(samples: Samples, margin: float, voiced: Sequence[Stretch] = ()) -> Samples:
    """The speech, with `margin` seconds of the silence on each side of it. Empty if nobody speaks."""
    kept = np.zeros(len(samples), bool)
    for start, end in voiced or stretches(samples):
        kept[max(round((start - margin) * RATE), 0) : round((end + margin) * RATE)] = True
    return samples[kept]


def _by_voice_filter(samples: Samples) -> list[Stretch]:
    with _RUNNING:
        from faster_whisper.vad import VadOptions, get_speech_timestamps

        onnxruntime.disable_telemetry_events()
        options = VadOptions(
            min_speech_duration_ms=round(1000 * _SHORTEST_SOUND),
            min_silence_duration_ms=round(1000 * SHORTEST_PAUSE),
            speech_pad_ms=0,
        )
        return [(one["start"] / RATE, one["end"] / RATE) for one in get_speech_timestamps(samples, options)]


def _by_loudness(samples: Samples) -> list[Stretch]:
    size = round(RATE * _FRAME)
    loudness = samples[: len(samples) // size * size].reshape(-1, size).std(axis=1)
    floor = max(3 * np.percentile(loudness, 5), loudness.max() / 20, 0.003)
    found: list[Stretch] = []
    for start in (np.flatnonzero(loudness > floor) * _FRAME).tolist():
        joined = bool(found) and start - found[-1][1] < SHORTEST_PAUSE
        found.append((found.pop()[0] if joined else start, start + _FRAME))
    return [(start, end) for start, end in found if end - start >= _SHORTEST_SOUND]
