"""The report on one attempt: the one in the address, or the latest."""

import streamlit as st

from studio.learn import homework_notes
from studio.parts import (
    bubbles,
    debrief_tabs,
    listening,
    literal,
    marked_lines,
    own_data,
    recordings,
    report_goals,
    session,
    status,
    targets,
    voice_clarity,
    voice_player,
)
from studio.parts import report_sections as parts
from studio.parts.language import _, retold
from studio.teach import assignment_screen, marks_form
from tutor_core.assessment.report import Report
from tutor_core.learner.remarks import ruled
from tutor_core.practice.events import Attempt
from tutor_core.practice.scene import replay
from tutor_core.use_cases import learners
from tutor_core.use_cases.conversations import turns
from tutor_core.use_cases.permissions import teaches
from tutor_core.use_cases.reports import building

workspace, learner = session.workspace(), session.learner()
own, teacher = session.is_me(learner), teaches(workspace, learner.id)


def finish(attempt: Attempt, report: Report) -> None:
    job, unchecked = building.finish_in_background(workspace, attempt), report.assessment.evidence.unchecked
    waiting = _("{count} of the lines", count=unchecked) if unchecked else _("The second opinion")
    if job.error:
        literal.notice(
            _("{what} could not be checked yet.", what=waiting) + f" {retold(job.error)}", "warning"
        )
        if st.button(_("Try again")):
            building.finish_in_background(workspace, attempt, retry=True)
            st.rerun()
    else:
        literal.notice(_("Still checking: {what}…", what=waiting.lower()))
        status.rerun_after(job)


def body(original: Report, attempt: Attempt | None) -> None:
    remarks = learners.remarks(workspace, learner.id, original.id)
    assessment, scene = ruled(original, remarks).assessment, attempt and replay(attempt)
    literal.heading(original.title, 1)
    literal.text(
        _("Report for {when}", when=f"{learner.name}, " * (not own) + session.when(original.at)), "quiet"
    )
    with st.container():
        if attempt and not building.is_complete(workspace, original):
            finish(attempt, original)
        if attempt and not own:
            marks_form.alerts(workspace, learner, attempt, assessment.doubtful)
        marks_form.said(remarks)
        if own:
            homework_notes.after(workspace, learner, original)
    targets.in_report(assessment)
    parts.highlights(ruled(original, remarks))
    parts.summary(assessment, by_teacher=any(remark.kind == "level" for remark in remarks))
    if attempt and not attempt.scenario.is_simple:
        debrief_tabs.draw(workspace, attempt, _("You") if own else learner.name, own)
    debrief_tabs.skills(assessment)
    if listening.can_speak(workspace) or any(line.speech for line in assessment.evidence.lines):
        voice_player.draw(original.id)
    voice_clarity.in_report(workspace, learner, original)
    marked, goals = st.columns([2, 1], gap="medium")
    with marked:
        marked_lines.draw(
            workspace, learner, original, remarks, recordings.of(workspace, attempt) if attempt else {}
        )
    with goals:
        parts.cue_card(assessment)
        report_goals.draw(workspace, ruled(original, remarks), remarks, own)
        if scene:
            parts.help_used(scene)
        if teacher and not original.expired:
            marks_form.form(workspace, ruled(original, remarks))
    parts.dimensions(assessment)
    parts.examination(assessment)
    if scene:
        with st.expander(_("The whole conversation")):
            bubbles.transcript(scene, _("You") if own else learner.name)


def show(attempt_id: str) -> None:
    stored = building.saved_report(workspace, learner, attempt_id)
    attempt = None if stored and stored.expired else turns.load(workspace, learner, attempt_id)
    if not own and learner.class_id and "assignment" in st.query_params:
        assignment_screen.steps(workspace, learner.class_id, st.query_params["assignment"], attempt_id)
    elif not own:
        session.back_to("classes", _("The class"), learner.class_id)
    if attempt and not replay(attempt).ended:
        if own:
            session.go("practice", attempt=attempt_id)
        literal.heading(attempt.scenario.title, 1)
        literal.text(f"{learner.name} has not finished this conversation.", "quiet")
        marks_form.alerts(workspace, learner, attempt, False)
        bubbles.transcript(replay(attempt), learner.name)
    elif report := stored or (attempt and building.report_on(workspace, attempt)):
        body(report, attempt)
        with st.container(horizontal=True):
            if st.button(_("See my progress") if own else _("See their progress"), type="primary"):
                session.go("progress", **({} if own else {"learner": learner.id}))
            again = own and st.button(_("Play it again"))
        if again:
            session.go("practice", attempt=turns.start(workspace, learner, report.scenario).id)
    own_data.how_long(workspace, learner)


if wanted := st.query_params.get("attempt"):
    show(wanted)
elif results := learners.profile(workspace, learner).results:
    show(results[-1].id)
else:
    st.title(_("Report"), anchor=False)
    st.write(_("Finish a conversation, and its report will be here."))
