"""The courses: read one, set it for a class, make one, export or import one."""

import streamlit as st

from studio.parts import literal, session
from studio.teach import course_form, course_screen
from tutor_core.language.words import counted
from tutor_core.use_cases.courses import keeping

workspace = session.workspace()


def from_file() -> None:
    file = st.file_uploader("A course's file, up to 1 MB", ["json", "txt"])
    if st.button("Import it", disabled=not file) and file:
        course, drafts = keeping.import_file(workspace, file.getvalue(), file.name, workspace.viewer.name)
        st.session_state["done"] = f"Imported, with {counted(len(drafts), 'new draft')}."
        session.go("courses", course=course.id)


def shelf() -> None:
    st.title("Courses", anchor=False)
    for one in keeping.everything(workspace):
        about = [one.levels, counted(len(one.course.units), "unit")]
        about += ["For adults"] * one.is_for_adults + ["Not all approved"] * (not one.is_ready)
        if literal.row(
            f"course/{one.course.id}",
            one.course.title,
            f"{' · '.join(about)}\n{one.course.about}".strip(),
            "Open",
        ):
            session.go("courses", course=one.course.id)
    with st.expander("Make a course"), literal.errors_shown():
        course_form.draw(workspace)
    with st.expander("Import a course"), literal.errors_shown():
        from_file()


if "course" in st.query_params:
    session.back_to("courses", "All courses")
    course_screen.draw(workspace, keeping.get(workspace, st.query_params["course"]))
else:
    shelf()
