"""Hands-free talk: the browser finds the end of each spoken line, and the reply is read aloud."""

from base64 import b64decode
from pathlib import Path

import streamlit as st

from studio.parts import voice_input
from studio.parts.callbacks import callback
from studio.parts.language import _
from tutor_core.learner.profile import Learner
from tutor_core.practice.events import Attempt
from tutor_core.practice.scene import Scene
from tutor_core.use_cases.workspace import Workspace

_SCRIPT = Path(__file__).with_suffix(".js").read_text("utf-8")


def as_set(learner: Learner) -> Learner:
    """The learner with the preferences that need no taps, if hands-free is on."""
    if not st.session_state.get("hands_free"):
        return learner
    replies = "spoken" if learner.replies == "text" else learner.replies
    return learner.model_copy(update={"replies": replies, "confirm_transcript": False})


def draw(workspace: Workspace, attempt: Attempt, scene: Scene, learner: Learner) -> None:
    def heard() -> None:
        st.session_state["hands_free_turn"] = turn + 1
        if isinstance(wav := st.session_state["ear"].get("wav"), str):
            voice_input.take(
                workspace, attempt, learner, b64decode(wav), st.session_state.get("channel") or ""
            )

    if scene.ended or not st.session_state.get("hands_free"):
        return
    turn = st.session_state.get("hands_free_turn", 0)
    labels = {
        "waiting": _("One moment…"),
        "listening": _("Your turn. Just talk."),
        "hearing": _("Listening…"),
        "refused": _("The browser does not allow the microphone."),
    }
    ready = not (scene.unanswered or scene.paused or voice_input.is_transcribing())
    status = '<p role="status" style="margin: 0; font-weight: 600; color: var(--st-primary-color)"></p>'
    with st.bottom:
        ear = st.components.v2.component("ear", html=status, js=_SCRIPT)
        ear(data={"ready": ready, "turn": turn, "labels": labels}, key="ear", on_wav_change=callback(heard))
