"""How the targets went: in one report, and before and after for a learner or a class."""

from collections.abc import Iterable

import streamlit as st

from studio.parts import literal
from tutor_core.assessment.report import Assessment
from tutor_core.assessment.targets import TargetUse
from tutor_core.language.skills import skill_name
from tutor_core.learner.effects import FEWEST_CHANCES, Tally, effects
from tutor_core.learner.profile import Profile

_ALWAYS = "10 in 10"


def in_report(assessment: Assessment) -> None:
    if assessment.targets:
        st.subheader("What this scenario practises", anchor=False)
        grid = st.grid(min_column_width=250)
        for target in assessment.targets:
            with grid.container(border=True, height="stretch", gap="xsmall"):
                _target(target, all_checked=not assessment.evidence.unchecked)
    with st.container(gap="xxsmall"):
        for label, used in (("Useful words that you used:", True), ("Not used yet:", False)):
            if phrases := [one.phrase for one in assessment.phrases if one.used == used]:
                literal.labelled(label, ", ".join(phrases))


def before_and_after(profiles: Iterable[Profile]) -> None:
    if not (found := effects(profile.results for profile in profiles)):
        return
    st.subheader("Did the practice work?", anchor=False)
    steady = [one for one in found if one.is_clear and _share(one.before) == _share(one.after) == _ALWAYS]
    clear = [one for one in found if one.is_clear and one not in steady]
    literal.figures(
        (skill_name(one.skill), f"{_share(one.before)} → {_share(one.after)}", None) for one in clear
    )
    if clear:
        st.caption("How often it was right: up to the first scenario for that skill, and since then.")
    if steady:
        literal.labelled("Right before and after:", " · ".join(skill_name(one.skill) for one in steady))
    if unclear := [skill_name(effect.skill) for effect in found if not effect.is_clear]:
        literal.labelled(
            "Too little to tell yet:",
            " · ".join(unclear),
            f"It takes {FEWEST_CHANCES} chances before and after.",
        )


def _target(target: TargetUse, all_checked: bool) -> None:
    if target.chances:
        outcome = f"{target.right} of {target.chances} right"
    else:
        outcome = "It did not come up." if all_checked else "Not checked yet."
    literal.labelled(skill_name(target.skill), "", outcome)
    literal.goals(
        [(line, True, None) for line in target.right_lines]
        + [(line, False, None) for line in target.wrong_lines]
    )


def _share(tally: Tally) -> str:
    """Out of ten, since a few chances give no finer a figure."""
    return f"{round(10 * tally.right / tally.chances)} in 10"
