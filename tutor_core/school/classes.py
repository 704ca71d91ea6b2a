"""A class, and the groups in it that share a weak point."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import ClassVar

from tutor_core.language.safety import Audience
from tutor_core.learner.profile import Name, Profile
from tutor_core.records import Record, now

LESSON = timedelta(hours=2)
"""How long a pause holds back new conversations. One that is forgotten must not block homework."""
_WORST = 3


class SchoolClass(Record):
    collection: ClassVar[str] = "classes"

    name: Name
    code: str
    """It only names the class and goes on the board, so it is no secret."""
    teachers: tuple[str, ...]
    learners: tuple[str, ...] = ()
    """Everyone who is or was in it, so that its pages need not read the whole school. An id is added first, and a
    learner's own record has the last word."""
    sample: bool = False
    audience: Audience = "all"
    created: datetime | None = None
    archived: datetime | None = None
    """Its gradebook stands as it was then."""
    paused: datetime | None = None

    @property
    def is_paused(self) -> bool:
        return bool(self.paused and now() - self.paused < LESSON)


def class_labels(classes: Sequence[SchoolClass]) -> dict[str, str]:
    """Names by id, with the class code where two are the same."""
    same = Counter(one.name for one in classes)
    return {
        one.id: one.name + f" ({one.code})" * (same[one.name] > 1) + ", archived" * bool(one.archived)
        for one in classes
    }


def groups(profiles: Sequence[Profile]) -> dict[str, list[Profile]]:
    """Groups the learners by the weak skills that they share, the largest group first."""
    sharing: dict[str, list[Profile]] = {}
    for profile in profiles:
        for skill in profile.trainable[:_WORST]:
            sharing.setdefault(skill, []).append(profile)
    ranked = sorted(sharing, key=lambda skill: (-len(sharing[skill]), skill))
    return {skill: sharing[skill] for skill in ranked if len(sharing[skill]) > 1}
