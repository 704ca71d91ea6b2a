"""Works out which column holds what: from a header if there is one, and else from the cells."""

import re
from collections.abc import Sequence
from typing import Literal

from tutor_core.language.cefr import BANDS, NAMED_BANDS, Band
from tutor_core.language.words import plain

Kind = Literal["name", "nickname", "who", "first", "last", "id", "level", "language"]
Columns = dict[Kind, tuple[int, ...]]
"""For each kind, its columns, the likeliest first."""
LEVELS: dict[str, Band] = {
    **{band.lower(): band for band in BANDS},
    **NAMED_BANDS,
    "pre-a1": "A1",
    "c2": "C1",
}

_WHO = r"(?:student|learner|pupil|child(?=\W*s? ?name)|participant)'?s?"
_NUMBER = r"(?:id|no\.?|number|code)"
# Of two headers for one kind, the one that matches the earlier pattern is used.
_HEADERS: dict[Kind, tuple[str, ...]] = {
    "name": (
        rf"(?:{_WHO} ?)?(?:full|legal|display)? ?names?(?: of {_WHO})?|(?:学生|学员)?姓 ?名|學生姓名|名字|中文名字?",
        r"(?:last name|surname),? (?:first|given) names?|first name ?/ ?(?:last name|surname)|name and surname",
        r"last,? ?first|surname,? forename",
        r"nombres?(?: completo| y apellidos?| del? (?:alumn[oa]|estudiante))?|apellidos?(?: y|,) nombres?",
    ),
    "nickname": (rf"(?:{_WHO} )?(?:english|preferred|nick) ?(?:first )?names?|known as|英文名字?|apodo",),
    "who": (
        rf"{_WHO}|学生|學生|alumn[oa]s?(?:/as?)?|estudiantes?",
    ),  # Beside a name column, it may hold numbers.
    "first": (
        rf"(?:{_WHO} |legal |preferred (?=fore))?(?:(?:first|given|fore) ?names?|first)|名|primer nombre",
    ),
    "last": (
        rf"(?:{_WHO} |legal |preferred )?(?:(?:last|family|sur) ?names?|last)|姓氏?",
        r"(?:primer |segundo |[12]\S{0,3} )?apellidos?(?: [12]| [pm]aterno)?",
    ),
    "id": (
        rf"sis user id|id ?number|(?:{_WHO}|admission|roll) ?{_NUMBER}(?: number)?|upn|学号|學號|学籍号|id ?号",
        r"matr[ií]cula|n[uú]mero de (?:id|identificaci[oó]n)|c[oó]digo|expediente|nia|no id\. escolar",
        r"id (?:del? )?(?:alumn[oa]|estudiante)",
        r"id|编号",
    ),
    "level": (r"(?:cefr|english)? ?level|cefr|级别|等级|(?:英语)?水平|nivel(?: de ingl[eé]s)?",),
    "language": (
        r"(?:first|native|home)? ?language|l1|mother tongue|母语|(?:idioma|lengua)(?: matern[oa])?",
    ),
}


def from_header(row: Sequence[str]) -> Columns:
    """The columns that this row names, or none if it is not a header."""
    cells = [re.sub(r"\(.*\)", "", plain(cell)).replace("_", " ").strip(" :*#") for cell in row]
    columns = {
        kind: found
        for kind, patterns in _HEADERS.items()
        if (
            found := tuple(at for one in patterns for at, cell in enumerate(cells) if re.fullmatch(one, cell))
        )
    }
    # "First" alone may be somebody's name.
    firsts = [at for at in columns.get("first", ()) if cells[at] != "first" or "last" in columns]
    return columns if firsts or columns.keys() & {"name", "nickname", "who"} else {}


def from_cells(rows: Sequence[Sequence[str]]) -> Columns:
    """The columns of a list with no header. There is no name column unless exactly one could hold names."""
    found: dict[Kind, list[int]] = {"name": [], "level": [], "id": []}
    for at in range(max(map(len, rows), default=0)):
        cells = [plain(row[at]) for row in rows if "".join(row[at : at + 1]).strip()]
        if cells and (kind := _kind_of(cells)):
            found[kind].append(at)
    if len(found["name"]) > 1:
        found["name"].clear()
    return {kind: tuple(places) for kind, places in found.items() if places}


def _kind_of(cells: Sequence[str]) -> Kind | None:
    def mostly(pattern: str) -> bool:
        return 2 * sum(bool(re.fullmatch(pattern, cell)) for cell in cells) > len(cells)

    if mostly(rf"(?:{'|'.join(LEVELS)})\b.{{0,4}}"):
        return "level"
    if mostly(r"[a-z]{0,3}-?\d{4,}[a-z]?"):  # Shorter numbers only count the rows.
        return "id"
    return None if mostly(r"[\W\d]*|\d+[a-z]|\S+@\S+") else "name"
