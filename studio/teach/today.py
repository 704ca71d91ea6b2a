"""Who needs the teacher today, and why, across all their classes."""

from collections.abc import Sequence

import streamlit as st

from studio.parts import literal, session
from tutor_core.language.words import counted
from tutor_core.learner.profile import labels
from tutor_core.learner.remarks import Need
from tutor_core.school.homework import STATUSES, Homework
from tutor_core.use_cases.classes.marks import Gradebook
from tutor_core.use_cases.reports import rulings
from tutor_core.use_cases.workspace import Workspace

_NEEDS: dict[Need, str] = {
    "worry": "a worrying message",
    "dispute": "disputes a correction or a goal",
    "doubt": "the examiners disagree about the level",
}
_SHOWN, _NAMED = 3, 6


def draw(workspace: Workspace, books: Sequence[Gradebook]) -> None:
    if not (books := [book for book in books if book.profiles]):
        return
    st.subheader("Needs you", anchor=False)
    waiting = [(book, item) for book in books for item in rulings.queue(workspace, book.members)]
    waiting.sort(key=lambda pair: ("worry" not in pair[1].needs, pair[0].school_class.sample, pair[1].at))
    overdue = [(book, one) for book in books for one in book.overdue]
    overdue.sort(key=lambda pair: pair[1].assignment.due, reverse=True)
    if not (waiting or overdue):
        st.caption("Nothing is waiting for you.")
    first, rest = st.container(gap="xsmall"), len(waiting[_SHOWN:] + overdue[_SHOWN:])
    more = st.expander(f"{rest} more") if rest else first
    for place, (book, item) in enumerate(waiting):
        with first if place < _SHOWN else more:
            _conversation(book, item)
    for place, (book, late) in enumerate(overdue):
        with first if place < _SHOWN else more:
            _homework(book, late)


def _conversation(book: Gradebook, item: rulings.Waiting) -> None:
    title = f"{item.learner.name}: {'; '.join(_NEEDS[need] for need in item.needs)}"
    where = f"{book.school_class.name} · {item.title} · {session.when(item.at)}"
    if literal.row(f"needs/{item.attempt}/{item.learner.id}", title, where, "Look", True):
        session.go("report", attempt=item.attempt, learner=item.learner.id)


def _homework(book: Gradebook, late: Homework) -> None:
    task, names, parts = late.assignment, labels([one.learner for one in book.profiles]), []
    for status, label in STATUSES.items():
        if who := sorted(names[key] for key, one in late.progress.items() if one.status == status):
            parts.append(
                f"{label}: {', '.join(who[:_NAMED])}" + f" and {len(who) - _NAMED} more" * (len(who) > _NAMED)
            )
    title = f"{counted(len(late.progress), 'learner')} did not finish “{task.title}”"
    about = " · ".join([book.school_class.name, f"due {session.day(task.due)}", *parts])
    if literal.row(f"overdue/{task.id}", title, about, "See who"):
        session.go("classes", **{"class": task.class_id, "assignment": task.id})
