"""One assignment: who did it, how its targets went, its commonest errors, and changes to it."""

from collections import Counter
from collections.abc import Mapping
from datetime import timedelta

import streamlit as st

from studio.parts import literal, session, widgets
from studio.teach import task_form
from tutor_core.language.skills import catalogue, skill_name
from tutor_core.language.words import counted
from tutor_core.learner.profile import labels
from tutor_core.school.homework import STATUSES, Assignment, Effort, Homework, Progress
from tutor_core.storage.store import not_found
from tutor_core.use_cases.classes import assignments, marks
from tutor_core.use_cases.classes.marks import Gradebook, Outcome
from tutor_core.use_cases.workspace import Workspace


def draw(workspace: Workspace, book: Gradebook, assignment_id: str) -> None:
    session.back_to("classes", "The class", book.school_class.id)
    homework, names = _find(book, assignment_id), labels([profile.learner for profile in book.profiles])
    task, outcome = homework.assignment, marks.outcome(workspace, homework)
    literal.heading(task.title, 1)
    literal.tags(
        [
            book.school_class.name,
            f"{session.day(task.at)} to {session.day(task.due)}",
            f"Needs {', '.join(task.rule.parts)}",
        ]
    )
    if outcome.errors and st.toggle("Show its errors to the class, with no names"):
        _errors(book, outcome, None)
        return
    if task.instructions:
        literal.text(task.instructions, "quote")
    counts = Counter(one.status for one in homework.progress.values())
    literal.figures(
        (label, str(counts[status]), None) for status, label in STATUSES.items() if counts[status]
    )
    with st.container(horizontal=True), literal.errors_shown():
        if (steps := _conversations(homework, names)) and st.button("Read the conversations", type="primary"):
            session.go("report", assignment=task.id, **steps[0])
        if not book.school_class.archived:
            _controls(workspace, homework, names)
    people, results = st.columns(2, gap="medium")
    with people:
        st.subheader("Who did it", anchor=False)
        _who(homework, names)
    with results:
        if outcome.targets:
            st.subheader("How the targets went", anchor=False)
            literal.figures(
                (
                    skill_name(one.skill),
                    f"{one.right} of {one.chances} right" if one.chances else "did not come up",
                    None,
                )
                for one in outcome.targets
            )
        _errors(book, outcome, names)


def steps(workspace: Workspace, class_id: str, assignment_id: str, attempt_id: str) -> None:
    """On a report: the way to the assignment, and to the conversations before and after this one."""
    book = marks.gradebook(workspace, class_id)
    found = _conversations(_find(book, assignment_id), labels([profile.learner for profile in book.profiles]))
    at = next((place for place, one in enumerate(found) if one["attempt"] == attempt_id), 0)
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button("The assignment", icon=":material/arrow_back:", type="tertiary"):
            session.go("classes", **{"class": class_id, "assignment": assignment_id})
        for label, place in (("Previous", at - 1), ("Next", at + 1)):
            if st.button(label, f"{label}/{attempt_id}", disabled=not 0 <= place < len(found)):
                session.go("report", assignment=assignment_id, **found[place])
        st.caption(f"{at + 1} of {len(found)}")


def _find(book: Gradebook, assignment_id: str) -> Homework:
    for one in book.homework:
        if one.assignment.id == assignment_id:
            return one
    raise not_found()


def _conversations(homework: Homework, names: Mapping[str, str]) -> list[dict[str, str]]:
    """The address of each learner's report, by name: a ruling may change a status, but not this order."""
    played = sorted((names[key], key, one.result.id) for key, one in homework.progress.items() if one.result)
    return [{"learner": learner, "attempt": attempt} for _, learner, attempt in played]


def _who(homework: Homework, names: Mapping[str, str]) -> None:
    """Those with nothing to show share a paragraph, or half a class would push the rest off the screen."""
    task, by_name = homework.assignment, sorted(homework.progress.items(), key=lambda pair: names[pair[0]])
    for status, label in STATUSES.items():
        own = {key: one for key, one in by_name if one.status == status}
        if bare := [key for key, one in own.items() if not one.result and one.due == task.due]:
            literal.labelled(f"{label}:", ", ".join(names[key] for key in bare))
        for key in (key for key in own if key not in bare):
            _learner(task, key, names[key], own[key])


def _learner(task: Assignment, learner_id: str, name: str, progress: Progress) -> None:
    notes, result = [f"until {session.day(progress.due)}"] * (progress.due != task.due), progress.result
    if result:
        effort = Effort.of(result)
        notes += [f"{effort.met} of {effort.goals} goals", counted(effort.own_words, "word")]
        notes += [f"{effort.own_goals} in their own words"] * (effort.own_goals < effort.met) + [
            "spoken"
        ] * effort.spoken
        notes += [f"help {counted(effort.help_used, 'time')}"] * bool(effort.help_used)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        literal.labelled(name, STATUSES[progress.status], " · ".join(notes))
        if result and st.button("Read", f"read/{learner_id}", type="tertiary"):
            session.go("report", attempt=result.id, learner=learner_id, assignment=task.id)


def _errors(book: Gradebook, outcome: Outcome, names: Mapping[str, str] | None) -> None:
    """With no `names`, it is fit for the classroom wall."""
    if outcome.errors:
        st.subheader("The commonest errors", anchor=False)
    for error in outcome.errors:
        with st.container(border=True, gap="xsmall"):
            often = f"{counted(error.times, 'time')}, {counted(error.learners, 'learner')}"
            literal.labelled(
                skill_name(error.skill), "", often if names else catalogue()[error.skill].explanation
            )
            for learner, *sides in error.examples:
                wrong, right = (
                    sides if names else (marks.without_names(side, book.profiles) for side in sides)
                )
                literal.difference(names[learner] if names else "", wrong, right)


def _controls(workspace: Workspace, homework: Homework, names: Mapping[str, str]) -> None:
    task, zone = homework.assignment, session.zone()
    due, key = session.local(task.due).date(), widgets.fresh(task.id)
    with (
        st.popover("Change", icon=":material/edit:", key=f"change/{key}"),
        literal.errors_shown(),
        st.form(key, border=False),
    ):
        day = widgets.day("Due", due, f"due/{key}")
        instructions = st.text_input("Instructions", task.instructions, 1000)
        fields = task_form.rule_fields(task.rule, key)
        if st.form_submit_button("Save", type="primary"):
            moment = task.due if day == due else assignments.due_on(widgets.given(day), zone)
            assignments.change(workspace, task, moment, instructions, task_form.rule(fields))
            widgets.used(task.id)
            widgets.done("Saved.")
    with st.popover("Excuse, or give more time", key=f"allow/{key}"), literal.errors_shown():
        _allow(workspace, homework, names, key)
    if widgets.confirmed("Withdraw", "It leaves the gradebook. The learners' conversations stay.", task.id):
        assignments.withdraw(workspace, task)
        session.go("classes", **{"class": task.class_id})


def _allow(workspace: Workspace, homework: Homework, names: Mapping[str, str], key: str) -> None:
    task = homework.assignment
    with st.form(f"allowance/{key}", border=False):
        chosen = st.multiselect(
            "Who", sorted(homework.progress, key=names.__getitem__), format_func=names.__getitem__
        )
        later = max(session.local(task.due).date() + timedelta(7), assignments.usual_due_day(session.zone()))
        day = widgets.day("More time until", later, f"until/{key}")
        with st.container(horizontal=True):
            more, excuse, neither = map(
                st.form_submit_button, ("Give more time", "Excuse them", "Take either back")
            )
    if more or excuse or neither:
        due = assignments.due_on(widgets.given(day), session.zone()) if more else None
        for learner in chosen:
            assignments.allow(workspace, task, learner, excuse, due)
        widgets.used(task.id)
        widgets.done(f"Changed for {counted(len(chosen), 'learner')}." if chosen else "Nobody was chosen.")
