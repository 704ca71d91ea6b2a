"""Every piece of text in a scenario, under the name of the field that holds it."""

from collections.abc import Iterable
from textwrap import shorten

from tutor_core.scenario.logic import filled
from tutor_core.scenario.schema import Scenario


def passages(scenario: Scenario) -> dict[str, list[str]]:
    """The scenario's texts by field, without the empty ones."""
    cast, guides = scenario.cast, scenario.objective_guides.values()
    fields: dict[str, Iterable[str | None]] = {
        "title": [scenario.title],
        "setting": [scenario.setting],
        "learner_role": [scenario.learner_role],
        "cast": [character.name for character in cast],
        "role": [character.role for character in cast],
        "goal": [character.goal for character in cast],
        "facts": [fact for character in cast for fact in character.facts],
        "secrets": [secret for character in cast for secret in character.secrets],
        "opener": [scenario.opener],
        "objectives": scenario.objectives,
        "can_do": scenario.can_do,
        "long_turn": scenario.long_turn.prompts if scenario.long_turn else (),
        "challenges": scenario.challenges,
        "vocabulary": scenario.vocabulary,
        "closing": [scenario.closing],
        "objective_guides": [line for guide in guides for line in (guide.cue, guide.choice, *guide.examples)],
        "challenge_guides": [guide.line for guide in scenario.challenge_guides.values()],
        "glossary": scenario.glossary.values(),
        "world": [filled(text, dict.fromkeys(scenario.world.state, 1.0)) for text in _world_texts(scenario)],
    }
    return {field: [text for text in texts if text] for field, texts in fields.items()}


def _world_texts(scenario: Scenario) -> list[str]:
    world, cast = scenario.world, scenario.cast
    texts = [
        *(rule.say for rule in world.rules),
        *(event.text for event in world.events.values()),
        *(ending.text for ending in world.endings.values()),
        *(text for action in world.actions.values() for text in (action.label, action.line)),
        *(text for one in cast for stance in one.stances for text in (stance.mood, stance.cue)),
        *(text for one in cast for text in (one.personality, *one.objectives)),
    ]
    return [text for text in texts if text]


def quoted(*texts: str) -> str:
    """The texts in quotation marks for a message, each cut to 90 characters."""
    return ", ".join(
        f"“{shorten(text, 90, placeholder=' …') if ' ' in text[:80] else text[:90]}”" for text in texts
    )
