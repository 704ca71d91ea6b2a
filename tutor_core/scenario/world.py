"""A scenario's world: its state, what a learner can do, and what follows. All of it is data."""

from typing import Annotated, Literal, Self

from pydantic import Field, StringConstraints, model_validator

from tutor_core.records import Frozen
from tutor_core.scenario.fields import Text, Texts
from tutor_core.scenario.logic import NAME, Conditions, Effects, Value, shown

Id = Annotated[str, StringConstraints(pattern=f"^{NAME}$")]
Number = Annotated[float, Field(allow_inf_nan=False)]
Channel = Literal["room", "private", "announcement", "board"]
Move = Literal["speak", "propose", "accept", "refuse", "silent"]


class Variable(Frozen):
    type: Literal["number", "flag", "choice", "claim"] = "number"
    """A claim holds the name of whoever has won it."""
    label: Text | None = None
    """What the learner sees it as. Without a label it is hidden."""
    start: bool | Number | Text | None = None
    min: Number = 0
    max: Number = 100
    unit: str = Field("", max_length=20)
    options: Texts = ()
    settle: Literal["first", "last", "highest", "lowest"] = "first"
    """Which of several claims wins."""

    @model_validator(mode="after")
    def _starts_well(self) -> Self:
        if not self.allows(self.first_value):
            raise ValueError(
                f"start is not a possible {self.type}. Check it against min and max, or the options"
            )
        return self

    @property
    def first_value(self) -> Value:
        usual: dict[str, Value] = {"number": self.min, "flag": False, "choice": "".join(self.options[:1])}
        return usual.get(self.type, "") if self.start is None else self.start

    def allows(self, value: Value) -> bool:
        """Whether the variable can take this value."""
        if isinstance(value, bool):
            return self.type == "flag"
        if isinstance(value, str):
            return self.type == "claim" or (self.type == "choice" and value in self.options)
        return self.type == "number" and self.min <= value <= self.max

    def shown(self, value: Value) -> str:
        return self.unit + shown(value) if self.unit in ("$", "£", "€", "¥") else shown(value) + self.unit


class Action(Frozen):
    label: Text
    line: Text
    """What its button says for the learner. It also shows the reader what kind of move this is."""
    words: Texts = ()
    """Typical wording, which a capable reader gets as a hint. No word takes the action by itself."""
    sets: Id | None = None
    """The number variable that takes the amount in the line."""
    when: Conditions = ()
    private_to: Text | None = None
    """If set, it can be taken only in a private message to this character, or in a note on the "board"."""


class Rule(Frozen):
    on: Id | None = None
    """Of an action's rules, the first that holds is used. A rule with no action is tried on every turn."""
    when: Conditions = ()
    once: bool = False
    do: Effects = ()
    by: Text | None = None
    move: Move = "speak"
    say: Text | None = None
    reveal: Text | None = None
    """One of that character's secrets."""
    channel: Channel = "room"


class Happening(Frozen):
    """A narrator's event. It happens once; with no condition, only when a teacher sends it."""

    text: Text
    when: Conditions = ()
    do: Effects = ()


class Ending(Frozen):
    outcome: Literal["good", "mixed", "bad"]
    when: Conditions = Field(min_length=1)
    text: Text


class World(Frozen):
    state: dict[Id, Variable] = Field({}, max_length=30)
    actions: dict[Id, Action] = Field({}, max_length=30)
    rules: tuple[Rule, ...] = Field((), max_length=100)
    events: dict[Id, Happening] = Field({}, max_length=30)
    endings: dict[Id, Ending] = Field({}, max_length=30)
    """The scene ends at the first one met."""


class Step(Frozen):
    line: Text
    actions: tuple[Id, ...] = ()


class Reference(Frozen):
    """A run that the author recorded: one good way, not the answer."""

    steps: tuple[Step, ...] = Field(min_length=1, max_length=60)
    ending: Id | None = None
