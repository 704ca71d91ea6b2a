"""A learner's data: how long it is kept, and taking or erasing all of it."""

import streamlit as st

from studio.parts import widgets
from tutor_core.learner.profile import Learner
from tutor_core.scenario.files import as_json
from tutor_core.use_cases.classes import privacy
from tutor_core.use_cases.permissions import teaches
from tutor_core.use_cases.workspace import Workspace


def how_long(workspace: Workspace, learner: Learner | None = None) -> None:
    if learner and learner.kind == "sample":
        st.caption("Sample data. This learner does not exist, and a model wrote the conversations.")
    elif days := privacy.keep_days(workspace, learner):
        readers = (
            " Teachers of the class can read them until then." if not learner or learner.class_id else ""
        )
        st.caption(f"Conversations are deleted after {days} days.{readers} Scores and the notebook stay.")


def controls(workspace: Workspace, learner: Learner) -> None:
    with st.container(horizontal=True):
        st.download_button(
            "Export all data",
            lambda: as_json(privacy.export(workspace, learner)),
            "rehearse-data.json",
            icon=":material/download:",
        )
        if not teaches(workspace, learner.id):
            st.caption("To erase your data, ask your teacher.")
        elif widgets.confirmed(
            "Erase all data",
            f"Everything about {learner.name} will be erased. This cannot be undone.",
            learner.id,
        ):
            privacy.erase(workspace, learner)
            st.rerun()
