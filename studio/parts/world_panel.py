"""What a scene with a world adds to the page: its public state, and buttons for its actions."""

from collections.abc import Callable

import streamlit as st

from studio.parts import literal
from studio.parts.language import _
from tutor_core.practice.events import Attempt
from tutor_core.practice.scene import Scene, public, state_of


def state(attempt: Attempt, scene: Scene) -> None:
    """Values that have changed since the learner's last line stand out."""
    last = {line.id for line in scene.learner_lines[-1:]}
    cut = next((place for place, event in enumerate(attempt.events) if event.id in last), 0)
    before = public(scene.scenario, state_of(scene.scenario, attempt.events[:cut]))
    literal.figures(
        (label, value, _("was {value}", value=before[label]) if before[label] != value else None)
        for label, value in public(scene.scenario, scene.state).items()
    )


def actions(scene: Scene, take: Callable[[str, float | None], None]) -> None:
    busy = scene.paused or bool(scene.unanswered)
    if not (offered := scene.available_actions):
        return
    box = st.expander(_("What you can do"), key=f"actions/{len(scene.learner_lines)}")
    box.caption(
        _("Use your own words if you can. A button says it for you, and does not count toward your level.")
    )
    with box.container(horizontal=True, gap="xsmall"):
        for name, action in offered.items():
            label, key = literal.label(action.label), f"action/{name}"
            if not action.sets:
                st.button(label, key, disabled=busy, on_click=take, args=(name, None))
                continue
            variable = scene.scenario.world.state[action.sets]
            with (
                st.popover(label, disabled=busy, key=f"{key}/{len(scene.lines)}"),
                st.form(key, border=False),
            ):
                span = _(
                    "From {least} to {most}",
                    least=variable.shown(variable.min),
                    most=variable.shown(variable.max),
                )
                amount = st.number_input(
                    literal.label(span), float(variable.min), float(variable.max), None, 1.0, "%g"
                )
                if st.form_submit_button(_("Say it")):
                    take(name, amount)
                    st.rerun()
