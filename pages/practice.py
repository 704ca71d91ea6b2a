"""Pick a scenario, or go on with a conversation."""

import streamlit as st

from studio import literal, session
from studio.widgets import brief, chat, picker
from tutor_core import lessons
from tutor_core.practice.events import Attempt
from tutor_core.practice.scene import replay

workspace, learner = session.workspace(), session.learner()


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
        chat.conversation(workspace, attempt, learner.first_language)
        if st.button(
            "See my report" if ended else "Finish and see my report", type="primary" if ended else "tertiary"
        ):
            session.go("report", attempt=lessons.end(workspace, attempt).id)
    chat.composer(workspace, attempt)


def pick() -> None:
    st.title("Practice", anchor=False)
    can_chat = workspace.gateway.routes["actor"].model is not None
    if not can_chat:
        st.info("Chat needs a language model, and none is set up. Settings says how to add one.")
    for attempt in lessons.unfinished(workspace, learner)[:3]:
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            literal.labelled(attempt.scenario.title, "is not finished.", session.when(attempt.events[-1].at))
            if st.button("Go on", key=f"resume/{attempt.id}", type="primary"):
                session.go("practice", attempt=attempt.id)
    if chosen := picker.cards(picker.filtered(workspace.library.approved()), "Start", learner.first_language):
        session.go("practice", attempt=lessons.start(workspace, learner, chosen.id).id)
    st.page_link(
        session.PAGES / "author.py",
        label="Need a different situation? Describe it.",
        query_params={"start": "My own situation"},
    )


if "attempt" in st.query_params:
    play(lessons.load(workspace, learner, st.query_params["attempt"]))
else:
    pick()
