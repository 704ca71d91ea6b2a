"""The backup file: a zip that says what it holds, and whose names and sizes are not taken on trust."""

import json
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from itertools import groupby
from operator import itemgetter
from pathlib import Path, PurePath
from typing import BinaryIO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo, is_zipfile

from pydantic import Field

from tutor_core.errors import RehearseError
from tutor_core.records import DATA_FORMAT, Frozen, now, refuse_newer
from tutor_core.storage.store import UNREADABLE

MANIFEST = "rehearse-backup.json"
LONGEST = 32_000_000
"""The most bytes that are read at once: one file, or one record."""
# Deflate reaches 1,000 to 1 only on padding. Below the allowance, no ratio can do harm.
_RATIO, _ALLOWANCE = 200, 100_000_000
_BROKEN = (BadZipFile, zlib.error, EOFError, OSError, RuntimeError, OverflowError, *UNREADABLE)


class BadArchive(RehearseError):
    pass


class Manifest(Frozen):
    """A backup's format, date and list of files."""

    format: int = DATA_FORMAT
    made: datetime = Field(default_factory=now)
    sizes: dict[str, int]
    """Each file's size. A zip checks the files that it has, but cannot tell that one is missing."""


def write(file: BinaryIO, pieces: Iterable[tuple[str, bytes]], data_format: int = DATA_FORMAT) -> None:
    """Writes a backup zip with its manifest. Pieces in a row with the same name make one file."""
    with ZipFile(file, "w", ZIP_DEFLATED) as zipped:
        for name, parts in groupby(pieces, itemgetter(0)):
            with zipped.open(_member(name), "w", force_zip64=True) as member:
                member.writelines(content for _, content in parts)
        manifest = Manifest(
            format=data_format, sizes={one.filename: one.file_size for one in zipped.infolist()}
        )
        zipped.writestr(_member(MANIFEST), manifest.model_dump_json(indent=2))


def is_backup(path: Path) -> bool:
    """Whether the file is a zip with a Rehearse manifest."""
    try:
        with ZipFile(path) as zipped:
            return MANIFEST in zipped.namelist()
    except _BROKEN:
        return False


class Archive:
    """A backup that is open for reading.

    Opening it checks its names and sizes. Reading a file to its end checks that file.
    """

    def __init__(self, file: BinaryIO, name: str) -> None:
        self.name = name
        if not is_zipfile(file):
            raise BadArchive(f"{name} is not a Rehearse backup, or it was cut short.")
        packed = file.seek(0, 2)
        with self._reading("its list of files"):
            self._zip = ZipFile(file)
        members = [one for one in self._zip.infolist() if not one.filename.endswith("/")]
        self._check(members, packed)
        self.manifest = self._manifest()
        found = [(one.filename, one.file_size) for one in members if one.filename != MANIFEST]
        if differing := sorted({*found} ^ {*self.manifest.sizes.items()}):
            raise self.damaged(f"{differing[0][0]} was added, removed or changed")

    def names(self, folder: str) -> list[str]:
        return [name for name in self.manifest.sizes if name.startswith(f"{folder}/")]

    def read(self, name: str) -> bytes:
        with self._reading(name), self._zip.open(name) as member:
            return self._bounded(name, member.read(LONGEST + 1))

    def lines(self, name: str) -> Iterator[bytes]:
        with self._reading(name), self._zip.open(name) as member:
            while line := member.readline(LONGEST + 1):
                yield self._bounded(name, line)

    def damaged(self, how: str) -> BadArchive:
        return BadArchive(f"{self.name} is damaged: {how}.")

    def _check(self, members: list[ZipInfo], packed: int) -> None:
        for one in members:
            if not _stays_inside(one.filename):
                raise BadArchive(f"{self.name} holds a path that leads outside its folder: {one.filename!r}.")
            if one.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # The others unpack with no limit.
                raise self.damaged(f"{one.filename} is packed in a way that Rehearse does not use")
        if len({one.filename for one in members}) < len(members):
            raise self.damaged("two of its files have the same name")
        if sum(one.file_size for one in members) > max(_ALLOWANCE, _RATIO * packed):
            raise BadArchive(f"{self.name} would unpack to far more than a backup of its size can hold.")

    def _manifest(self) -> Manifest:
        if MANIFEST not in self._zip.namelist():
            raise BadArchive(f"{self.name} is not a Rehearse backup: it has no {MANIFEST}.")
        with self._reading(MANIFEST):
            document = json.loads(self.read(MANIFEST))
            refuse_newer(document, self.name, DATA_FORMAT)
            return Manifest.model_validate(document)

    def _bounded(self, name: str, content: bytes) -> bytes:
        if len(content) > LONGEST:
            raise BadArchive(f"{self.name} holds something far too large in {name}.")
        return content

    @contextmanager
    def _reading(self, what: str) -> Iterator[None]:
        try:
            yield
        except _BROKEN:
            raise self.damaged(f"{what} cannot be read") from None


def _member(name: str) -> ZipInfo:
    member = ZipInfo(name, now().timetuple()[:6])
    member.compress_type = ZIP_DEFLATED
    return member


def _stays_inside(name: str) -> bool:
    return all(
        part not in ("", ".", "..") and "\\" not in part and not PurePath(part).drive
        for part in name.split("/")
    )
