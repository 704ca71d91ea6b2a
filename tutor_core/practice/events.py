"""An attempt: a snapshot of its scenario and an append-only list of what happened."""

from datetime import datetime
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Field

from tutor_core.language.cefr import Band
from tutor_core.language.reader.traits import Traits
from tutor_core.language.transcript import LEARNER, Speech
from tutor_core.records import Frozen, Record, new_id, now
from tutor_core.scenario.logic import Value
from tutor_core.scenario.schema import Scenario
from tutor_core.scenario.world import Channel, Move

Response = Literal[
    "react",
    "answer",
    "define",
    "translate",
    "choice",
    "simplify",
    "offer_phrase",
    "return",
    "care",
    "join",
    "confirm",
]
Aim = Literal["objective", "challenge", "draw_out", "wrap_up", "leave", "close", "listen"]
Slip = Literal["unlisted_amounts", "above_level"]
Tool = Literal["idea", "starter", "model_line", "simpler", "word", "check", "translation", "teacher"]
ROOM = "room-"
"""An attempt that classmates share is owned by none of them, but by this and its id."""


class Beat(Frozen):
    """What a reply was for: how it met the learner's line, and where it led next."""

    response: Response
    aim: Aim
    subject: str | None = None
    """The objective, the challenge or the skill that it aimed at."""


class Deed(Frozen):
    """One of the world's actions, as a line takes it."""

    action: str
    amount: float | None = None


class Reading(Traits):
    """What a learner's line means. It is made once, and everything that follows from the line uses it."""

    objectives: tuple[str, ...] = ()
    facts: tuple[str, ...] = ()
    """The characters' facts that it asks for."""
    actions: tuple[Deed, ...] = ()
    word: str | None = None
    """The word whose meaning it asks."""


class _Event(Frozen):
    id: str = Field(default_factory=new_id)
    at: datetime = Field(default_factory=now)
    teacher: str | None = None
    """The name of the teacher who caused it."""


class Line(_Event):
    kind: Literal["line"] = "line"
    speaker: str
    seat: str | None = None
    """The part that a classmate plays, or who is behind a rumour."""
    text: str
    channel: Channel = "room"
    audience: tuple[str, ...] | None = None
    """Who heard it, if not everyone."""
    speech: Speech | None = None
    pressed: str | None = None
    """The action whose button wrote it."""
    reply_to: str | None = None
    beat: Beat | None = None
    move: Move = "speak"
    fallback: bool = False
    """A stock line stood in for a failed reply."""
    rejections: int = 0
    """How often the guard stopped a sentence on the way to this line."""
    slips: tuple[Slip, ...] = ()
    """What was doubtful about it, though not enough to stop it. The actor is told on its next turn."""
    trouble: str | None = None
    """The outage that caused the fallback, if one did."""

    @property
    def by_learner(self) -> bool:
        return self.speaker == LEARNER

    @property
    def who(self) -> str:
        return self.seat or self.speaker

    def reaches(self, who: str) -> bool:
        return self.audience is None or who in self.audience


class Read(_Event):
    kind: Literal["read"] = "read"
    line: str
    reading: Reading


class Answered(_Event):
    """Closes the turn of a line, with the actions that it took. Nobody need have spoken."""

    kind: Literal["answered"] = "answered"
    line: str
    actions: tuple[str, ...] = ()
    to_confirm: tuple[Deed, ...] = ()
    """Actions that would end the scene, and wait for the learner's yes."""
    counts: bool = True
    """Whether it uses up a turn. A concern does not, nor a line that has yet to be confirmed."""


class ObjectiveMet(_Event):
    kind: Literal["objective"] = "objective"
    objective: str
    line: str


class Changed(_Event):
    kind: Literal["change"] = "change"
    variable: str
    value: Value
    bid: float | None = None
    """What the winning claim offered."""


class Fired(_Event):
    kind: Literal["fired"] = "fired"
    cause: str
    """A narrator event's id, or a rule's number."""


class Revealed(_Event):
    kind: Literal["secret"] = "secret"
    secret: str
    line: str
    """The line that told it."""


class Help(_Event):
    kind: Literal["help"] = "help"
    seat: str = LEARNER
    tool: Tool
    text: str
    offered: tuple[str, ...] = ()
    """English that the learner might copy from it."""
    kept: str | None = None
    """The whole line behind a hint, not shown yet."""
    word: str | None = None
    """What was looked up. Its meaning is `text`."""


class Joined(_Event):
    kind: Literal["join"] = "join"
    seat: str
    learner: str


class Paused(_Event):
    kind: Literal["pause"] = "pause"
    paused: bool


class Undone(_Event):
    kind: Literal["undo"] = "undo"
    line: str


class Ended(_Event):
    kind: Literal["end"] = "end"
    reason: Literal["learner", "completed", "turn_limit", "ending"]
    seat: str | None = None
    """For whom it ended, if not for everyone."""
    ending: str | None = None


Event = Annotated[
    Line
    | Read
    | Answered
    | ObjectiveMet
    | Changed
    | Fired
    | Revealed
    | Help
    | Joined
    | Paused
    | Undone
    | Ended,
    Field(discriminator="kind"),
]


class Attempt(Record):
    collection: ClassVar[str] = "attempts"

    scenario: Scenario
    learner_level: Band | None = None
    revisit: tuple[str, ...] = ()
    """The learner's weak skills when it began."""
    carried_words: int = 0
    """Words from earlier attempts that were too short to rate."""
    unaided: bool = False
    by_ear: bool = False
    """The partner's words are hidden, as an assignment asks."""
    recorded: bool = False
    """Its recordings are kept for the teacher, as an assignment asks. Its page says so from the start."""
    events: tuple[Event, ...]
    seat: str = Field(LEARNER, exclude=True)
    """Whose copy this is. It is not stored."""

    @classmethod
    def open(cls, scenario: Scenario, owner: str, **memory: Any) -> Self:
        opener = Line(speaker=scenario.partner.name, text=scenario.opener)
        return cls(owner=owner, scenario=scenario, events=(opener,), **memory)

    def then(self, *events: Event) -> Self:
        return self.model_copy(update={"events": (*self.events, *events)})

    def seen_from(self, seat: str) -> Self:
        return self.model_copy(update={"seat": seat})

    @property
    def readings(self) -> dict[str, Reading]:
        """The reading of each learner line that has been read, by the line's id."""
        return {event.line: event.reading for event in self.events if isinstance(event, Read)}

    @property
    def unread(self) -> list[Line]:
        """The learner lines with no reading yet, even those taken back: one may be a concern."""
        read = self.readings
        return [one for one in self.events if isinstance(one, Line) and one.by_learner and one.id not in read]

    @property
    def is_shared(self) -> bool:
        return self.owner.startswith(ROOM)

    @property
    def players(self) -> dict[str, str]:
        """The id of the learner in each seat."""
        joined = {event.seat: event.learner for event in self.events if isinstance(event, Joined)}
        return joined if self.is_shared else {LEARNER: self.owner}

    @property
    def learner(self) -> str:
        return self.players[self.seat]


class Seat(Record):
    """Links a learner to their part in a shared attempt. Its id is the attempt's."""

    collection: ClassVar[str] = "seats"

    seat: str
