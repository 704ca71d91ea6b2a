"""The learners in a table. Every row either becomes a learner, or is left out with a reason."""

import re
from collections.abc import Sequence
from typing import NamedTuple
from unicodedata import category, normalize

from pydantic import Field

from tutor_core.errors import RehearseError, explained
from tutor_core.language.cefr import Band
from tutor_core.language.words import plain, words
from tutor_core.learner.profile import Name
from tutor_core.records import Frozen
from tutor_core.school.roster.columns import LEVELS, Columns, Kind
from tutor_core.school.roster.table import Table

MAX_LEARNERS = 200
_BLANK, _NO_LEVEL = ("", "-", "–", "—", "?", "n/a", "#n/a"), ("na", "none", "null", "unknown")
_CHINESE = re.compile(r"zh\b|chinese|chino|mandar[ií]n|中文|汉语|普通话")
_UNSEEN = re.compile("[\x00-\x08\x0e-\x1f\u200b\ufeff\ufffe\uffff]")
_AROUND = re.compile(r"^(?:\d{1,3}(?:[.)]\s*(?=\D)|、)|[-*•] )\s*|\s*[<(]?\S+@\S+$(?<=\w\w\W)|\s+\S+@\S+$")
"""A list's mark before a name, and an e-mail address after it."""
_NUMBERED = re.compile(r"(\d{4,}) (\D+)")
_SUFFIX = re.compile(r", ?((?:[JS]r|II+|IV)\.?)(?=,|$)")
_HAN = re.compile(r"[\u3400-\u9fff ]+")
# The rows that spreadsheets, Canvas, Moodle and Google Classroom add to a list.
_SUMMARY = re.compile(
    r"(?:(?:grand |sub|class |overall |group )?(?:totals?|count|average|mean|promedio)|number of \w+)(?:\W*|\b.*\d.*)"
    r"|total (?:de )?(?:students|pupils|learners|alumn[oa]s|estudiantes)\b.*"
    r"|(?:合计|总计|总人数|总数|人数|平均|共\s*\d).*"
    r"|points(?: possible)?|puntos(?: posibles)?"
    r"|(?:due )?date|fecha|media de la clase"
    r"|test student|estudiante de prueba|测试学生|学生测试"
    r"|满分|日期|分数|(?:全班|班级)平均.*|page \d+ of \d+|(?:group|grupo) \w"
    r"|(?:teacher|tutor|profesora?|班主任|printed|exported|generated|date|fecha)(?: ?:| on | by ).*|# .*|```.*"
)
_TITLE = re.compile(
    r"\b(?:class|register|roster|list|year \d|grade \d|form \d|period \d|group|term|school"
    r"|clase|lista|listado|grupo|curso)"
    r"|名单|名册|(?<=\S)班|^\d{1,2} ?[a-z]\b|\b20\d\d\b|:$"
)


class Entry(Frozen):
    name: Name
    student_id: str = Field("", max_length=100)
    stated_level: Band | None = None
    first_language: str | None = None


class Roster(NamedTuple):
    entries: list[Entry]
    left_out: list[str]
    """For each row that is not a learner, a sentence that says why."""
    notes: list[str]
    """On cells that were not understood."""


def roster_of(table: Table, columns: Columns | None = None) -> Roster:
    """The learners in the table, by these columns or else the best guess."""
    columns = table.columns if columns is None else columns
    if table.rows and not columns.keys() & {"name", "nickname", "who", "first", "last"}:
        raise RehearseError("Which column has the names? Choose it, or add a first row with Name above it.")
    roster = Roster([], [], [])
    for number, row in table.rows.items():
        if number == table.header:
            continue
        if any("\n" in row[at].strip() for places in columns.values() for at in places if at < len(row)):
            raise RehearseError(f"Row {number} runs over several lines. Is a closing quote missing?")
        cells = {kind: _cells(row, places) for kind, places in columns.items()}
        name, is_above = _name(cells), number < (table.header or 0)
        if numbered := _NUMBERED.fullmatch(name):
            name, cells["id"] = numbered[2], [*cells.get("id", ()), numbered[1]]
        name = _given_name_first(name)
        # "Classon" is a name, so a title is looked for only above the first learner.
        is_title = is_above or (not (table.header or roster.entries) and _is_a_title(name))
        if why := "is a title" if is_title else _why_not(name, row, table.rows.get(table.header or 0)):
            roster.left_out.append(f"Row {number} {why}: “{', '.join(_cells(row, range(len(row))))[:60]}”")
        else:
            roster.entries.append(_entry(number, name, cells, roster.notes))
    if (
        len(columns.get("name", ())) > 1
        and len({plain(table.rows[table.header or 0][at]) for at in columns["name"]}) == 1
    ):
        raise RehearseError("The list has two columns of names, side by side. Put one under the other.")
    if not 0 < len(roster.entries) <= MAX_LEARNERS:
        raise RehearseError(f"The list has {len(roster.entries)} names. A class has 1 to {MAX_LEARNERS}.")
    return roster


def _cells(row: Sequence[str], places: Sequence[int]) -> list[str]:
    """The cells at these places that hold something, tidied."""
    found = (" ".join(normalize("NFC", _UNSEEN.sub("", row[at])).split()) for at in places if at < len(row))
    return [cell for cell in found if plain(cell) not in _BLANK]


def _name(cells: dict[Kind, list[str]]) -> str:
    kinds: tuple[Kind, ...] = ("name", "first", "nickname", "who")
    name, first, nickname, who = (_AROUND.sub("", next(iter(cells.get(kind, ())), "")) for kind in kinds)
    last = " ".join(cells.get("last", ()))
    if name and first and not last:
        # "Name" is then the surname, unless it holds the first name too.
        last, name = ("", name) if _holds(name, first) else (name, "")
    elif name and last and not first and not _holds(name, last):
        first, name = name, ""
    if not name and (first or last):
        return last + first if _HAN.fullmatch(last + first) else f"{first or nickname} {last}".strip()
    return name or nickname or who


def _holds(name: str, part: str) -> bool:
    """Whether it is a longer name with this part in it. Chinese has no spaces between the parts."""
    if _HAN.fullmatch(name):
        return part != name and part in name
    return {*words(part)} < {*words(name)}


def _given_name_first(name: str) -> str:
    """Turns "Smith, John" round. A name in Chinese keeps its order, and loses any spaces."""
    suffix = "".join(f" {one}" for one in _SUFFIX.findall(name))
    parts = [part.strip() for part in re.split("[,，]", _SUFFIX.sub("", name)) if part.strip()]
    if _HAN.fullmatch("".join(parts)):
        return "".join(parts).replace(" ", "")
    return f"{' '.join(reversed(parts))}{suffix}" if len(parts) <= 2 else name


def _is_a_title(name: str) -> bool:
    found = _TITLE.search(said := plain(name))
    return bool(found and not re.match(r"[a-z]", said[found.end() :].removeprefix("s")))


def _why_not(name: str, row: Sequence[str], header: Sequence[str] | None) -> str | None:
    if header and [*map(plain, row)] == [*map(plain, header)]:
        return "is a header"
    has_address = any("@" in cell for cell in row)  # Then it is a person, even one called Date.
    if not has_address and any(
        _SUMMARY.fullmatch(plain(text)) for text in (name, *_cells(row, range(len(row)))[:1])
    ):
        return "is not a learner"
    # A number or an emoji will do as a nickname.
    return None if any(letter.isalnum() or category(letter) == "So" for letter in name) else "has no name"


def _entry(number: int, name: str, cells: dict[Kind, list[str]], notes: list[str]) -> Entry:
    numbers = [
        cell
        for cell in cells.get("who", ())
        if " " not in cell and any(map(str.isdigit, cell)) and cell != name
    ]
    given = next((cell for cell in cells.get("level", ()) if plain(cell) not in _NO_LEVEL), "")
    if not (level := LEVELS.get(plain(given).rstrip("+-").removesuffix(".1").removesuffix(".2"))) and given:
        notes.append(f"Row {number}: “{given[:40]}” is not one level, so {name[:60]} starts with none.")
    with explained(f"Row {number}: "):
        return Entry(
            name=name,
            student_id=next(iter([*cells.get("id", ()), *numbers]), ""),
            stated_level=level,
            first_language="zh" if _CHINESE.search(plain(" ".join(cells.get("language", ())))) else None,
        )
