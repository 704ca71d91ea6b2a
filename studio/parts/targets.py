"""How the targets went: in one report, and before and after for a learner or a class."""

from collections.abc import Iterable

import streamlit as st

from studio.parts import literal
from studio.parts.language import _
from tutor_core.assessment.report import Assessment
from tutor_core.assessment.targets import TargetUse
from tutor_core.language.skills import skill_name
from tutor_core.learner.effects import FEWEST_CHANCES, Tally, effects
from tutor_core.learner.profile import Profile


def in_report(assessment: Assessment) -> None:
    if assessment.targets:
        st.subheader(_("What this scenario practises"), anchor=False)
        grid = st.grid(min_column_width=250)
        for target in assessment.targets:
            with grid.container(border=True, height="stretch", gap="xsmall"):
                _target(target, all_checked=not assessment.evidence.unchecked)
    with st.container(gap="xxsmall"):
        for label, used in ((_("Useful words that you used:"), True), (_("Not used yet:"), False)):
            if phrases := [one.phrase for one in assessment.phrases if one.used == used]:
                literal.labelled(label, ", ".join(phrases))


def before_and_after(profiles: Iterable[Profile]) -> None:
    if not (found := effects(profile.results for profile in profiles)):
        return
    st.subheader(_("Did the practice work?"), anchor=False)
    steady = [one for one in found if one.is_clear and _tenths(one.before) == _tenths(one.after) == 10]
    clear = [one for one in found if one.is_clear and one not in steady]
    literal.figures(
        (_(skill_name(one.skill)), f"{_share(one.before)} → {_share(one.after)}", None) for one in clear
    )
    if clear:
        st.caption(_("How often it was right: up to the first scenario for that skill, and since then."))
    if steady:
        literal.labelled(_("Right before and after:"), " · ".join(_(skill_name(one.skill)) for one in steady))
    if unclear := [_(skill_name(effect.skill)) for effect in found if not effect.is_clear]:
        literal.labelled(
            _("Too little to tell yet:"),
            " · ".join(unclear),
            _("It takes {count} chances before and after.", count=FEWEST_CHANCES),
        )


def _target(target: TargetUse, all_checked: bool) -> None:
    if target.chances:
        outcome = _("{count} of {total} right", count=target.right, total=target.chances)
    else:
        outcome = _("It did not come up.") if all_checked else _("Not checked yet.")
    literal.labelled(_(skill_name(target.skill)), "", outcome)
    literal.goals(
        [(line, True, None) for line in target.right_lines]
        + [(line, False, None) for line in target.wrong_lines]
    )


def _share(tally: Tally) -> str:
    return _("{count} in 10", count=_tenths(tally))


def _tenths(tally: Tally) -> int:
    """A few chances give no finer a figure."""
    return round(10 * tally.right / tally.chances)
