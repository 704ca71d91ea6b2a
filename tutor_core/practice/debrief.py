"""A finished scene, turn by turn, as one learner may look back on it."""

from tutor_core.errors import explained
from tutor_core.practice.events import Attempt, Line
from tutor_core.practice.scene import replay, state_of
from tutor_core.records import Frozen
from tutor_core.scenario.logic import Value, filled
from tutor_core.scenario.schema import BOARD
from tutor_core.scenario.world import Reference


class Moment(Frozen):
    lines: tuple[Line, ...]
    """One of the learner's lines, and what they heard before their next."""
    decisions: tuple[str, ...]
    refused: bool
    """Whether a character said no to them."""
    state: dict[str, Value]
    """The public variables after it."""


class Secret(Frozen):
    holder: str
    text: str
    found: bool


class Debrief(Frozen):
    moments: tuple[Moment, ...]
    """The first is the opening."""
    outcome: str | None
    ending: str | None
    secrets: tuple[Secret, ...]
    still_playing: bool
    """Whether anyone is still playing. Until nobody is, secrets that were missed stay hidden."""


def debrief(attempt: Attempt) -> Debrief:
    """Sums up the attempt for its learner: each turn with its actions, the ending, and the secrets."""
    scene, scenario, world = replay(attempt), attempt.scenario, attempt.scenario.world
    place = {event.id: index for index, event in enumerate(attempt.events)}
    turns: list[list[Line]] = [[]]
    for line in scene.lines:
        turns += [[]] if line.by_learner else []
        turns[-1].append(line)
    moments = []
    for lines, until in zip(turns, [*(place[turn[0].id] for turn in turns[1:]), None], strict=True):
        state = state_of(scenario, attempt.events[:until])
        moments.append(
            Moment(
                lines=tuple(lines),
                decisions=tuple(
                    world.actions[name].label
                    for name in scene.actions.get(lines[0].id, ())
                    if lines[0].by_learner
                ),
                refused=lines[0].by_learner and any(line.move == "refuse" for line in lines),
                state={name: state[name] for name, variable in world.state.items() if variable.label},
            )
        )
    ending = world.endings.get((scene.ended and scene.ended.ending) or "")
    over = bool(scene.ended) and not scene.classmates
    return Debrief(
        moments=tuple(moments),
        outcome=ending.outcome if ending else None,
        ending=filled(ending.text, scene.state) if ending else None,
        secrets=tuple(
            Secret(holder=one.name, text=secret, found=secret in scene.told)
            for one in scenario.cast
            for secret in one.secrets
            if one.name != scene.seat and (over or secret in scene.told)
        ),
        still_playing=not over,
    )


def reference_of(attempt: Attempt) -> Reference:
    """The attempt as a reference run: each line as a learner would type it, with the actions it took."""
    scene = replay(attempt)
    confirming = {asked.id: line.id for line in scene.learner_lines if (asked := scene.confirms(line))}
    steps = []
    for line in scene.learner_lines:
        if line.id not in confirming.values():
            to = {"private": (line.audience or ("",))[-1], "board": BOARD}.get(line.channel)
            actions = scene.actions.get(confirming.get(line.id, line.id), ())
            steps.append({"line": f"@{to} {line.text}" if to else line.text, "actions": actions})
    with explained("This run cannot be kept. "):
        return Reference.model_validate({"steps": steps, "ending": scene.ended and scene.ended.ending})
