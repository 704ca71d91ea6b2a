"""On Progress: what the learner can do, their first and latest sample, and a teacher's say in it."""

from collections.abc import Mapping, Sequence

import streamlit as st

from studio.parts import brief, literal, session, widgets
from studio.parts.language import _
from tutor_core.learner.can_do import Earned
from tutor_core.learner.profile import Learner
from tutor_core.scenario.schema import Scenario
from tutor_core.use_cases import achievements, browsing
from tutor_core.use_cases.achievements import Achieved
from tutor_core.use_cases.permissions import teaches
from tutor_core.use_cases.workspace import Workspace

_AT_FIRST = 6


def draw(workspace: Workspace, learner: Learner, achieved: Achieved) -> None:
    statements, samples = achieved
    sources = {text: one for one in browsing.approved(workspace) for text in one.can_do}
    st.subheader(_("What you can do") if session.is_me(learner) else "What they can do", anchor=False)
    literal.goals(_row(one, sources) for one in statements[:_AT_FIRST])
    if statements[_AT_FIRST:]:
        with st.expander(_("{count} more", count=len(statements) - _AT_FIRST)):
            literal.goals(_row(one, sources) for one in statements[_AT_FIRST:])
    if not statements:
        st.caption(_("Meet a scenario's goals in your own words, and what it shows will be listed here."))
    if len(samples) > 1:
        with st.expander(_("Then and now")):
            for column, sample in zip(st.columns(2), samples, strict=True):
                with column:
                    literal.labelled(session.day(sample.at), sample.title)
                    for line in sample.lines:
                        literal.text(line, "quote")
    if teaches(workspace, learner.id) and not session.is_me(learner):
        with st.expander("Grant or withdraw a statement"), literal.errors_shown():
            _rule(workspace, learner, [one.text for one in statements], sorted(sources))


def _row(earned: Earned, sources: Mapping[str, Scenario]) -> tuple[str, bool, str]:
    gloss = brief.gloss(sources[earned.text], earned.text) if earned.text in sources else None
    source = (
        earned.result.title
        if earned.result
        else _("From {name}", name=earned.granted_by or _("your teacher"))
    )
    shown = f"“{earned.excerpt}” · " if earned.excerpt else ""
    return earned.text, True, "\n".join(filter(None, [gloss, f"{shown}{source}"]))


def _rule(workspace: Workspace, learner: Learner, has: Sequence[str], known: Sequence[str]) -> None:
    key = widgets.fresh(name := f"can_do/{learner.id}")
    for action, options, granted in (
        ("Grant", [one for one in known if one not in has], True),
        ("Withdraw", has, False),
    ):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            hint = "Choose one, or type your own" if granted else "Choose one"
            label = f"Statement to {action.lower()}"
            text = st.selectbox(
                label, options, None, key=f"{key}/{action}", placeholder=hint, accept_new_options=granted
            )
            if st.button(action, f"{key}/{action}/go", disabled=not text) and text:
                achievements.rule_on(workspace, learner, text, granted)
                widgets.used(name)
                widgets.done("Saved.")
