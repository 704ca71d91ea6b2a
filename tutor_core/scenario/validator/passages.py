"""Every piece of text in a scenario, under the name of the field that holds it."""

from collections.abc import Iterable
from textwrap import shorten

from tutor_core.scenario.schema import Scenario


def passages(scenario: Scenario) -> dict[str, list[str]]:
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
        "challenges": scenario.challenges,
        "vocabulary": scenario.vocabulary,
        "closing": [scenario.closing],
        "objective_guides": [line for guide in guides for line in (guide.cue, guide.choice, *guide.examples)],
        "challenge_guides": [guide.line for guide in scenario.challenge_guides.values()],
        "glossary": scenario.glossary.values(),
    }
    return {field: [text for text in texts if text] for field, texts in fields.items()}


def quoted(*texts: str) -> str:
    return ", ".join(
        f"“{shorten(text, 90, placeholder=' …') if ' ' in text[:80] else text[:90]}”" for text in texts
    )
