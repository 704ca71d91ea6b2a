"""Which of a scene's objectives are met: by a line's wording, or by what has happened in the world."""

from collections.abc import Collection, Iterator

from tutor_core.language.facts import asked_facts
from tutor_core.language.instructions import read
from tutor_core.language.topics import topic_words
from tutor_core.language.transcript import Turn
from tutor_core.language.words import words
from tutor_core.practice.events import Line
from tutor_core.practice.objectives import met_by
from tutor_core.practice.reading import is_withheld
from tutor_core.practice.scene import Scene
from tutor_core.scenario.logic import holds


def objectives_met(scene: Scene) -> dict[str, Line]:
    """Those that the wording decides."""
    scenario = scene.scenario
    examples = {objective: scenario.guide(objective).examples for objective in scenario.objectives}
    turns = [
        turn.model_copy(update={"text": ""}) if turn.by_learner and is_withheld(turn.text) else turn
        for turn in scene.turns()
    ]
    found = zip(scenario.objectives, met_by(scenario.objectives, turns, examples), strict=True)
    met = {objective: index for objective, index in found if index is not None}
    for objective, index in _asked_another_way(scene, turns):
        met[objective] = min(index, met.get(objective, index))
    guides = {objective: scenario.guide(objective) for objective in met}
    return {
        goal: scene.lines[met[goal]] for goal, guide in guides.items() if not (guide.action or guide.when)
    }


def met_in_the_world(scene: Scene, taken: Collection[str]) -> list[str]:
    guides = {objective: scene.scenario.guide(objective) for objective in scene.open_objectives}
    return [
        objective
        for objective, guide in guides.items()
        if (guide.action in taken if guide.action else guide.when) and holds(guide.when, scene.state)
    ]


def _asked_another_way(scene: Scene, turns: list[Turn]) -> Iterator[tuple[str, int]]:
    """ "When does it arrive?" meets "Ask how long it takes", since the same fact answers both."""
    facts = [fact for character in scene.scenario.cast for fact in character.facts]
    aims = [aim for aim in map(read, scene.scenario.objectives) if aim.mode == "ask"]
    wanted = {aim.text: set(asked_facts(f"{aim.gist}?", facts)) for aim in aims}
    for index, turn in enumerate(turns):
        if turn.by_learner and words(turn.text) != words(prompt := scene.prompt_for(scene.lines[index])):
            asked = asked_facts(turn.text, facts, prompt) if topic_words(turn.text) else []
            yield from ((objective, index) for objective in wanted if wanted[objective].intersection(asked))
