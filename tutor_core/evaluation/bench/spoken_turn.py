"""How long a learner waits for the first sound of a reply, against the three steps that must take time."""

import time
from collections.abc import Callable
from functools import partial
from statistics import median
from typing import TypeVar

import numpy as np

from tutor_core.errors import RehearseError
from tutor_core.learner.profile import Learner
from tutor_core.llm.trace import Trace
from tutor_core.practice.actor_prompt import prompt_for
from tutor_core.practice.director import direct
from tutor_core.practice.engine import with_line
from tutor_core.practice.events import Attempt
from tutor_core.practice.guard import spoken_sentences
from tutor_core.practice.scene import replay
from tutor_core.practice.small_actor import PLAIN_END
from tutor_core.records import Frozen
from tutor_core.school.accounts import OWNER
from tutor_core.speech import engines, recogniser, voices
from tutor_core.speech.audio import RATE, samples_of, wav_of
from tutor_core.speech.endpoint import endpoint_for
from tutor_core.use_cases import attempts, learners
from tutor_core.use_cases.conversations import turns, voice
from tutor_core.use_cases.workspace import Workspace

T = TypeVar("T")
SCENARIO = "swap_shift"
SECONDS = 5
# None meets a goal, after which an authored challenge would answer it without the model.
_LINES = (
    "Hello. I am sorry to trouble you, but I really need some help with my work.",
    "Yes, I am very worried, and I did not sleep well because of this work plan.",
    "I looked at the new work plan on the wall, and it made me very unhappy.",
    "Hello there. I hope that you can help me, because I am new in this job.",
    "I am so glad to see you here, because you are always very kind to me.",
)


class Round(Frozen):
    """The timings of one spoken turn, in seconds."""

    transcribe: float
    first_sentence: float
    """Zero if the reply was an authored line. Counting a call that was not made would skew the ratio."""
    speak: float
    first_sound: float

    @property
    def bare(self) -> float:
        return self.transcribe + self.first_sentence + self.speak


class VoiceDelay(Frozen):
    first_sound_vs_bare: float
    """The median of the rounds' ratios."""
    rounds: tuple[Round, ...]


def measure(workspace: Workspace, rounds: int = len(_LINES)) -> VoiceDelay:
    """Times the wait for a reply's first sound, against transcribing, replying and speaking alone.

    It stores nothing. Both sides start with loaded models and a scene that the chat model has read.
    """
    if broken := [part for part in voice.status(workspace) if not part.works]:
        raise RehearseError(f"{broken[0].name}: {broken[0].detail}")
    with workspace.seen_by(OWNER).with_temporary_store() as scratch:
        learner = learners.update(
            scratch, learners.first(scratch), replies="spoken", confirm_transcript=False
        )
        try:
            # The first round is not counted: it pays for the downloads and the loading.
            found = [
                _round(scratch, learner, recording(scratch, _LINES[at % len(_LINES)]))
                for at in range(rounds + 1)
            ][1:]
        finally:
            scratch.jobs.wait()
    ratio = median(one.first_sound / one.bare for one in found)
    return VoiceDelay(first_sound_vs_bare=round(ratio, 2), rounds=tuple(found))


def recording(workspace: Workspace, line: str) -> bytes:
    """The line in a synthetic voice, with silence up to five seconds."""
    samples = samples_of(engines.speak(workspace.settings, line, voices.teacher("american")))
    return wav_of(np.pad(samples, (0, max(SECONDS * RATE - len(samples), 0))))


def _round(workspace: Workspace, learner: Learner, wav: bytes) -> Round:
    settings, samples = workspace.settings, samples_of(wav)
    attempt = turns.start(workspace, learner, SCENARIO)
    workspace.jobs.wait()
    recognise = (
        partial(endpoint_for(settings).recognise, settings.transcription_model)
        if settings.transcription_model
        else partial(recogniser.recognise, settings.whisper_model)
    )
    transcribe, text = _timed(lambda: recognise(samples).text)
    first_sentence, sentence = _timed(_bare_request(workspace, attempt, text))
    speaker = voice.cast_of(attempt.scenario, learner.accent)[attempt.scenario.partner.name]
    speak, _ = _timed(lambda: engines.speak(settings, sentence, speaker))
    # Another request empties the model's cache of this line, which the product must read for itself.
    _bare_request(workspace, attempt, "Something terrible has happened to me.")()
    calls, first_sound = _actor_calls(workspace, attempt), _first_sound(workspace, learner, attempt, wav)
    workspace.jobs.wait()
    first_sentence *= _actor_calls(workspace, attempt) > calls
    return Round(transcribe=transcribe, first_sentence=first_sentence, speak=speak, first_sound=first_sound)


def _bare_request(workspace: Workspace, attempt: Attempt, text: str) -> Callable[[], str]:
    """A function that sends the actor's prompt, built beforehand, and returns the first sentence."""
    scene, gateway = replay(with_line(attempt, text)), attempts.gateway(workspace, attempt)
    partner, capable = scene.scenario.partner, gateway.is_capable("actor")
    view = scene.heard_by(partner)
    prompt = prompt_for(view, direct(view, scene.unanswered[0]), capable, note="")

    def enough(text: str) -> bool:
        return bool(PLAIN_END.search(text)) or len(spoken_sentences(text, partner.name)) > 1

    def ask() -> str:
        answer = gateway.ask("actor", prompt, enough)
        return next(iter(spoken_sentences(answer.text, partner.name)), scene.scenario.opener)

    return ask


def _first_sound(workspace: Workspace, learner: Learner, attempt: Attempt, wav: bytes) -> float:
    """The seconds from a recording to the first clip of the reply, using the practice page's calls."""
    playback = voice.Playback(lines={line.id for line in replay(attempt).lines})
    started = time.perf_counter()
    hearing = voice.hear_in_background(
        workspace,
        attempt,
        wav,
        confirm=False,
        then=partial(voice.read_replies, workspace, attempt, learner, playback),
    )
    while (hearing.job.running or playback.busy) and not playback.clips:
        time.sleep(0.005)
    if not playback.clips:
        raise RehearseError(
            hearing.problem or playback.problem or "The reply failed, so there was no sound to time."
        )
    return round(time.perf_counter() - started, 3)


def _actor_calls(workspace: Workspace, attempt: Attempt) -> int:
    return sum(trace.role == "actor" for trace in workspace.store.find(Trace, attempt.owner, attempt.id))


def _timed(step: Callable[[], T]) -> tuple[float, T]:
    started, result = time.perf_counter(), step()
    return round(time.perf_counter() - started, 3), result
