"""What to do today, and why."""

import streamlit as st

from studio.learn import home_sections, own_course
from studio.parts import own_data, session
from studio.parts.language import _
from tutor_core.records import now
from tutor_core.use_cases.conversations import study_plan
from tutor_core.use_cases.courses import taking

workspace, learner = session.workspace(), session.me() or session.go("classes")
plan = study_plan.plan(workspace, learner, session.local(now()))
course = taking.following(workspace, plan.profile)


st.title(_("Home"), anchor=False)
steps, side = st.columns([2, 1], gap="medium")
with steps:
    if course:
        own_course.draw(workspace, plan, course)
    if plan.unfinished or plan.assignments or plan.due_cards or plan.picks:
        st.subheader(_("What to do today"), anchor=False)
        home_sections.today(workspace, learner, plan)
    if not plan.profile.working_level:
        home_sections.find_level(workspace, learner)
    if not course:
        own_course.choose(workspace, learner)
    st.page_link(session.PAGES / "practice.py", label=_("See all scenarios"), icon=":material/arrow_forward:")
with side:
    home_sections.week(learner, plan)
    own_data.how_long(workspace, learner)
