"""What a learner is told about an assignment: during its conversation, and on its report."""

import streamlit as st

from studio.parts import literal, session
from tutor_core.assessment.report import Report
from tutor_core.learner.profile import Learner
from tutor_core.practice.events import Attempt
from tutor_core.practice.scene import Scene
from tutor_core.school.homework import Effort
from tutor_core.use_cases import homework, learners
from tutor_core.use_cases.conversations import turns
from tutor_core.use_cases.workspace import Workspace


def during(workspace: Workspace, learner: Learner, attempt: Attempt, scene: Scene) -> list[str]:
    """Draws the teacher's instructions, and returns what the conversation still needs to count as homework."""
    if not learner.class_id:
        return []
    for task in homework.waiting_for(workspace, learners.profile(workspace, learner), scene.scenario.id)[:1]:
        needs = homework.still_needed(task, attempt, scene)
        with st.container(border=True, gap="xxsmall", key="homework"):
            if task.instructions:
                literal.labelled("From your teacher:", task.instructions)
            literal.labelled("Homework:", " ".join(needs) or "You have done enough. Finish when you like.")
        return needs
    return []


def after(workspace: Workspace, learner: Learner, report: Report) -> None:
    for task, progress in homework.given(workspace, learners.profile(workspace, learner)):
        own = progress[learner.id]
        if not (own.result and own.result.id == report.id):
            continue
        if own.status in ("done", "late"):
            st.success("Your homework is done.")
        elif own.status == "started":
            needs = " ".join(task.rule.still_needed(Effort.of(own.result)))
            literal.notice(f"This does not count as your homework yet. Next time: {needs}", "warning")
            if st.button("Try again", f"again/{task.id}", type="primary"):
                session.go("practice", attempt=turns.start(workspace, learner, task.scenario).id)
