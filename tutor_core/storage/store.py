"""What every storage back end offers."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from typing import NamedTuple, Protocol, TypeVar

from pydantic import ValidationError

from tutor_core.errors import RehearseError
from tutor_core.records import DATA_FORMAT, NewerFormat, Record, refuse_newer
from tutor_core.translation import N_

R = TypeVar("R", bound=Record)
_NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,99}")
UNREADABLE = (ValueError, TypeError, AttributeError, RecursionError)


class NotFound(RehearseError):
    pass


class Damaged(RehearseError):
    pass


class Unavailable(RehearseError):
    pass


class Dumped(NamedTuple):
    """A record as it is stored, which may be damaged or newer than this version can read."""

    collection: str
    place: str
    body: bytes
    set_aside: bool = False


class Store(Protocol):
    def get(self, kind: type[R], owner: str, id: str) -> R:
        """Reads a record that is alone in its group. Raises NotFound or Damaged."""

    def find(self, kind: type[R], owner: str | None = None, group: str | None = None) -> list[R]:
        """Every match, in no set order. A damaged record is left out and listed by `damaged`."""

    def owners(self, kind: type[Record]) -> list[str]:
        """The ids of everyone who has records of this kind. Like `groups`, it reads no record."""

    def groups(self, kind: type[Record], owner: str) -> list[str]: ...

    def put(self, record: Record) -> None:
        """Adds or replaces the record. Once this returns, the record survives a crash."""

    def update(self, kind: type[R], owner: str, id: str, change: Callable[[R], R]) -> R:
        """Applies `change` to a record and returns the result, with no other writer in between."""

    def remove(self, record: Record) -> None: ...

    def delete(self, kind: type[Record], owner: str, group: str | None = None) -> None:
        """Deletes a group, or all of the owner's records of this kind, with any damaged copies."""

    def exclusive(self, name: str) -> AbstractContextManager[object]:
        """A named lock across threads and processes. Locks nest, and are freed if their process ends."""

    def close(self) -> None: ...

    def damaged(self) -> list[str]:
        """The locations of the records that could not be read and were set aside."""

    def dump(self, last: Sequence[str] = ()) -> Iterator[Dumped]:
        """Yields every stored record, a collection at a time and then the damaged ones. It changes nothing.

        A store that cannot read them all at one moment reads the collections in `last` after the rest, in that order.
        """

    def replace(self, records: Iterable[Record]) -> None:
        """Replaces everything in the store with these records. If reading them fails, nothing changes."""


def not_found() -> NotFound:
    return NotFound(N_("That was not found. The link may be old or incomplete."))


def checked(name: str) -> str:
    """Returns the name if it is a safe id, or else raises NotFound.

    Ids come from links, so they must not be able to name another folder.
    """
    if not _NAME.fullmatch(name):
        raise not_found()
    return name


def parse(kind: type[R], body: str | bytes, name: str) -> R | None:
    """The record in a JSON text, or None if it is damaged. Raises NewerFormat."""
    try:
        return validated(kind, json.loads(body), name)
    except UNREADABLE:
        return None


def validated(kind: type[R], document: object, name: str) -> R:
    """The record in a document. One from a newer release raises NewerFormat, so that it is not set aside."""
    refuse_newer(document, name, DATA_FORMAT)
    try:
        return kind.model_validate(document)
    except ValidationError as error:
        # Damage loses or garbles things. It does not add a field, or an event of a new kind.
        if all(problem["type"] in ("extra_forbidden", "union_tag_invalid") for problem in error.errors()):
            raise NewerFormat(
                f"{name} holds something from a newer Rehearse. Upgrade Rehearse to open it. "
                "The file was not changed."
            ) from None
        raise
