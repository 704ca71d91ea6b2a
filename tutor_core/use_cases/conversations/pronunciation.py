"""Use cases for the sound of a learner's speech: scoring it, and keeping it where the teacher asked."""

from base64 import b64decode, b64encode
from contextlib import suppress

from tutor_core.downloads import DownloadFailed
from tutor_core.errors import RehearseError
from tutor_core.jobs import OnStep, no_progress
from tutor_core.language.transcript import Pronunciation, Speech, refuse_long
from tutor_core.learner.recording import Recording
from tutor_core.practice.events import Attempt
from tutor_core.records import new_id
from tutor_core.speech.audio import LONGEST_OF_A_TALK, Samples, samples_of, wav_of
from tutor_core.speech.hearing import ADVICE
from tutor_core.speech.pronunciation import scores
from tutor_core.speech.spoken_form import sayable
from tutor_core.speech.timing import stretches, without_long_pauses
from tutor_core.translation import N_
from tutor_core.use_cases.permissions import is_self, may_read, require, require_signed_in
from tutor_core.use_cases.workspace import Workspace


def score(
    workspace: Workspace, samples: Samples, text: str, on_step: OnStep = no_progress
) -> Pronunciation | None:
    """How clearly the text was said. None for silence, noise or another sentence. Nothing is stored."""
    require_signed_in(workspace)
    refuse_long(text)
    return scores.score(samples, text, on_step)


def repeat(workspace: Workspace, model: str, wav: bytes, on_step: OnStep = no_progress) -> Pronunciation:
    """Scores a learner's repetition of a word or a line, or raises an error that says why it has no score."""
    if found := score(workspace, samples := samples_of(wav), sayable(model), on_step):
        return found
    raise RehearseError(
        N_("That did not sound like these words. Listen again, then say them.")
        if stretches(samples)
        else ADVICE["silence"]
    )


def scored(workspace: Workspace, speech: Speech, wav: bytes, text: str) -> Speech:
    """A line's speech with its scores, and an id for its sound."""
    found = None
    with suppress(DownloadFailed):  # The line matters more than its score.
        found = score(workspace, samples_of(wav, LONGEST_OF_A_TALK), text)
    return speech.model_copy(update={"pronunciation": found, "recording": new_id()})


def keep(workspace: Workspace, attempt: Attempt, recording_id: str, wav: bytes) -> None:
    """Stores a line's sound, but only in an attempt whose page has said so from the start."""
    require(is_self(workspace, attempt.learner))
    if attempt.recorded:
        sound = b64encode(wav_of(without_long_pauses(samples_of(wav, LONGEST_OF_A_TALK), 1.0))).decode()
        workspace.store.put(Recording(id=recording_id, owner=attempt.learner, attempt=attempt.id, wav=sound))


def kept(workspace: Workspace, attempt: Attempt) -> dict[str, bytes]:
    """The attempt's stored recordings as WAV, by id."""
    require(may_read(workspace, attempt.learner))
    found = workspace.store.find(Recording, attempt.learner, attempt.id) if attempt.recorded else []
    return {one.id: b64decode(one.wav) for one in found}
