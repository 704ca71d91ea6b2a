"""Each role's model, what it sends, and a test of the connection."""

import streamlit as st

from studio.admin import provider_form
from studio.parts import literal
from tutor_core.use_cases.admin import doctor, provider_choice
from tutor_core.use_cases.conversations import voice
from tutor_core.use_cases.workspace import Workspace


def draw(workspace: Workspace) -> None:
    st.subheader("Models", anchor=False)
    if provider_choice.may_choose(workspace):
        provider_form.draw(workspace)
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
    st.caption("`rehearse.toml`, in the folder below, can set a model for each role.")
    literal.labelled("Home folder:", str(workspace.settings.home))
    if damaged := doctor.damaged_records(workspace):
        st.warning("These records could not be read and were set aside. Restore a backup, or delete them.")
        literal.bullets(damaged)
