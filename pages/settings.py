"""Preferences, one's own data, each role's model, and what leaves the machine."""

import streamlit as st

from studio.admin import models_in_use
from studio.learn import preferences
from studio.parts import language, literal, own_data, session, sign_in_screen
from studio.parts.language import _, retold
from tutor_core.translation.catalogues import ENGLISH
from tutor_core.use_cases.admin import doctor
from tutor_core.use_cases.classes import sign_in

workspace, me = session.workspace(), session.me()


def password() -> None:
    with st.form("password", True, width=560), literal.errors_shown():
        old, new = st.text_input("Old password", type="password"), sign_in_screen.new_password("New password")
        if st.form_submit_button("Change my password"):
            st.session_state["token"] = sign_in.change_password(workspace, old, new)
            st.toast("Your password is changed.")
            st.rerun()


st.title(_("Settings"), anchor=False)
if me:
    preferences.draw(workspace, me)
elif workspace.settings.mode == "school":
    password()
st.subheader(_("Your data") if me else _("Learners' data"), anchor=False)
literal.notice(retold(doctor.what_leaves(workspace)))
own_data.how_long(workspace, me)
if me:
    own_data.controls(workspace, me)
if workspace.viewer.is_admin:
    language.use(ENGLISH)
    models_in_use.draw(workspace)
