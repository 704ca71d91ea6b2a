"""The default store: TinyDB files at `<collection>/<owner>/<group>.json`.

TinyDB rewrites a whole file on each change, so files are kept small.
"""

import json
import shutil
import sys
import threading
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

from cachetools import LRUCache
from filelock import FileLock
from tinydb import Storage, TinyDB, where
from tinydb.middlewares import CachingMiddleware

from tutor_core.errors import RehearseError
from tutor_core.records import DATA_FORMAT, Record, new_id
from tutor_core.storage.files import write_atomically
from tutor_core.storage.store import UNREADABLE, Damaged, Dumped, R, checked, not_found, validated

_FILE_LOCKS, _REMEMBERED = 64, 2000
_PARSED_BYTES = 12_000_000
_PARSED: LRUCache[tuple[type[Record], Path], tuple[bytes, list[Any]]] = LRUCache(
    _PARSED_BYTES, lambda entry: len(entry[0]) + 1000
)
_PARSING = threading.Lock()


class _AtomicJSON(Storage):
    """TinyDB storage that replaces its file in one step.

    The stock storage writes in place and reads an empty file as an empty database.
    """

    def __init__(self, path: Path) -> None:
        self._path = path

    def read(self) -> dict[str, dict[str, Any]] | None:
        try:
            tables: dict[str, dict[str, Any]] = json.loads(self._path.read_bytes())
        except FileNotFoundError:
            return None
        return tables

    def write(self, data: dict[str, dict[str, Any]]) -> None:
        write_atomically(self._path, json.dumps(data, ensure_ascii=False))


class _Written(NamedTuple):
    checksum: int
    numbers: dict[str, int]
    """TinyDB's number for each record's id."""


class _Own(threading.local):
    locks: frozenset[str] = frozenset()


class TinyStore:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._own = _Own()
        # A file lock waits by polling, so this process's threads queue here first.
        self._queues: WeakValueDictionary[str, threading.Lock] = WeakValueDictionary()
        self._guard = threading.Lock()
        self._written: LRUCache[Path, _Written] = LRUCache(_REMEMBERED)

    def get(self, kind: type[R], owner: str, id: str) -> R:
        path = self._path(kind, owner, id)
        return self._only(path, self._load(kind, path))

    def find(self, kind: type[R], owner: str | None = None, group: str | None = None) -> list[R]:
        """Every record of this kind, narrowed to an owner or a group if one is given."""
        if owner and group:
            path = self._path(kind, owner, group)
            return self._load(kind, path) if path.exists() else []
        pattern = f"{checked(owner) if owner else '*'}/{checked(group) if group else '*'}.json"
        paths = sorted((self._root / kind.collection).glob(pattern))
        return [record for path in paths for record in self._load(kind, path)]

    def owners(self, kind: type[Record]) -> list[str]:
        folders = (self._root / kind.collection).glob("*/")
        return sorted(folder.name for folder in folders if any(folder.glob("*.json")))

    def groups(self, kind: type[Record], owner: str) -> list[str]:
        return sorted(path.stem for path in (self._root / kind.collection / checked(owner)).glob("*.json"))

    def put(self, record: Record) -> None:
        """Adds the record to its group's file, or replaces the one with its id."""
        path = self._path(type(record), record.owner, record.group)
        with self._open(path) as table:
            if self._append(path, record):
                return
            if not self._read(type(record), path, table):  # Never write over a damaged or a newer file.
                table.drop_tables()
            table.upsert(record.as_stored(), where("id") == record.id)
            if record.group != record.id:
                table.close()
                self._note(path, path.read_bytes(), {one["id"]: one.doc_id for one in table.all()})

    def update(self, kind: type[R], owner: str, id: str, change: Callable[[R], R]) -> R:
        """Applies `change` to a record while its file is locked, and returns the result."""
        path = self._path(kind, owner, id)
        with self._open(path) as table:
            before = self._only(path, _read_if_intact(kind, path) or self._read(kind, path, table))
            after = change(before)
            if after is not before:
                stamped = after.model_copy(update={"format": DATA_FORMAT})
                content = b'{"_default": {"1": %s}}' % stamped.model_dump_json().encode()
                write_atomically(path, content)
                _keep_parsed(kind, path, content, [stamped])
            return after

    def remove(self, record: Record) -> None:
        """Removes one record, and its file if no other record is in it."""
        path = self._path(type(record), record.owner, record.group)
        with self._open(path) as table:
            if any(other.id != record.id for other in self._read(type(record), path, table)):
                table.remove(where("id") == record.id)
            else:
                path.unlink(missing_ok=True)

    def delete(self, kind: type[Record], owner: str, group: str | None = None) -> None:
        """Deletes a group, or all of the owner's records of this kind, with any damaged copies."""
        path = self._path(kind, owner, group or "all")
        with self._open(path):
            for folder in (path.parent, self._damaged_folder(path)):
                if group:  # A crash may have left a scratch copy, whose name starts with a dot.
                    for copy in (*folder.glob(f"{group}.*"), *folder.glob(f".{group}.*")):
                        copy.unlink()
                elif folder.exists():
                    shutil.rmtree(folder)

    @contextmanager
    def exclusive(self, name: str) -> Iterator[None]:
        """Holds a named lock across threads and processes. A thread may take a lock that it already holds."""
        if name in self._own.locks:
            yield
            return
        try:
            self._own.locks |= {name}
            with self._guard:
                queue = self._queues.setdefault(name, threading.Lock())
            with queue, FileLock(self._root / "locks" / f"{checked(name)}.lock"):
                yield
        except OSError as error:
            raise RehearseError(f"Could not use the data folder {self._root}: {error.strerror}.") from error
        finally:
            self._own.locks -= {name}

    def close(self) -> None:
        """Does nothing, since no file stays open."""

    def damaged(self) -> list[str]:
        return sorted(str(path) for path in self._root.glob("damaged/*/*/*.json"))

    def dump(self, last: Sequence[str] = ()) -> Iterator[Dumped]:
        """Yields every record as it is stored, with the damaged files last."""
        for folder in (
            *(one for one in self._collections() if one.name not in last),
            *(self._root / one for one in last),
        ):
            for path in sorted(folder.glob("*/[!.]*.json")):
                with self._open(path) as table:
                    bodies = _bodies(path, table) if path.exists() else []
                yield from (Dumped(folder.name, f"{path.parent.name}/{path.stem}", body) for body in bodies)
        for path in map(Path, self.damaged()):
            yield Dumped(path.parts[-3], f"{path.parent.name}/{path.stem}", path.read_bytes(), set_aside=True)

    def replace(self, records: Iterable[Record]) -> None:
        """Replaces everything in the store with these records.

        They are all written first, then renamed into place. That happens inside the data folder, since it may
        be a disk of its own.
        """
        scratch = self._root / ".replacing"
        with self.exclusive("replace"), ExitStack() as held:
            shutil.rmtree(scratch, ignore_errors=True)
            held.callback(shutil.rmtree, scratch, ignore_errors=True)
            new = TinyStore(scratch / "new")
            for path, group in groupby(records, lambda one: new._path(type(one), one.owner, one.group)):
                TinyDB(path, storage=_AtomicJSON).insert_multiple(one.as_stored() for one in group)
            (scratch / "old").mkdir(parents=True)
            for number in range(_FILE_LOCKS):
                held.enter_context(self.exclusive(f"file-{number}"))
            for folder in (*self._collections(), *self._root.glob("damaged")):
                folder.rename(scratch / "old" / folder.name)
            for folder in new._collections():
                shutil.rmtree(self._root / folder.name, ignore_errors=True)  # One with no record in it.
                folder.rename(self._root / folder.name)

    def _append(self, path: Path, record: Record) -> bool:
        """Adds a new record without parsing the others, if the file is as this store left it.

        An attempt's traces share a file, and a late turn would otherwise parse all of them three times.
        """
        with self._guard:
            known = self._written.get(path)
        if not known or record.id in known.numbers or not path.exists():
            return False
        if zlib.crc32(content := path.read_bytes()) != known.checksum:
            return False
        number = max(known.numbers.values()) + 1
        added = f', "{number}": {json.dumps(record.as_stored(), ensure_ascii=False)}'.encode()
        write_atomically(path, content := content.removesuffix(b"}}") + added + b"}}")
        self._note(path, content, known.numbers | {record.id: number})
        return True

    def _note(self, path: Path, content: bytes, numbers: dict[str, int]) -> None:
        with self._guard:
            self._written[path] = _Written(zlib.crc32(content), numbers)

    def _collections(self) -> list[Path]:
        folders = self._root.glob("[!.]*/")
        return sorted(one for one in folders if one.name != "damaged" and any(one.glob("*/*.json")))

    def _path(self, kind: type[Record], owner: str, group: str) -> Path:
        return self._root / kind.collection / checked(owner) / f"{checked(group)}.json"

    @contextmanager
    def _open(self, path: Path) -> Iterator[TinyDB]:
        """Locks and opens a file.

        It is read once, and written once if the block changes it without an error.
        """
        # Files share a fixed number of locks, so that lock files do not pile up.
        with self.exclusive(f"file-{zlib.crc32(path.name.encode()) % _FILE_LOCKS}"):
            table = TinyDB(path, storage=CachingMiddleware(_AtomicJSON))  # type: ignore[no-untyped-call]
            yield table
            table.close()

    def _load(self, kind: type[R], path: Path) -> list[R]:
        # A file is only ever replaced whole, so a sound one needs no lock. Windows cannot replace an open file.
        if sys.platform != "win32" and (records := _read_if_intact(kind, path)):
            return records
        with self._open(path) as table:
            return self._read(kind, path, table)

    def _only(self, path: Path, records: list[R]) -> R:
        """The file's one record. Raises Damaged or NotFound if there is none."""
        if records:
            return records[0]
        if aside := next(self._damaged_folder(path).glob(f"{path.stem}.*.json"), None):
            raise Damaged(f"This record's file was damaged, so it was set aside as {aside}.")
        raise not_found()

    def _read(self, kind: type[R], path: Path, table: TinyDB) -> list[R]:
        """Reads a file's records, and sets the file aside if it is damaged."""
        records = _records(kind, path, table.all)
        if not records and path.exists():  # We never write a file with nothing in it.
            self._damaged_folder(path).mkdir(parents=True, exist_ok=True)
            path.replace(self._damaged_folder(path) / f"{path.stem}.{new_id()}.json")
        return records

    def _damaged_folder(self, path: Path) -> Path:
        return self._root / "damaged" / path.parent.relative_to(self._root)


def _read_if_intact(kind: type[R], path: Path) -> list[R]:
    """The file's records, read without a lock. Empty if it is missing or damaged."""
    try:
        content = path.read_bytes()
    except OSError:
        return []
    with _PARSING:
        known, records = _PARSED.get((kind, path), (None, []))
    if content != known:
        records = _records(
            kind, path, lambda: json.loads(content).get(TinyDB.default_table_name, {}).values()
        )
        _keep_parsed(kind, path, content, records)
    return [*records]


def _keep_parsed(kind: type[R], path: Path, content: bytes, records: list[R]) -> None:
    """A page polls its attempt, and a turn reads it five times."""
    if len(content) < _PARSED_BYTES / 20:
        with _PARSING:
            _PARSED[kind, path] = content, records


def _records(kind: type[R], path: Path, read: Callable[[], Collection[Mapping[str, Any]]]) -> list[R]:
    """Validates the documents that `read` returns. Empty if the file is missing or damaged."""
    try:
        return [validated(kind, document, str(path)) for document in read()]
    except UNREADABLE:
        return []


def _bodies(path: Path, table: TinyDB) -> list[bytes]:
    """Each record in the file as JSON. A file that cannot be parsed is given whole."""
    try:
        bodies = [json.dumps(document).encode() for document in table.all()]
    except UNREADABLE:
        bodies = []
    return bodies or [path.read_bytes()]
