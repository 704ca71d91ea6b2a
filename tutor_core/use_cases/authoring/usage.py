"""How a scenario does in use, over the whole school and without names."""

from collections import Counter
from typing import NamedTuple

from tutor_core.assessment.report import Report
from tutor_core.language.skills import catalogue
from tutor_core.learner.profile import Learner
from tutor_core.learner.results import Result
from tutor_core.scenario.schema import Scenario
from tutor_core.use_cases.permissions import require_staff
from tutor_core.use_cases.workspace import Workspace

_LATEST, _ENOUGH_PLAYS, _OFTEN, _FEWEST_CHANCES = 100, 3, 1 / 3, 2


class Usage(NamedTuple):
    plays: int
    completed: int
    """Plays in which every goal was met."""
    missed: list[tuple[str, float]]
    """Each of today's goals that was missed, with the share of its latest plays that missed it, worst first."""
    chances: dict[str, float]
    """For each target, the mean in a play that was checked."""

    @property
    def often_missed(self) -> str | None:
        often = (goal for goal, share in self.missed if share >= _OFTEN)
        return next(often, None) if self.plays >= _ENOUGH_PLAYS else None

    @property
    def neglected(self) -> tuple[str, ...]:
        """The targets that hardly come up, of those that a scene can draw out."""
        few = [skill for skill, mean in self.chances.items() if mean < _FEWEST_CHANCES]
        drawable = (skill for skill in few if skill in catalogue() and catalogue()[skill].situation)
        return tuple(drawable) if self.plays >= _ENOUGH_PLAYS else ()


def plays(workspace: Workspace) -> dict[str, list[Result]]:
    """Each scenario's real tries, oldest first. The sample class is left out."""
    require_staff(workspace)
    sample = {one.id for one in workspace.store.find(Learner) if one.kind == "sample"}
    found: dict[str, list[Result]] = {}
    for result in sorted(workspace.store.find(Result), key=lambda result: result.at):
        if result.counts and result.owner not in sample:
            found.setdefault(result.scenario, []).append(result)
    return found


def of(workspace: Workspace, scenario: Scenario) -> Usage:
    results = plays(workspace).get(scenario.id, [])
    reports = [
        report for one in results[-_LATEST:] for report in workspace.store.find(Report, one.owner, one.id)
    ]
    goals = [
        goal
        for one in reports
        for goal in one.assessment.evidence.objectives
        if goal.text in scenario.objectives
    ]
    tried, missed = Counter(goal.text for goal in goals), Counter(goal.text for goal in goals if not goal.met)
    checked = [one for one in results[-_LATEST:] if one.chances]
    targets = (*scenario.targets, *scenario.own_targets) if checked else ()
    return Usage(
        plays=len(results),
        completed=sum(one.goals_met == one.goals for one in results),
        missed=sorted(
            ((goal, count / tried[goal]) for goal, count in missed.items()), key=lambda pair: -pair[1]
        ),
        chances={
            skill: sum(one.chances.get(skill, 0) for one in checked) / len(checked) for skill in targets
        },
    )
