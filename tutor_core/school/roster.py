"""Reads a list of learners as people paste it, or as spreadsheets save it."""

import csv
import re
from collections.abc import Sequence
from io import BytesIO, StringIO
from itertools import islice
from zipfile import ZipFile

import openpyxl

from tutor_core.errors import RehearseError, explained
from tutor_core.language.intents import plain
from tutor_core.learner.profile import Name
from tutor_core.records import Frozen
from tutor_core.scenario.fields import AnyCaseBand

MAX_LEARNERS, MAX_BYTES = 200, 1_000_000
_MAX_UNZIPPED, _MAX_ROWS, _MAX_COLUMNS = 20_000_000, 5000, 100
_HEADERS = {
    "name": r"(?:(?:full|student'?s?|learner'?s?|pupil'?s?) ?)?names?|students?|learners?|pupils?|(?:学生)?姓名|名字",
    "first": r"(?:first|given|fore) ?name",
    "last": r"(?:last|family|sur) ?name",
    "level": r"(?:cefr|english)? ?level|cefr|级别|水平",
    "language": r"(?:first|native|home)? ?language|母语",
}
_CHINESE = re.compile(r"zh\b|chinese|mandarin|中文|汉语|普通话")
Rows = Sequence[Sequence[str]]


class Entry(Frozen):
    name: Name
    stated_level: AnyCaseBand | None = None
    first_language: str | None = None


def read_file(content: bytes, name: str) -> list[Entry]:
    if len(content) > MAX_BYTES:
        raise RehearseError(f"{name} is larger than 1 MB, the limit for a roster.")
    if name.lower().endswith(".xlsx"):
        return _entries(_sheet(content, name))
    try:
        return read_text(content.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise RehearseError(f"{name} is not UTF-8. Save it as “CSV UTF-8” or as .xlsx.") from None


def read_text(text: str) -> list[Entry]:
    if "\x00" in text or len(text) > MAX_BYTES:
        raise RehearseError("That is not a UTF-8 list of up to 1 MB. Save it as “CSV UTF-8” or as .xlsx.")
    try:
        readings = [
            list(csv.reader(StringIO(text.lstrip("\ufeff"), newline=""), delimiter=d)) for d in "\t;,"
        ]
    except csv.Error as error:
        raise RehearseError(f"The list cannot be read as CSV: {error}.") from None
    # The header shows the separator. With no header, the widest reading shows whether there are columns.
    headed = [(len(rows[found[0]]), rows) for rows in readings if (found := _header(rows))]
    widths = [(max(map(len, rows), default=0), rows) for rows in readings]
    return _entries(max(headed or widths, key=lambda reading: reading[0])[1])


def _sheet(content: bytes, name: str) -> Rows:
    try:
        if sum(part.file_size for part in ZipFile(BytesIO(content)).infolist()) > _MAX_UNZIPPED:
            raise ValueError("it unpacks to more than 20 MB")
        book = openpyxl.load_workbook(BytesIO(content), data_only=True, read_only=True)
        sheets = []
        for sheet in islice(book.worksheets, 20):
            rows = sheet.iter_rows(max_row=_MAX_ROWS, max_col=_MAX_COLUMNS, values_only=True)
            sheets.append([["" if cell is None else str(cell) for cell in row] for row in rows])
    except Exception as error:  # openpyxl lets through whatever its zip and XML readers raise.
        raise RehearseError(
            f"{name} cannot be read as a workbook ({error}). Save it again as .xlsx."
        ) from None
    headed = [rows for rows in sheets if _header(rows)]
    if len(headed) > 1:
        raise RehearseError(f"{name} has names on several sheets. Paste the one that you want instead.")
    return next(iter(headed or sheets), [])


def _header(rows: Rows) -> tuple[int, dict[str, int]] | None:
    """The header's row, and the column of each field. A title such as "Students" gives way to a wider row."""
    found = []
    for number, row in enumerate(rows[:20]):
        cells = [plain(cell).replace("_", " ").strip(" :*") for cell in row]
        columns = {
            field: column
            for column, cell in reversed(list(enumerate(cells)))
            for field, pattern in _HEADERS.items()
            if re.fullmatch(pattern, cell)
        }
        if columns.keys() & {"name", "first"}:
            found.append((sum(map(bool, cells)), number, columns))
    return max(found)[1:] if found else None


def _entries(rows: Rows) -> list[Entry]:
    if not (header := _header(rows)):
        used = {column for row in rows for column, cell in enumerate(row) if cell.strip()}
        if len(used) > 1:
            raise RehearseError("Which column has the names? Add a first row with Name above that column.")
        header = -1, {"name": min(used, default=0)}
    (start, columns), entries = header, []
    for number, row in enumerate(rows[start + 1 :], start + 2):
        cell = {
            field: " ".join("".join(row[column : column + 1]).split()) for field, column in columns.items()
        }
        if any("\n" in "".join(row[column : column + 1]).strip() for column in columns.values()):
            raise RehearseError(f"Row {number} runs over several lines. Is a closing quote missing?")
        parts = [cell.get("first", cell.get("name")), cell.get("last")] if "last" in cell else []
        if name := " ".join(filter(None, parts)) or cell.get("name") or cell.get("first"):
            with explained(f"Row {number}: "):
                language = "zh" if _CHINESE.search(plain(cell.get("language", ""))) else None
                fields = {"name": name, "stated_level": cell.get("level") or None, "first_language": language}
                entries.append(Entry.model_validate(fields))
    if not 0 < len(entries) <= MAX_LEARNERS:
        raise RehearseError(f"The list has {len(entries)} names. A class has 1 to {MAX_LEARNERS}.")
    return entries
