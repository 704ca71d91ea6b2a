"""A scenario's versions, and who decided what."""

import streamlit as st

from studio.parts import literal, session
from tutor_core.scenario.changes import changes
from tutor_core.scenario.schema import Scenario
from tutor_core.use_cases.library import PUBLISHING, Verdict
from tutor_core.use_cases.workspace import Workspace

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


def decisions(workspace: Workspace, scenario_id: str, can_roll_back: bool = False) -> int | None:
    """The number of the version that the reader asked to go back to."""
    made, offered = workspace.library.decisions(scenario_id), workspace.library.approved()
    if not made:
        st.caption("No decisions yet.")
    wanted, versions = None, list[Scenario]()
    for decision in made:
        with st.container(border=True, gap="xsmall"):
            publishes = decision.verdict in PUBLISHING
            title = f"{f'Version {len(versions) + 1}: ' if publishes else ''}{_VERDICTS[decision.verdict]}"
            literal.labelled(title, f"by {decision.by}" if decision.by else "", session.when(decision.at))
            if decision.note:
                literal.text(decision.note, "quote")
            for finding in decision.overruled:
                literal.text(f"Overruled: {finding.problem}", "quiet")
            if publishes:
                if versions:
                    differences(versions[-1], decision.scenario)
                versions.append(decision.scenario)
                if (
                    can_roll_back
                    and decision.scenario not in offered
                    and st.button("Use this version", key=decision.id)
                ):
                    wanted = len(versions)
    return wanted
