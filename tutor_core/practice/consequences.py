"""What a line does to the world: its actions, the objectives it meets, and the question before an ending."""

from collections.abc import Sequence

from tutor_core.language.transcript import NARRATOR
from tutor_core.practice import world_rules
from tutor_core.practice.events import (
    Answered,
    Attempt,
    Beat,
    Deed,
    Event,
    Line,
    ObjectiveMet,
)
from tutor_core.practice.scene import Scene
from tutor_core.practice.stock_lines import question_to_confirm
from tutor_core.scenario.logic import holds


def move_the_world(turn: world_rules.Turn, line: Line, deeds: Sequence[Deed]) -> tuple[Scene, bool]:
    """Adds the line's effects to the turn. Returns the scene to reply in, and whether a rule has replied."""
    before, taken = turn.scene, tuple(deed.action for deed in deeds)
    credited = before.confirms(line) or line  # The line that earned an objective is the offer, not the "yes".

    def tick(objectives: Sequence[str], by: Line) -> None:
        turn.add(*(ObjectiveMet(objective=objective, line=by.id) for objective in objectives))

    turn.take(deeds)
    heeded = bool(turn.spoken)
    tick(_newly_met(before, line), line)
    tick(_met_in_the_world(turn.scene, taken), credited)
    # The standing rules see this turn counted, but the director must still find its line unanswered.
    turn.add(Answered(line=line.id, actions=taken))
    turn.run_standing_rules()
    tick(_met_in_the_world(turn.scene, taken), credited)
    turn.narrate()
    moved = turn.scene
    answered = {key: did for key, did in moved.actions.items() if key != line.id}
    return moved.model_copy(update={"actions": answered}), heeded


def deeds_of(scene: Scene, line: Line, confirmed: Line | None) -> list[Deed]:
    """The actions that the line takes now. Amounts come first, since other rules may depend on them."""
    reading, in_question, available = scene.reading(line), scene.in_question(line), scene.available_actions
    refused = in_question if reading.says == "no" else ()
    meant = in_question if confirmed else [deed for deed in reading.actions if deed not in refused]
    possible = [
        deed
        for deed in meant
        if deed.action in available and world_rules.in_reach(available[deed.action], confirmed or line)
    ]
    return sorted(possible, key=lambda deed: deed.amount is None)


def ask_first(scene: Scene, line: Line, deeds: Sequence[Deed]) -> list[Event]:
    """The events of a turn that only asks the learner to confirm, since a reading can be wrong."""
    rules = [rule for rule in scene.scenario.world.rules if rule.on == deeds[0].action]
    listeners = [one.name for one in scene.on_stage if line.reaches(one.name)]
    asker = next((rule.by for rule in rules if rule.by in listeners), next(iter(listeners), NARRATOR))
    question = Line(
        speaker=asker or NARRATOR,
        text=question_to_confirm(scene, deeds),
        reply_to=line.id,
        channel="private" if line.channel != "room" else "room",
        audience=(scene.seat, asker or NARRATOR) if line.channel != "room" else line.audience,
        beat=Beat(response="confirm", aim="listen"),
    )
    met = [ObjectiveMet(objective=objective, line=line.id) for objective in _newly_met(scene, line)]
    return [question, *met, Answered(line=line.id, to_confirm=tuple(deeds), counts=False)]


def would_end_the_scene(attempt: Attempt, line: Line, deeds: Sequence[Deed]) -> bool:
    """Whether these actions bring an ending that the turn would not reach without them."""
    return _ending(attempt, line, deeds) not in (None, _ending(attempt, line, ()))


def _newly_met(scene: Scene, line: Line) -> list[str]:
    return [objective for objective in scene.open_objectives if objective in scene.reading(line).objectives]


def _met_in_the_world(scene: Scene, taken: Sequence[str]) -> list[str]:
    """The open objectives that an action or the state now meets."""
    guides = {objective: scene.scenario.guide(objective) for objective in scene.open_objectives}
    return [
        objective
        for objective, guide in guides.items()
        if (guide.action in taken if guide.action else guide.when) and holds(guide.when, scene.state)
    ]


def _ending(attempt: Attempt, line: Line, deeds: Sequence[Deed]) -> str | None:
    """The ending that the turn would reach with these actions."""
    move_the_world(turn := world_rules.Turn(attempt, line), line, deeds)
    return turn.scene.ended.ending if turn.scene.ended else None
