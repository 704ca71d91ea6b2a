"""Test-playing a draft in person."""

import streamlit as st

from studio.parts import chat, chat_box, literal
from studio.teach import slip_counts
from tutor_core.practice.debrief import reference_of
from tutor_core.practice.scene import Scene, replay
from tutor_core.scenario.schema import Scenario
from tutor_core.scenario.world import Reference
from tutor_core.use_cases.authoring import playtests, slips
from tutor_core.use_cases.conversations import turns
from tutor_core.use_cases.workspace import Workspace


def panel(workspace: Workspace, scenario: Scenario) -> Reference | None:
    """The test play, if the author keeps it as the reference run."""
    st.caption("A test play counts toward nobody's progress.")
    if st.button("Play it myself"):
        turns.warm_up(workspace, started := playtests.start(workspace, scenario))
        st.query_params["trial"] = started.id
    if "trial" not in st.query_params:
        return None
    attempt = playtests.load(workspace, st.query_params["trial"])
    _reached(scene := replay(attempt))
    coming = chat.conversation(workspace, attempt, scene)
    chat_box.draw(workspace, attempt, scene)
    if coming:
        chat.wait_for(workspace, attempt, None, coming)
    if scene.ended and not scenario.is_simple and st.button("Keep this as the reference run"):
        return reference_of(attempt)
    return None


def _reached(scene: Scene) -> None:
    lines = {objective: f"“{line.text}”" for objective, line in scene.met.items()}
    literal.goals(
        (objective, objective in lines, lines.get(objective)) for objective in scene.scenario.objectives
    )
    slip_counts.draw(slips.in_scene(scene))
