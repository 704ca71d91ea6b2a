"""The way into school mode. The tab keeps the token, so a refresh stays signed in and a closed tab does not."""

import streamlit as st

from studio.parts import language, literal, navigation, session
from studio.parts.language import _
from tutor_core.records import new_id
from tutor_core.school.accounts import VISITOR
from tutor_core.translation import N_
from tutor_core.use_cases import learners
from tutor_core.use_cases.classes import sign_in
from tutor_core.use_cases.workspace import Workspace

ROLES = {"learner": N_("Learner"), "teacher": N_("Teacher"), "admin": N_("Admin")}
_KEEPER = """export default ({data, setStateValue}) => {
  // A slip's QR code puts the codes after the #, which no server or proxy logs.
  window.rehearseSlip ??= location.hash.match(/^#slip=(.{1,40})$/)?.[1] ?? ""
  if (location.hash.startsWith("#slip=")) history.replaceState(null, "", location.pathname + location.search)
  if (data.token === null) setStateValue("held", [sessionStorage.getItem("rehearse") ?? "", window.rehearseSlip])
  else {
    sessionStorage.setItem("rehearse", data.token)
    window.rehearseSlip = ""
  }
}"""


def keep_token() -> bool:
    """False for the moment before the browser has said whether it holds one."""
    keeper = st.components.v2.component("token_keeper", js=_KEEPER)
    held = st.session_state.get("token")
    if held is None:
        navigation.choose(
            VISITOR, "school"
        )  # If the browser answers before it knows its page, a link opens Home.
    with st.container(key="unseen"):
        kept = keeper(data={"token": held}, key="keeper", on_held_change=lambda: None).get("held")
    if held is None and isinstance(kept, list) and len(kept) == 2:
        st.session_state["token"], st.session_state["slip"] = map(str, kept)
    return "token" in st.session_state or not st.context.headers  # With no headers there is no browser.


def screen(workspace: Workspace) -> None:
    with st.container(horizontal_alignment="center"), st.container(width=420), literal.errors_shown():
        language.picker()
        if token := _first_admin(workspace) if sign_in.needs_admin(workspace) else _either(workspace):
            st.session_state["token"] = token
            if (chosen := st.session_state.get("chosen_language")) and (me := session.me()):
                learners.update(session.workspace(), me, language=chosen)
            st.rerun()


def sidebar(workspace: Workspace) -> None:
    st.session_state.pop("slip", None)
    with st.sidebar:
        literal.labelled(workspace.viewer.name, "", _(ROLES[workspace.viewer.role]))
        leaving = st.button(_("Sign out"), icon=":material/logout:")
    if leaving:
        sign_in.sign_out(workspace, st.session_state["token"])
        st.session_state.clear()
        st.session_state["token"] = ""
        session.go("home")  # The next person at this computer starts there.


def _first_admin(workspace: Workspace) -> str | None:
    st.title("Set up your school", anchor=False)
    st.write("Make the admin account. The one-time code is in the terminal where Rehearse was started.")
    with st.form("admin"):
        code, name = st.text_input("One-time code"), st.text_input("Your name", max_chars=200)
        password = new_password()
        made = st.form_submit_button("Make the account", type="primary")
    return sign_in.create_admin(workspace, code, name, password) if made else None


def new_password(label: str = "") -> str:
    hint = _("At least {count} characters", count=sign_in.SHORTEST_PASSWORD)
    return st.text_input(
        label or _("Password"), type="password", placeholder=hint, autocomplete="new-password"
    )


def _either(workspace: Workspace) -> str | None:
    browser = st.session_state.setdefault("browser", new_id())
    st.title(_("Sign in"), anchor=False)
    learner, teacher = st.tabs([_("I am a learner"), _("I am a teacher")])
    with learner.form("learner"):
        codes = st.text_input(_("Class code")), st.text_input(_("Your code"), autocomplete="off")
        st.caption(_("Your teacher gives you both codes."))
        by_code = st.form_submit_button(_("Start"), type="primary", width="stretch")
    with teacher.form("teacher"):
        account = (
            st.text_input(_("Name")),
            st.text_input(_("Password"), type="password", autocomplete="current-password"),
        )
        by_password = st.form_submit_button(_("Sign in"), type="primary", width="stretch")
    if slip := st.session_state.pop("slip", ""):
        class_code, own = slip.partition(".")[::2]
        return sign_in.as_learner(workspace, class_code, own, browser)
    if by_code:
        return sign_in.as_learner(workspace, *codes, browser)
    return sign_in.as_staff(workspace, *account, browser) if by_password else None
