"""The live console: everyone in a class who is practising now."""

import streamlit as st

from studio.parts import literal, session, widgets
from studio.parts.callbacks import fragment
from studio.teach import live_controls
from tutor_core.learner.profile import labels
from tutor_core.school.classes import class_labels
from tutor_core.use_cases.classes import live_console, rosters

workspace = session.workspace()
SIGNS = {
    "flagged": "Worrying message",
    "frustrated": "Frustrated",
    "confused": "Confused",
    "stuck": "Stuck",
    "idle": "Idle",
    "paused": "Paused",
}


@fragment(run_every=2)
def board(class_id: str) -> None:
    running, names = (
        live_console.running(workspace, class_id),
        labels(rosters.members(workspace, class_id)),
    )
    if not running:
        st.info("Nobody in this class is practising now. A conversation shows here as soon as it starts.")
    grid = st.grid(min_column_width=230)
    for one in running:
        key, met, goals = (
            f"{one.learner.id}_{one.attempt.id}",
            len(one.scene.met),
            len(one.scene.scenario.objectives),
        )
        with grid.container(border=True, height="stretch", gap="xsmall", key=f"live_{key}"):
            literal.labelled(names[one.learner.id], "", one.attempt.scenario.title)
            st.progress(met / goals, f"{met} of {goals} goals, turn {len(one.scene.learner_lines)}")
            with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
                if st.button("Follow", key=f"open/{key}"):
                    session.go("live", learner=one.learner.id, attempt=one.attempt.id)
                for sign in one.signs:
                    st.badge(SIGNS[sign], color="red" if sign == "flagged" else "orange")


def overview() -> None:
    st.title("Live", anchor=False)
    classes = class_labels(rosters.classes(workspace))
    if not classes:
        st.info("Make a class first, on the Classes page. You can then follow its conversations here.")
        return
    chosen = widgets.choose_in_address("Class", classes, "class")
    live_controls.everyone(workspace, chosen)
    board(chosen)


if "attempt" in st.query_params:
    live_controls.one(workspace, session.learner(), st.query_params["attempt"])
else:
    overview()
