"""Demo mode's way in, and its side bar."""

import streamlit as st

from studio.parts import language, literal, server
from studio.parts.language import _
from tutor_core.translation import N_
from tutor_core.use_cases.admin.demo_sandboxes import DemoRole, Sandbox

_ROLES: dict[DemoRole, str] = {"learner": N_("Learner"), "teacher": N_("Teacher"), "admin": N_("Admin")}


def sandbox() -> Sandbox | None:
    return server.sandboxes().get(st.session_state.get("token") or "")


def enter() -> None:
    with st.spinner(_("Making your own copy of the sample class…")):
        st.session_state["token"] = server.sandboxes().add()
    st.query_params.clear()
    st.rerun()


def controls(own: Sandbox, page: str) -> None:
    def change_role() -> None:
        own.take(st.session_state["role"])
        st.query_params.clear()

    if page == "home":
        _welcome()
    with st.container(horizontal=True, vertical_alignment="center", key="demo"):
        st.session_state["role"] = own.role
        st.segmented_control(
            _("Try it as"),
            _ROLES,
            required=True,
            format_func={role: _(name) for role, name in _ROLES.items()}.__getitem__,
            key="role",
            on_change=change_role,
            label_visibility="collapsed",
        )
        st.caption(
            _("A demo with sample data. Nobody else sees your copy, and it is deleted after a few hours.")
        )
    with st.sidebar:
        language.picker()
    if own.takes_key:
        with st.sidebar.expander(_("Use my own key")):
            _key(own)
    if page in ("practice", "author") and (missing := _missing(own)):
        literal.notice(f"{missing} " + _("The sample class, reports, charts and review all work without it."))


def _welcome() -> None:
    with st.container(border=True, gap="xsmall", key="welcome"):
        literal.labelled(
            _("Rehearse is role-play practice for learners of English."),
            _("Each scenario is drafted from a learner's own errors, and a teacher approves it."),
        )
        if st.button(_("Take the one-minute tour"), type="primary", icon=":material/tour:"):
            st.switch_page(server.PAGES / "tour.py")


def _missing(own: Sandbox) -> str | None:
    workspace = own.workspace
    if not (model := workspace.routes["actor"].model):
        return _(
            "Chat needs a language model, and this demo has none. Rehearse on your own computer comes with one."
        )
    if own.takes_key and model.host and not model.endpoint.has_key:
        return _("Chat needs an API key for {host}. Give yours in the side bar.", host=model.host)
    return None


def _key(own: Sandbox) -> None:
    if own.has_key:
        st.caption(_("Your key is in use."))
        st.button(_("Forget my key"), on_click=own.use_key, args=("",))
        return
    literal.text(
        _(
            "For {host}. It stays in this server's memory, and lifts the cap.",
            host=own.workspace.settings.base_url.host,
        ),
        "quiet",
    )
    with st.form("key", True, border=False):
        st.text_input(_("API key"), type="password", max_chars=500, key="typed_key", autocomplete="off")
        st.form_submit_button(_("Use it"), on_click=lambda: own.use_key(st.session_state.pop("typed_key")))
