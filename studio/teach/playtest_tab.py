"""Test-playing a draft, in person or through a simulated learner."""

import streamlit as st

from studio.parts import bubbles, chat, chat_box, literal
from studio.parts.callbacks import callback, fragment
from studio.teach import slip_counts
from tutor_core.jobs import Job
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
    with st.container(horizontal=True):
        myself, simulated = st.button("Play it myself"), st.button("Watch a simulated learner")
    if myself or simulated:
        playtests.stop_simulation(workspace, st.query_params.get("trial", ""))
        started = playtests.start(workspace, scenario)
        st.query_params["trial"] = started.id
        (playtests.simulate if simulated else turns.warm_up)(workspace, started)
    if "trial" not in st.query_params:
        return None
    attempt = playtests.load(workspace, st.query_params["trial"])
    job = playtests.simulation(workspace, attempt.id)
    if job and job.running:
        _watch(workspace, attempt.id, job)
        return None
    if job and job.error:
        literal.notice(job.error, "error")
    _reached(scene := replay(attempt))
    chat.conversation(workspace, attempt, scene)
    chat_box.draw(workspace, attempt, scene)
    if scene.ended and not scenario.is_simple and st.button("Keep this as the reference run"):
        return reference_of(attempt)
    return None


@fragment(run_every=1.5)
def _watch(workspace: Workspace, attempt_id: str, job: Job) -> None:
    if not job.running:
        st.rerun()
    scene = replay(playtests.load(workspace, attempt_id))
    _reached(scene)
    bubbles.transcript(scene)
    st.button(
        "Stop the simulation", on_click=callback(playtests.stop_simulation), args=(workspace, attempt_id)
    )


def _reached(scene: Scene) -> None:
    lines = {objective: f"“{line.text}”" for objective, line in scene.met.items()}
    literal.goals(
        (objective, objective in lines, lines.get(objective)) for objective in scene.scenario.objectives
    )
    slip_counts.draw(slips.in_scene(scene))
