"""On Home: the course that a learner follows alone, or the choice of one."""

import streamlit as st

from studio.parts import brief, literal, session
from studio.parts.language import _
from tutor_core.learner.profile import Learner
from tutor_core.use_cases.conversations import turns
from tutor_core.use_cases.conversations.study_plan import Plan
from tutor_core.use_cases.courses import taking
from tutor_core.use_cases.courses.taking import Following
from tutor_core.use_cases.workspace import Workspace


def draw(workspace: Workspace, plan: Plan, found: Following) -> None:
    learner, (listed, done, left) = plan.profile.learner, found
    literal.heading(listed.course.title)
    total = len(done) + len(left)
    st.progress(len(done) / max(total, 1), _("{count} of {total} units done", count=len(done), total=total))
    for unit in left[:1]:
        going = [one for one in plan.unfinished if one.scenario.id == unit.scenario]
        title, action = brief.title(listed.approved[unit.scenario]), _("Go on") if going else _("Start")
        if literal.row(f"unit/{unit.scenario}", title, unit.aim, action, True):
            session.go(
                "practice", attempt=(going[0] if going else turns.start(workspace, learner, unit.scenario)).id
            )
    if not left:
        st.success(_("You have finished this course."))
    with st.expander(_("All its units")):
        literal.goals(
            (listed.approved[one.scenario].title, one in done, one.aim)
            for one in listed.course.units
            if one in (*done, *left)
        )
        if st.button(_("Leave this course")):
            taking.follow(workspace, learner, None)
            st.rerun()


def choose(workspace: Workspace, learner: Learner) -> None:
    if courses := taking.offered(workspace, learner):
        with st.expander(_("Follow a course")):
            for one in courses:
                about = f"{one.levels} · {one.course.about}"
                if literal.row(f"course/{one.course.id}", one.course.title, about, _("Follow it")):
                    taking.follow(workspace, learner, one.course.id)
                    st.rerun()
