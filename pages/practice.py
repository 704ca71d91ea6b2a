"""Pick a scenario, or go on with a conversation."""

import streamlit as st

from studio import literal, session
from studio.widgets import brief, chat, picker
from tutor_core import authoring, lessons
from tutor_core.practice.events import Attempt
from tutor_core.practice.scene import replay

workspace, learner = session.workspace(), session.me() or session.go("classes")


def play(attempt: Attempt) -> None:
    scenario, ended = attempt.scenario, replay(attempt).ended
    literal.heading(scenario.title, 1)
    # The goals come first so that, on a phone, the newest line is next to the keyboard.
    side, talk = st.columns([1, 2], gap="medium")
    with side:
        chat.beside(workspace, attempt, learner)
    with talk:
        with st.container(border=True, gap="xxsmall"):
            brief.situation(scenario, learner.first_language)
        chat.conversation(workspace, attempt, learner)
        if st.button(
            "See my report" if ended else "Finish and see my report", type="primary" if ended else "tertiary"
        ):
            session.go("report", attempt=lessons.end(workspace, attempt).id)
    chat.composer(workspace, attempt)


def ask() -> None:
    with st.form("situation", True, border=False):
        situation = st.text_area(
            "What do you need to practise?",
            max_chars=600,
            placeholder="I must call the bank about a lost card.",
        )
        st.caption("Leave out names and private details.")
        if st.form_submit_button("Ask for this scenario"):
            authoring.draft_in_background(workspace, authoring.request(workspace, learner, situation), "")
            if workspace.viewer.is_staff:
                session.go("review")
            st.success("Your teacher will read it first. Then you will find it here.")


def pick() -> None:
    st.title("Practice", anchor=False)
    can_chat = workspace.gateway.routes["actor"].model is not None
    if not can_chat:
        st.info("Chat needs a language model, and none is set up. Settings says how to add one.")
    for attempt in lessons.unfinished(workspace, learner)[:3]:
        left = f"Not finished. {session.when(attempt.events[-1].at)}"
        if literal.row(f"resume/{attempt.id}", attempt.scenario.title, left, "Go on", True):
            session.go("practice", attempt=attempt.id)
    with st.expander("Need a different situation? Describe it"), literal.errors_shown():
        ask()
    if chosen := picker.cards(picker.filtered(workspace.library.approved()), "Start", learner.first_language):
        session.go("practice", attempt=lessons.start(workspace, learner, chosen.id).id)


if "attempt" in st.query_params:
    play(lessons.load(workspace, learner, st.query_params["attempt"]))
else:
    pick()
