"""Speaking: a recording on its way to being a line, and the transcript that the learner may fix."""

from functools import partial

import streamlit as st

from studio.parts import listening, literal, recordings, voice_clarity, voice_player
from studio.parts.callbacks import fragment
from studio.parts.language import _, retold
from tutor_core.errors import RehearseError
from tutor_core.learner.profile import Learner
from tutor_core.practice.events import Attempt
from tutor_core.speech.hearing import Heard
from tutor_core.use_cases.conversations import voice
from tutor_core.use_cases.conversations.voice import Hearing
from tutor_core.use_cases.workspace import Workspace


def take(workspace: Workspace, attempt: Attempt, learner: Learner, wav: bytes, to: str) -> None:
    """From the chat box's callback, which runs once for a recording however often the page does."""
    read = partial(voice.read_replies, workspace, attempt, learner, voice_player.restart(attempt.id))
    then = read if listening.reads_aloud(workspace, attempt, learner) else None
    st.session_state["hearing"] = voice.hear_in_background(
        workspace, attempt, wav, learner.confirm_transcript, to, then, recordings.held()
    )


def is_transcribing() -> bool:
    """Until the page has seen the job end, since the attempt that it holds may be from before that."""
    hearing = st.session_state.get("hearing")
    return bool(hearing and hearing.id != st.session_state.get("heard"))


def is_under_way() -> bool:
    """Whether a recording is being transcribed, or its transcript waits for the learner."""
    return is_transcribing() or bool((hearing := st.session_state.get("hearing")) and hearing.heard)


def expecting() -> bool:
    """Whether a recording is about to be sent and answered."""
    return is_transcribing() and not st.session_state["hearing"].confirm


def line_typed(attempt: Attempt) -> None:
    """The learner has moved on from what was playing, and from advice about their last recording."""
    voice_player.restart(attempt.id)
    if is_transcribing():
        st.session_state["hearing"].confirm = True  # Or it would be sent late, out of its place.
    else:
        _forget()


def _forget() -> None:
    st.session_state.pop("hearing", None)


def draw(workspace: Workspace, attempt: Attempt) -> None:
    hearing: Hearing | None = st.session_state.get("hearing")
    if hearing is None:
        return
    if is_transcribing():
        _waiting(hearing)
        return
    if problem := hearing.problem or hearing.job.error:
        literal.notice(retold(problem), "warning")
    if hearing.heard:
        _confirm(workspace, attempt, hearing, hearing.heard)


@fragment(run_every=0.25)
def _waiting(hearing: Hearing) -> None:
    if not (job := hearing.job).running:
        st.session_state["heard"] = hearing.id
        st.rerun()
    if job.text:
        st.progress(
            min(job.share, 1.0),
            f"{retold(job.text)}… " + _("This happens only once. You can write while you wait."),
        )
    else:
        st.caption(":material/graphic_eq: " + _("Listening to your recording…"))


def _confirm(workspace: Workspace, attempt: Attempt, hearing: Hearing, heard: Heard) -> None:
    key = f"transcript/{hearing.id}"

    def send() -> None:
        if not hearing.heard:  # A double click.
            return
        try:
            to = st.session_state.get("channel") or ""
            voice.send(workspace, attempt, hearing, st.session_state[key], to)
        except RehearseError as error:
            hearing.problem = str(error)
        else:
            voice_player.restart(attempt.id)

    with st.form(f"confirm/{hearing.id}"):
        st.text_area(_("We heard this. Fix any word that you did not say."), heard.text, "content", key=key)
        voice_clarity.doubted(heard.speech)
        with st.container(horizontal=True):
            st.form_submit_button(_("Send"), type="primary", on_click=send, icon=":material/send:")
            st.form_submit_button(_("Throw it away"), on_click=_forget)
