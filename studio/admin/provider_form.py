"""Choosing a provider and giving its key, with no file to edit and no restart."""

import streamlit as st

from studio.parts import literal, widgets
from tutor_core.llm.provider import ADDRESSES
from tutor_core.use_cases.admin import provider_choice
from tutor_core.use_cases.workspace import Workspace


def draw(workspace: Workspace) -> None:
    with st.container(border=True, width=560), literal.errors_shown():
        if chosen := provider_choice.chosen(workspace):
            literal.labelled("In use:", f"{chosen[0]} at {chosen[1]}")
            if widgets.confirmed(
                "Forget the key", "Rehearse goes back to the model that it had before.", "provider"
            ):
                provider_choice.forget(workspace)
                widgets.done("The key is deleted.")
        name = st.selectbox(
            "Provider", [*ADDRESSES, "Another, with OpenAI's API"], None, placeholder="Choose one"
        )
        if name:
            _form(workspace, name)


def _form(workspace: Workspace, name: str) -> None:
    # It clears itself, so that the key does not stay in the page.
    with st.form(f"provider/{name}", clear_on_submit=True, border=False):
        address = st.text_input(
            "Address", ADDRESSES.get(name, ""), key=f"address/{name}", placeholder="https://…/v1"
        )
        model = st.text_input(
            "The model's name, as the provider gives it", st.session_state.get("tried_model", "")
        )
        key = st.text_input("API key", type="password", max_chars=500, autocomplete="off")
        st.caption(
            "Learners' lines will go to this provider, without their names. The key is kept on this computer, for "
            "this user alone. It is never shown again, backed up or exported."
        )
        if st.form_submit_button("Test it and use it", type="primary"):
            st.session_state["tried_model"] = model
            with st.spinner("Asking the model…"):
                provider_choice.choose(workspace, address, model, key)
            widgets.done("It answers, and is now in use.")
