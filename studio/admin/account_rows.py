"""One account with what can be done to it."""

import streamlit as st

from studio.parts import literal, sign_in_screen, widgets
from tutor_core.school.accounts import Account
from tutor_core.use_cases.classes import sign_in
from tutor_core.use_cases.workspace import Workspace


def account(workspace: Workspace, account: Account) -> None:
    with st.container(border=True, horizontal=True, vertical_alignment="center"), literal.errors_shown():
        literal.labelled(account.name, "", account.role.capitalize())
        with st.popover("New password", key=f"reset/{account.id}"), st.form(account.id, True, border=False):
            password = sign_in_screen.new_password("New password")
            if st.form_submit_button("Set it"):
                sign_in.reset_password(workspace, account.name, password)
                st.success("Done. They are signed out everywhere.")
        if widgets.confirmed("Remove", f"{account.name} will lose access. Their classes stay.", account.id):
            sign_in.remove_account(workspace, account)
            st.rerun()
