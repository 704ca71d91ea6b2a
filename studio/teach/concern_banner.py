"""The messages that a teacher must look at, at the top of every page."""

import streamlit as st

from studio.parts import literal, session
from studio.parts.callbacks import fragment
from tutor_core.language.words import counted
from tutor_core.learner.concern import Place
from tutor_core.use_cases import concerns
from tutor_core.use_cases.concerns import Waiting
from tutor_core.use_cases.workspace import Workspace

_PLACES: dict[Place, str] = {
    "conversation": "In a conversation",
    "help": "While asking for help",
    "reflection": "In a reflection",
    "request": "In a request for a scenario",
    "report": "On a report",
    "notebook": "In their notebook",
    "comment": "In a comment for a classmate",
}
_MOST_SHOWN = 20


@fragment(run_every=10)
def draw(workspace: Workspace, but_not: str | None = None) -> None:
    """`but_not` is the id of a learner who is at the keyboard, and must not be shown their own flags."""
    waiting = [one for one in concerns.waiting_for_viewer(workspace) if one.learner.id != but_not]
    if not waiting:
        return
    urgent = sum(one.concern.urgent for one in waiting)
    if urgent:
        literal.notice(f"A learner may need help. Please read {counted(urgent, 'message')} now.", "error")
    else:
        literal.notice(f"Classmates were not shown {counted(len(waiting), 'rude message')}.", "warning")
    # Folded, since a teacher's screen is often on the wall.
    with st.expander("Read in private", key="concerns"):
        for one in waiting[:_MOST_SHOWN]:
            _message(workspace, one)


def _message(workspace: Workspace, waiting: Waiting) -> None:
    concern, learner = waiting
    notes = [_PLACES[concern.place], session.when(concern.at)]
    notes += ["rude"] * (not concern.urgent) + ["waiting for over a day"] * waiting.overdue
    with st.container(border=True, gap="xsmall"):
        literal.labelled(learner.name, "", " · ".join(notes))
        literal.text(concern.text, "quote")
        with st.container(horizontal=True):
            if st.button("I have looked at this", f"looked/{concern.id}"):
                concerns.mark_seen(workspace, [concern])
                st.rerun()  # The page below may show the same flag.
            if concern.attempt and st.button("Open the conversation", f"context/{concern.id}"):
                session.go("report", attempt=concern.attempt, learner=learner.id)
