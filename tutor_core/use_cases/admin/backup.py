"""Use cases that copy a whole school to one file and back. The file is the same for either back end."""

import glob
import shutil
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from functools import partial
from io import BytesIO
from itertools import chain
from pathlib import Path, PurePosixPath

from tutor_core.assessment.report import Report
from tutor_core.errors import RehearseError
from tutor_core.learner.profile import Learner
from tutor_core.learner.results import Result
from tutor_core.practice.events import Attempt, Seat
from tutor_core.records import DATA_FORMAT, NOBODY, DataFormat, Frozen, NewerFormat, Record, new_id, now
from tutor_core.scenario.draft import Draft
from tutor_core.scenario.files import BUILT_IN, as_json
from tutor_core.school.classes import SchoolClass
from tutor_core.storage import archive
from tutor_core.storage.archive import Archive, BadArchive
from tutor_core.storage.files import clear_leftovers, replacing, write_atomically
from tutor_core.storage.store import Dumped, NotFound, checked, parse
from tutor_core.use_cases import shelves
from tutor_core.use_cases.classes import privacy
from tutor_core.use_cases.library import PUBLISHING, Decision
from tutor_core.use_cases.permissions import require_admin
from tutor_core.use_cases.shelves import SHELVES, Filed, FolderShelf, Scan, Shelved
from tutor_core.use_cases.workspace import Workspace

KINDS = {kind.collection: kind for kind in (*privacy.PERSONAL, *privacy.IMPERSONAL)}
_FOLDERS = (*SHELVES, "cases")
_READ_LAST = (Result, Report, Seat, Attempt, Learner, SchoolClass)
"""Each of these is written before those that are listed ahead of it. Read in this order, nothing dangles."""
_PRIVATE = 0o600
_LONGEST_NAME = 230  # Disks allow 255 bytes, and a scratch copy's name is longer.


class Contents(Frozen):
    made: datetime
    records: int
    scenarios: int
    drafts: int
    cases: int
    damaged: int
    """Copies of what could not be read. They are there for a person to look at, and are never restored."""


class Restored(Frozen):
    contents: Contents
    before: Path
    """A backup of what was replaced."""
    left_out: tuple[str, ...]


def save(workspace: Workspace, path: Path) -> Contents:
    """Writes a backup. It is read back and checked before it replaces an older one."""
    require_admin(workspace)
    if path.exists() and not (path.is_file() and (archive.is_backup(path) or not path.stat().st_size)):
        raise RehearseError(f"{path} exists and is not a backup, so it was left alone. Choose another name.")
    clear_leftovers(path.parent, f".{glob.escape(path.name)}.*.tmp")
    with replacing(path, _PRIVATE) as file:
        archive.write(file, _everything(workspace))
        return _check(Archive(file, "The new backup"))


def restore(workspace: Workspace, path: Path) -> Restored:
    """Checks the whole file, backs up what is there, and only then replaces it."""
    require_admin(workspace)
    try:
        file = path.open("rb")
    except OSError as error:
        raise RehearseError(f"Could not read {path}: {error.strerror}.") from None
    with file:
        try:
            contents = _check(source := Archive(file, path.name))
        except BadArchive as error:
            raise BadArchive(f"{error} Nothing was changed.") from None
        with workspace.store.exclusive("library"):
            before = save_before(workspace, "restore")
            with replacing(_unfinished(workspace), _PRIVATE) as copy:
                file.seek(0)
                shutil.copyfileobj(file, copy)
            try:
                left_out = _replace(workspace, source)
            except (RehearseError, OSError) as error:
                raise RehearseError(
                    f"The restore stopped: {error} The next start finishes it. What was there before is in {before}."
                ) from None
    return Restored(contents=contents, before=before, left_out=left_out)


def finish_restoring(workspace: Workspace) -> None:
    """Does a restore again if it was cut short, so that no school is left half replaced."""
    if (path := _unfinished(workspace)).exists():
        with workspace.store.exclusive("library"):  # A restore that is under way holds it.
            if path.exists():
                try:
                    _replace(workspace, Archive(BytesIO(path.read_bytes()), path.name))
                except OSError as error:
                    raise RehearseError(f"The restore of {path} is not finished: {error}") from None


def _unfinished(workspace: Workspace) -> Path:
    return workspace.settings.backups / "being-restored.zip"


def save_before(workspace: Workspace, change: str, data_format: int = DATA_FORMAT) -> Path:
    """Backs up into the home folder. It is not read back: some of it may be too new for this version."""
    require_admin(workspace)
    path = workspace.settings.backups / f"before-{change}-{now():%Y%m%d-%H%M%S}-{new_id()[:4]}.zip"
    with replacing(path, _PRIVATE) as file:
        archive.write(file, _everything(workspace), data_format)
    return path


def _everything(workspace: Workspace) -> Iterator[tuple[str, bytes]]:
    for number, stored in enumerate(
        _damaged_last(workspace.store.dump([kind.collection for kind in _READ_LAST]))
    ):
        if stored.set_aside:
            yield f"damaged/{stored.collection}/{stored.place}.{number}.json", stored.body
        elif stored.collection == Shelved.collection and (shelved := _if_shelved(stored)):
            yield f"{shelved.shelf}/{shelved.id}.json", shelved.text.encode()
        else:
            yield f"records/{stored.collection}.jsonl", stored.body.replace(b"\n", b" ") + b"\n"
    for path in _files(workspace):
        try:
            yield path.relative_to(workspace.settings.home).as_posix(), path.read_bytes()
        except FileNotFoundError:  # Approved or erased just now.
            continue
        except OSError as error:
            raise RehearseError(f"Could not read {path}: {error.strerror}.") from None


def _damaged_last(dump: Iterator[Dumped]) -> Iterator[Dumped]:
    """Yields the sound records, then the damaged ones as set aside, so they cannot spoil the backup."""
    damaged = []
    for stored in dump:
        kind = KINDS.get(stored.collection)
        with suppress(NewerFormat):
            if stored.set_aside or (kind and not parse(kind, stored.body, stored.place)):
                damaged.append(stored._replace(set_aside=True))
                continue
        yield stored
    yield from damaged


def _if_shelved(stored: Dumped) -> Shelved | None:
    with suppress(NewerFormat):
        return parse(Shelved, stored.body, stored.place)
    return None


def _files(workspace: Workspace) -> list[Path]:
    """The scenario, draft and case files to back up. Settings and keys are left out."""
    home = workspace.settings.home
    folders = () if workspace.settings.database_url else SHELVES
    found = [path for name in folders for path in FolderShelf(home / name).paths()]
    return sorted(path for path in (*found, *(home / "cases").rglob("*.json")) if path.is_file())


def _check(source: Archive) -> Contents:
    names = source.manifest.sizes
    for name in names:
        if not _is_backup_path(path := PurePosixPath(name)) or any(str(up) in names for up in path.parents):
            raise source.damaged(f"{name} is no part of a backup")
        folder = path.parts[0]
        if folder == "damaged":
            sum(1 for _ in source.lines(name))
        elif folder != "records":
            source.read(name)
    seen = set()
    for record in _records(source):
        if (address := (record.collection, record.owner, record.group, record.id)) in seen:
            raise source.damaged(f"it holds {'/'.join(address)} twice")
        seen.add(address)
    scenarios, drafts, cases, damaged = (len(source.names(folder)) for folder in (*_FOLDERS, "damaged"))
    return Contents(
        made=source.manifest.made,
        records=len(seen),
        scenarios=scenarios,
        drafts=drafts,
        cases=cases,
        damaged=damaged,
    )


def _is_backup_path(path: PurePosixPath) -> bool:
    folder, *rest = path.parts
    return (
        path.suffix.lower() == (".jsonl" if folder == "records" else ".json")
        and (len(rest) == 1 if folder in ("records", *SHELVES) else folder in ("cases", "damaged"))
        and all(len(part.encode()) <= _LONGEST_NAME for part in rest)
    )


def _records(source: Archive, only: type[Record] | None = None) -> Iterator[Record]:
    for name in source.names("records"):
        if not (kind := KINDS.get(name.removeprefix("records/").removesuffix(".jsonl"))):
            raise BadArchive(f"{source.name} holds {name}, which this Rehearse does not know. Upgrade it.")
        if only and kind is not only:
            continue
        for number, line in enumerate(source.lines(name), 1):
            record = parse(kind, line, f"A record in {source.name}")
            if not record or not _has_safe_names(record):
                raise source.damaged(f"line {number} of {name} is not a record")
            yield record


def _has_safe_names(record: Record) -> bool:
    """Whether the record's owner and group are safe as folder and file names, and its id is printable."""
    try:
        return bool(checked(record.owner) and checked(record.group)) and record.id.isprintable()
    except NotFound:
        return False


def _replace(workspace: Workspace, source: Archive) -> tuple[str, ...]:
    home, names = workspace.settings.home, source.names("cases")
    shelved: list[Shelved] = []
    left_out: list[str] = []
    if workspace.settings.database_url:
        shelved, left_out = _as_records(source)
    elif home / "scenarios" == BUILT_IN:
        names += source.names("scenarios") + source.names("generated")
        _undo_approvals(workspace)
    else:
        names += _own_scenarios(source) + source.names("generated")
    workspace.store.replace(chain(_records(source), shelved, _format_mark(source)))
    wanted = {home / name: name for name in names}
    for path in _files(workspace):
        if path not in wanted and path.parent != BUILT_IN:
            path.unlink()
    for path, name in wanted.items():
        write_atomically(path, source.read(name))
    _unfinished(workspace).unlink()
    return tuple(left_out)


def _as_records(source: Archive) -> tuple[list[Shelved], list[str]]:
    """The backup's scenario files as records, and the problems of those that a database cannot take."""
    records, left_out = [], []
    for shelf in SHELVES:
        found = _scan(source, shelf, _own_scenarios(source) if shelf == "scenarios" else source.names(shelf))
        left_out += found.problems
        for key, entry in found.filed.items():
            if shelf == "scenarios" and entry.review:
                left_out.append(f"scenarios/{entry.name} is an unapproved draft.")
            else:
                filed = (
                    Draft(scenario=entry.scenario, review=entry.review) if entry.review else entry.scenario
                )
                records.append(Shelved(id=key, shelf=shelf, text=as_json(filed.as_file())))
    return records, left_out


def _own_scenarios(source: Archive) -> list[str]:
    """The backup's scenario files, less unchanged built-in ones: a copy would hide their later versions."""
    names, built_in = source.names("scenarios"), FolderShelf(BUILT_IN).scan().filed
    decided = {decision.group for decision in _records(source, Decision)}
    copies = {
        f"scenarios/{entry.name}"
        for key, entry in _scan(source, "scenarios", names).filed.items()
        if key in built_in and key not in decided and built_in[key].scenario == entry.scenario
    }
    return [name for name in names if name not in copies]


def _scan(source: Archive, shelf: str, names: list[str]) -> Scan:
    def read(file: str) -> Filed:
        return shelves.from_bytes(file, source.read(f"{shelf}/{file}"), source.manifest.made)

    files = [name.removeprefix(f"{shelf}/") for name in names]
    return shelves.scan(shelf, {file: partial(read, file) for file in files})


def _undo_approvals(workspace: Workspace) -> None:
    """Undoes each approval in a checkout, where approved scenarios share a folder with the built-in ones."""
    shelf = FolderShelf(BUILT_IN)
    for key in workspace.store.groups(Decision, NOBODY):
        with suppress(NewerFormat):
            first = next((one for one in workspace.library.decisions(key) if one.verdict in PUBLISHING), None)
            if first and first.verdict == "found":
                shelf.write(key, as_json(first.scenario.as_file()))
            elif first:
                shelf.remove(key)


def _format_mark(source: Archive) -> list[DataFormat]:
    """A format record for a backup that has none. Without it, restored records would look migrated."""
    oldest = min((record.format for record in _records(source)), default=DATA_FORMAT)
    return [] if any(_records(source, DataFormat)) else [DataFormat(version=oldest)]
