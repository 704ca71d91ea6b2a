"""Demo mode's way in, and its side bar."""

from typing import get_args

import streamlit as st

from studio.parts import literal, server
from tutor_core.use_cases.admin.demo_sandboxes import DemoRole, Sandbox


def sandbox() -> Sandbox | None:
    return server.sandboxes().get(st.session_state.get("token") or "")


def enter() -> None:
    with st.spinner("Making your own copy of the sample class…"):
        st.session_state["token"] = server.sandboxes().add()
    st.query_params.clear()
    st.rerun()


def controls(own: Sandbox) -> None:
    def change_role() -> None:
        own.take(st.session_state["role"])
        st.query_params.clear()

    with st.container(horizontal=True, vertical_alignment="center", key="demo"):
        st.session_state["role"] = own.role
        st.segmented_control(
            "Try it as",
            get_args(DemoRole),
            required=True,
            format_func=str.capitalize,
            key="role",
            on_change=change_role,
            label_visibility="collapsed",
        )
        st.caption(
            "A demo with sample data. Nobody else sees your copy, and it is deleted after a few hours."
        )
    if own.takes_key:
        with st.sidebar.expander("Use my own key"):
            _key(own)
    if missing := _missing(own):
        literal.notice(f"{missing} The sample class, reports, charts and review all work without it.")


def _missing(own: Sandbox) -> str | None:
    workspace = own.workspace
    if not (model := workspace.routes["actor"].model):
        return "Chat needs a language model, and this demo has none. Rehearse on your own computer comes with one."
    if own.takes_key and model.host and not model.endpoint.has_key:
        return f"Chat needs an API key for {model.host}. Give yours in the side bar."
    return None


def _key(own: Sandbox) -> None:
    if own.has_key:
        st.caption("Your key is in use.")
        st.button("Forget my key", on_click=own.use_key, args=("",))
        return
    literal.text(
        f"For {own.workspace.settings.base_url.host}. It stays in this server's memory, and lifts the cap.",
        "quiet",
    )
    with st.form("key", True, border=False):
        st.text_input("API key", type="password", max_chars=500, key="typed_key", autocomplete="off")
        st.form_submit_button("Use it", on_click=lambda: own.use_key(st.session_state.pop("typed_key")))
