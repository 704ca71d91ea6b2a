"""A scenario as the learner reads it."""

from collections.abc import Callable, Container

import streamlit as st

from studio.parts import language, literal
from studio.parts.language import _
from tutor_core.scenario.schema import Scenario


def situation(scenario: Scenario, seat: str | None = None) -> None:
    literal.labelled(_("Where:"), scenario.setting, gloss(scenario, scenario.setting))
    literal.labelled(_("You:"), scenario.learner_role, gloss(scenario, scenario.learner_role))
    for character in scenario.cast:
        if character.name != seat:
            literal.labelled(f"{character.name}:", character.role)
        elif private := " ".join([character.goal, *character.facts, *character.secrets]).strip():
            literal.labelled(_("Only you know:"), private)


def goals(scenario: Scenario, met: Container[str] = ()) -> None:
    literal.goals((goal, goal in met, gloss(scenario, goal)) for goal in scenario.objectives)


def cue_card(scenario: Scenario) -> None:
    if card := scenario.long_turn:
        with st.container(border=True, gap="xsmall", key="cue_card"):
            literal.labelled(scenario.objectives[0], "", gloss(scenario, scenario.objectives[0]))
            literal.bullets(" · ".join(filter(None, [one, gloss(scenario, one)])) for one in card.prompts)


def glossary(scenario: Scenario, button: Callable[[str, str], None]) -> None:
    """`button` draws what goes beside a term. It is given a key and the term."""
    for place, term in enumerate(scenario.vocabulary):
        with st.container(horizontal=True, wrap=False, vertical_alignment="center", gap="xsmall"):
            literal.labelled(term, scenario.glossary.get(term, ""), gloss(scenario, term))
            button(f"term/{place}", term)


def gloss(scenario: Scenario, text: str) -> str | None:
    return scenario.gloss(text, language.for_help())


def title(scenario: Scenario) -> str:
    return " · ".join(filter(None, [scenario.title, gloss(scenario, scenario.title)]))
