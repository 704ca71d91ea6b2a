"""The five steps of the demo's tour."""

from collections.abc import Callable
from typing import NamedTuple

import streamlit as st

from studio.parts import brief, bubbles, charts, language, literal, report_sections, session, targets
from studio.parts.language import _
from tutor_core.language.skills import skill_name
from tutor_core.practice.scene import replay
from tutor_core.translation import N_
from tutor_core.use_cases.admin import demo_tour
from tutor_core.use_cases.admin.demo_sandboxes import Sandbox


class Step(NamedTuple):
    title: str
    about: str
    draw: Callable[[Sandbox], None]
    onward: str
    act: Callable[[Sandbox], None]
    """What its button does."""


def _errors(sandbox: Sandbox) -> None:
    tour = demo_tour.so_far(sandbox)
    with st.container(border=True, gap="xsmall"):
        literal.labelled(
            tour.profile.learner.name,
            _(skill_name(tour.scenario.targets[0])),
            _("A sample learner, who does not exist."),
        )
        for slip in tour.slips[:4]:
            literal.corrected(slip.line, [slip.correction])
        for slip in tour.slips[:1]:
            literal.text(slip.correction.explained_in(language.current()), "quiet")


def _draft(sandbox: Sandbox) -> None:
    scenario = demo_tour.so_far(sandbox).scenario
    with st.container(border=True, gap="xsmall"):
        literal.tags([scenario.level, _("A sample draft"), *(_(skill_name(one)) for one in scenario.targets)])
        literal.heading(scenario.title)
        brief.situation(scenario)
        brief.goals(scenario)


def _approved(sandbox: Sandbox) -> None:
    st.success(_("It is approved, and in the library."), icon=":material/check:")
    _draft(sandbox)


def _conversation(sandbox: Sandbox) -> None:
    tour = demo_tour.so_far(sandbox)
    if tour.played:
        attempt, report = tour.played
        st.caption(_("A sample conversation, written by a model."))
        bubbles.transcript(replay(attempt), tour.profile.learner.name)
        report_sections.highlights(report)
        targets.in_report(report.assessment)


def _chart(sandbox: Sandbox) -> None:
    tour = demo_tour.so_far(sandbox)
    if results := [result for result in tour.profile.results if result.chances]:
        st.plotly_chart(
            charts.errors(results, tour.scenario.targets[0], session.zone()), config=charts.CONFIG
        )
    if tour.profile.band:
        st.plotly_chart(charts.trend(tour.profile.results, session.zone()), config=charts.CONFIG)


STEPS = (
    Step(
        N_("A learner's errors"),
        N_("Every conversation is marked. This learner keeps making the same mistake."),
        _errors,
        N_("Make a draft from these"),
        demo_tour.make_the_draft,
    ),
    Step(
        N_("The draft"),
        N_("Its goals call for just what went wrong. Nobody can play it until a teacher approves it."),
        _draft,
        N_("Approve it"),
        demo_tour.approve,
    ),
    Step(
        N_("Approval"),
        N_("The teacher can now set it as homework. The learner plays it in chat, or by voice."),
        _approved,
        N_("See it played"),
        demo_tour.play,
    ),
    Step(
        N_("Practice"),
        N_("The partner never corrects. A separate assessor reports afterwards, and quotes its evidence."),
        _conversation,
        N_("See the chart"),
        lambda sandbox: None,
    ),
    Step(
        N_("The chart"),
        N_("Each conversation adds a point, and its errors feed the next draft."),
        _chart,
        N_("Try it yourself"),
        lambda sandbox: sandbox.take("learner"),
    ),
)
