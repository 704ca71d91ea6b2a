"""What a learner is told about an assignment: during its conversation, and on its report."""

import streamlit as st

from studio.parts import literal, session
from studio.parts.language import _, retold
from tutor_core.assessment.report import Report
from tutor_core.learner.profile import Learner
from tutor_core.practice.events import Attempt
from tutor_core.practice.scene import Scene
from tutor_core.school.homework import Effort
from tutor_core.use_cases import homework, learners
from tutor_core.use_cases.conversations import turns
from tutor_core.use_cases.workspace import Workspace


def during(workspace: Workspace, learner: Learner, attempt: Attempt, scene: Scene) -> str:
    """Draws the teacher's instructions, and returns what the conversation still needs to count as homework."""
    if not learner.class_id:
        return ""
    for task in homework.waiting_for(workspace, learners.profile(workspace, learner), scene.scenario.id)[:1]:
        needs = " ".join(map(retold, homework.still_needed(task, attempt, scene)))
        with st.container(border=True, gap="xxsmall", key="homework"):
            if task.instructions:
                literal.labelled(_("From your teacher:"), task.instructions)
            literal.labelled(_("Homework:"), needs or _("You have done enough. Finish when you like."))
        return needs
    return ""


def after(workspace: Workspace, learner: Learner, report: Report) -> None:
    for task, progress in homework.given(workspace, learners.profile(workspace, learner)):
        own = progress[learner.id]
        if not (own.result and own.result.id == report.id):
            continue
        if own.status in ("done", "late"):
            st.success(_("Your homework is done."))
        elif own.status == "started":
            needs = " ".join(map(retold, task.rule.still_needed(Effort.of(own.result))))
            literal.notice(_("This does not count as your homework yet. Next time:") + f" {needs}", "warning")
            if st.button(_("Try again"), f"again/{task.id}", type="primary"):
                session.go("practice", attempt=turns.start(workspace, learner, task.scenario).id)
