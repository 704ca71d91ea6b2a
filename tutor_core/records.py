"""The shapes that values and stored records share."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any, ClassVar
from uuid import uuid4

from pydantic import BaseModel, ConfigDict, Field

from tutor_core.errors import RehearseError

DATA_FORMAT = 2
"""The version of stored records and of backups. Scenario files, exports and weights have their own."""
# The owners of records that belong to no learner: the library's records, and test plays.
NOBODY, TRIALS = "shared", "trials"


def new_id() -> str:
    return uuid4().hex[:16]


def now() -> datetime:
    return datetime.now(UTC)


class Frozen(BaseModel):
    """A model that cannot be changed and refuses unknown fields."""

    model_config = ConfigDict(frozen=True, extra="forbid")


class Record(Frozen):
    """A stored value. `owner` is the id of the learner it is about, so all of their data can be found."""

    collection: ClassVar[str]

    format: int = DATA_FORMAT
    id: str = Field(default_factory=new_id)
    owner: str = NOBODY

    @property
    def group(self) -> str:
        """The name of the group that this record is read with. Most records are alone in theirs."""
        return self.id

    def as_stored(self) -> dict[str, Any]:
        """The record as JSON, stamped with today's format: it may have gained fields since it was read."""
        return self.model_dump(mode="json") | {"format": DATA_FORMAT}


class DataFormat(Record):
    """Says which format the whole store has been migrated to."""

    collection: ClassVar[str] = "data_format"

    id: str = "current"
    version: int = DATA_FORMAT


class NewerFormat(RehearseError):
    pass


def refuse_newer(data: object, name: str, newest: int) -> None:
    """Raises NewerFormat if the data's `format` is above `newest`. Call it before validating."""
    version = data.get("format") if isinstance(data, Mapping) else None
    if isinstance(version, int) and version > newest:
        raise NewerFormat(
            f"{name} has format {version}, from a newer Rehearse; this one reads format {newest}. "
            "Upgrade Rehearse to open it. The file was not changed."
        )
