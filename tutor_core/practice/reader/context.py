"""What a reader is told about the scene, beside the line itself."""

from typing import NamedTuple

from tutor_core.language.numbers import amounts
from tutor_core.practice.events import Line
from tutor_core.practice.scene import Scene
from tutor_core.practice.world_rules import in_reach
from tutor_core.scenario.logic import Value, filled
from tutor_core.scenario.world import Action, Variable

MOST_FACTS, MOST_ACTIONS = 2, 2
"""The most that one line can ask for or take."""
_MOST_AMOUNTS = 5


class Context(NamedTuple):
    """What a line is read against. The default, with no scene, is for text that was typed outside one."""

    setting: str = ""
    prompt: str = ""
    """The partner's last line."""
    objectives: tuple[str, ...] = ()
    facts: tuple[str, ...] = ()
    actions: dict[str, Action] = {}
    variables: dict[str, Variable] = {}
    state: dict[str, Value] = {}
    terms: tuple[str, ...] = ()
    """The glossary's words and phrases."""
    is_a_talk: bool = False

    def amounts_for(self, action: Action, text: str) -> list[float]:
        """The numbers in the text that the action could take."""
        variable = self.variables[action.sets or ""]
        return [amount for amount in amounts(text) if variable.allows(amount)][-_MOST_AMOUNTS:]

    def example_of(self, action: Action, amount: float | None = None) -> str:
        given = {action.sets: amount} if action.sets and amount is not None else {}
        return filled(action.line, self.state | given)


def context_of(scene: Scene, line: Line) -> Context:
    """The objectives, facts and actions that this line could be about."""
    scenario = scene.scenario
    # Behind a line that is still unanswered, the world may be about to change. The engine checks again.
    queued = any(one.id in scene.readings and one.id not in scene.actions for one in scene.before(line))
    actions = scenario.world.actions if queued else scene.available_actions
    return Context(
        setting=f"{scenario.setting} The learner plays: {scenario.learner_role}",
        prompt=scene.prompt_for(line),
        objectives=_objectives(scene, line),
        is_a_talk=line == scene.talk,
        facts=tuple(fact for one in scene.on_stage if line.reaches(one.name) for fact in one.facts),
        actions={name: action for name, action in actions.items() if _may_be_meant(action, line)},
        variables=scenario.world.state,
        state=scene.state,
        terms=tuple(scenario.glossary),
    )


def _objectives(scene: Scene, line: Line) -> tuple[str, ...]:
    """A long turn is read against its task and its card. The other objectives are questions that come after it."""
    scenario = scene.scenario
    if scenario.long_turn and line == scene.talk:
        return tuple(dict.fromkeys((scenario.objectives[0], *scenario.long_turn.prompts)))
    guides = {one: scenario.guide(one) for one in scene.open_objectives if not scene.awaits_talk}
    return tuple(one for one, guide in guides.items() if not (guide.action or guide.when))


def _may_be_meant(action: Action, line: Line) -> bool:
    """Whether the line could take the action, or says it in private by mistake, which the learner is told."""
    return in_reach(action, line) or (line.channel == "private" and not action.private_to)
