"""A learner's data: how long it is kept, and taking or erasing all of it."""

import streamlit as st

from studio.parts import widgets
from studio.parts.language import _
from tutor_core.learner.profile import Learner
from tutor_core.scenario.files import as_json
from tutor_core.use_cases.classes import privacy
from tutor_core.use_cases.permissions import teaches
from tutor_core.use_cases.workspace import Workspace


def how_long(workspace: Workspace, learner: Learner | None = None) -> None:
    if learner and learner.kind == "sample":
        st.caption(_("Sample data. This learner does not exist, and a model wrote the conversations."))
    elif days := privacy.keep_days(workspace, learner):
        readers = (
            _("Teachers of the class can read them until then.") if not learner or learner.class_id else ""
        )
        st.caption(
            f"{_('Conversations are deleted after {count} days.', count=days)} {readers} "
            + _("Scores and the notebook stay.")
            + f" {_('So do a few lines from the first and the latest conversation.')}"
            * workspace.settings.keep_samples
        )


def controls(workspace: Workspace, learner: Learner) -> None:
    with st.container(horizontal=True):
        st.download_button(
            _("Export all data"),
            lambda: as_json(privacy.export(workspace, learner)),
            "rehearse-data.json",
            icon=":material/download:",
        )
        if not teaches(workspace, learner.id):
            st.caption(_("To erase your data, ask your teacher."))
        elif widgets.confirmed(
            _("Erase all data"),
            _("Everything about {name} will be erased. This cannot be undone.", name=learner.name),
            learner.id,
        ):
            privacy.erase(workspace, learner)
            st.rerun()
