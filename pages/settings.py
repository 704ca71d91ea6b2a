"""Preferences, one's own data, each role's model, and what leaves the machine."""

import streamlit as st

from studio.parts import literal, own_data, session, sign_in_screen
from tutor_core.language.cefr import BANDS
from tutor_core.learner.profile import Learner
from tutor_core.use_cases import learners
from tutor_core.use_cases.admin import doctor
from tutor_core.use_cases.classes import sign_in
from tutor_core.use_cases.conversations import voice

workspace, me = session.workspace(), session.me()
LANGUAGES = {"": "English only", "zh": "English and 简体中文"}
NOTES = {"report": "In the report, at the end", "panel": "Beside the chat, as I go"}


def preferences(learner: Learner) -> None:
    with st.form("you", width=560), literal.errors_shown():
        chosen: dict[str, object] = {}
        if workspace.viewer.role == "owner":
            chosen["name"] = st.text_input("Name", learner.name, max_chars=200)
        with st.container(horizontal=True):
            stated = BANDS.index(learner.stated_level) if learner.stated_level else None
            chosen["stated_level"] = st.selectbox("My level, until Rehearse knows it", BANDS, stated)
            chosen["weekly_goal"] = st.number_input("Conversations a week", 1, 21, learner.weekly_goal)
        language = st.radio(
            "Show help in", LANGUAGES, int(learner.first_language == "zh"), LANGUAGES.__getitem__
        )
        chosen["coach_notes"] = st.radio(
            "Show corrections", NOTES, [*NOTES].index(learner.coach_notes), NOTES.__getitem__
        )
        if st.form_submit_button("Save"):
            learners.update(workspace, learner, first_language=language or None, **chosen)
            st.success("Saved.")


def password() -> None:
    with st.form("password", True, width=560), literal.errors_shown():
        old, new = st.text_input("Old password", type="password"), sign_in_screen.new_password("New password")
        if st.form_submit_button("Change my password"):
            st.session_state["token"] = sign_in.change_password(workspace, old, new)
            st.toast("Your password is changed.")
            st.rerun()


def models() -> None:
    st.subheader("Models", anchor=False)
    grid = st.grid(min_column_width=200)
    for role in doctor.roles(workspace):
        with grid.container(border=True, height="stretch", gap="xsmall"):
            literal.labelled(role.name.capitalize(), "", role.job)
            literal.text(role.models)
            literal.text(role.sends, "quiet")
    for part in voice.status(workspace):
        with grid.container(border=True, height="stretch", gap="xsmall"):
            literal.labelled(part.name, "")
            literal.text(part.detail)
            if part.works:
                literal.text(part.sends or "Nothing leaves this computer.", "quiet")
    if st.button("Test the connection"):
        with st.spinner("Asking each model…"):
            for check in doctor.connections(workspace):
                literal.notice(f"{check.name}: {check.detail}", "info" if check.ok else "error")
    if workspace.settings.mode == "demo":
        return
    st.caption(
        "To use another model, put `REHEARSE_MODEL`, `OPENAI_BASE_URL` and `OPENAI_API_KEY` in a `.env` file where "
        "you start Rehearse, and restart it. `rehearse.toml`, in the folder below, sets a model for each role."
    )
    literal.labelled("Home folder:", str(workspace.settings.home))
    if damaged := workspace.store.damaged():
        st.warning("These records could not be read and were set aside. Restore a backup, or delete them.")
        literal.bullets(damaged)


st.title("Settings", anchor=False)
if me:
    preferences(me)
elif workspace.settings.mode == "school":
    password()
st.subheader("Your data" if me else "Learners' data", anchor=False)
literal.notice(doctor.what_leaves(workspace))
own_data.how_long(workspace, me)
if me:
    own_data.controls(workspace, me)
if workspace.viewer.is_admin:
    models()
