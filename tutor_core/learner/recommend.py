"""Which scenarios to play next, and why."""

from collections.abc import Sequence
from typing import NamedTuple

from tutor_core.language.cefr import level_of
from tutor_core.language.skills import catalogue
from tutor_core.learner.profile import Profile
from tutor_core.scenario.schema import Scenario
from tutor_core.translation import N_

PLACEMENT = "placement_chat"


class Pick(NamedTuple):
    scenario: Scenario
    why: str


def recommend(profile: Profile, library: Sequence[Scenario], count: int = 3) -> list[Pick]:
    """The scenarios that suit the learner best, best first. Empty while their level is unknown."""
    if not (band := profile.working_level):
        return []
    weak, last = profile.trainable[:4], [result.scenario for result in profile.results[-1:]]

    def fit(scenario: Scenario) -> float:
        played, gap = profile.scenarios.get(scenario.id), level_of(scenario.level) - level_of(band)
        worn = (
            0 if not played else played.count * (1.2 if played.best.goals_met == played.best.goals else 0.4)
        )
        aimed = sum(1 / rank for rank, skill in enumerate(weak, 1) if skill in scenario.targets)
        return aimed - 0.9 * gap**2 - worn - 2 * (scenario.id in last)

    def why(scenario: Scenario) -> str:
        if skill := next((skill for skill in weak if skill in scenario.targets), None):
            return N_("It practises “{skill}”, one of your weak points.", skill=catalogue()[skill].name)
        if (played := profile.scenarios.get(scenario.id)) and played.best.goals_met < played.best.goals:
            return N_(
                "Your best is {count} of {total} goals.", count=played.best.goals_met, total=played.best.goals
            )
        if scenario.level == band:
            return N_("It is at your level, {level}.", level=band)
        return N_("It is near your level, {level}.", level=band)

    ranked = sorted((scenario for scenario in library if scenario.id != PLACEMENT), key=fit, reverse=True)
    return [Pick(scenario, why(scenario)) for scenario in ranked[:count]]
