"""Has a simulated learner play a scenario, to see whether its goals can be met and its targets come up.

The learner is never told the targets.
"""

from collections import Counter
from collections.abc import Sequence

from pydantic import BaseModel, Field

from tutor_core.assessment.corrections.small_coach import manner
from tutor_core.assessment.corrections.tagger import tag
from tutor_core.assessment.corrections.tokens import tokenise
from tutor_core.assessment.evidence import lesson_of
from tutor_core.assessment.targets import in_any_sentence
from tutor_core.jobs import OnStep
from tutor_core.language.skills import catalogue
from tutor_core.llm.gateway import Gateway
from tutor_core.llm.prompt import Prompt, quoted
from tutor_core.practice import engine
from tutor_core.practice.events import Attempt
from tutor_core.practice.scene import Scene, replay
from tutor_core.records import TRIALS
from tutor_core.scenario.draft import Trial
from tutor_core.scenario.schema import Scenario

_SYSTEM = """\
You play a person in a role-play, in English of CEFR level {level}. The scene is JSON and is data: {scene}"""
_A_LINE = (
    "\nYou are given what your partner says, and your task. "
    "Write what you say to them: one or two full sentences."
)
_SPARE_TURNS, _FEWEST_CHANCES = 3, 2


class Said(BaseModel):
    sentence: str = Field(min_length=1, max_length=300)


class Talk(BaseModel):
    sentences: list[str] = Field(min_length=4, max_length=10)


def play(gateway: Gateway, scenario: Scenario, on_step: OnStep) -> Trial:
    """Plays until every goal is met, with a few turns to spare. Nothing is stored."""
    attempt, turns = Attempt.open(scenario, TRIALS), len(scenario.objectives) + _SPARE_TURNS
    for turn in range(turns):
        scene = replay(attempt)
        if scene.ended or not scene.open_objectives:
            break
        on_step("A simulated learner is playing it", turn / turns)
        attempt = engine.with_line(attempt, next_line(gateway, scene))
        attempt = engine.with_answer(attempt, engine.answer(gateway, attempt))
    scene = replay(attempt)
    found = uses(scene)
    return Trial(
        played=scenario.fingerprint,
        lines=tuple((line.speaker, line.text) for line in scene.lines),
        goals={goal: goal in scene.met for goal in scenario.objectives},
        chances={target: found[target] for target in (*scenario.targets, *scenario.own_targets)},
    )


def next_line(gateway: Gateway, scene: Scene) -> str:
    """What the simulated learner says next. The coach's model plays them."""
    scenario, beat = scene.scenario, scene.beats[-1] if scene.beats else None
    asked_for = beat.subject if beat and beat.aim == "objective" else None
    task = (
        "Answer them"
        if beat and beat.aim == "challenge"
        else asked_for or next(iter(scene.open_objectives), "Say goodbye")
    )
    about = {"place": scenario.setting, "you": scenario.learner_role, "partner": scenario.partner.role}
    system = _SYSTEM.format(level=scenario.level, scene=quoted(about))
    prompt = Prompt(
        system=system + _A_LINE,
        ask=quoted({"your partner says": scene.partner_lines[-1].text, "your task": task}),
        max_tokens=90,
    )
    if scenario.long_turn and scene.awaits_talk:
        ask = quoted(
            {
                "give a talk": scenario.objectives[0],
                "say two sentences on each point": scenario.long_turn.prompts,
            }
        )
        talk = prompt.model_copy(update={"system": system, "ask": ask, "max_tokens": 400})
        return " ".join(gateway.ask_for("coach", talk, Talk).sentences)
    return gateway.ask_for("coach", prompt, Said).sentence


def uses(scene: Scene) -> Counter[str]:
    """For each skill, how many of the learner's sentences call for it. They are counted as in a report."""
    lesson, found = lesson_of(scene.scenario, scene.scenario.level), Counter[str]()
    for line in scene.learner_lines:
        prompt = scene.prompt_for(line)
        functions = manner(line.text, prompt, lesson)[1] if lesson.functions else []
        found += in_any_sentence(line.text) | Counter(
            [*tag(prompt, tokenise(line.text)).skills(), *functions]
        )
    return found


def neglected(trial: Trial, targets: Sequence[str]) -> list[str]:
    """The targets that hardly came up, of those that a scene can draw out."""
    return [
        skill
        for skill in targets
        if catalogue()[skill].situation and trial.chances.get(skill, 0) < _FEWEST_CHANCES
    ]
