"""Reads and writes scenario files, in a folder or in the database that several servers share."""

import itertools
from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from functools import lru_cache, partial
from pathlib import Path
from typing import ClassVar, Literal, NamedTuple, Protocol

from pydantic import Field

from tutor_core.errors import RehearseError
from tutor_core.records import NOBODY, Record, now
from tutor_core.scenario.draft import Review
from tutor_core.scenario.files import Entry, read_bytes, read_file
from tutor_core.scenario.schema import Scenario
from tutor_core.settings import Settings
from tutor_core.storage.files import write_atomically
from tutor_core.storage.store import Store

ShelfName = Literal["scenarios", "generated"]
SHELVES: tuple[ShelfName, ...] = ("scenarios", "generated")


class Shelved(Record):
    """A scenario file in the database, under its scenario's id. A draft's origin can point at a learner."""

    collection: ClassVar[str] = "shelved"

    shelf: ShelfName
    text: str
    at: datetime = Field(default_factory=now)

    @property
    def group(self) -> str:
        return self.shelf


class Filed(NamedTuple):
    name: str
    saved: datetime
    scenario: Scenario
    review: Review | None


class Scan(NamedTuple):
    filed: dict[str, Filed]
    """By the scenario's id."""
    problems: list[str]
    """One message for each file that is left out."""


class Shelf(Protocol):
    def scan(self) -> Scan: ...

    def write(self, scenario_id: str, text: str) -> None: ...

    def remove(self, scenario_id: str) -> None: ...


class FolderShelf:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def paths(self) -> list[Path]:
        return list(self._folder.glob("[!.]*.[jJ][sS][oO][nN]"))

    def scan(self) -> Scan:
        return scan(self._folder.name, {path.name: partial(_from_path, path) for path in self.paths()})

    def write(self, scenario_id: str, text: str) -> None:
        """Writes over the file with this id, or to a new one.

        A broken file is kept: it may be someone's work.
        """
        existing = self.scan().filed.get(scenario_id)
        names = (self._folder / f"{scenario_id}{f'.{n}' if n else ''}.json" for n in itertools.count())
        path = self._folder / existing.name if existing else next(one for one in names if not one.exists())
        write_atomically(path, text)

    def remove(self, scenario_id: str) -> None:
        if existing := self.scan().filed.get(scenario_id):
            (self._folder / existing.name).unlink(missing_ok=True)


class StoreShelf:
    def __init__(self, store: Store, name: ShelfName) -> None:
        self._store, self._name = store, name

    def scan(self) -> Scan:
        found = self._store.find(Shelved, NOBODY, self._name)
        return scan(self._name, {f"{one.id}.json": partial(_from_record, one) for one in found})

    def write(self, scenario_id: str, text: str) -> None:
        self._store.put(Shelved(id=scenario_id, shelf=self._name, text=text))

    def remove(self, scenario_id: str) -> None:
        self._store.remove(Shelved(id=scenario_id, shelf=self._name, text=""))


def open_shelf(settings: Settings, store: Store, name: ShelfName) -> Shelf:
    return StoreShelf(store, name) if settings.database_url else FolderShelf(settings.home / name)


def scan(shelf: str, readers: Mapping[str, Callable[[], Filed]]) -> Scan:
    """Reads a shelf's files and lists those left out. Of two with one id, the shorter name is used."""
    filed: dict[str, Filed] = {}
    problems = []
    for name in sorted(readers, key=lambda name: (len(name), name)):
        try:
            entry = readers[name]()
        except FileNotFoundError:  # Approved by someone else just now.
            continue
        except RehearseError as error:
            problems.append(f"{shelf}/{error}")
            continue
        if (first := filed.setdefault(entry.scenario.id, entry)) is not entry:
            problems.append(f"{shelf}/{name}: id: {first.name} has the same one.")
    return Scan(filed, problems)


def from_bytes(name: str, content: bytes, saved: datetime) -> Filed:
    return _only_entry(name, saved, read_bytes(content, name))


@lru_cache(maxsize=4096)
def _from_record(record: Shelved) -> Filed:
    return from_bytes(f"{record.id}.json", record.text.encode(), record.at)


def _from_path(path: Path) -> Filed:
    status = path.stat()
    return _from_version(path, status.st_mtime_ns, status.st_size, status.st_ino)


@lru_cache(maxsize=4096)
def _from_version(path: Path, changed: int, size: int, inode: int) -> Filed:
    return _only_entry(path.name, datetime.fromtimestamp(changed / 1e9, UTC), read_file(path))


def _only_entry(name: str, saved: datetime, entries: list[Entry]) -> Filed:
    if len(entries) > 1:
        raise RehearseError(f"{name} holds several scenarios. Import it instead.")
    return Filed(name, saved, *entries[0])
