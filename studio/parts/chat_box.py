"""The box in which the learner writes or records a line."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from studio.parts import brief, listening, literal, voice_input
from studio.parts.callbacks import callback
from studio.parts.language import _
from tutor_core.errors import RehearseError
from tutor_core.learner.profile import Learner
from tutor_core.practice.events import Attempt
from tutor_core.practice.scene import Scene
from tutor_core.scenario.schema import BOARD
from tutor_core.use_cases.conversations import turns
from tutor_core.use_cases.workspace import Workspace


def draw(workspace: Workspace, attempt: Attempt, scene: Scene, learner: Learner | None = None) -> None:
    """Only a learner gets the microphone."""

    def given() -> None:
        value, to = st.session_state["line"], st.session_state.get("channel")
        text, recording = (value, None) if isinstance(value, str) else (value.text, value.audio)
        if learner and recording:
            voice_input.take(workspace, attempt, learner, recording.getvalue(), to or "")
            put_back(text)
        elif send(partial(turns.send, workspace, attempt, text, to or "")):
            voice_input.line_typed(attempt)
        else:
            put_back(text)

    if refused := st.session_state.pop("refused", None):
        st.session_state["line"] = refused  # Back in the box, so that nothing typed is lost.
    # It stays when the scene ends: without it the page jumps to the top, and the ending is not seen.
    st.chat_input(
        _("This conversation is over") if scene.ended else _("Write your reply in English"),
        key="line",
        on_submit=callback(given),
        disabled=scene.paused or bool(scene.ended),
        accept_audio=learner is not None and listening.can_record(workspace),
    )


def put_back(text: str) -> None:
    st.session_state["refused"] = text


def next_goal(scene: Scene) -> None:
    """Pins the next goal above the box. Only a phone shows it, since there the goals are far up the page."""
    goals, waiting = scene.scenario.objectives, scene.open_objectives
    count = f"✓ {len(scene.met)}/{len(goals)}"
    with st.bottom, st.container(key="next_goal"):
        if waiting and not scene.ended:
            literal.labelled(f"{count} · {_('Next:')}", waiting[0], brief.gloss(scene.scenario, waiting[0]))
        else:
            literal.labelled(count, "")


def channel(scene: Scene) -> None:
    """Who hears the next line."""
    if len(scene.scenario.cast) > 1:
        labels = {
            "": _("Everyone"),
            **{name: _("Only {name}", name=literal.label(name)) for name in scene.people},
            BOARD: _("The board, unsigned"),
        }
        st.pills(
            _("Speak to"), labels, default="", required=True, format_func=labels.__getitem__, key="channel"
        )


def send(say: Callable[[], object]) -> bool:
    """Calls `say` and returns whether it worked. A refusal is shown under the conversation."""
    try:
        say()
    except RehearseError as error:
        st.session_state["refusal"] = str(error)
        return False
    return True
