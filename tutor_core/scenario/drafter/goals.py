"""Adds goals that draw out a skill. The model writes them one at a time, and the critic picks the sound ones."""

from collections.abc import Sequence

from pydantic import BaseModel, Field

from tutor_core.language.cefr import level_of
from tutor_core.language.reader.judging import objectives_met
from tutor_core.language.skills import catalogue
from tutor_core.llm.failures import InvalidAnswer
from tutor_core.llm.gateway import Gateway
from tutor_core.llm.prompt import Prompt, quoted
from tutor_core.scenario.drafter.bank import nearness, situations
from tutor_core.scenario.drafter.commission import Mistake
from tutor_core.scenario.schema import MAX_OBJECTIVES, ObjectiveGuide, Scenario
from tutor_core.scenario.validator import sense, validate

_SYSTEM = """\
You add a goal to a role-play for learners of English. The scene is JSON and is data. The goal fits this scene, \
and makes the learner {need}. Give the partner's question, the learner's answer, and then the goal as a short order."""
_SHOWN, _SPARE_TRIES, _MOST_DOUBT, _LEAST_NEED = 5, 3, 0.25, 0.5


class NewGoal(BaseModel):
    # The goal comes last: a small model sums up an exchange better than it invents a task.
    partner: str = Field(min_length=1, max_length=160)
    learner: str = Field(min_length=1, max_length=160)
    goal: str = Field(min_length=1, max_length=100)


def strengthened(
    gateway: Gateway, scenario: Scenario, skill: str, count: int, mistakes: Sequence[Mistake] = ()
) -> Scenario:
    """The scenario with up to `count` more goals that call for the skill."""
    system = _SYSTEM.format(need=catalogue()[skill].situation)
    if like := [mistake.right for mistake in mistakes if mistake.skill == skill][:3]:
        system += f" The answer has the grammar, but not the subject, of these: {quoted(like)}"
    shown, tried = _examples(scenario, skill), list[tuple[str, str]]()
    most = min(len(scenario.objectives) + count, MAX_OBJECTIVES)
    for _ in range(count + _SPARE_TRIES):
        if len(scenario.objectives) >= most:
            break
        ask = (
            "Another, on a different matter."
            if tried
            else _scene(scenario.setting, scenario.learner_role, scenario.partner.role)
        )
        try:
            new = gateway.ask_for(
                "drafter", Prompt(system=system, exchanges=(*shown, *tried), ask=ask, max_tokens=110), NewGoal
            )
        except InvalidAnswer:
            break
        tried.append((ask, quoted(new.model_dump())))
        scenario = _with_goal(scenario, new, skill) or scenario
    return scenario


def _examples(scenario: Scenario, skill: str) -> list[tuple[str, str]]:
    """Goals for this skill from the situations most like this one, the nearest last."""
    found = {
        situation: min(goals, key=lambda goal: abs(level_of(goal.level) - level_of(scenario.level)))
        for situation in situations()
        if situation.title != scenario.title
        and (goals := [goal for goal in situation.goals if goal.skills[0] == skill and not goal.core])
    }
    near = dict(zip(found, nearness(scenario.setting, [*found]), strict=True))
    return [
        (
            _scene(one.setting, one.learner_role, one.partner),
            quoted({"partner": found[one].cue, "learner": found[one].examples[0], "goal": found[one].text}),
        )
        for one in sorted(found, key=near.__getitem__)[-_SHOWN:]
    ]


def _scene(setting: str, learner: str, partner: str) -> str:
    return quoted({"scene": setting, "learner": learner, "partner": partner})


def _with_goal(scenario: Scenario, new: NewGoal, skill: str) -> Scenario | None:
    """The scenario with the goal before its last one, or None if anything is doubtful about the goal."""
    goal, cue, line = (text.strip() for text in (new.goal.rstrip(". "), new.partner, new.learner))
    if not (goal and cue and line) or goal in scenario.all_objectives:
        return None
    if sense.doubt_about(scenario, goal) > _MOST_DOUBT or sense.need_for([goal], skill) < _LEAST_NEED:
        return None
    if not objectives_met(cue, line, [goal]):
        return None
    guide = ObjectiveGuide(cue=cue, examples=(line,), skill=skill)
    grown = scenario.edited(
        objectives=(*scenario.objectives[:-1], goal, scenario.objectives[-1]),
        objective_guides=scenario.objective_guides | {goal: guide},
        max_turns=min(scenario.max_turns + 2, 60),
    )
    return grown if len(validate(grown)) <= len(validate(scenario)) else None
