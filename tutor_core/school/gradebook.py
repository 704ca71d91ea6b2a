"""A class's results as a workbook. In CSV, a spreadsheet would run a name such as =1+1 as a formula."""

from collections.abc import Iterable, Sequence
from datetime import tzinfo
from io import BytesIO

from openpyxl import Workbook
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter

from tutor_core.assessment.rubric import NAMES
from tutor_core.language.skills import catalogue
from tutor_core.learner.profile import Profile, labels
from tutor_core.school.classes import Homework


def gradebook(profiles: Sequence[Profile], homework: Sequence[Homework], zone: tzinfo) -> bytes:
    """The bytes of an .xlsx workbook, with one sheet of learners and one of their attempts."""
    book, file, names = Workbook(), BytesIO(), labels([profile.learner for profile in profiles])
    book.remove(book.worksheets[0])
    tasks = [
        f"{one.assignment.title} (due {one.assignment.due.astimezone(zone):%Y-%m-%d})" for one in homework
    ]
    summary = (
        [
            names[profile.learner.id],
            profile.band,
            profile.level,
            sum(result.counts for result in profile.results),
            "; ".join(catalogue()[point.skill].name for point in profile.weak_points[:3]),
            *(one.statuses.get(profile.learner.id) for one in homework),
        ]
        for profile in profiles
    )
    _sheet(
        book,
        "Learners",
        ["Learner", "CEFR", "Level (1 to 5)", "Conversations", "Weak points", *tasks],
        summary,
    )
    attempts = (
        [
            names[profile.learner.id],
            result.at.astimezone(zone).replace(tzinfo=None, microsecond=0),
            result.title,
            result.estimate and result.estimate.band,
            *map(result.scores.get, NAMES),
            *(result.goals_met, result.goals, result.words, sum(result.errors.values())),
        ]
        for profile in profiles
        for result in profile.results
    )
    counts = ["Goals met", "Goals", "Words", "Corrections"]
    _sheet(
        book,
        "Conversations",
        ["Learner", "When", "Scenario", "CEFR", *map(str.capitalize, NAMES), *counts],
        attempts,
    )
    book.save(file)
    return file.getvalue()


def _sheet(book: Workbook, title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Adds a sheet whose strings are stored as text, so that none can run as a formula."""
    sheet = book.create_sheet(title)
    for row in (header, *rows):
        sheet.append(
            [ILLEGAL_CHARACTERS_RE.sub("", value) if isinstance(value, str) else value for value in row]
        )
    for number, column in enumerate(sheet.columns, 1):
        for cell in column:
            if isinstance(cell.value, str):
                cell.data_type, cell.number_format = "s", "@"
        column[0].font = Font(bold=True)
        width = max(len(str(cell.value or "")) for cell in column)
        sheet.column_dimensions[get_column_letter(number)].width = min(width + 3, 50)
    sheet.freeze_panes = "B2"
