"""Runs a world's rules. Code, not a model, decides what is accepted, who wins a claim and when it ends."""

from collections.abc import Iterable
from functools import cached_property

from tutor_core.language.transcript import LEARNER, NARRATOR
from tutor_core.practice.events import Attempt, Beat, Changed, Deed, Ended, Event, Fired, Line, Revealed
from tutor_core.practice.scene import Scene, name_of, replay, state_of
from tutor_core.scenario.logic import Term, Value, effect, filled, holds
from tutor_core.scenario.schema import BOARD
from tutor_core.scenario.world import Action, Rule

MOST_SPEAKERS = 2
_STALEMATE = 4


class Turn:
    """Collects the events that the world adds to an attempt. Each step sees what the ones before it did."""

    def __init__(self, attempt: Attempt, line: Line | None = None, teacher: str | None = None) -> None:
        self._attempt, self._line, self._world = attempt, line, attempt.scenario.world
        self._stamp = {"teacher": teacher}
        self.events: list[Event] = []
        self.silent = False
        """A rule has said that nobody answers."""

    @cached_property
    def scene(self) -> Scene:
        return replay(self._attempt.then(*self.events))

    @property
    def spoken(self) -> list[Line]:
        return [event for event in self.events if isinstance(event, Line) and event.speaker != NARRATOR]

    def add(self, *events: Event) -> None:
        self.events += [event.model_copy(update=self._stamp) for event in events]
        if events:
            vars(self).pop("scene", None)

    def take(self, deeds: Iterable[Deed]) -> None:
        """Carries out each action: sets its amount, then runs the first of its rules that applies."""
        for deed in deeds:
            if (variable := self._world.actions[deed.action].sets) and deed.amount is not None:
                self.set(variable, deed.amount)
            for number, rule in enumerate(self._world.rules):
                if rule.on == deed.action and self._try(number, rule):
                    break

    def run_standing_rules(self) -> None:
        for number, rule in enumerate(self._world.rules):
            if not rule.on:
                self._try(number, rule)

    def narrate(self) -> None:
        """Runs at most one narrator event, unless an ending holds. Then ends the scene if that is due."""
        state, events = self._state(), self._world.events
        if not self._ending():
            due = [
                name
                for name, one in events.items()
                if one.when and holds(one.when, state) and not self._fired(name)
            ]
            if due:
                self.happen(due[0])
            elif self._world.endings and state["stalled"] == _STALEMATE:
                self.announce("The talk is going round in circles. Try something new.")
        self.end_if_due()

    def happen(self, name: str) -> None:
        self.add(Fired(cause=name))
        self._apply(self._world.events[name].do, "")
        self.announce(filled(self._world.events[name].text, self._state()))

    def announce(self, text: str) -> None:
        self.add(
            Line(speaker=NARRATOR, text=text, channel="announcement", reply_to=self._line and self._line.id)
        )

    def end_if_due(self) -> None:
        if name := self._ending():
            self.announce(filled(self._world.endings[name].text, self._state()))
            self.add(Ended(reason="ending", ending=name))

    def set(self, name: str, value: Value, bid: float | None = None) -> None:
        """Changes a variable. A number is kept within its limits."""
        variable = self._world.state[name]
        if variable.type == "number":
            value = min(max(float(value), variable.min), variable.max)
        if value != self._state()[name] or bid is not None:
            self.add(Changed(variable=name, value=value, bid=bid))

    def _state(self) -> dict[str, Value]:
        return state_of(self._attempt.scenario, (*self._attempt.events, *self.events))

    def _ending(self) -> str | None:
        state = self._state()
        return next((name for name, ending in self._world.endings.items() if holds(ending.when, state)), None)

    def _fired(self, cause: str) -> bool:
        return any(
            isinstance(one, Fired) and one.cause == cause for one in (*self._attempt.events, *self.events)
        )

    def _try(self, number: int, rule: Rule) -> bool:
        """Runs the rule if it applies, and says whether it did.

        It does not if its character cannot speak now.
        """
        assert self._line
        if not holds(rule.when, self._state()) or (rule.once and self._fired(str(number))):
            return False
        text, scene = rule.say or rule.reveal, self.scene
        character = scene.scenario.character(rule.by)
        aloud = text and rule.channel in ("room", "private") and not character.offstage
        in_private = self._line.channel == "private"
        if rule.by in (scene.seat, *scene.classmates) or (
            aloud
            and (len(self.spoken) >= MOST_SPEAKERS or (in_private and not self._line.reaches(character.name)))
        ):
            return False
        self.add(Fired(cause=str(number)))
        self._apply(rule.do, name_of(scene.scenario, scene.seat) if rule.on or not rule.by else rule.by)
        self.silent |= rule.move == "silent"
        if text:
            line = Line(
                speaker=NARRATOR, seat=rule.by, text=filled(text, self._state()), reply_to=self._line.id
            )
            if aloud:
                private = in_private or rule.channel == "private"
                heard = (scene.seat, character.name) if private else audience(self.scene, character.name)
                said: dict[str, object] = {
                    "speaker": character.name,
                    "seat": None,
                    "move": rule.move,
                    "audience": heard,
                }
                said |= {
                    "channel": "private" if private else "room",
                    "beat": Beat(response="react", aim="listen"),
                }
            else:
                said = {"channel": "announcement" if rule.channel == "announcement" else "board"}
            self.add(line.model_copy(update=said))
            if rule.reveal:
                self.add(Revealed(secret=rule.reveal, line=line.id))
        return True

    def _apply(self, effects: Iterable[str], claimant: str) -> None:
        for term in map(effect, effects):
            state = self._state()
            if term.op == "claim":
                self._claim(term, claimant, float(term.value(state)))
            elif term.op == "=":
                self.set(term.name, term.value(state))
            else:
                self.set(
                    term.name,
                    float(state[term.name]) + float(term.value(state)) * (1 if term.op == "+=" else -1),
                )

    def _claim(self, term: Term, claimant: str, bid: float) -> None:
        changes = [one for one in (*self._attempt.events, *self.events) if isinstance(one, Changed)]
        best = next((one.bid or 0 for one in reversed(changes) if one.variable == term.name), 0)
        wins = {"first": False, "last": True, "highest": bid > best, "lowest": bid < best}
        if not self._state()[term.name] or wins[self._world.state[term.name].settle]:
            self.set(term.name, claimant, bid)


def audience(scene: Scene, *also: str) -> tuple[str, ...] | None:
    """Who hears what is said in the room now. Learners always do."""
    cast = scene.scenario.cast
    if not any(one.present or one.offstage for one in cast):
        return None
    return tuple(
        dict.fromkeys((LEARNER, *scene.scenario.seats, *(one.name for one in scene.on_stage), *also))
    )


def in_reach(action: Action, line: Line) -> bool:
    """Whether the action can be taken on the line's channel. A private line cannot take a public action."""
    if action.private_to == BOARD:
        return line.channel == "board"
    if action.private_to:
        return line.channel == "private" and line.reaches(action.private_to)
    return line.channel == "room"
