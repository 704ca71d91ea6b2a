"""The shapes that values and stored records share."""

from datetime import UTC, datetime
from typing import ClassVar
from uuid import uuid4

from pydantic import BaseModel, ConfigDict, Field

from tutor_core.errors import RehearseError

FORMAT = 1
# The owners of what is about no learner: the library's records, and test plays.
NOBODY, TRIALS = "shared", "trials"


def new_id() -> str:
    return uuid4().hex[:16]


def now() -> datetime:
    return datetime.now(UTC)


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Record(Frozen):
    """A stored value. `owner` is the id of the learner it is about, so all of their data can be found."""

    collection: ClassVar[str]

    format: int = FORMAT
    id: str = Field(default_factory=new_id)
    owner: str = NOBODY

    @property
    def group(self) -> str:
        """Records of one group are read together. Most records stand alone."""
        return self.id


class NewerFormat(RehearseError):
    pass


def refuse_newer(data: object, name: str) -> None:
    """Checked before validation, since a newer file would otherwise look damaged."""
    version = data.get("format") if isinstance(data, dict) else None
    if isinstance(version, int) and version > FORMAT:
        raise NewerFormat(
            f"{name} has format {version}, from a newer Rehearse; this one reads format {FORMAT}. "
            "Upgrade Rehearse to open it. The file was not changed."
        )
