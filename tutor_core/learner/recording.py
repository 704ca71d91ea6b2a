"""The sound of a spoken line, for an assignment that the teacher asked to hear."""

from typing import ClassVar

from tutor_core.records import Record


class Recording(Record):
    """Its id is in its line's `speech`."""

    collection: ClassVar[str] = "recordings"

    attempt: str
    wav: str
    """In base64."""

    @property
    def group(self) -> str:
        return self.attempt
