"""Setting a scenario for a class, a group or a learner, and seeing who has done it."""

from collections.abc import Collection, Sequence
from typing import get_args

import streamlit as st

from studio.parts import literal, session
from studio.parts.callbacks import callback
from tutor_core.language.skills import skill_name
from tutor_core.learner.profile import Profile, labels
from tutor_core.records import now
from tutor_core.school.classes import SchoolClass, Status, groups
from tutor_core.use_cases import browsing
from tutor_core.use_cases.classes import assignments
from tutor_core.use_cases.classes.assignments import Audience
from tutor_core.use_cases.workspace import Workspace

_ALL, _SOME = "The whole class", "Some learners"


def audience(profiles: Sequence[Profile], class_id: str, suggested: Collection[str] = ()) -> Audience:
    names, today = labels([profile.learner for profile in profiles]), session.local(now()).date()
    shared = {
        f"Group: {skill_name(skill)} ({len(members)})": [one.learner.id for one in members]
        for skill, members in groups(profiles).items()
    }
    options, first = [_ALL, *shared, _SOME], [one for one in names if one in suggested]
    with st.container(horizontal=True):
        who = st.selectbox("For", options, len(options) - 1 if first else 0, key=f"for/{class_id}")
        day = st.date_input(
            "Due", assignments.usual_due_day(session.zone()), today, key=f"due/{class_id}", width=150
        )
    to = (
        st.multiselect("Learners", names, first, names.__getitem__, key=f"to/{class_id}")
        if who == _SOME
        else shared.get(who)
    )
    return Audience(class_id, assignments.due_on(day, session.zone()), to)


def draw(workspace: Workspace, school_class: SchoolClass, profiles: Sequence[Profile]) -> None:
    titles = {one.id: f"{one.level} · {one.title}" for one in browsing.approved(workspace)}
    with st.container(border=True, width=700), literal.errors_shown():
        # A new key empties the box, so a second click assigns nothing.
        key = f"scenario/{st.session_state.get('assigned', 0)}"
        scenario = st.selectbox(
            "Scenario", titles, None, titles.__getitem__, key=key, placeholder="Type to search"
        )
        _, due, to = audience(profiles, school_class.id)
        if st.button("Assign", type="primary", disabled=not scenario) and scenario:
            assignments.assign(workspace, school_class.id, scenario, due, to)
            st.session_state["assigned"] = st.session_state.get("assigned", 0) + 1
            st.rerun()
    names = labels([profile.learner for profile in profiles])
    for task, statuses in assignments.homework(workspace, school_class.id, profiles):
        by_status = {
            one: sorted(names[who] for who in statuses if statuses[who] == one) for one in get_args(Status)
        }
        with st.container(border=True, gap="xsmall"):
            with st.container(horizontal=True, vertical_alignment="center"):
                literal.labelled(task.title, "", f"Due {session.day(task.due)}")
                st.button(
                    "Withdraw",
                    task.id,
                    on_click=callback(assignments.withdraw),
                    args=(workspace, school_class.id, task.id),
                )
            st.progress(len(by_status["done"] + by_status["late"]) / max(len(statuses), 1))
            for status, who in by_status.items():
                if who:
                    literal.labelled(f"{status.capitalize()} ({len(who)}):", ", ".join(who))
