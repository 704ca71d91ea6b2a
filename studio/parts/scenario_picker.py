"""The library as cards, with search and filters."""

from collections.abc import Mapping, Sequence

import streamlit as st

from studio.parts import brief, literal
from studio.parts.language import _
from tutor_core.language.cefr import BANDS
from tutor_core.language.skills import catalogue, skill_name
from tutor_core.scenario.schema import Scenario


def filtered(scenarios: Sequence[Scenario]) -> list[Scenario]:
    topics = sorted({scenario.topic for scenario in scenarios if scenario.topic})
    skills = [skill for skill in catalogue() if any(skill in scenario.targets for scenario in scenarios)]
    names = {topic: _(topic) for topic in topics} | {skill: _(skill_name(skill)) for skill in skills}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        wanted = (
            st.text_input(_("Search"), placeholder=_("hotel, doctor, job…"), width=230).casefold().split()
        )
        topic = st.selectbox(
            _("Topic"), topics, index=None, placeholder=_("Any"), format_func=names.__getitem__, width=160
        )
        skill = st.selectbox(
            _("Skill"), skills, index=None, placeholder=_("Any"), format_func=names.__getitem__, width=180
        )
        levels = st.segmented_control(_("Level"), BANDS, selection_mode="multi")
    found = [
        scenario
        for scenario in scenarios
        if topic in (None, scenario.topic)
        and (skill is None or skill in scenario.targets)
        and (not levels or scenario.level in levels)
        and all(word in _searchable(scenario) for word in wanted)
    ]
    if not found:
        st.info(_("No scenario matches. Try fewer words, or clear a filter."))
    return found


def cards(
    scenarios: Sequence[Scenario],
    action: str,
    notes: Mapping[str, str] | None = None,
) -> Scenario | None:
    """The one whose button was pressed. `notes` are one more tag for some, by id."""
    chosen, grid = None, st.grid(min_column_width=250)
    for scenario in scenarios:
        with grid.container(border=True, height="stretch", gap="xsmall", key=f"card_{scenario.id}"):
            literal.tags([scenario.level, _(scenario.topic or ""), (notes or {}).get(scenario.id)])
            literal.heading(scenario.title)
            if gloss := brief.gloss(scenario, scenario.title):
                literal.text(gloss, "quiet")
            literal.text(brief.gloss(scenario, scenario.setting) or scenario.setting)
            literal.text(" · ".join(_(skill_name(skill)) for skill in scenario.targets), "quiet")
            st.space("stretch")
            if st.button(action, key=f"open/{scenario.id}", width="stretch"):
                chosen = scenario
    return chosen


def _searchable(scenario: Scenario) -> str:
    glosses = [gloss for table in scenario.glosses.values() for gloss in table.values()]
    texts = [
        scenario.title,
        scenario.setting,
        scenario.learner_role,
        scenario.partner.role,
        scenario.topic or "",
    ]
    return " ".join([*texts, *scenario.objectives, *scenario.vocabulary, *glosses]).casefold()
