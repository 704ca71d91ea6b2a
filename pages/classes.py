"""A teacher's classes: what needs attention, assignments and the list of learners."""

import streamlit as st

from studio.parts import literal, own_data, session
from studio.teach import assignments_tab, learners_tab, overview_tab
from tutor_core.school.classes import SchoolClass
from tutor_core.use_cases.classes import privacy, rosters, sample_class

workspace = session.workspace()
classes = {one.id: one for one in rosters.classes(workspace)}


def new_class() -> None:
    with st.form("new_class", border=False):
        name = st.text_input("Class name", max_chars=200, placeholder="7B English")
        if st.form_submit_button("Make the class", type="primary"):
            session.go("classes", **{"class": rosters.create(workspace, name).id})


def sample_button() -> None:
    if not any(one.sample for one in classes.values()) and st.button("Load the sample class"):
        with st.spinner("Loading eight sample learners…"):
            session.go("classes", **{"class": sample_class.load(workspace).id})


def show(chosen: SchoolClass) -> None:
    if chosen.sample:
        with st.container(horizontal=True, vertical_alignment="center"):
            literal.notice("Sample data. These learners do not exist, and a model wrote their conversations.")
            if st.button("Remove the sample class"):
                privacy.erase_class(workspace, chosen.id)
                session.go("classes")
    profiles = rosters.profiles(workspace, chosen.id)
    parts = {
        "Overview": overview_tab.draw,
        "Assignments": assignments_tab.draw,
        "Learners": learners_tab.draw,
    }
    # Not `default`: when the first learners changed it, the tabs would start afresh and hide their codes.
    st.session_state.setdefault(f"tab/{chosen.id}", "Overview" if profiles else "Learners")
    tabs = st.tabs([*parts], key=f"tab/{chosen.id}", on_change="rerun")
    for tab, draw in zip(tabs, parts.values(), strict=True):
        if tab.open:
            with tab, literal.errors_shown():
                draw(workspace, chosen, profiles)
    if profiles and not chosen.sample:
        own_data.how_long(workspace, profiles[0].learner)


st.title("Classes", anchor=False)
if wanted := st.query_params.get("class") or next(iter(classes), None):
    opened = rosters.get(workspace, wanted)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        picked = st.selectbox(
            "Class", classes, [*classes].index(opened.id), lambda one: classes[one].name, width=210
        )
        with (
            st.popover("New class", icon=":material/add:", key=f"new/{len(classes)}"),
            literal.errors_shown(),
        ):
            new_class()
        sample_button()
    if picked != opened.id:
        session.go("classes", **{"class": picked})
    show(opened)
else:
    with st.container(border=True, width=480), literal.errors_shown():
        new_class()
    st.write("Or look around first, with eight sample learners and six weeks of their work.")
    sample_button()
