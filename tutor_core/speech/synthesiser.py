"""Text to speech on this machine, with Piper."""

import json
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import onnxruntime

from tutor_core.downloads import fetch, is_downloaded
from tutor_core.errors import RehearseError
from tutor_core.jobs import OnStep, no_progress, runtime_lock
from tutor_core.speech.audio import wav_of
from tutor_core.speech.extra import THREADS, require_package
from tutor_core.speech.voices import Voice
from tutor_core.translation import N_

if TYPE_CHECKING:
    from piper import PiperVoice

REPO = "rhasspy/piper-voices"
_BREATH = 0.2
_RUNNING = runtime_lock()


def on_disk(model: str) -> bool:
    return all(is_downloaded(REPO, model + ending) for ending in (".onnx.json", ".onnx"))


def load(model: str, on_step: OnStep = no_progress) -> "PiperVoice":
    """Loads a Piper voice, downloading it first if needed."""
    require_package("piper.espeakbridge")  # Before any download, which would be wasted.
    config = fetch(REPO, f"{model}.onnx.json")
    weights = fetch(
        REPO, f"{model}.onnx", lambda done, total: on_step(N_("Downloading a voice"), done / (total or 1))
    )
    with _RUNNING:
        return _voice(config, weights)


def speak(sentence: str, voice: Voice, on_step: OnStep = no_progress) -> bytes:
    """Reads a sentence aloud with Piper, and returns WAV bytes that end in a short pause."""
    speaker = load(voice.model, on_step)
    from piper import SynthesisConfig

    # Played at another sample rate, the pitch moves and so does the pace, which the model makes up for.
    style = SynthesisConfig(length_scale=speaker.config.length_scale * voice.pitch / voice.pace, volume=0.9)
    rate = round(speaker.config.sample_rate * voice.pitch)
    with _RUNNING:
        parts = [chunk.audio_float_array for chunk in speaker.synthesize(sentence, style)]
    return wav_of(np.concatenate([*parts, np.zeros(round(rate * _BREATH / voice.pace), np.float32)]), rate)


@cache
def _voice(config: Path, weights: Path) -> "PiperVoice":
    from piper import PiperConfig, PiperVoice

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = THREADS
    # The chat model needs the cores.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    onnxruntime.disable_telemetry_events()
    try:
        session = onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])
        return PiperVoice(session, PiperConfig.from_dict(json.loads(config.read_bytes())))
    except Exception:  # The runtime's failures share no narrower class.
        raise RehearseError(f"The voice in {weights.parent} is damaged. Delete that folder.") from None
