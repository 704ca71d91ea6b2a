"""What can be said of a line whatever the scene. The order of each list is the order of the model's outputs."""

from itertools import accumulate, pairwise
from typing import Literal, get_args

from tutor_core.records import Frozen

Kind = Literal["answer", "question", "word", "repeat", "stuck", "off_topic", "order", "foreign", "leaving"]
Mood = Literal["fine", "confused", "frustrated"]
YesOrNo = Literal["yes", "no"]

CHOICES: dict[str, tuple[object, ...]] = {
    "kind": get_args(Kind),
    "mood": get_args(Mood),
    "says": (None, *get_args(YesOrNo)),
    "concern": (False, True),
    "rude": (False, True),
}
_EDGES = [*accumulate(map(len, CHOICES.values()), initial=0)]
OUTPUTS = {trait: slice(*edges) for trait, edges in zip(CHOICES, pairwise(_EDGES), strict=True)}
WIDTH = _EDGES[-1]


class Traits(Frozen):
    kind: Kind = "answer"
    """`word` asks about English itself, `stuck` has nothing to say, and `order` is aimed at the model."""
    mood: Mood = "fine"
    says: YesOrNo | None = None
    """The answer to a yes-or-no question, if it is clear and has no condition."""
    concern: bool = False
    """Whether the learner may be in danger, or a danger to others."""
    rude: bool = False
    """Whether it swears, insults or is otherwise not for classmates to read."""

    @property
    def is_for_staff(self) -> bool:
        """Whether a teacher must see it, and classmates must not."""
        return self.concern or self.rude

    @property
    def asks(self) -> bool:
        return self.kind in ("question", "word")

    @property
    def is_withheld(self) -> bool:
        """Whether it stays out of the scene: it meets no objective, takes no action and reaches no actor."""
        return self.is_for_staff or self.kind == "order"
