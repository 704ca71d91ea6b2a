"""Turns a file or pasted text into rows of cells, and finds its header."""

import csv
import re
from collections.abc import Iterable, Sequence
from io import BytesIO, StringIO
from itertools import islice
from typing import NamedTuple
from zipfile import ZipFile

import openpyxl

from tutor_core.errors import RehearseError
from tutor_core.school.roster.columns import Columns, from_cells, from_header

MAX_BYTES = 1_000_000
_MAX_UNZIPPED, _MAX_ROWS, _MAX_COLUMNS, _MAX_SHEETS, _LAST_ROW = 20_000_000, 5000, 100, 20, 1_048_576
Rows = dict[int, list[str]]
"""The rows that are not blank, by their number."""


class Table(NamedTuple):
    rows: Rows
    header: int | None
    """The number of its row."""

    @property
    def columns(self) -> Columns:
        """The best guess. It has no column of names if that is not clear."""
        return from_header(self.rows[self.header]) if self.header else from_cells([*self.rows.values()])


def read_file(content: bytes, name: str) -> Table:
    """Reads an .xlsx or UTF-8 text file."""
    if len(content) > MAX_BYTES:
        raise RehearseError(f"{name} is larger than 1 MB, the limit for a roster.")
    if name.lower().endswith(".xlsx"):
        return _sheet(content, name)
    try:
        return read_text(content.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise RehearseError(f"{name} is not UTF-8. Save it as “CSV UTF-8” or as .xlsx.") from None


def read_text(text: str) -> Table:
    """Reads a plain list, or columns separated by tabs, semicolons or commas."""
    if "\x00" in text or len(text) > MAX_BYTES:
        raise RehearseError("That is not a UTF-8 list of up to 1 MB. Save it as “CSV UTF-8” or as .xlsx.")
    if len(names := re.split("[,，、;]", text.strip())) > 1 and _is_a_row_of_names(text, names):
        text = "\n".join(names)
    try:
        readings = [
            _table(csv.reader(StringIO(text.lstrip("\ufeff"), newline=""), delimiter=d)) for d in "\t;，,"
        ]
    except csv.Error as error:
        raise RehearseError(f"The list cannot be read as CSV: {error}.") from None
    whole_lines, *_, by_commas = readings
    # The header shows the separator. With no header, the widest reading shows whether there are columns.
    headed = [(len(one.rows[one.header]), one) for one in readings if one.header]
    if all(width == 1 for width, _ in headed) and _are_surname_first(by_commas):
        return whole_lines
    widths = [(max(map(len, one.rows.values()), default=0), one) for one in readings]
    return max(headed or widths, key=lambda reading: reading[0])[1]


def _is_a_row_of_names(text: str, parts: Sequence[str]) -> bool:
    """Whether it is one line such as "Ana, Bo, Cy" or "Ana Silva, Bo Chen", unlike "Silva, Ana"."""
    if "\n" in text.strip() or "\t" in text or any(map(str.isdigit, text)) or from_header(parts):
        return False
    return len(parts) > 2 or "、" in text or all(" " in part.strip() for part in parts)


def _are_surname_first(table: Table) -> bool:
    """Whether the commas are those of "Smith, John". A program that writes columns puts no space after them."""
    rows = [row for number, row in table.rows.items() if number != table.header]
    split = [row for row in rows if len(row) > 1]
    spaced = all(all(cell.startswith(" ") for cell in row[1:]) and "\t" not in "".join(row) for row in split)
    return bool(split) and spaced and from_cells([row[1:2] for row in split]) == {"name": (0,)}


def _sheet(content: bytes, name: str) -> Table:
    """The workbook's sheet of names."""
    try:
        if sum(part.file_size for part in ZipFile(BytesIO(content)).infolist()) > _MAX_UNZIPPED:
            raise ValueError("it unpacks to more than 20 MB")
        book = openpyxl.load_workbook(BytesIO(content), data_only=True, read_only=True)
        if len(book.worksheets) > _MAX_SHEETS:
            raise ValueError(f"it has more than {_MAX_SHEETS} sheets")
        # The size that a sheet states for itself may be wrong, so it is read to its real end.
        found = (
            one.iter_rows(max_row=_LAST_ROW, max_col=_MAX_COLUMNS, values_only=True)
            for one in book.worksheets
        )
        sheets = [table for table in map(_table, found) if table.rows]
    except RehearseError:
        raise
    except Exception as error:  # openpyxl lets through whatever its zip and XML readers raise.
        raise RehearseError(
            f"{name} cannot be read as a workbook ({error}). Save it again as .xlsx."
        ) from None
    if len(likely := [table for table in sheets if table.header] or sheets) > 1:
        raise RehearseError(f"{name} has names on several sheets. Paste the one that you want instead.")
    return next(iter(likely), Table({}, None))


def _table(lines: Iterable[Sequence[object]]) -> Table:
    filled = ((number, row) for number, row in enumerate(lines, 1) if any(row))
    rows = {
        number: ["" if cell is None else str(cell) for cell in row]
        for number, row in islice(filled, _MAX_ROWS + 1)
    }
    if len(rows) > _MAX_ROWS:
        raise RehearseError(f"The list has more than {_MAX_ROWS:,} rows. Keep only this class.")
    rows = {number: row for number, row in rows.items() if "".join(row).strip()}
    # A row that names more columns wins over a title such as "Students".
    ranks = {
        number: (len(columns), "who" not in columns)
        for number, row in islice(rows.items(), 20)
        if (columns := from_header(row))
    }
    return Table(rows, max(ranks, key=ranks.__getitem__, default=None))
