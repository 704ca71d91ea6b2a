"""The learner's preferences, each role's model, and what leaves the machine."""

import streamlit as st

from studio import literal, session
from tutor_core import checkup, learners

workspace, learner = session.workspace(), session.learner()
LANGUAGES = {"": "English only", "zh": "English and 简体中文"}
NOTES = {"report": "In the report, at the end", "panel": "Beside the chat, as I go"}

st.title("Settings", anchor=False)
st.subheader("You", anchor=False)
with st.form("you", width=560):
    name = st.text_input("Name", learner.name, max_chars=200)
    language = st.radio("Show help in", LANGUAGES, int(learner.first_language == "zh"), LANGUAGES.__getitem__)
    notes = st.radio("Show corrections", NOTES, [*NOTES].index(learner.coach_notes), NOTES.__getitem__)
    if st.form_submit_button("Save"):
        with literal.errors_shown():
            learners.update(workspace, learner, name=name, first_language=language or None, coach_notes=notes)
            st.success("Saved.")

st.subheader("Models", anchor=False)
literal.notice(checkup.what_leaves(workspace))
grid = st.grid(min_column_width=230)
for role in checkup.roles(workspace):
    with grid.container(border=True, height="stretch", gap="xsmall"):
        literal.labelled(role.name.capitalize(), "", role.job)
        literal.text(role.models)
        literal.text(role.sends, "quiet")
if st.button("Test the connection"):
    with st.spinner("Asking each model…"):
        for check in checkup.connections(workspace):
            literal.notice(f"{check.name}: {check.detail}", "info" if check.ok else "error")
st.caption(
    "To use another model, put `REHEARSE_MODEL`, `OPENAI_BASE_URL` and `OPENAI_API_KEY` in a `.env` file where you "
    "start Rehearse, and restart it. `rehearse.toml`, in the folder below, sets a model for each role."
)

st.subheader("Your data", anchor=False)
literal.labelled("Kept in:", str(workspace.settings.home))
if damaged := workspace.store.damaged():
    st.warning(
        "These files could not be read and were set aside. Put back a good copy of each, or delete it."
    )
    literal.bullets(damaged)
