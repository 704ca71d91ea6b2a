"""One course: its units, the drafts that it waits for, and setting it for a class."""

from collections.abc import Sequence

import streamlit as st

from studio.parts import literal, session, widgets
from studio.teach import course_form, draft_preview, task_form
from tutor_core.language.skills import skill_name
from tutor_core.language.words import counted
from tutor_core.records import now
from tutor_core.scenario.draft import Draft
from tutor_core.scenario.labels import label_of
from tutor_core.school.classes import class_labels
from tutor_core.school.homework import Rule
from tutor_core.use_cases.authoring import review
from tutor_core.use_cases.classes import rosters
from tutor_core.use_cases.courses import keeping, taking
from tutor_core.use_cases.courses.keeping import Listed
from tutor_core.use_cases.workspace import Workspace


def draw(workspace: Workspace, listed: Listed) -> None:
    course, drafts = listed.course, keeping.waiting(workspace, listed)
    literal.heading(course.title, 1)
    literal.tags([listed.levels, counted(len(course.units), "unit"), "For adults" * listed.is_for_adults])
    if course.about:
        literal.text(course.about)
    with literal.errors_shown():
        if drafts:
            _approve(workspace, drafts)
        elif listed.is_ready:
            _assign(workspace, listed)
    _units(listed, {one.id for one in drafts})
    with st.container(horizontal=True):
        st.download_button(
            "Export with its scenarios", lambda: keeping.export(workspace, course.id), f"{course.id}.json"
        )
        warning = "Its scenarios stay in the library, and its assignments stay too."
        if not listed.is_built_in and widgets.confirmed("Delete this course", warning, course.id):
            keeping.delete(workspace, course.id)
            session.go("courses")
    with st.expander("Make your own version" if listed.is_built_in else "Change it"), literal.errors_shown():
        course_form.draw(
            workspace, course, "Save as a new course" if listed.is_built_in else "Save the course"
        )


def _assign(workspace: Workspace, listed: Listed) -> None:
    classes = class_labels(
        [one for one in rosters.classes(workspace) if one.audience == "adult" or not listed.is_for_adults]
    )
    if not classes:
        st.info(f"To set it, make a class{' of adults' * listed.is_for_adults} first.")
        return
    with st.form(key := widgets.fresh(name := f"assign/{listed.course.id}"), width=760):
        with st.container(horizontal=True):
            chosen = st.selectbox("Class", classes, format_func=classes.__getitem__, key=f"class/{key}")
            first = widgets.day("Starts", session.local(now()).date(), f"first/{key}")
            days = st.number_input("Days for each unit", value=taking.A_WEEK, key=f"days/{key}", width=150)
        with st.expander("What counts as done"):
            fields = task_form.rule_fields(Rule(), key)
        if st.form_submit_button("Assign the course", type="primary"):
            rule = task_form.rule(fields)
            count = taking.assign(
                workspace, listed.course.id, chosen, widgets.given(first), session.zone(), days, rule
            )
            widgets.used(name)
            widgets.done(f"{classes[chosen]} now has {counted(count, 'more assignment')}.")


def _approve(workspace: Workspace, drafts: Sequence[Draft]) -> None:
    """What is approved is what was on the page when it was last drawn."""
    seen, st.session_state["course_drafts"] = st.session_state.get("course_drafts", drafts), drafts
    st.subheader(f"{counted(len(drafts), 'draft')} to read", anchor=False)
    for draft in drafts:
        findings = draft.review.findings
        with st.expander(literal.label(f"{draft.scenario.title} · {counted(len(findings), 'finding')}")):
            for one in findings:
                literal.notice(f"{label_of(one.field)}: {one.problem} {one.fix}", "warning")
            draft_preview.scene(draft.scenario)
            if st.button("Edit or try it", f"edit/{draft.id}"):
                session.go("review", draft=draft.id)
    note = (
        st.text_input("Why the findings do not matter") if any(one.review.findings for one in drafts) else ""
    )
    if st.button("Approve them all", type="primary"):
        review.approve_together(workspace, seen, workspace.viewer.name, note, None)
        widgets.done("They are in the library.")


def _units(listed: Listed, drafts: set[str]) -> None:
    st.subheader("Units", anchor=False)
    for place, unit in enumerate(listed.course.units, 1):
        if scenario := listed.approved.get(unit.scenario):
            facts = [
                scenario.level,
                *["Long turn"] * bool(scenario.long_turn),
                *map(skill_name, scenario.targets),
            ]
            if literal.row(
                f"unit/{scenario.id}",
                f"{place}. {scenario.title}",
                f"{unit.aim}\n{' · '.join(facts)}",
                "Read",
            ):
                session.go("library", scenario=scenario.id)
        else:
            state = (
                "is a draft"
                if unit.scenario in drafts
                else "is retired or gone. Bring it back, or take it out"
            )
            literal.notice(f"{place}. {unit.aim} Its scenario, {unit.scenario}, {state}.", "warning")
