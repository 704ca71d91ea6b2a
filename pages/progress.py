"""A learner's charts and weak points, and the way from them to a new scenario."""

import streamlit as st

from studio.learn import can_do_section, progress_sections
from studio.parts import literal, own_data, printouts, session, targets
from studio.parts.language import _
from tutor_core.use_cases import achievements, homework, learners
from tutor_core.use_cases.classes.marks import Term

workspace, learner = session.workspace(), session.learner()
profile, own = learners.profile(workspace, learner), session.is_me(learner)
results = [result for result in profile.results if result.lines]
achieved = achievements.of(workspace, profile)


if own:
    st.title(_("Progress"), anchor=False)
else:
    session.back_to("classes", _("The class"), learner.class_id)
    literal.heading(learner.name, 1)
if profile.results or achieved.statements or not own:
    can_do_section.draw(workspace, learner, achieved)
if profile.results:
    progress_sections.level(learner, profile)
    with literal.errors_shown():
        progress_sections.weak_points(workspace, learner, profile)
    targets.before_and_after([profile])
    if results:
        progress_sections.more_charts(learner, profile, results)
    progress_sections.pronunciation(learner, results)
    progress_sections.history(learner, profile)
    zone, heading = session.zone(), f"progress up to {session.local(profile.results[-1].at):%d %B %Y}"
    st.download_button(
        _("Progress sheet to print"),
        lambda: printouts.reports(
            [Term(profile, homework.given(workspace, profile), achieved)], heading, zone
        ),
        "progress.html",
        icon=":material/print:",
    )
elif own:
    st.write(_("Finish a conversation to see your level and what to work on."))
    if st.button(_("Start practising"), type="primary"):
        session.go("practice")
else:
    st.write(_("No conversations yet."))
own_data.how_long(workspace, learner)
