"""A learner's own settings."""

import streamlit as st

from studio.parts import language, literal, widgets
from studio.parts.language import _
from tutor_core.language.cefr import BANDS
from tutor_core.learner.profile import Learner
from tutor_core.translation import N_
from tutor_core.translation.catalogues import languages
from tutor_core.use_cases import concerns, learners
from tutor_core.use_cases.workspace import Workspace

NOTES = {"report": N_("In the report, at the end"), "panel": N_("Beside the chat, as I go")}


def draw(workspace: Workspace, learner: Learner) -> None:
    with st.form("you", width=560), literal.errors_shown():
        chosen: dict[str, object] = {}
        if workspace.viewer.role == "owner":
            chosen["name"] = st.text_input(_("Name"), learner.name, max_chars=200)
        with st.container(horizontal=True):
            stated = BANDS.index(learner.stated_level) if learner.stated_level else None
            chosen["stated_level"] = st.selectbox(
                _("My level, until Rehearse knows it"), BANDS, stated, placeholder="–"
            )
            chosen["weekly_goal"] = st.number_input(_("Conversations a week"), 1, 21, learner.weekly_goal)
        chosen["interests"] = st.text_input(
            _("My interests, for new scenarios"),
            learner.interests,
            200,
            placeholder=_("football, cooking, films"),
        ).strip()
        names = languages()
        with st.container(horizontal=True):
            for field, label, neither in (
                ("language", _("Language"), _("The browser's")),
                ("first_language", _("Also show briefs and corrections in"), _("No other language")),
            ):
                options = {"": neither} | names
                held = [*options].index(own) if (own := getattr(learner, field)) in options else 0
                chosen[field] = (
                    st.selectbox(label, options, held, options.__getitem__, f"{field}/{learner.id}") or None
                )
        st.caption(_("A model wrote the translations. The conversation stays in English."))
        notes = {key: _(label) for key, label in NOTES.items()}
        chosen["coach_notes"] = st.radio(
            _("Show corrections"), notes, [*notes].index(learner.coach_notes), notes.__getitem__
        )
        if st.form_submit_button(_("Save")):
            changed = {field: value for field, value in chosen.items() if value != getattr(learner, field)}
            if chosen["interests"] and "interests" in changed:
                concerns.screen(workspace, learner.id, str(chosen["interests"]), "request")
            saved = learners.update(workspace, learner, **changed)
            if "language" in changed:
                language.choose(saved.language)
                language.use(language.preferred(saved))
            widgets.done(_("Saved."))
