"""Chooses what hears and what speaks, this machine or an endpoint, and says so in plain words."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from tutor_core.errors import RehearseError
from tutor_core.jobs import OnStep, no_progress
from tutor_core.records import Frozen
from tutor_core.settings import Settings
from tutor_core.speech import recogniser, synthesiser, voices, whisper_files
from tutor_core.speech.audio import LONGEST, RATE, samples_of
from tutor_core.speech.endpoint import endpoint_for
from tutor_core.speech.extra import INSTALL, installed, require_package
from tutor_core.speech.hearing import Heard, hear
from tutor_core.speech.pronunciation import acoustics
from tutor_core.speech.voices import Voice
from tutor_core.translation import N_

_NO_EXTRA = N_("Off, because the voice extra is not installed.") + f" {INSTALL}"


class Part(Frozen):
    """The status of speech to text, or of text to speech."""

    name: str
    works: bool
    detail: str
    """What serves it, or what is missing and how to get it."""
    sends: str = ""
    """What leaves the machine, if anything does."""
    wrong: bool = False
    """A setting needs fixing. Merely lacking the extra is not wrong."""


def can_hear(settings: Settings) -> bool:
    return bool(settings.transcription_model) or installed("faster_whisper")


def can_speak(settings: Settings) -> bool:
    return bool(settings.voice_model) or installed("piper")


def transcribe(
    settings: Settings, wav: bytes, on_step: OnStep = no_progress, longest: int = LONGEST
) -> Heard:
    """Turns a recording into text and timing, at the endpoint if one is set or else on this machine."""
    if not can_hear(settings):
        raise RehearseError(f"Speech to text needs the voice extra. {INSTALL}")
    if model := settings.transcription_model:
        return hear(samples_of(wav, longest), partial(endpoint_for(settings).recognise, model))
    return hear(
        samples_of(wav, longest), partial(recogniser.recognise, settings.whisper_model, on_step=on_step)
    )


def speak(settings: Settings, sentence: str, voice: Voice, on_step: OnStep = no_progress) -> bytes:
    """Reads a sentence aloud as WAV bytes, at the endpoint if one is set or else on this machine."""
    if model := settings.voice_model:
        return endpoint_for(settings).speak(model, sentence, voice)
    return synthesiser.speak(sentence, voice, on_step)


def warm_up(settings: Settings, wanted: Sequence[Voice]) -> None:
    """Loads the speech models that are already on disk. It starts no download."""
    for model in {voice.model for voice in wanted if not settings.voice_model}:
        if synthesiser.on_disk(model):
            synthesiser.load(model)
    if not settings.transcription_model and whisper_files.on_disk(settings.whisper_model):
        recogniser.load(settings.whisper_model)
    acoustics.load()


def describe(settings: Settings, probe: bool = False) -> list[Part]:
    """The status of speech to text and text to speech. `probe` also tries each endpoint or package."""
    parts = []
    for name, works, how in (
        (N_("Speech to text"), can_hear(settings), _describe_recogniser),
        (N_("Text to speech"), can_speak(settings), _describe_synthesiser),
    ):
        try:
            detail, sends = how(settings, probe) if works else (_NO_EXTRA, "")
            parts.append(Part(name=name, works=works, detail=detail, sends=sends))
        except RehearseError as error:
            parts.append(Part(name=name, works=False, detail=str(error), wrong=True))
    return parts


def _describe_recogniser(settings: Settings, probe: bool) -> tuple[str, str]:
    if model := settings.transcription_model:
        if probe:
            endpoint_for(settings).recognise(model, np.zeros(RATE, np.float32))
        host = endpoint_for(settings).host
        sends = (
            N_("Recordings go to {host}, with everything that is said in them, names too.", host=host)
            if host
            else ""
        )
        return f"{model} at {host or 'an endpoint on this computer'}.", sends
    if probe:
        require_package("faster_whisper")
    state = (
        "It is downloaded." if whisper_files.on_disk(settings.whisper_model) else "It downloads on first use."
    )
    return f"{settings.whisper_model}, on this computer. {state}", ""


def _describe_synthesiser(settings: Settings, probe: bool) -> tuple[str, str]:
    if model := settings.voice_model:
        if probe:
            endpoint_for(settings).speak(model, "Hello.", voices.teacher("american"))
        host = endpoint_for(settings).host
        sends = (
            N_("Text to be read aloud goes to {host}, without learners' names or contact details.", host=host)
            if host
            else ""
        )
        return f"{model} at {host or 'an endpoint on this computer'}.", sends
    if probe:
        require_package("piper.espeakbridge")
    models = (voices.LJSPEECH, voices.JOHN, voices.CORI)
    here = sum(map(synthesiser.on_disk, models))
    state = "Its voices are downloaded." if here == len(models) else "Each voice downloads on first use."
    return f"Piper (GPL-3.0), on this computer. {state}", ""
