"""A scenario as the learner reads it."""

from collections.abc import Callable, Container

import streamlit as st

from studio.parts import literal
from tutor_core.scenario.schema import Scenario


def situation(scenario: Scenario, language: str | None = None, seat: str | None = None) -> None:
    literal.labelled("Where:", scenario.setting, scenario.gloss(scenario.setting, language))
    literal.labelled("You:", scenario.learner_role, scenario.gloss(scenario.learner_role, language))
    for character in scenario.cast:
        if character.name != seat:
            literal.labelled(f"{character.name}:", character.role)
        elif private := " ".join([character.goal, *character.facts, *character.secrets]).strip():
            literal.labelled("Only you know:", private)


def goals(scenario: Scenario, met: Container[str] = (), language: str | None = None) -> None:
    literal.goals((goal, goal in met, scenario.gloss(goal, language)) for goal in scenario.objectives)


def glossary(scenario: Scenario, language: str | None, button: Callable[[str, str], None]) -> None:
    """`button` draws what goes beside a term. It is given a key and the term."""
    for place, term in enumerate(scenario.vocabulary):
        with st.container(horizontal=True, wrap=False, vertical_alignment="center", gap="xsmall"):
            literal.labelled(term, scenario.glossary.get(term, ""), scenario.gloss(term, language))
            button(f"term/{place}", term)
