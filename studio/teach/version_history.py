"""A scenario's versions, and who decided what."""

from collections.abc import Sequence

import streamlit as st

from studio.parts import literal, session
from tutor_core.scenario.changes import changes
from tutor_core.scenario.schema import Scenario
from tutor_core.use_cases.authoring.versions import Step
from tutor_core.use_cases.library import Revision, Verdict

_VERDICTS: dict[Verdict, str] = {
    "found": "Already in the library",
    "approved": "Approved",
    "rolled_back": "Rolled back",
    "retired": "Retired",
    "changes_requested": "Changes asked for",
    "rejected": "Rejected",
}


def differences(before: Scenario, after: Scenario) -> None:
    found = changes(before, after)
    for change in found:
        literal.difference(change.field, change.before, change.after)
    if not found:
        st.caption("The text is the same.")


def revisions(found: Sequence[Revision], current: Scenario) -> Scenario | None:
    """Draws each change to a draft, newest first. Returns the revision that the reader asked to bring back."""
    wanted = None
    for one, after in zip(found, [current, *(one.scenario for one in found)], strict=False):
        with st.container(border=True, gap="xsmall"):
            literal.labelled("Changed", f"by {one.changed_by}", session.when(one.at))
            differences(one.scenario, after)
            if one.scenario != current and st.button("Go back to before this", key=one.id):
                wanted = one.scenario
    return wanted


def decisions(steps: Sequence[Step], can_roll_back: bool = False) -> int | None:
    """Draws the history. Returns the number of the version that the reader asked to go back to."""
    if not steps:
        st.caption("No decisions yet.")
    wanted = None
    for decision, version, before, can_return in steps:
        with st.container(border=True, gap="xsmall"):
            title = f"{f'Version {version}: ' if version else ''}{_VERDICTS[decision.verdict]}"
            literal.labelled(title, f"by {decision.by}" if decision.by else "", session.when(decision.at))
            if decision.note:
                literal.text(decision.note, "quote")
            for finding in decision.overruled:
                literal.text(f"Overruled: {finding.problem}", "quiet")
            if before:
                differences(before, decision.scenario)
            if can_roll_back and can_return and st.button("Use this version", key=decision.id):
                wanted = version
    return wanted
