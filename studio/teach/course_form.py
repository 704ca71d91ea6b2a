"""The form that makes or changes a course."""

import streamlit as st

from studio.parts import session, widgets
from tutor_core.language.cefr import BANDS
from tutor_core.scenario.course import Course
from tutor_core.use_cases import browsing
from tutor_core.use_cases.courses import keeping
from tutor_core.use_cases.workspace import Workspace


def draw(workspace: Workspace, start: Course | None = None, action: str = "Save the course") -> None:
    key = widgets.fresh(name := f"course/{start.id if start else ''}")
    # The boxes hold the course as it was first drawn, so that is what a save must replace.
    if f"{key}/title" not in st.session_state:
        st.session_state[f"{key}/start"] = start
    start = st.session_state.get(f"{key}/start", start)
    library, aims = {one.id: one for one in browsing.approved(workspace)}, {}
    if start:
        aims = {unit.scenario: unit.aim for unit in start.units}
    titles = {one: one for one in aims} | {one.id: f"{one.level} · {one.title}" for one in library.values()}
    title = st.text_input("Title", start.title if start else "", 600, f"{key}/title")
    about = st.text_input(
        "Who and what it is for (optional)", start.about if start else "", 600, f"{key}/about"
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        level = st.selectbox(
            "Level", BANDS, BANDS.index(start.level) if start else 1, key=f"{key}/level", width=120
        )
        adults = st.checkbox("For adults only", bool(start and start.audience == "adult"), f"{key}/adults")
    chosen = st.multiselect("Scenarios, in order", titles, [*aims], titles.__getitem__, f"{key}/units")
    units = []
    for place, one in enumerate(chosen, 1):
        usual = aims.get(one) or next(iter(library[one].can_do), "")
        units.append(
            {"scenario": one, "aim": st.text_input(f"Aim of unit {place}", usual, 600, f"{key}/aim/{one}")}
        )
    if st.button(action, f"{key}/save", type="primary"):
        fields = {"title": title, "about": about, "level": level, "audience": "adult" if adults else "all"}
        saved = keeping.save(workspace, fields | {"units": units}, start)
        widgets.used(name)
        st.session_state["done"] = "Saved."
        session.go("courses", course=saved.id)
