"""Setting one scenario or a sequence, and the list of what has been set."""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import date, timedelta

import streamlit as st

from studio.parts import literal, session, widgets
from studio.teach import task_form
from tutor_core.errors import RehearseError
from tutor_core.language.words import counted
from tutor_core.records import now
from tutor_core.school.classes import class_labels
from tutor_core.school.homework import STATUSES, Homework, Rule
from tutor_core.use_cases import browsing
from tutor_core.use_cases.classes import assignments, rosters
from tutor_core.use_cases.classes.assignments import Task
from tutor_core.use_cases.classes.marks import Gradebook
from tutor_core.use_cases.workspace import Workspace

_WEEK = timedelta(7)


def draw(workspace: Workspace, book: Gradebook) -> None:
    here = book.school_class
    others = {key: name for key, name in class_labels(rosters.classes(workspace)).items() if key != here.id}
    if not here.archived:
        with st.container(border=True, width=760), literal.errors_shown():
            _new(workspace, book, others)
    parts = {
        "Open now": [one for one in book.homework if one.assignment.at <= now() <= one.assignment.due],
        "Coming": [one for one in book.homework if now() < one.assignment.at],
        "Past": [one for one in reversed(book.homework) if one.assignment.due < now()],
    }
    for title, some in parts.items():
        if some:
            st.subheader(title, anchor=False)
        for one in some:
            _row(one)
    if book.homework and others:
        with st.expander("Copy these to another class"), literal.errors_shown():
            _copy(workspace, here.id, others)


def _new(workspace: Workspace, book: Gradebook, others: Mapping[str, str]) -> None:
    here, key = book.school_class, widgets.fresh(f"assign/{book.school_class.id}")
    titles = {
        one.id: f"{one.level} · {one.title}"
        for one in browsing.approved(workspace)
        if one.suits(here.audience)
    }
    chosen = st.multiselect(
        "Scenarios", titles, format_func=titles.__getitem__, key=key, placeholder="One, or several in order"
    )
    if not chosen:
        return
    to = task_form.learners(book.members, key)
    also = (
        st.multiselect("Also for", others, format_func=others.__getitem__, key=f"also/{key}")
        if others and to is None
        else []
    )
    with st.form(f"form/{key}", border=False):
        dates = _dates([titles[one] for one in chosen], key)
        instructions = st.text_input("Instructions (optional)", max_chars=1000, key=f"instructions/{key}")
        with st.expander("What counts as done"):
            fields = task_form.rule_fields(Rule(), key)
        if not st.form_submit_button("Assign", type="primary"):
            return
    zone, rule = session.zone(), task_form.rule(fields)
    spans = [
        (assignments.opening_on(widgets.given(a), zone), assignments.due_on(widgets.given(b), zone))
        for a, b in dates
    ]
    plan = [
        (scenario, Task(class_id, due, to, opens, rule, instructions))
        for class_id in (here.id, *also)
        for scenario, (opens, due) in zip(chosen, spans, strict=True)
    ]
    count = assignments.assign_all(workspace, plan)
    widgets.used(f"assign/{here.id}")
    widgets.done(
        f"Made {counted(count, 'assignment')}." + " They had the rest already." * (count < len(plan))
    )


def _dates(titles: Sequence[str], key: str) -> list[tuple[date | None, date | None]]:
    """An opening and a due date for each scenario. They start a week apart."""
    today, dates = session.local(now()).date(), []
    for place, title in enumerate(titles):
        with st.container(gap="xxsmall"):
            literal.labelled(title, "")
            with st.container(horizontal=True):
                opens = widgets.day("Opens", today + place * _WEEK, f"opens/{key}/{place}/{title}")
                due = widgets.day("Due", today + (place + 1) * _WEEK, f"due/{key}/{place}/{title}")
        dates.append((opens, due))
    return dates


def _row(homework: Homework) -> None:
    task, counts = homework.assignment, Counter(one.status for one in homework.progress.values())
    about = [
        f"Due {session.day(task.due)}",
        *(f"{label} ({counts[key]})" for key, label in STATUSES.items() if counts[key]),
    ]
    if now() < task.at:
        about = [f"Opens {session.day(task.at)}", about[0]]
    if literal.row(f"assignment/{task.id}", task.title, " · ".join(about), "Open"):
        session.go("classes", **{"class": task.class_id, "assignment": task.id})


def _copy(workspace: Workspace, class_id: str, others: Mapping[str, str]) -> None:
    st.caption("Work for the whole class is copied, with the same gaps between its dates.")
    with st.form(key := widgets.fresh(f"copy/{class_id}"), border=False):
        with st.container(horizontal=True):
            target = st.selectbox("Copy to", others, None, others.__getitem__, f"to/{key}")
            first = widgets.day("The first opens on", session.local(now()).date(), f"first/{key}")
        if not st.form_submit_button("Copy them"):
            return
    if not target:
        raise RehearseError("Choose a class first.")
    count, rest = assignments.copy_plan(workspace, class_id, target, widgets.given(first), session.zone())
    widgets.used(f"copy/{class_id}")
    left = f" Left out, as retired or for only some learners: {', '.join(rest)}." if rest else ""
    widgets.done(f"{others[target]} now has {counted(count, 'more assignment')}.{left}")
