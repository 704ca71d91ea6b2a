"""The school's teachers and admins, and who teaches which class."""

import streamlit as st

from studio.parts import literal, own_data, session, sign_in_screen
from tutor_core.school.accounts import Account, StaffRole
from tutor_core.use_cases.classes import rosters, sign_in

workspace = session.workspace()
accounts = sign_in.accounts(workspace)
names = {account.id: account.name for account in accounts}
ROLES: tuple[StaffRole, ...] = ("teacher", "admin")


def row(account: Account) -> None:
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


st.title("Accounts", anchor=False)
for account in accounts:
    row(account)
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
        before = [teacher for teacher in one.teachers if teacher in names]
        if (chosen := st.multiselect("Teachers", names, before, names.__getitem__, key=one.id)) != before:
            rosters.set_teachers(workspace, one.id, chosen)
            st.rerun()
