"""Whether the scenario is of a size that can be played."""

from collections.abc import Iterator

from tutor_core.language.cefr import MAX_WORDS
from tutor_core.scenario.draft import Finding
from tutor_core.scenario.schema import Scenario
from tutor_core.scenario.validator.passages import quoted


def findings(scenario: Scenario) -> Iterator[Finding]:
    """Checks the number of objectives and turns, and the length of the opener."""
    count = len(scenario.objectives)
    if count < 2:
        yield Finding(
            field="objectives",
            problem=f"{quoted(*scenario.objectives)} is the only objective.",
            fix="Give the learner two to five things to say.",
        )
    if scenario.max_turns < count:
        yield Finding(
            field="max_turns",
            problem=f"There are {count} objectives, but the scene ends after turn {scenario.max_turns}.",
            fix=f"Allow about {2 * count + 2} turns.",
            blocking=True,
        )
    length, most = len(scenario.opener.split()), MAX_WORDS[scenario.level]
    if length > most:
        yield Finding(
            field="opener",
            problem=f"The opener has {length} words, which is too long for {scenario.level}.",
            fix=f"Cut it to {most} words or fewer.",
        )
