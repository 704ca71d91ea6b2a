"""The state of a scene, as a pure function of an attempt's events, and each participant's view of it."""

import threading
from collections import defaultdict
from collections.abc import Sequence
from itertools import takewhile
from typing import Any

from cachetools import LRUCache, cached

from tutor_core.language.cefr import level_of
from tutor_core.language.transcript import LEARNER, NARRATOR, Turn
from tutor_core.practice.events import (
    Aim,
    Answered,
    Attempt,
    Beat,
    Changed,
    Deed,
    Ended,
    Event,
    Fired,
    Help,
    Line,
    ObjectiveMet,
    Paused,
    Reading,
    Revealed,
    Undone,
)
from tutor_core.records import Frozen
from tutor_core.scenario.logic import COUNTERS, State, Value, filled, holds
from tutor_core.scenario.schema import Branch, Character, Scenario, Stance
from tutor_core.scenario.world import Action

WITHHELD = "(talks about something else)"
"""What a character hears in place of a line that no actor may read."""
_STRUGGLES = ("simplify", "translate", "offer_phrase", "choice")
_ORDINARY = Reading()
_SHORTEST_TALK, _TRIES_AT_A_TALK = 15, 3


class Scene(Frozen):
    """The state of a scene as one learner knows it. To them, a classmate is one more character."""

    scenario: Scenario
    seat: str
    lines: tuple[Line, ...]
    """Each reply follows the line that it answers. Undone lines are left out."""
    actions: dict[str, tuple[str, ...]]
    """For each learner line that has been answered, by its id, the actions that it took."""
    readings: dict[str, Reading]
    to_confirm: dict[str, tuple[Deed, ...]]
    """For each line that the character asked the learner to confirm, by its id, the actions in question."""
    follows: dict[str, Line]
    """For each line that answers such a question, by its id, the line that was asked about."""
    uncounted: frozenset[str]
    """The ids of the lines that used up no turn."""
    met: dict[str, Line]
    """Each objective met, with the learner's line: these are the choices they have made."""
    help: dict[str | None, tuple[Help, ...]]
    """The help taken before each learner line, by its id. Under None, what was taken since the last."""
    state: dict[str, Value]
    told: dict[str, str]
    """The secrets that this learner has heard, each with the id of the line that told it."""
    classmates: tuple[str, ...]
    """The seats in which learners are still playing."""
    from_classmates: frozenset[str]
    """The ids of their lines."""
    ended: Ended | None
    paused: bool
    starts_advanced: bool
    revisit: tuple[str, ...]

    @property
    def learner_lines(self) -> list[Line]:
        return [line for line in self.lines if line.by_learner]

    @property
    def partner_lines(self) -> list[Line]:
        return [line for line in self.lines if line.speaker not in (LEARNER, NARRATOR)]

    @property
    def unanswered(self) -> list[Line]:
        return [line for line in self.learner_lines if line.id not in self.actions]

    @property
    def talk(self) -> Line | None:
        """The long turn, once it has been given. A question or a few words before it are not it."""
        early = self._english[:_TRIES_AT_A_TALK] if self.scenario.long_turn else []
        told = (line for line in early if self.reading(line).kind == "answer")
        return next((line for line in told if len(line.text.split()) >= _SHORTEST_TALK), None)

    @property
    def awaits_talk(self) -> bool:
        return (
            bool(self.scenario.long_turn)
            and not (self.talk or self.ended)
            and len(self._english) < _TRIES_AT_A_TALK
        )

    @property
    def _english(self) -> list[Line]:
        readings = ((line, self.reading(line)) for line in self.learner_lines)
        return [line for line, reading in readings if not (reading.is_withheld or reading.kind == "foreign")]

    @property
    def turns_left(self) -> int:
        return self.scenario.max_turns - sum(line.id not in self.uncounted for line in self.learner_lines)

    @property
    def turns_left_for_all(self) -> int:
        """The turns that are left, counting classmates' lines too in a shared scene."""
        shared = self.scenario.max_turns - int(self.state["turn"])
        return max(shared if self.from_classmates else self.turns_left, 0)

    @property
    def can_undo(self) -> bool:
        """Whether the last line can be taken back, which is only so in a simple scene that has not ended."""
        return bool(self.learner_lines) and not self.ended and self.scenario.is_simple

    @property
    def help_used(self) -> int:
        """How often the learner asked for help. A teacher's hint was not asked for."""
        return sum(one.tool != "teacher" for taken in self.help.values() for one in taken)

    @property
    def open_objectives(self) -> list[str]:
        """Those still to be met. A long turn has one chance, so its goal is not open once that has passed."""
        is_past = self.scenario.long_turn and not (self.awaits_talk or self.talk in self.unanswered)
        return [one for one in self.scenario.objectives[bool(is_past) :] if one not in self.met]

    @property
    def beats(self) -> list[Beat]:
        return [line.beat for line in self.lines if line.beat and line.beat.response != "care"]

    @property
    def branch(self) -> Branch:
        """The learner's branch.

        Two signs of struggle in the last four turns move them from advanced to basic.
        """
        signs = sum(beat.response in _STRUGGLES for beat in self.beats[-4:])
        signs += sum(line.id in self.help for line in self.learner_lines[-4:])
        return "advanced" if self.starts_advanced and signs < 2 else "basic"

    @property
    def on_stage(self) -> list[Character]:
        """The characters who can hear and speak now, without those that learners play."""
        here = [one for one in self.scenario.cast if not one.offstage and holds(one.present, self.state)]
        return [one for one in here if one.name not in (self.seat, *self.classmates)]

    @property
    def people(self) -> dict[str, str]:
        """Everyone whom the learner can speak to: the name that they go by, and their part."""
        parts = (*(one.name for one in self.on_stage), *self.classmates)
        return {name_of(self.scenario, who): who for who in parts}

    @property
    def available_actions(self) -> dict[str, Action]:
        actions = self.scenario.world.actions
        return {name: action for name, action in actions.items() if holds(action.when, self.state)}

    def reading(self, line: Line) -> Reading:
        return self.readings.get(line.id) or _ORDINARY

    def line_of(self, deed: Deed) -> str:
        """The author's words for an action, with its amount and the world's values filled in."""
        action = self.scenario.world.actions[deed.action]
        given = {action.sets: deed.amount} if action.sets and deed.amount is not None else {}
        return filled(action.line, self.state | given)

    def in_question(self, line: Line) -> tuple[Deed, ...]:
        """The actions that a character had just asked the learner to confirm when this line came."""
        asked = self.follows.get(line.id)
        return self.to_confirm[asked.id] if asked else ()

    def confirms(self, line: Line) -> Line | None:
        """The earlier line that this one confirms, if the character asked and this one says yes."""
        reading = self.reading(line)
        # "Yes, but make it 15" is a new offer.
        changed = any(
            deed.amount is not None and deed not in self.in_question(line) for deed in reading.actions
        )
        agrees = reading.says == "yes" and not (changed or reading.is_withheld)
        return self.follows.get(line.id) if agrees else None

    def stance(self, character: Character) -> Stance | None:
        return next((stance for stance in character.stances if holds(stance.when, self.state)), None)

    def aimed_at(self, aim: Aim) -> list[str | None]:
        return [beat.subject for beat in self.beats if beat.aim == aim]

    def before(self, line: Line) -> list[Line]:
        return [*takewhile(lambda one: one.id != line.id, self.lines)]

    def prompt_for(self, line: Line) -> str:
        """What a partner had last said when this line came."""
        return next(
            (one.text for one in reversed(self.before(line)) if one.speaker not in (LEARNER, NARRATOR)), ""
        )

    def heard_by(self, character: Character, in_private: bool = False) -> "Scene":
        """A scene with that one partner, who knows only their own part and what they heard.

        In the room they are not given their private talk, so they cannot let it slip.
        """
        others = [
            Character(name=one.name, role=one.role) for one in self.on_stage if one.name != character.name
        ]
        lines = [
            line.model_copy(update={"text": WITHHELD}) if self.reading(line).is_withheld else line
            for line in self.lines
            if line.reaches(character.name) and (in_private or line.channel != "private")
        ]
        scenario = self.scenario.model_copy(update={"cast": (character, *others)})
        return self.model_copy(update={"scenario": scenario, "lines": tuple(lines)})

    def own_part(self) -> "Scene":
        """The scene without classmates' lines or the replies to them, so that no report keeps their words."""
        keep = {None, *(line.id for line in self.learner_lines)}
        lines = [line for line in self.lines if line.reply_to in keep and line.id not in self.from_classmates]
        return self.model_copy(update={"lines": tuple(lines)})

    def turns(self) -> list[Turn]:
        """The lines as transcript turns, each with the hints that the learner had been given by then."""
        turns, hints = [], tuple[str, ...]()
        for line in self.lines:
            hints += tuple(text for help in self.help.get(line.id, ()) for text in help.offered)
            hints += (line.text,) if line.pressed else ()
            said: dict[str, Any] = {"speaker": line.speaker, "text": line.text, "speech": line.speech}
            if self.reading(line).concern:  # It keeps its place, but is not English to be marked or quoted.
                said = {"speaker": NARRATOR, "text": ""}
            turns.append(Turn(**said, spoken=bool(line.speech), hints=hints))
        return turns


def replay(attempt: Attempt) -> Scene:
    """Works out the scene from the attempt's events, as the learner in the attempt's seat knows it."""
    return _replayed(attempt)[1]


# The attempt is kept with its scene, so that no other object can take its id.
@cached(LRUCache(256), key=id, lock=threading.Lock())
def _replayed(attempt: Attempt) -> tuple[Attempt, Scene]:
    events, seat, scenario = attempt.events, attempt.seat, attempt.scenario
    everything = all_lines(attempt)
    own = {line.id: line for line in everything if line.by_learner and line.who == seat}
    readings, answered = attempt.readings, [event for event in events if isinstance(event, Answered)]
    classmates_lines = {line.id for line in everything if line.by_learner} - own.keys()
    hidden = {one for one in classmates_lines if one not in readings or readings[one].is_for_staff}
    lines = tuple(
        _as_seen(line, scenario, own)
        for line in everything
        if line.reaches(seat) and not _is_about(line, hidden)
    )
    met: dict[str, Line] = {}
    help: dict[str | None, tuple[Help, ...]] = {}
    for event in events:
        if isinstance(event, Line) and event.id in own and None in help:
            help[event.id] = help.pop(None)
        elif isinstance(event, ObjectiveMet) and event.line in own:
            met.setdefault(event.objective, own[event.line])
        elif isinstance(event, Help) and event.seat == seat:
            help[None] = (*help.get(None, ()), event)
    if seat != LEARNER:
        scenario = _for_seat(scenario, seat)
    ends, heard = [event for event in events if isinstance(event, Ended)], {line.id for line in lines}
    # With no known level, a learner is taken to be at the level of the scenario they chose.
    ahead = level_of(attempt.learner_level or scenario.level) - level_of(scenario.level)
    return (
        attempt,
        Scene.model_construct(  # Every part is valid already.
            scenario=scenario,
            seat=seat,
            lines=lines,
            actions={event.line: event.actions for event in answered},
            readings=readings,
            to_confirm={event.line: event.to_confirm for event in answered if event.to_confirm},
            follows=_answers_to_confirm(events, own),
            uncounted=frozenset(event.line for event in answered if not event.counts),
            met=met,
            help=help,
            state=state_of(attempt.scenario, events),
            told={one.secret: one.line for one in events if isinstance(one, Revealed) and one.line in heard},
            classmates=tuple(
                one
                for one in attempt.players
                if one != seat and all(end.seat not in (one, None) for end in ends)
            ),
            from_classmates=frozenset(classmates_lines),
            ended=next((end for end in ends if end.seat in (seat, None)), None),
            paused=[event.paused for event in events if isinstance(event, Paused)][-1:] == [True],
            starts_advanced=ahead > 0 or (ahead == 0 and level_of(scenario.level) >= level_of("B2")),
            revisit=attempt.revisit,
        ),
    )


def all_lines(attempt: Attempt) -> list[Line]:
    """Every line not undone, each followed by its replies. Private ones too, so show it only to a teacher."""
    undone = {event.line for event in attempt.events if isinstance(event, Undone)}
    following: dict[str | None, list[Line]] = defaultdict(list)
    for event in attempt.events:
        if isinstance(event, Line) and event.id not in undone:
            following[event.reply_to].append(event)
    return [line for first in following[None] for line in (first, *following[first.id])]


def state_of(scenario: Scenario, events: Sequence[Event]) -> dict[str, Value]:
    """The world's variables after these events, with the counters and how often each action was taken."""
    state = {name: variable.first_value for name, variable in scenario.world.state.items()}
    counts = dict.fromkeys((*COUNTERS, *scenario.world.actions), 0.0)
    moved = False
    for event in events:
        if isinstance(event, Changed):
            state[event.variable] = event.value
        elif isinstance(event, ObjectiveMet | Revealed) or (
            isinstance(event, Fired) and not event.cause.isdigit()
        ):
            counts["goals"] += isinstance(event, ObjectiveMet)
            moved = True
        elif isinstance(event, Answered) and event.counts:
            moved = moved or not all(counts[action] for action in event.actions)
            for counter in ("turn", *event.actions):
                counts[counter] += 1
            counts["stalled"], moved = 0 if moved else counts["stalled"] + 1, False
    return state | counts


def public(scenario: Scenario, state: State) -> dict[str, str]:
    """What a learner sees of the state, by label."""
    return {one.label: one.shown(state[name]) for name, one in scenario.world.state.items() if one.label}


def name_of(scenario: Scenario, who: str) -> str:
    return scenario.learner_name if who == LEARNER else who


def _for_seat(scenario: Scenario, seat: str) -> Scenario:
    part = scenario.character(seat)
    own = {
        "learner_role": f"{part.name}: {part.role}",
        "objectives": part.objectives,
        "objective_guides": {goal: scenario.guide(goal) for goal in part.objectives},
        "can_do": (),
        "challenges": (),  # They are written for the first learner's part.
        "challenge_guides": {},
    }
    return scenario.model_copy(update=own)


def _as_seen(line: Line, scenario: Scenario, own: dict[str, Line]) -> Line:
    if line.id in own:
        return line
    if line.channel == "board":
        return line.model_copy(update={"speaker": NARRATOR, "seat": None})
    if line.by_learner:
        return line.model_copy(update={"speaker": name_of(scenario, line.who), "seat": None})
    if line.beat and line.beat.aim != "challenge" and line.reply_to not in own:
        return line.model_copy(update={"beat": None})  # It was about a classmate's objectives.
    return line


def _is_about(line: Line, hidden: set[str]) -> bool:
    """Whether it is a hidden line, or a character's reply that turns one away."""
    return line.id in hidden or (
        line.reply_to in hidden and bool(line.beat and line.beat.response == "return")
    )


def _answers_to_confirm(events: Sequence[Event], own: dict[str, Line]) -> dict[str, Line]:
    """A line answers a question only if it was written after it, and the world has not changed since."""
    found: dict[str, Line] = {}
    last, asked = None, None
    for event in events:
        if event.id in own:
            found |= {event.id: asked} if asked else {}
            last, asked = event.id, None
        elif isinstance(event, Answered) and event.to_confirm and event.line == last:
            asked = own[event.line]
        elif isinstance(event, Changed):
            asked = None
    return found
