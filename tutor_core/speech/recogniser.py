"""Speech to text on this machine, with faster-whisper."""

from functools import lru_cache
from pathlib import Path
from statistics import fmean
from typing import Any

from tutor_core.errors import RehearseError
from tutor_core.jobs import OnStep, no_progress, runtime_lock
from tutor_core.speech import whisper_files
from tutor_core.speech.audio import RATE, Samples
from tutor_core.speech.extra import THREADS, require_package
from tutor_core.speech.hearing import Recognised

_RUNNING = runtime_lock()
_WINDOW, _TOKENS_A_SECOND = 30, 10


def load(name: str, on_step: OnStep = no_progress) -> Any:
    """Loads the Whisper model, downloading it first if needed."""
    require_package("faster_whisper")  # Before any download, which would be wasted.
    folder = whisper_files.obtain(name, on_step)
    with _RUNNING:
        return _model(folder)


def recognise(name: str, samples: Samples, on_step: OnStep = no_progress) -> Recognised:
    """Transcribes English speech with Whisper, with a probability for each word."""
    model = load(name, on_step)
    from faster_whisper import BatchedInferencePipeline

    with _RUNNING:
        # This pipeline reads each stretch once. The plain one reads the sound after the last word again,
        # which doubles the wait and invents words. A prompt would make it hear words nobody said.
        found, _ = BatchedInferencePipeline(model).transcribe(
            samples,
            language="en",
            vad_filter=True,
            # Learners pause inside a sentence, and a close cut costs words.
            vad_parameters={"min_silence_duration_ms": 2000, "speech_pad_ms": 1500},
            word_timestamps=True,  # For each word's probability.
            batch_size=1,
            max_new_tokens=round(24 + _TOKENS_A_SECOND * min(len(samples) / RATE, _WINDOW)),
        )
        segments = [*found]
    return Recognised(
        text="".join(segment.text for segment in segments),
        confidence=fmean(one.avg_logprob for one in segments for _ in one.tokens) if segments else None,
        chances=tuple((word.word, word.probability) for segment in segments for word in segment.words),
    )


@lru_cache(maxsize=1)
def _model(folder: Path) -> Any:
    from faster_whisper import WhisperModel

    try:
        return WhisperModel(str(folder), "cpu", compute_type="int8", cpu_threads=THREADS)
    except Exception as error:  # The tokenizer's failures have no narrower class.
        raise RehearseError(
            f"The speech model in {folder} does not load ({error}). Delete it, or set REHEARSE_WHISPER_MODEL."
        ) from None
