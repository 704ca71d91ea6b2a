"""Giving a long turn: the card, a timer, a place for notes, and a recorder or a box that Enter does not send."""

from functools import partial
from pathlib import Path

import streamlit as st

from studio.parts import brief, chat_box, listening, recordings, voice_input
from studio.parts.callbacks import callback
from studio.parts.language import _
from tutor_core.assessment.long_turn import words_wanted
from tutor_core.learner.profile import Learner
from tutor_core.practice.events import Attempt
from tutor_core.practice.scene import Scene
from tutor_core.records import new_id
from tutor_core.scenario.schema import LongTurn
from tutor_core.use_cases.conversations import turns
from tutor_core.use_cases.workspace import Workspace

_SCRIPT = Path(__file__).with_suffix(".js").read_text("utf-8")
_TIMER = (
    '<p style="margin: 0"><span role="status"></span> '
    '<span role="timer" style="font-size: 1.5rem; font-weight: 700; font-variant-numeric: tabular-nums"></span></p>'
)


def draw(workspace: Workspace, attempt: Attempt, scene: Scene, learner: Learner, card: LongTurn) -> None:
    brief.cue_card(scene.scenario)
    if voice_input.is_under_way():
        return
    labels = {
        "prepare": [_("Time to prepare:"), _("Start your talk when you are ready.")],
        "speak": [_("Time for your talk:"), _("Time is up. Finish your sentence.")],
    }
    times = {"prepare": card.prepare_seconds, "speak": card.speak_seconds}
    timer = st.components.v2.component("talk_timer", html=_TIMER, js=_SCRIPT)
    timer(data={"attempt": attempt.id, "labels": labels, **times}, key="talk_timer")
    st.text_area(
        _("Your notes. Nobody else sees them."), key=f"notes/{attempt.id}", height=90, persist_state="session"
    )
    if listening.can_record(workspace):
        with st.container(key="talk_recorder"):
            _recorder(workspace, attempt, scene, learner)
    with st.container(key="talk_form"):
        _writing(
            workspace,
            attempt,
            scene,
            words_wanted(card.speak_seconds, attempt.learner_level or scene.scenario.level),
        )


def _recorder(workspace: Workspace, attempt: Attempt, scene: Scene, learner: Learner) -> None:
    def recorded() -> None:
        if recording := st.session_state[key]:
            voice_input.take(workspace, attempt, learner, recording.getvalue(), "")
            recordings.discard(recording)
            st.session_state["talk_take"] = new_id()

    key = f"talk_take/{st.session_state.get('talk_take')}"
    st.audio_input(_("Record your talk"), key=key, on_change=callback(recorded), disabled=scene.paused)


def _writing(workspace: Workspace, attempt: Attempt, scene: Scene, words: int) -> None:
    def written() -> None:
        chat_box.send(partial(turns.send, workspace, attempt, st.session_state[key]))

    key = f"talk/{attempt.id}/{len(scene.learner_lines)}"
    with st.form(f"form/{key}", border=False, enter_to_submit=False):
        st.text_area(_("Write your talk: about {count} words", count=words), key=key, height=160)
        st.form_submit_button(
            _("Send my talk"), type="primary", on_click=callback(written), disabled=scene.paused
        )
