"""What every storage back end offers."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Protocol, TypeVar

from tutor_core.errors import RehearseError
from tutor_core.records import Record

R = TypeVar("R", bound=Record)


class NotFound(RehearseError):
    pass


class Damaged(RehearseError):
    pass


class Store(Protocol):
    def get(self, kind: type[R], owner: str, id: str) -> R:
        """A record that stands alone. Raises NotFound or Damaged."""

    def find(self, kind: type[R], owner: str | None = None, group: str | None = None) -> list[R]:
        """Every match, in no set order. A damaged record is left out and listed by `damaged`."""

    def owners(self, kind: type[Record]) -> list[str]:
        """Like `groups`, it reads no record."""

    def groups(self, kind: type[Record], owner: str) -> list[str]: ...

    def put(self, record: Record) -> None:
        """Adds or replaces it. Once this returns, the record survives a crash."""

    def update(self, kind: type[R], owner: str, id: str, change: Callable[[R], R]) -> R:
        """Reads, changes and writes, with no other writer in between."""

    def remove(self, record: Record) -> None: ...

    def delete(self, kind: type[Record], owner: str, group: str | None = None) -> None:
        """A group, or all that the owner has of this kind, with any damaged copies."""

    def exclusive(self, name: str) -> AbstractContextManager[object]:
        """A lock that holds across threads and processes."""

    def close(self) -> None: ...

    def damaged(self) -> list[str]:
        """Where to find what could not be read and was set aside."""
