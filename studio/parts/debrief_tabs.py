"""The debrief of a scene with a cast or a world, on its report."""

from functools import partial
from html import escape

import plotly.graph_objects as go
import streamlit as st

from studio.parts import bubbles, charts, literal
from studio.parts.callbacks import fragment
from studio.parts.language import _
from studio.parts.report_sections import score
from tutor_core.assessment.report import Assessment
from tutor_core.learner.reflection import QUESTIONS
from tutor_core.practice.debrief import Debrief, debrief
from tutor_core.practice.events import Attempt
from tutor_core.practice.scene import name_of, public
from tutor_core.scenario.schema import Scenario
from tutor_core.translation import N_
from tutor_core.use_cases.reports import debriefs
from tutor_core.use_cases.workspace import Workspace

_OUTCOMES = {"good": N_("A good ending."), "mixed": N_("A mixed ending."), "bad": N_("A bad ending.")}
_SHAPES = ("circle", "square", "diamond", "x", "star")


def skills(assessment: Assessment) -> None:
    if assessment.scene_skills:
        st.subheader(_("How you handled it"), anchor=False)
        grid = st.grid(min_column_width=200)
        for skill in assessment.scene_skills:
            with grid.container(border=True, height="stretch", gap="xsmall"):
                score(skill)


def draw(workspace: Workspace, attempt: Attempt, name: str, own: bool) -> None:
    found = debrief(attempt)
    st.subheader(_("Debrief"), anchor=False)
    if found.outcome:
        literal.notice(
            f"{_(_OUTCOMES[found.outcome])} {found.ending}", "info" if found.outcome == "good" else "warning"
        )
    happened, steps, reflection = st.tabs([_("What happened"), _("Replay"), _("Reflection")])
    with happened:
        _happened(attempt.scenario, found, attempt.seat)
    with steps:
        _replay(attempt.scenario, found, name)
    with reflection, literal.errors_shown():
        _reflection(workspace, attempt, own)
    log = partial(debriefs.log, workspace, attempt)
    st.download_button(
        _("Download the log"), log, f"{attempt.scenario.id}-log.json", icon=":material/download:"
    )


def _happened(scenario: Scenario, found: Debrief, seat: str) -> None:
    taken = [(label, turn, one.refused) for turn, one in enumerate(found.moments) for label in one.decisions]
    decisions, secrets = st.columns(2)
    with decisions:
        st.markdown(f"**{_('Decisions taken')}**")
        literal.bullets(
            [
                _("Turn {count}: {action}", count=turn, action=label) + f" ({_('refused')})" * refused
                for label, turn, refused in taken
            ]
            or [_("None.")]
        )
    with secrets:
        st.markdown(f"**{_('Found out, or missed')}**")
        literal.goals((one.text, one.found, _("{name}'s secret", name=one.holder)) for one in found.secrets)
        if found.still_playing:
            st.caption(_("The other secrets will be here when everyone has finished."))
    if scenario.reference and not found.still_playing and seat not in scenario.seats:
        with st.expander(_("One good way to play it")):
            st.caption(
                _("The author recorded this. It is not the answer. A tick marks a move that you made too.")
            )
            labels, made = scenario.world.actions, {one[0] for one in taken}
            for step in scenario.reference.steps:
                literal.text(step.line, "quote")
                moves = [labels[name].label for name in step.actions if name in labels]
                literal.goals((move, move in made, None) for move in moves)


@fragment()
def _replay(scenario: Scenario, found: Debrief, name: str) -> None:
    last = len(found.moments) - 1
    turn = st.slider(_("Turn"), 0, last) if last else 0
    talk, chart = st.columns(2)
    with talk:
        bubbles.lines(scenario, found.moments[turn].lines, name)
        literal.figures((*shown, None) for shown in public(scenario, found.moments[turn].state).items())
    if (figure := _state_chart(scenario, found, turn)).data:
        chart.plotly_chart(figure, config=charts.CONFIG)


def _state_chart(scenario: Scenario, found: Debrief, turn: int) -> go.Figure:
    """Each number is drawn within its own range, so that a price and a mood share one axis."""
    figure = go.Figure()
    for place, (name, variable) in enumerate(scenario.world.state.items()):
        if variable.label and variable.type == "number":
            values = [float(moment.state[name]) for moment in found.moments]
            figure.add_scatter(
                y=[(value - variable.min) / (variable.max - variable.min or 1) for value in values],
                text=[escape(variable.shown(value)) for value in values],
                name=escape(variable.label, quote=False),
                marker={"size": 9, "symbol": _SHAPES[place % len(_SHAPES)]},
                hovertemplate="%{text}",
            )
    figure.add_vline(turn, line_dash="dot", line_color="gray")
    figure.update_xaxes(dtick=1).update_yaxes(
        range=[-0.05, 1.05], tickvals=[0, 1], ticktext=[_("Least"), _("Most")]
    )
    return figure.update_layout(
        title=_("The state, turn by turn"),
        height=320,
        margin={"t": 50, "b": 0, "r": 0},
        legend={"orientation": "h", "y": -0.2},  # Any higher, it covers the turn numbers on a phone.
        showlegend=True,
        dragmode=False,
    )


def _reflection(workspace: Workspace, attempt: Attempt, own: bool) -> None:
    written = debriefs.reflection(workspace, attempt)
    if own:
        with st.form("reflection", border=False):
            answers = [
                st.text_area(_(ask), written.answers.get(ask, "") if written else "", 68, 2000, ask)
                for ask in QUESTIONS
            ]
            rating = st.slider(
                _("How well did you do, from 1 to 5?"), 1, 5, written.rating if written else 3, key="rating"
            )
            if st.form_submit_button(_("Save my reflection")):
                with st.spinner(_("Saving…")):
                    debriefs.reflect(workspace, attempt, answers, rating)
                st.success(_("Saved."))
                written = debriefs.reflection(workspace, attempt)
    elif written:
        for question, answer in written.answers.items():
            literal.labelled(question, answer)
        st.caption(_("They gave themselves {count} out of 5.", count=written.rating))
    else:
        st.caption(_("No reflection yet."))
    if written and written.examiner:
        literal.labelled(_("An AI examiner:"), written.examiner)
    for part, note in debriefs.notes(workspace, attempt).items():
        literal.labelled(_("The classmate who played {part}:", part=part), note)
    for seat in [seat for seat in attempt.players if own and seat != attempt.seat]:
        with st.form(f"note/{seat}", border=False):
            part = literal.label(name_of(attempt.scenario, seat))
            text = st.text_input(_("A comment for the classmate who played {part}", part=part), max_chars=600)
            if st.form_submit_button(_("Send it")) and text.strip():
                debriefs.leave_note(workspace, attempt, seat, text)
                st.success(_("Sent."))
