"""The report on one attempt: the one in the address, or the latest."""

import streamlit as st

from studio import literal, session
from studio.widgets import report as parts
from studio.widgets import status
from tutor_core import learners, lessons, reporting
from tutor_core.assessment.report import Report
from tutor_core.language.cefr import BANDS
from tutor_core.practice.events import Attempt

workspace, learner = session.workspace(), session.learner()


def finish(attempt: Attempt, report: Report) -> None:
    job, unchecked = reporting.finish_in_background(workspace, attempt), report.assessment.evidence.unchecked
    waiting = f"{unchecked} of your lines" if unchecked else "The second opinion"
    if job.error:
        literal.notice(f"{waiting} could not be checked yet. {job.error}", "warning")
        if st.button("Try again"):
            reporting.finish_in_background(workspace, attempt, retry=True)
            st.rerun()
    else:
        literal.notice(f"Still checking: {waiting.lower()}…")
        status.rerun_after(job)


def anchor(report: Report) -> None:
    if estimate := report.assessment.estimate:
        with st.expander("For teachers: use this as a rated example"):
            st.caption(
                "The AI examiner reads rated examples to learn your scale. It will be sent these lines."
            )
            band = st.selectbox("The level that you give it", BANDS, BANDS.index(estimate.band))
            if st.button("Save as an example"):
                reporting.add_anchor(workspace, report, band)
                st.success("Saved.")


reports = learners.reports_of(workspace, learner)
attempt_id = st.query_params.get("attempt") or (reports[-1].id if reports else None)
if attempt_id is None:
    st.title("Report", anchor=False)
    st.write("Finish a conversation, and its report will be here.")
    if st.button("Start practising", type="primary"):
        session.go("practice")
    st.stop()

attempt = lessons.load(workspace, learner, attempt_id)
report = reporting.report_on(workspace, attempt)
literal.heading(report.title, 1)
literal.text(f"Report for {session.when(report.at)}", "quiet")
with st.container():
    if not reporting.is_complete(workspace, report):
        finish(attempt, report)
parts.summary(report.assessment)
marked, goals = st.columns([2, 1], gap="medium")
with marked:
    parts.lines(report.assessment, learner.first_language)
with goals:
    parts.goals(report.assessment)
    parts.help_used(attempt)
parts.dimensions(report.assessment)
parts.examination(report.assessment)
with st.container(horizontal=True):
    if st.button("See my progress", type="primary"):
        session.go("progress")
    again = st.button("Play it again")
if again:
    session.go("practice", attempt=lessons.start(workspace, learner, report.scenario).id)
if workspace.gateway.routes["assessor"].has_stage("examiner"):
    anchor(report)
