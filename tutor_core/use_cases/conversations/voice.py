"""Use cases for voice. A recording is held in memory, and stored only where the teacher asked to hear it."""

import re
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from tutor_core.downloads import DownloadFailed
from tutor_core.errors import RehearseError
from tutor_core.jobs import UNEXPECTED, Job, OnStep, no_progress
from tutor_core.language.transcript import NARRATOR, refuse_long
from tutor_core.learner.profile import Learner
from tutor_core.llm.mask import CONTACT
from tutor_core.practice.events import Attempt, Line
from tutor_core.practice.scene import Scene, all_lines, replay
from tutor_core.records import new_id
from tutor_core.scenario.schema import Scenario
from tutor_core.speech import engines, voices
from tutor_core.speech.audio import LONGEST, LONGEST_OF_A_TALK
from tutor_core.speech.engines import Part
from tutor_core.speech.hearing import ADVICE, Heard, speech_for
from tutor_core.speech.pronunciation import acoustics
from tutor_core.speech.spoken_form import aloud
from tutor_core.speech.voices import Accent, Voice
from tutor_core.translation import N_
from tutor_core.use_cases import attempts, learners
from tutor_core.use_cases.conversations import pronunciation, turns
from tutor_core.use_cases.permissions import is_self, may_read, require, require_admin, require_signed_in
from tutor_core.use_cases.workspace import Workspace

_GLANCE = 0.02


@dataclass
class Hearing:
    """The progress of one recording as it is transcribed and sent."""

    confirm: bool
    """Whether the transcript waits for the learner. It can be turned on until the transcript is ready."""
    wav: bytes = field(repr=False)
    sent: dict[str, bytes] = field(default_factory=dict, repr=False)
    """Gets the sound under its id once it is a line, so that the caller can play it again."""
    id: str = field(default_factory=new_id)
    job: Job = field(default_factory=Job)
    heard: Heard | None = None
    """A transcript that waits for the learner to confirm it."""
    problem: str | None = None


@dataclass
class Playback:
    """The audio that is being read aloud to one listener. A page plays `clips` in order, as they come."""

    id: str = field(default_factory=new_id)
    begun: float = field(default_factory=time.time)
    job: Job | None = None
    clips: list[bytes] = field(default_factory=list)
    """A WAV for each sentence."""
    problem: str | None = None
    lines: set[str] = field(default_factory=set)
    """The ids of the lines that need no more reading aloud."""
    turns: int = 0
    """How often it has been started."""

    @property
    def busy(self) -> bool:
        return bool(self.job and self.job.running)

    def stop(self) -> None:
        if self.job:
            self.job.cancelled = True


def status(workspace: Workspace) -> list[Part]:
    """Describes speech to text, then text to speech: the engine, what is missing, and what is sent out."""
    return engines.describe(workspace.settings)


def try_out(workspace: Workspace) -> list[Part]:
    """As `status`, after trying each endpoint and importing each package. It starts no download."""
    require_admin(workspace)
    return engines.describe(workspace.settings, probe=True)


def transcribe(workspace: Workspace, wav: bytes, on_step: OnStep = no_progress) -> Heard:
    require_signed_in(workspace)
    return engines.transcribe(workspace.settings, wav, on_step)


def hear_in_background(
    workspace: Workspace,
    attempt: Attempt,
    wav: bytes,
    confirm: bool,
    to: str = "",
    then: Callable[[], object] | None = None,
    sent: dict[str, bytes] | None = None,
) -> Hearing:
    """Transcribes a recording as a job. Unless it is to be confirmed, sends the line and calls `then`."""
    require(is_self(workspace, attempt.learner))
    hearing = Hearing(confirm, wav, {} if sent is None else sent)

    def work(job: Job) -> None:
        try:
            longest = LONGEST_OF_A_TALK if replay(attempt).awaits_talk else LONGEST
            heard = engines.transcribe(workspace.settings, wav, job.show, longest)
            if heard.trouble:
                raise RehearseError(ADVICE[heard.trouble])
            with suppress(DownloadFailed):  # The line then has no score.
                acoustics.download(job.show)
            job.show("")
            hearing.heard = heard  # Also if sending fails, so that it need not be said again.
            if not hearing.confirm:
                send(workspace, attempt, hearing, heard.text, to)
                if then:
                    then()
        except RehearseError as error:
            hearing.problem = str(error)

    hearing.job = workspace.jobs.start(f"hear/{attempt.learner}/{attempt.id}/{hearing.id}", work)
    return hearing


def send(workspace: Workspace, attempt: Attempt, hearing: Hearing, text: str, to: str = "") -> Attempt:
    """Says a spoken line and starts its reply. `text` is the transcript as the learner left it."""
    if not hearing.heard:
        raise RehearseError(N_("That recording has been sent already."))
    if speech := speech_for(hearing.heard, text):
        speech = pronunciation.scored(workspace, speech, hearing.wav, text)
    said = turns.say(workspace, attempt, text, speech, to)
    hearing.heard = hearing.problem = None
    turns.answer_in_background(workspace, said, retry=True)
    if speech and speech.recording:
        hearing.sent[speech.recording] = hearing.wav
        pronunciation.keep(workspace, said, speech.recording, hearing.wav)
    return said


def read_text(workspace: Workspace, learner: Learner, playback: Playback, text: str, attempt_id: str) -> None:
    """Starts reading aloud a word, a correction or a line to repeat, from that attempt."""
    require(may_read(workspace, learner.id))
    refuse_long(text)
    voice = voices.teacher(learner.accent).at(learner.slow_speech)
    private = [*learners.hidden_names([learner]), CONTACT.pattern]
    for attempt in attempts.found(workspace, learner.id, [attempt_id]):
        private += _private(workspace, attempt)
    sentences = _sentences(workspace, text, private)
    _start(workspace, learner, playback, partial(_add, workspace, playback, sentences, voice))


def read_again(
    workspace: Workspace, attempt: Attempt, learner: Learner, playback: Playback, line_id: str
) -> None:
    """Starts reading aloud one line of the attempt that the learner did not say themselves."""
    require(is_self(workspace, attempt.learner))
    line = next((one for one in replay(attempt).lines if one.id == line_id and not one.by_learner), None)
    if line is None:
        raise RehearseError("That line is not in this conversation.")
    sentences = _sentences(workspace, line.text, _private(workspace, attempt))
    voice = _voice(attempt, learner, line.speaker)
    _start(workspace, learner, playback, partial(_add, workspace, playback, sentences, voice))


def read_replies(workspace: Workspace, attempt: Attempt, learner: Learner, playback: Playback) -> None:
    """Starts reading aloud the new lines, and each sentence of a coming reply once it passes the guard."""
    require(is_self(workspace, attempt.learner))

    def work(job: Job) -> None:
        said: set[tuple[str, int, str]] = set()

        def read(speaker: str, text: str, now: Attempt) -> None:
            parts = [
                (speaker, *part) for part in enumerate(_sentences(workspace, text, _private(workspace, now)))
            ]
            fresh = [part[2] for part in parts if part not in said]
            said.update(parts)
            _add(workspace, playback, fresh, _voice(now, learner, speaker), job)

        while True:
            reply = replying(workspace, attempt)
            arriving = _arriving(reply)  # Before the stored lines, so that none falls between the two.
            now = attempts.latest(workspace, attempt)
            for line in unread(now, replay(now), playback):
                playback.lines.add(line.id)
                read(line.speaker, line.text, now)
            if arriving is None:
                return
            read(*arriving, now)
            while _arriving(reply) == arriving:
                job.show("")
                time.sleep(_GLANCE)

    _start(workspace, learner, playback, work)


def replying(workspace: Workspace, attempt: Attempt) -> Job | None:
    job = workspace.jobs.get(f"reply/{attempt.learner}/{attempt.id}")
    return job if job and job.running else None


def unread(attempt: Attempt, scene: Scene, playback: Playback) -> list[Line]:
    return [one for one in scene.lines if one.id not in playback.lines and plays_itself(attempt, one)]


def plays_itself(attempt: Attempt, line: Line) -> bool:
    """Whether a line is read aloud unasked. A private one in a shared scene is not: classmates may hear."""
    return not line.by_learner and not (attempt.is_shared and line.channel == "private")


def cast_of(scenario: Scenario, accent: Accent) -> dict[str, Voice]:
    roles = {one.name: one.role for one in scenario.cast}
    return voices.cast(
        roles | {NARRATOR: "", scenario.learner_name: roles.get(scenario.learner_name, "")}, accent
    )


def warm_up(workspace: Workspace, attempt: Attempt, learner: Learner) -> Job:
    """Loads the speech models while the learner is still reading the brief."""

    def work(job: Job) -> None:
        given = cast_of(attempt.scenario, learner.accent)
        with suppress(RehearseError):  # The real call will report whatever is wrong.
            engines.warm_up(workspace.settings, [given[one.name] for one in attempt.scenario.cast])

    return workspace.jobs.start(f"warm/voice/{attempt.id}", work)


def _arriving(reply: Job | None) -> tuple[str, str] | None:
    return (reply.label, reply.text) if reply and reply.running else None


def _start(workspace: Workspace, learner: Learner, playback: Playback, read: Callable[[Job], None]) -> None:
    def work(job: Job) -> None:
        try:
            read(job)
        except RehearseError as error:
            playback.problem = str(error)
        except Exception:  # Any problem stops a page from starting the playback over and over.
            playback.problem = UNEXPECTED
            raise

    playback.turns += 1
    playback.job = workspace.jobs.start(f"read/{learner.id}/{playback.id}", work)


def _sentences(workspace: Workspace, text: str, private: Sequence[str]) -> list[str]:
    """Splits text into sentences to speak. Private details are left out if an endpoint will speak them."""
    return aloud(text, private if workspace.settings.voice_model else ())


def _add(workspace: Workspace, playback: Playback, sentences: Iterable[str], voice: Voice, job: Job) -> None:
    for sentence in sentences:
        playback.clips.append(engines.speak(workspace.settings, sentence, voice, job.show))
        job.show("")


def _voice(attempt: Attempt, learner: Learner, speaker: str) -> Voice:
    given = cast_of(attempt.scenario, learner.accent)
    return given.get(speaker, given[NARRATOR]).at(learner.slow_speech)


def _private(workspace: Workspace, attempt: Attempt) -> list[str]:
    """Patterns for the players' names, and the names and contact details that they gave, but not the scenario's own."""
    given = [found for line in all_lines(attempt) if line.by_learner for found in CONTACT.findall(line.text)]
    gateway = attempts.gateway(workspace, attempt)
    others = gateway.others_in(" ".join(line.text for line in all_lines(attempt) if line.by_learner))
    return [*gateway.names, *others, *map(re.escape, given)]
