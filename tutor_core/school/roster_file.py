"""Reads a list of learners as people paste it, or as spreadsheets save it."""

import csv
import re
from collections.abc import Sequence
from io import BytesIO, StringIO
from itertools import islice
from unicodedata import normalize
from zipfile import ZipFile

import openpyxl

from tutor_core.errors import RehearseError, explained
from tutor_core.language.cefr import BANDS, NAMED_BANDS, Band
from tutor_core.language.words import plain
from tutor_core.learner.profile import Name
from tutor_core.records import Frozen

MAX_LEARNERS, MAX_BYTES = 200, 1_000_000
_MAX_UNZIPPED, _MAX_ROWS, _MAX_COLUMNS = 20_000_000, 5000, 100
_WHO = r"(?:student|learner|pupil|child)'?s?"
_HEADERS = {
    "name": rf"(?:{_WHO} ?)?(?:full|english|preferred|display|nick)? ?names?(?: of {_WHO})?|(?:学生)?姓名|名字|英文名",
    "who": rf"{_WHO}|学生",  # Beside a name column, it may hold numbers.
    "first": rf"(?:{_WHO} )?(?:first|given|fore) ?names?",
    "last": rf"(?:{_WHO} )?(?:last|family|sur) ?names?",
    "level": r"(?:cefr|english)? ?level|cefr|级别|水平",
    "language": r"(?:first|native|home)? ?language|l1|mother tongue|母语",
}
_LEVELS: dict[str, Band] = {
    **{band.lower(): band for band in BANDS},
    **NAMED_BANDS,
    "pre-a1": "A1",
    "c2": "C1",
}
_BLANK = ("", "-", "–", "—", "?", "n/a", "na", "#n/a", "none", "null", "unknown")
_CHINESE = re.compile(r"zh\b|chinese|mandarin|中文|汉语|普通话")
_UNSEEN = re.compile(r"[\x00-\x08\x0e-\x1f\u200b\ufeff]")
_LIST_MARK = re.compile(r"^(?:\d{1,3}(?:[.)] |、)|[-*•] )\s*")
_FOOTER = re.compile(r"(?:(?:grand |sub)?total|count|合计|总计)\b(?:\W*|.*\d.*)|# .*|[-–—=_.* ]*|```.*")
Rows = Sequence[Sequence[str]]


class Entry(Frozen):
    name: Name
    stated_level: Band | None = None
    first_language: str | None = None


def read_file(content: bytes, name: str) -> list[Entry]:
    """Reads the learners from an uploaded .xlsx or UTF-8 text file."""
    if len(content) > MAX_BYTES:
        raise RehearseError(f"{name} is larger than 1 MB, the limit for a roster.")
    if name.lower().endswith(".xlsx"):
        return _entries(_sheet(content, name))
    try:
        return read_text(content.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise RehearseError(f"{name} is not UTF-8. Save it as “CSV UTF-8” or as .xlsx.") from None


def read_text(text: str) -> list[Entry]:
    """Reads the learners from a plain list, or from columns separated by tabs, semicolons or commas."""
    if "\x00" in text or len(text) > MAX_BYTES:
        raise RehearseError("That is not a UTF-8 list of up to 1 MB. Save it as “CSV UTF-8” or as .xlsx.")
    try:
        readings = [
            list(csv.reader(StringIO(text.lstrip("\ufeff"), newline=""), delimiter=d)) for d in "\t;,"
        ]
    except csv.Error as error:
        raise RehearseError(f"The list cannot be read as CSV: {error}.") from None
    # The header shows the separator. With no header, the widest reading shows whether there are columns.
    headed = [(len(rows[found]), rows) for rows in readings if (found := _header(rows)) is not None]
    widths = [(max(map(len, rows), default=0), rows) for rows in readings]
    return _entries(max(headed or widths, key=lambda reading: reading[0])[1])


def _sheet(content: bytes, name: str) -> Rows:
    """The rows of the workbook's sheet of names."""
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
    headed = [rows for rows in sheets if _header(rows) is not None]
    if len(headed) > 1:
        raise RehearseError(f"{name} has names on several sheets. Paste the one that you want instead.")
    return next(iter(headed or sheets), [])


def _columns(row: Sequence[str]) -> dict[str, int]:
    """The column of each field, if this is a header."""
    cells = [re.sub(r"\(.*\)", "", plain(cell)).replace("_", " ").strip(" :*#") for cell in row]
    columns = {
        field: column
        for column, cell in reversed(list(enumerate(cells)))
        for field, pattern in _HEADERS.items()
        if re.fullmatch(pattern, cell)
    }
    return columns if columns.keys() & {"name", "who", "first"} else {}


def _header(rows: Rows) -> int | None:
    """The index of the header row, or None.

    A row that names more columns wins over a title such as "Students".
    """
    ranks = {
        number: (len(columns), "who" not in columns)
        for number, row in enumerate(rows[:20])
        if (columns := _columns(row))
    }
    return max(ranks, key=ranks.__getitem__, default=None)


def _entries(rows: Rows) -> list[Entry]:
    if (header := _header(rows)) is None:
        used = {column for row in rows for column, cell in enumerate(row) if any(map(str.isalpha, cell))}
        if len(used) > 1:
            raise RehearseError("Which column has the names? Add a first row with Name above that column.")
        start, columns = 0, {"name": min(used, default=0)}
    else:
        start, columns = header + 1, _columns(rows[header])
    entries = [
        entry
        for number, row in enumerate(rows[start:], start + 1)
        if not _columns(row) and (entry := _entry(number, row, columns))
    ]
    if not 0 < len(entries) <= MAX_LEARNERS:
        raise RehearseError(f"The list has {len(entries)} names. A class has 1 to {MAX_LEARNERS}.")
    return entries


def _entry(number: int, row: Sequence[str], columns: dict[str, int]) -> Entry | None:
    """The learner in a row, or None if the row is blank or a footer."""
    raw = {field: "".join(row[column : column + 1]).strip() for field, column in columns.items()}
    if any("\n" in cell for cell in raw.values()):
        raise RehearseError(f"Row {number} runs over several lines. Is a closing quote missing?")
    cell = {field: " ".join(normalize("NFC", _UNSEEN.sub("", text)).split()) for field, text in raw.items()}
    if "last" in cell and cell.keys() & {"first", "name"}:
        name = f"{cell.get('first', cell.get('name'))} {cell['last']}".strip()
    else:
        name = cell.get("name", cell.get("first", cell.get("who", "")))
    if _FOOTER.fullmatch(plain(name := _LIST_MARK.sub("", name))):
        return None
    if (level := plain(cell.get("level", ""))) not in _BLANK and level.rstrip("+-") not in _LEVELS:
        raise RehearseError(f"Row {number}: “{cell['level'][:40]}” is not a level. Use A1 to C1, or nothing.")
    language = "zh" if _CHINESE.search(plain(cell.get("language", ""))) else None
    with explained(f"Row {number}: "):
        return Entry(name=name, stated_level=_LEVELS.get(level.rstrip("+-")), first_language=language)
