"""The school's teachers and admins, and who teaches which class."""

import streamlit as st

from studio.admin import account_rows
from studio.parts import literal, session, sign_in_screen
from studio.teach import class_settings
from tutor_core.school.accounts import StaffRole
from tutor_core.use_cases.classes import rosters, sign_in

workspace = session.workspace()
accounts = sign_in.accounts(workspace)
ROLES: tuple[StaffRole, ...] = ("teacher", "admin")


st.title("Accounts", anchor=False)
for account in accounts:
    account_rows.account(workspace, account)
with st.form(f"add/{len(accounts)}", width=480), literal.errors_shown():
    st.markdown("**Add someone**")
    name, password = st.text_input("Name", max_chars=200), sign_in_screen.new_password()
    role = st.radio("Role", ROLES, format_func=str.capitalize, horizontal=True)
    if st.form_submit_button("Add the account", type="primary"):
        sign_in.add_account(workspace, name, role, password)
        st.rerun()


if classes := rosters.classes(workspace):
    st.subheader("Who teaches each class", anchor=False)
for one in classes:
    with st.container(border=True, gap="xsmall"):
        literal.labelled(one.name, "")
        class_settings.teachers(workspace, one)
