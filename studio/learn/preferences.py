"""A learner's own settings."""

import streamlit as st

from studio.parts import literal
from tutor_core.language.cefr import BANDS
from tutor_core.learner.profile import Learner
from tutor_core.use_cases import concerns, learners
from tutor_core.use_cases.workspace import Workspace

LANGUAGES = {"": "English only", "zh": "English and 简体中文"}
NOTES = {"report": "In the report, at the end", "panel": "Beside the chat, as I go"}


def draw(workspace: Workspace, learner: Learner) -> None:
    with st.form("you", width=560), literal.errors_shown():
        chosen: dict[str, object] = {}
        if workspace.viewer.role == "owner":
            chosen["name"] = st.text_input("Name", learner.name, max_chars=200)
        with st.container(horizontal=True):
            stated = BANDS.index(learner.stated_level) if learner.stated_level else None
            chosen["stated_level"] = st.selectbox("My level, until Rehearse knows it", BANDS, stated)
            chosen["weekly_goal"] = st.number_input("Conversations a week", 1, 21, learner.weekly_goal)
        chosen["interests"] = st.text_input(
            "My interests, for new scenarios", learner.interests, 200, placeholder="football, cooking, films"
        ).strip()
        language = st.radio(
            "Show help in", LANGUAGES, int(learner.first_language == "zh"), LANGUAGES.__getitem__
        )
        chosen["coach_notes"] = st.radio(
            "Show corrections", NOTES, [*NOTES].index(learner.coach_notes), NOTES.__getitem__
        )
        if st.form_submit_button("Save"):
            chosen["first_language"] = language or None
            changed = {field: value for field, value in chosen.items() if value != getattr(learner, field)}
            if chosen["interests"] and "interests" in changed:
                concerns.screen(workspace, learner.id, str(chosen["interests"]), "request")
            learners.update(workspace, learner, **changed)
            st.success("Saved.")
