"""One account with what can be done to it, and one class with its teachers."""

from collections.abc import Mapping

import streamlit as st

from studio.parts import literal, own_data, sign_in_screen
from studio.parts.callbacks import callback
from tutor_core.school.accounts import Account
from tutor_core.school.classes import SchoolClass
from tutor_core.use_cases.classes import rosters, sign_in
from tutor_core.use_cases.workspace import Workspace


def account(workspace: Workspace, account: Account) -> None:
    with st.container(border=True, horizontal=True, vertical_alignment="center"), literal.errors_shown():
        literal.labelled(account.name, "", account.role.capitalize())
        with st.popover("New password", key=f"reset/{account.id}"), st.form(account.id, True, border=False):
            password = sign_in_screen.new_password("New password")
            if st.form_submit_button("Set it"):
                sign_in.reset_password(workspace, account.name, password)
                st.success("Done. They are signed out everywhere.")
        if own_data.confirmed("Remove", f"{account.name} will lose access. Their classes stay.", account.id):
            sign_in.remove_account(workspace, account)
            st.rerun()


def teachers(workspace: Workspace, names: Mapping[str, str], school_class: SchoolClass) -> None:
    shown, key = [one for one in school_class.teachers if one in names], f"teachers/{school_class.id}"

    def changed() -> None:
        chosen = {*st.session_state[key]}
        rosters.change_teachers(workspace, school_class.id, chosen - {*shown}, {*shown} - chosen)

    # The box always starts from what is stored, since another tab may have changed that.
    st.session_state[key] = shown
    with st.container(border=True, gap="xsmall"):
        literal.labelled(school_class.name, "")
        st.multiselect("Teachers", names, format_func=names.__getitem__, key=key, on_change=callback(changed))
