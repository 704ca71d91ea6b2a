"""A report's goals. A learner can dispute each one, and a teacher can tick or untick it."""

from collections.abc import Sequence

import streamlit as st

from studio.parts import literal
from studio.parts.language import _
from tutor_core.assessment.report import Report
from tutor_core.learner.remarks import Remark, objective_key, verdicts
from tutor_core.use_cases.reports import rulings
from tutor_core.use_cases.workspace import Workspace


def draw(workspace: Workspace, report: Report, remarks: Sequence[Remark], own: bool) -> None:
    """`report` has the rulings applied, and `own` says whether the viewer is its learner."""
    st.subheader(_("Goals"), anchor=False)
    for place, goal in enumerate(report.assessment.evidence.objectives):
        verdict = verdicts(remarks).get(objective_key(place))
        with st.container(gap="xxsmall"), literal.errors_shown():
            literal.goals([(goal.text, goal.met, goal.line and f"“{goal.line}”")])
            if verdict:
                literal.text(_outcome(verdict), "quiet")
            if report.expired:
                continue
            if not own:
                _rule(
                    workspace, report, place, goal.met, disputed=bool(verdict and verdict.kind == "dispute")
                )
            elif not (verdict and (verdict.by or verdict.kind == "dispute")):
                _dispute(workspace, report, place, goal.met)


def _outcome(verdict: Remark) -> str:
    if verdict.kind == "dispute":
        return _("Disputed. The teacher will decide.") + f" {verdict.text}"
    name = verdict.by or _("the learner")
    return (
        _("Marked as done by {name}.", name=name)
        if verdict.kind == "tick"
        else _("Marked as not done by {name}.", name=name)
    )


def _dispute(workspace: Workspace, report: Report, place: int, met: bool) -> None:
    with (
        st.popover(
            _("Wrong tick?") if met else _("Missing tick?"), type="tertiary", key=f"goal/{place}/{met}"
        ),
        st.form(f"why/goal/{place}", border=False),
    ):
        why = st.text_input(_("Why? (optional)"), max_chars=300, key=f"reason/goal/{place}")
        if st.form_submit_button(_("I did not do this") if met else _("I did this")):
            rulings.dispute_objective(workspace, report, place, why)
            st.rerun()


def _rule(workspace: Workspace, report: Report, place: int, met: bool, disputed: bool) -> None:
    choices = {"Untick" if met else "Tick": not met} | ({"Leave it": met} if disputed else {})
    with st.container(horizontal=True):
        for label, value in choices.items():
            if st.button(label, f"{label}/goal/{place}", type="secondary" if disputed else "tertiary"):
                rulings.set_objective(workspace, report, place, value)
                st.rerun()
