"""The parts of a report."""

import streamlit as st

from studio.parts import charts, language, literal
from studio.parts.language import _, ngettext, retold
from tutor_core.assessment.report import Assessment, Report
from tutor_core.assessment.scene_skills import SceneSkill
from tutor_core.assessment.scoring import Dimension
from tutor_core.language.cefr import band_of
from tutor_core.learner.weak_points import key_fixes
from tutor_core.practice.scene import Scene


def highlights(report: Report) -> None:
    """One thing done well, the two fixes that matter most, and a better way to say one line."""
    found = report.assessment
    styled = [line for line in found.evidence.lines if line.style][:1]
    if not (found.can_do or found.went_well or styled or key_fixes(report)):
        return
    with st.container(border=True, gap="xsmall"):
        for shown in found.can_do:
            literal.labelled(_("You showed:"), shown.text)
        for praise in found.went_well[:1]:
            literal.labelled(_("Well done:"), retold(praise))
        for slip in key_fixes(report):
            literal.labelled(_("Fix this:"), slip.correction.explained_in(language.current()))
            literal.corrected(slip.line, [slip.correction])
        for line in styled:
            literal.labelled(
                _("A better way to say it:"), line.style or "", _("You said: {line}", line=line.text)
            )


def summary(assessment: Assessment, by_teacher: bool) -> None:
    level, scores = st.columns(2, border=True)
    with level:
        _level(assessment, by_teacher)
        if more := assessment.went_well[1:]:
            st.markdown(f"**{_('What else went well')}**")
            literal.bullets(map(retold, more))
        if assessment.focus:
            literal.notice(_("Next time:") + f" {retold(assessment.focus)}")
    with scores:
        if all(dimension.score is not None for dimension in assessment.dimensions):
            st.plotly_chart(charts.radar(assessment.dimensions), config=charts.CONFIG)
        else:
            st.markdown(f"**{_('The five scores')}**")
            literal.text(retold(assessment.dimensions[0].observation), "quiet")


def cue_card(assessment: Assessment) -> None:
    if talk := assessment.evidence.talk:
        st.subheader(_("The card"), anchor=False)
        literal.goals((one.text, one.met, None) for one in talk.prompts)


def help_used(scene: Scene) -> None:
    if count := scene.help_used:
        st.caption(
            ngettext("You asked for help {count} time.", "You asked for help {count} times.", count)
            + " "
            + _("Words from help do not count toward your level.")
        )


def dimensions(assessment: Assessment) -> None:
    st.subheader(_("Why these scores"), anchor=False)
    grid = st.grid(min_column_width=290)
    for dimension in assessment.dimensions:
        with grid.container(border=True, height="stretch", gap="xsmall"):
            score(dimension)


def examination(assessment: Assessment) -> None:
    examined = assessment.examination
    if examined and (examined.band or examined.comments):
        st.subheader(_("A second opinion"), anchor=False)
        st.caption(_("From an AI examiner. It does not change your level or your scores."))
        if examined.band:
            literal.labelled(_("Level:"), examined.band)
        for comment in examined.comments:
            literal.text(comment.quote, "quote")
            literal.text(comment.comment)


def _level(assessment: Assessment, by_teacher: bool) -> None:
    estimate = assessment.estimate
    if estimate is None:
        literal.heading(_("Not enough to rate"))
        st.write(
            ngettext(
                "Say {count} more word of your own.",
                "Say {count} more words of your own.",
                assessment.words_needed,
            )
            + " "
            + _("What you said today counts next time.")
        )
        return
    low, high = band_of(estimate.low), band_of(estimate.high)
    literal.text(estimate.band, "big")
    if by_teacher:
        st.caption(_("This level was given by the teacher."))
        return
    spread = _("It could be from {least} to {most}.", least=low, most=high) if low != high else ""
    basis = (
        _(
            "This is an estimate from {count} of your words, some from earlier short conversations.",
            count=estimate.words,
        )
        if assessment.carried
        else _("This is an estimate from {count} of your words.", count=estimate.words)
    )
    st.caption(f"{spread} {basis} " + _("It is not an exam result."))
    if assessment.doubtful:
        st.warning(_("The second opinion is very different. Ask a teacher to look at this conversation."))


def score(dimension: Dimension | SceneSkill) -> None:
    literal.heading(_(charts.SCORES.get(dimension.name, dimension.name)))
    literal.text(retold(dimension.observation))
    if dimension.quote:
        literal.text(dimension.quote, "quote")
    if dimension.score is not None:
        st.progress(dimension.score, _("{number} out of 100", number=f"**{dimension.score}**"))
    if isinstance(dimension, Dimension) and dimension.advice:
        literal.labelled(_("To do:"), retold(dimension.advice))
    if dimension.parts:
        with st.expander(_("How it is scored")):
            for part in dimension.parts:
                literal.labelled(
                    f"{part.points}/{part.out_of}", retold(part.rule), _("You:") + f" {retold(part.found)}"
                )
