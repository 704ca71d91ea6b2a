"""The live console's controls, for a whole class or one attempt."""

import streamlit as st

from studio.parts import brief, bubbles, literal, session
from studio.parts.callbacks import fragment
from tutor_core.language.transcript import NARRATOR
from tutor_core.learner.profile import Learner
from tutor_core.practice.events import Attempt, Changed, Help, Paused
from tutor_core.practice.scene import all_lines, name_of, replay
from tutor_core.scenario.labels import label_of
from tutor_core.scenario.logic import Value
from tutor_core.scenario.world import Variable
from tutor_core.use_cases import learners
from tutor_core.use_cases.classes import live_console, rosters
from tutor_core.use_cases.workspace import Workspace


def everyone(workspace: Workspace, class_id: str) -> None:
    def running() -> list[Attempt]:
        return [one.attempt for one in live_console.running(workspace, class_id)]

    with literal.errors_shown():
        with st.container(horizontal=True):
            if st.button("Pause all", icon=":material/pause:"):
                live_console.pause_class(workspace, class_id)
            if st.button("Resume all", icon=":material/play_arrow:"):
                live_console.pause_class(workspace, class_id, False)
        if rosters.get(workspace, class_id).is_paused:
            literal.notice(
                "The class is paused. So is any conversation that starts in the next two hours.", "warning"
            )
        if hint := _written("A hint for everyone", "Send to all"):
            live_console.send_hint(workspace, running(), hint)
            st.toast("The hint was sent.")


def one(workspace: Workspace, learner: Learner, attempt_id: str) -> None:
    attempt = live_console.watch(workspace, learner.id, attempt_id)
    session.back_to("live", "Everyone", learner.class_id)
    literal.heading(f"{learner.name}: {attempt.scenario.title}", 1)
    controls, talk = st.columns([1, 2], gap="medium")
    with controls, literal.errors_shown(), st.container(key="beside"):
        if not replay(attempt).ended:
            _controls(workspace, attempt)
        elif st.button("Open the report", type="primary"):
            session.go("report", learner=learner.id, attempt=attempt.id)
    with talk:
        _follow(workspace, attempt)


@fragment(run_every=1)
def _follow(workspace: Workspace, first: Attempt) -> None:
    attempt = live_console.watch(workspace, first.learner, first.id)
    scene, scenario = replay(attempt), attempt.scenario
    if (scene.ended, scene.paused) != (replay(first).ended, replay(first).paused):
        st.rerun()
    brief.goals(scene.scenario, scene.met)
    names = {seat: learners.get(workspace, player).name for seat, player in attempt.players.items()}
    for line in all_lines(attempt):
        speaker = names.get(line.who, name_of(scenario, line.who)) if line.by_learner else line.speaker
        bubbles.draw(scenario, line, speaker)
        if line.speaker == NARRATOR and line.seat:
            literal.text(f"That came from {line.seat}.", "quiet")
    literal.figures(
        (variable.label, variable.shown(scene.state[name]), None)
        for name, variable in scenario.world.state.items()
        if variable.label
    )
    for done in _done(attempt)[-3:]:
        literal.text(done, "quiet")


def _done(attempt: Attempt) -> list[str]:
    done = []
    for event in (event for event in attempt.events if event.teacher):
        if isinstance(event, Help):
            done.append(f"Hint sent: {event.text}")
        elif isinstance(event, Paused):
            done.append("Paused." if event.paused else "Resumed.")
        elif isinstance(event, Changed):
            variable = attempt.scenario.world.state[event.variable]
            done.append(f"{variable.label or label_of(event.variable)} set to {variable.shown(event.value)}.")
    return done


def _controls(workspace: Workspace, attempt: Attempt) -> None:
    scene, world = replay(attempt), attempt.scenario.world
    label, icon = ("Resume", ":material/play_arrow:") if scene.paused else ("Pause", ":material/pause:")
    if st.button(label, icon=icon):
        live_console.pause(workspace, [attempt], not scene.paused)
    if hint := _written("A hint", "Send"):
        live_console.send_hint(workspace, [attempt], hint)
    if news := _written("An event in your own words", "Announce"):
        live_console.announce(workspace, attempt, news)
    if world.events:
        with st.form("event", True, border=False):
            event = st.selectbox(
                "One of the scenario's events", world.events, None, lambda name: world.events[name].text
            )
            if st.form_submit_button("Make it happen") and event:
                live_console.inject(workspace, attempt, event)
    if world.state and (
        name := st.selectbox(
            "Change a value", world.state, None, lambda name: world.state[name].label or label_of(name)
        )
    ):
        with st.form(f"state/{name}", border=False):
            parts = [attempt.scenario.learner_name, *(one.name for one in attempt.scenario.cast)]
            value = _value(world.state[name], parts)
            if st.form_submit_button("Set it") and value is not None:
                live_console.set_state(workspace, attempt, name, value)


def _value(variable: Variable, parts: list[str]) -> Value | None:
    if variable.type == "number":
        return st.number_input("New value", float(variable.min), float(variable.max), None, 1.0, "%g")
    options: dict[str, list[Value]] = {
        "flag": [True, False],
        "choice": [*variable.options],
        "claim": ["", *parts],
    }
    return st.selectbox("New value", options[variable.type], None, variable.shown)


def _written(label: str, action: str) -> str:
    with st.form(label, True, border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        text = st.text_input(label, max_chars=600)
        return text if st.form_submit_button(action) else ""
