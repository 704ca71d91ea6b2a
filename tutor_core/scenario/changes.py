"""A scenario as labelled texts, for comparing versions and for translating."""

from collections.abc import Mapping
from typing import Any

from tutor_core.language.words import is_english, words
from tutor_core.records import Frozen
from tutor_core.scenario.schema import Scenario


class Change(Frozen):
    field: str
    before: str
    after: str


def outline(scenario: Scenario) -> dict[str, list[str]]:
    """Every field, under the name that a reviewer knows it by."""
    cast, world, card = scenario.cast, scenario.world, scenario.long_turn
    return {
        "Title": [scenario.title],
        "Level": [scenario.level],
        "Topic": [scenario.topic or ""],
        "Audience": [scenario.audience],
        "Setting": [scenario.setting],
        "Learner's role": [scenario.learner_role],
        "Partner": [text for person in cast for text in (person.name, person.role, person.goal)],
        "Facts": [fact for person in cast for fact in person.facts],
        "Secrets": [secret for person in cast for secret in person.secrets],
        "First line": [scenario.opener],
        "Goals": [*scenario.objectives],
        "Can-do statements": [*scenario.can_do],
        "Cue card": [*card.prompts] if card else [],
        "Seconds to prepare and speak": [f"{card.prepare_seconds}, {card.speak_seconds}"] if card else [],
        "Challenges": [*scenario.challenges],
        "Useful words": [*scenario.vocabulary],
        "Skills": [*scenario.targets],
        "Own targets": [f"{name}: {' | '.join(some)}" for name, some in scenario.own_targets.items()],
        "Turns": [str(scenario.max_turns)],
        "Last line": [scenario.closing or ""],
        "Cues and examples": [
            text
            for guide in scenario.objective_guides.values()
            for text in (guide.cue, guide.choice, *guide.examples)
            if text
        ],
        "Challenge lines": [
            f"{guide.line} ({guide.branch}; after: {guide.after or 'any goal'})"
            for guide in scenario.challenge_guides.values()
        ],
        "Glossary": [f"{term}: {meaning}" for term, meaning in scenario.glossary.items()],
        "Cast details": [
            line
            for one in cast
            for line in _described(one.name, one, {"name", "role", "goal", "facts", "secrets"})
        ]
        + [
            line
            for goal, guide in scenario.objective_guides.items()
            for line in _described(goal, guide, {"cue", "choice", "examples", "skill"})
        ]
        + [
            f"{challenge}: by {guide.by}"
            for challenge, guide in scenario.challenge_guides.items()
            if guide.by
        ]
        + ([f"The learner's part is called {scenario.learner_name}"] if scenario.seats else []),
        "World": [
            line
            for part in (
                world.state,
                world.actions,
                dict(enumerate(world.rules, 1)),
                world.events,
                world.endings,
            )
            for name, entry in part.items()
            for line in _described(str(name), entry) or [str(name)]
        ],
        "Reference run": [step.line for step in scenario.reference.steps] if scenario.reference else [],
        "Translations": [
            f"{text}: {gloss}" for table in scenario.glosses.values() for text, gloss in table.items()
        ],
    }


def _described(name: str, part: Frozen, shown_elsewhere: set[str] | None = None) -> list[str]:
    fields = part.model_dump(mode="json", exclude=shown_elsewhere, exclude_defaults=True)
    return [f"{name}: {_in_words(fields)}"] if fields else []


def _in_words(value: object) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{field.replace('_', ' ')} {_in_words(inner)}" for field, inner in value.items())
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "; ".join(map(_in_words, value)) if isinstance(value, list) else str(value)


def changes(before: Scenario, after: Scenario) -> list[Change]:
    """The fields that differ between two versions, with the text of each."""
    old, new = outline(before), outline(after)
    return [
        Change(field=f, before="\n".join(old[f]), after="\n".join(new[f])) for f in old if old[f] != new[f]
    ]


def foreign_texts(scenario: Scenario) -> list[str]:
    """The scenario's texts that should be in English and are not."""
    texts = outline(scenario)
    fields = (
        "Title",
        "Setting",
        "Learner's role",
        "Facts",
        "First line",
        "Goals",
        "Can-do statements",
        "Cue card",
        "Challenges",
        "Useful words",
        "Last line",
    )
    parts = [text for person in scenario.cast for text in (person.role, person.goal)]
    return [
        text
        for text in dict.fromkeys([*(t for f in fields for t in texts[f]), *parts])
        if not is_english(text)
    ]


def translated(scenario: Scenario, english: Mapping[str, str]) -> Scenario:
    """Puts English in the place of each original, which stays as a gloss."""

    def swap(value: Any) -> Any:
        if isinstance(value, dict):
            return {swap(key): swap(item) for key, item in value.items()}
        if isinstance(value, tuple):
            return [swap(item) for item in value]
        return english.get(value, value) if isinstance(value, str) else value

    fields = swap(scenario.model_dump(exclude={"glosses"}))
    return with_glosses(Scenario.model_validate(fields | {"glosses": scenario.glosses}), english)


def keeping_originals(before: Scenario, after: Scenario) -> Scenario:
    """The edited scenario, with each text that the edit turned into English kept as a gloss."""
    foreign, old, new = foreign_texts(before), outline(before), outline(after)
    pairs = [pair for f in old if len(old[f]) == len(new[f]) for pair in zip(old[f], new[f], strict=True)]
    return with_glosses(after, {was: now for was, now in pairs if was in foreign and now and is_english(now)})


def with_glosses(scenario: Scenario, english: Mapping[str, str]) -> Scenario:
    """The scenario with each original in `english` added as the gloss of its English text."""
    glosses = {language: dict(table) for language, table in scenario.glosses.items()}
    for original, text in english.items():
        # "und" is the standard code for a language that is not known.
        chinese = any("\u4e00" <= letter <= "\u9fff" for letter in "".join(words(original)))
        glosses.setdefault("zh" if chinese else "und", {})[text.strip()] = original
    return scenario.edited(glosses=glosses)
