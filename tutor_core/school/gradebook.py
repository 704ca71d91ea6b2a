"""A class's results as a workbook, or as CSV. A spreadsheet must never run a name such as =1+1 as a formula."""

import csv
import re
from collections.abc import Sequence
from datetime import tzinfo
from io import BytesIO, StringIO

from openpyxl import Workbook
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter

from tutor_core.assessment.scoring import NAMES
from tutor_core.language.skills import catalogue
from tutor_core.learner.profile import Profile, labels
from tutor_core.learner.results import Result
from tutor_core.school.homework import Homework

Table = list[list[object]]
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_FORMULA = re.compile(r"\s*[=+@＝＋－＠-]|[\t\r]")
_EFFORT = ["Goals met", "Goals", "Words", "Spoken", "Help used"]


def as_workbook(profiles: Sequence[Profile], homework: Sequence[Homework], zone: tzinfo) -> bytes:
    """An .xlsx file with a sheet of learners, one of their assignments and one of their conversations."""
    book, file = Workbook(), BytesIO()
    book.remove(book.worksheets[0])
    _sheet(book, "Learners", _learners(profiles, homework, zone))
    _sheet(book, "Conversations", _conversations(profiles, zone))
    _sheet(book, "Assignments", _assignments(profiles, homework, zone))
    book.save(file)
    return file.getvalue()


def as_csv(profiles: Sequence[Profile], homework: Sequence[Homework], zone: tzinfo) -> bytes:
    """The sheet of learners. Its byte order mark tells Excel that it is UTF-8."""
    text = StringIO()
    csv.writer(text).writerows(
        [f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in map(_clean, row)]
        for row in _learners(profiles, homework, zone)
    )
    return text.getvalue().encode("utf-8-sig")


def _learners(profiles: Sequence[Profile], homework: Sequence[Homework], zone: tzinfo) -> Table:
    names = labels([profile.learner for profile in profiles])
    tasks = [
        f"{one.assignment.title} (due {one.assignment.due.astimezone(zone):%Y-%m-%d})" for one in homework
    ]
    table: Table = [
        [
            "Learner",
            "Student id",
            "CEFR",
            "Level (1 to 5)",
            "Conversations",
            "Spoken",
            "Help used",
            "Weak points",
            *tasks,
        ]
    ]
    for profile in profiles:
        tries, own = [one for one in profile.results if one.counts], profile.learner.id
        table.append(
            [
                *(names[own], profile.learner.student_id, profile.band, profile.level, len(tries)),
                sum(one.spoken for one in tries),
                sum(one.help_used or 0 for one in tries),
                "; ".join(catalogue()[point.skill].name for point in profile.weak_points[:3]),
                *(
                    one.progress[own].status.replace("_", " ") if own in one.progress else None
                    for one in homework
                ),
            ]
        )
    return table


def _conversations(profiles: Sequence[Profile], zone: tzinfo) -> Table:
    names = labels([profile.learner for profile in profiles])
    table: Table = [
        ["Learner", "When", "Scenario", "CEFR", *map(str.capitalize, NAMES), *_EFFORT, "Corrections"]
    ]
    table += [
        [
            names[profile.learner.id],
            result.at.astimezone(zone).replace(tzinfo=None, microsecond=0),
            result.title,
            result.estimate and result.estimate.band,
            *map(result.scores.get, NAMES),
            *_effort(result),
            sum(result.errors.values()),
        ]
        for profile in profiles
        for result in profile.results
    ]
    return table


def _assignments(profiles: Sequence[Profile], homework: Sequence[Homework], zone: tzinfo) -> Table:
    names = labels([profile.learner for profile in profiles])
    table: Table = [["Learner", "Assignment", "Due", "Status", *_EFFORT]]
    table += [
        [
            names[own],
            task.title,
            one.due.astimezone(zone).date(),
            one.status.replace("_", " "),
            *_effort(one.result),
        ]
        for task, progress in homework
        for own, one in progress.items()
    ]
    return table


def _effort(result: Result | None) -> list[object]:
    if not result:
        return []
    return [result.goals_met, result.goals, result.words, "yes" if result.spoken else "no", result.help_used]


def _clean(cell: object) -> object:
    return _NOT_IN_XML.sub("", cell) if isinstance(cell, str) else cell


def _sheet(book: Workbook, title: str, table: Table) -> None:
    """Adds a sheet whose strings are stored as text, so that none can run as a formula."""
    sheet = book.create_sheet(title)
    for row in table:
        sheet.append([*map(_clean, row)])
    for number, column in enumerate(sheet.columns, 1):
        for cell in column:
            if isinstance(cell.value, str):
                cell.data_type, cell.number_format = "s", "@"
        column[0].font = Font(bold=True)
        width = max(len(str(cell.value or "")) for cell in column)
        sheet.column_dimensions[get_column_letter(number)].width = min(width + 3, 50)
    sheet.freeze_panes = "B2"
