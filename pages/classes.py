"""A teacher's classes: who needs them today, then one class, or one of its assignments."""

import streamlit as st

from studio.parts import literal, own_data, session, widgets
from studio.teach import assignment_screen, assignments_tab, class_settings, learners_tab, overview_tab, today
from tutor_core.school.classes import class_labels
from tutor_core.use_cases.classes import marks, privacy, rosters, sample_class
from tutor_core.use_cases.classes.marks import Gradebook

workspace = session.workspace()
classes = rosters.classes(workspace, archived_too=True)
TABS = {
    "Overview": overview_tab.draw,
    "Assignments": assignments_tab.draw,
    "Learners": learners_tab.draw,
    "Class settings": class_settings.draw,
}


def new_class() -> None:
    with st.form(widgets.fresh("new_class"), border=False):
        name = st.text_input("Class name", max_chars=200, placeholder="7B English")
        adults = st.checkbox("They are all adults")
        if st.form_submit_button("Make the class", type="primary"):
            made = rosters.create(workspace, name, audience="adult" if adults else "all")
            widgets.used("new_class")
            session.go("classes", **{"class": made.id})


def sample_button() -> None:
    if not any(one.sample for one in classes) and st.button("Load the sample class"):
        with st.spinner("Loading eight sample learners…"):
            session.go("classes", **{"class": sample_class.load(workspace).id})


def show(book: Gradebook) -> None:
    chosen = book.school_class
    with st.container(horizontal=True, vertical_alignment="center"):
        if chosen.sample:
            literal.notice("Sample data. These learners do not exist, and a model wrote their conversations.")
            if widgets.confirmed("Remove the sample class", "You can load it again.", chosen.id):
                privacy.erase_class(workspace, chosen.id)
                session.go("classes")
        if chosen.archived:
            literal.notice(f"Archived on {session.when(chosen.archived)}. Its gradebook is as it was then.")
            if st.button("Bring it back"):
                rosters.archive(workspace, chosen.id, False)
                widgets.done("The class is back.")
    # Not `default`: when the first learners changed it, the tabs would start afresh and hide their codes.
    key = f"tab/{chosen.id}"
    st.session_state.setdefault(
        key, st.session_state.get(f"last/{key}", "Overview" if book.profiles else "Learners")
    )
    for tab, (name, draw) in zip(st.tabs([*TABS], key=key, on_change="rerun"), TABS.items(), strict=True):
        if tab.open:
            st.session_state[f"last/{key}"] = name
            with tab, literal.errors_shown():
                draw(workspace, book)
    if book.members and not chosen.sample:
        own_data.how_long(workspace, book.members[0].learner)


def all_classes() -> None:
    books = {one.id: marks.gradebook(workspace, one.id) for one in classes if not one.archived}
    today.draw(workspace, [*books.values()])
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = widgets.choose_in_address("Class", class_labels(classes), "class", 240)
        with (
            st.popover("New class", icon=":material/add:", key=f"new/{len(classes)}"),
            literal.errors_shown(),
        ):
            new_class()
        sample_button()
    show(books.get(chosen) or marks.gradebook(workspace, chosen))


opened = rosters.get(workspace, st.query_params["class"]) if "class" in st.query_params else None
if opened and "assignment" in st.query_params:
    assignment_screen.draw(workspace, marks.gradebook(workspace, opened.id), st.query_params["assignment"])
else:
    st.title("Classes", anchor=False)
    if classes:
        all_classes()
    else:
        with st.container(border=True, width=480), literal.errors_shown():
            new_class()
        st.write("Or look around first, with eight sample learners and six weeks of their work.")
        sample_button()
