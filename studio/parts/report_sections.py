"""The parts of a report."""

import streamlit as st

from studio.parts import charts, literal
from tutor_core.assessment.report import Assessment, Report
from tutor_core.assessment.rubric import Dimension
from tutor_core.assessment.scene_skills import SceneSkill
from tutor_core.language.cefr import band_of
from tutor_core.language.words import counted
from tutor_core.learner.weak_points import key_fixes
from tutor_core.practice.scene import Scene


def highlights(report: Report) -> None:
    """One thing done well, the two fixes that matter most, and a better way to say one line."""
    found = report.assessment
    styled = [line for line in found.evidence.lines if line.style][:1]
    if not (found.went_well or styled or key_fixes(report)):
        return
    with st.container(border=True, gap="xsmall"):
        for praise in found.went_well[:1]:
            literal.labelled("Well done:", praise)
        for slip in key_fixes(report):
            literal.labelled("Fix this:", slip.correction.explanation)
            literal.corrected(slip.line, [slip.correction])
        for line in styled:
            literal.labelled("A better way to say it:", line.style or "", f"You said: {line.text}")


def summary(assessment: Assessment, by_teacher: bool) -> None:
    level, scores = st.columns(2, border=True)
    with level:
        _level(assessment, by_teacher)
        if more := assessment.went_well[1:]:
            st.markdown("**What else went well**")
            literal.bullets(more)
        if assessment.focus:
            literal.notice(f"Next time: {assessment.focus}")
    with scores:
        if all(dimension.score is not None for dimension in assessment.dimensions):
            st.plotly_chart(charts.radar(assessment.dimensions), config=charts.CONFIG)
        else:
            st.markdown("**The five scores**")
            literal.text(assessment.dimensions[0].observation, "quiet")


def help_used(scene: Scene) -> None:
    if count := scene.help_used:
        st.caption(
            f"You asked for help {counted(count, 'time')}. Words from help do not count toward your level."
        )


def dimensions(assessment: Assessment) -> None:
    st.subheader("Why these scores", anchor=False)
    grid = st.grid(min_column_width=290)
    for dimension in assessment.dimensions:
        with grid.container(border=True, height="stretch", gap="xsmall"):
            score(dimension)


def examination(assessment: Assessment) -> None:
    examined = assessment.examination
    if examined and (examined.band or examined.comments):
        st.subheader("A second opinion", anchor=False)
        st.caption("From an AI examiner. It does not change your level or your scores.")
        if examined.band:
            literal.labelled("Level:", examined.band)
        for comment in examined.comments:
            literal.text(comment.quote, "quote")
            literal.text(comment.comment)


def _level(assessment: Assessment, by_teacher: bool) -> None:
    estimate = assessment.estimate
    if estimate is None:
        literal.heading("Not enough to rate")
        st.write(
            f"Say {counted(assessment.words_needed, 'more word')} of your own. What you said today counts next time."
        )
        return
    low, high = band_of(estimate.low), band_of(estimate.high)
    literal.text(estimate.band, "big")
    if by_teacher:
        st.caption("This level was given by the teacher.")
        return
    spread = f"It could be from {low} to {high}. " if low != high else ""
    earlier = ", some from earlier short conversations" if assessment.carried else ""
    st.caption(
        f"{spread}This is an estimate from {estimate.words} of your words{earlier}. It is not an exam result."
    )
    if assessment.doubtful:
        st.warning("The second opinion is very different. Ask a teacher to look at this conversation.")


def score(dimension: Dimension | SceneSkill) -> None:
    literal.heading(dimension.name.capitalize())
    literal.text(dimension.observation)
    if dimension.quote:
        literal.text(dimension.quote, "quote")
    if dimension.score is not None:
        st.progress(dimension.score, f"**{dimension.score}** out of 100")
    if isinstance(dimension, Dimension) and dimension.advice:
        literal.labelled("To do:", dimension.advice)
    if dimension.parts:
        with st.expander("How it is scored"):
            for part in dimension.parts:
                literal.labelled(f"{part.points}/{part.out_of}", part.rule, f"You: {part.found}")
