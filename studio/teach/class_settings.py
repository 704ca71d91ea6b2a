"""A class's name, audience and teachers, and the end of its term."""

import streamlit as st

from studio.parts import literal, session, widgets
from studio.parts.callbacks import callback
from tutor_core.school.classes import SchoolClass
from tutor_core.use_cases.classes import assignments, privacy, rosters
from tutor_core.use_cases.classes.marks import Gradebook
from tutor_core.use_cases.workspace import Workspace


def draw(workspace: Workspace, book: Gradebook) -> None:
    here = book.school_class
    with st.form(f"settings/{here.id}/{here.name}/{here.audience}", width=480), literal.errors_shown():
        name = st.text_input("Name", here.name, max_chars=200)
        adults = st.checkbox(
            "They are all adults", here.audience == "adult", help="Only they get scenarios for adults."
        )
        if st.form_submit_button("Save"):
            if adults != (here.audience == "adult"):
                assignments.set_audience(workspace, here.id, "adult" if adults else "all")
            rosters.rename(workspace, here.id, name)
            widgets.done("Saved.")
    if rosters.staff(workspace):
        with st.container(width=480):
            teachers(workspace, here)
    with st.container(horizontal=True):
        about = "Its homework closes, and its gradebook stays as it is. You can bring it back."
        if not here.archived and st.button("Archive this class", help=about, icon=":material/archive:"):
            rosters.archive(workspace, here.id)
            st.query_params["class"] = here.id
            st.rerun()
        warning = f"{here.name} and all the data of the learners in it will be erased. This cannot be undone."
        if not here.sample and widgets.confirmed("Erase this class", warning, here.id):
            privacy.erase_class(workspace, here.id)
            session.go("classes")


def teachers(workspace: Workspace, school_class: SchoolClass) -> None:
    names, key = rosters.staff(workspace), f"teachers/{school_class.id}"
    shown = [one for one in school_class.teachers if one in names]

    def changed() -> None:
        chosen = {*st.session_state[key]}
        rosters.change_teachers(workspace, school_class.id, chosen - {*shown}, {*shown} - chosen)

    # The box always starts from what is stored, since another tab may have changed that.
    st.session_state[key] = shown
    st.multiselect("Teachers", names, format_func=names.__getitem__, key=key, on_change=callback(changed))
