"""The CEFR trend, the weak points, and the way from them to a new scenario."""

import streamlit as st

from studio import charts, literal, session
from tutor_core import authoring, learners
from tutor_core.language.skills import catalogue
from tutor_core.learner.profile import current_band, weak_points

workspace, learner = session.workspace(), session.learner()
reports = learners.reports_of(workspace, learner)
st.title("Progress", anchor=False)
if not reports:
    st.write("Finish a conversation to see your level and what to work on.")
    if st.button("Start practising", type="primary"):
        session.go("practice")
    st.stop()

if band := current_band(reports):
    literal.labelled(
        f"Your level is about {band}.", "It is an estimate from your last conversations, not an exam result."
    )
    chart = st.plotly_chart(
        charts.trend(reports, session.local), config=charts.CONFIG, on_select="rerun", selection_mode="points"
    )
    for point in chart["selection"]["points"]:
        if "customdata" in point:
            session.go("report", attempt=point["customdata"])
else:
    st.info(
        f"Not enough to rate yet. Say {reports[-1].assessment.words_needed} more words of your own to get a level."
    )

st.subheader("What to work on", anchor=False)
points, grid = weak_points(reports)[:6], st.grid(min_column_width=290)
for weak in points:
    skill = catalogue()[weak.skill]
    with grid.container(border=True, height="stretch", gap="xsmall"):
        literal.labelled(skill.name, "", f"{len(weak.slips)} recent correction{'s' * (len(weak.slips) > 1)}")
        literal.text(skill.explanation_zh if learner.first_language == "zh" else skill.explanation)
        for slip in weak.slips[:2]:
            literal.corrected(slip.line, [slip.correction])
if not points:
    st.write("No weak points so far. Try a harder scenario.")
elif st.button("Draft a scenario for these", type="primary", icon=":material/edit_note:"):
    authoring.draft_in_background(workspace, authoring.order_for(workspace, [learner]), learner.name)
    session.go("review")

st.subheader("Your conversations", anchor=False)
shown = reports if len(reports) <= 10 or st.toggle("Show all") else reports[-10:]
for report in reversed(shown):
    estimate = report.assessment.estimate
    with st.container(horizontal=True, vertical_alignment="center", border=True):
        literal.labelled(
            report.title, "", f"{session.when(report.at)} · {estimate.band if estimate else 'Not rated'}"
        )
        if st.button("Report", key=report.id):
            session.go("report", attempt=report.id)
