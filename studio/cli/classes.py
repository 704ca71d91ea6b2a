"""`class`."""

from datetime import datetime
from pathlib import Path

import click

from studio.cli.terminal import DAY, FILE, json_option, local_zone, note, opened, tell
from tutor_core.language.words import counted
from tutor_core.school import roster
from tutor_core.school.classes import SchoolClass
from tutor_core.school.homework import STATUSES, Effort, Homework
from tutor_core.school.roster.table import MAX_BYTES
from tutor_core.use_cases import learners
from tutor_core.use_cases.classes import assignments, enrolment, marks, rosters
from tutor_core.use_cases.classes.assignments import Task

class_argument = click.argument("wanted", metavar="CLASS")


@click.group("class")
def classes() -> None:
    """Run a class. Where two share a name, give the class code."""


@classes.command()
@click.argument("name")
@click.option("--adult", is_flag=True, help="They are all adults.")
@json_option
def create(name: str, adult: bool, as_json: bool) -> None:
    """Make a class."""
    with opened() as workspace:
        made = rosters.create(workspace, name, audience="adult" if adult else "all")
    tell(as_json, _summary(made), f"Made {made.name}. Its class code is {made.code}.")


@classes.command("list")
@json_option
def list_classes(as_json: bool) -> None:
    """Show every class."""
    with opened() as workspace:
        for one in rosters.classes(workspace, archived_too=True):
            size = len(rosters.members(workspace, one.id))
            text = f"{one.code}  {one.name}: {counted(size, 'learner')}" + ", archived" * bool(one.archived)
            tell(as_json, _summary(one) | {"learners": size}, text)


@classes.command()
@class_argument
@click.argument("path", metavar="FILE", type=FILE)
@json_option
def enrol(wanted: str, path: Path, as_json: bool) -> None:
    """Add the learners in a roster, and print their codes."""
    with path.open("rb") as file:
        found = roster.roster_of(roster.read_file(file.read(MAX_BYTES + 1), path.name))
    with opened() as workspace:
        chosen = rosters.named(workspace, wanted)
        present = enrolment.match(workspace, chosen.id, found.entries).present
        for learner_id, code in enrolment.enrol(workspace, chosen.id, found.entries).items():
            one = learners.get(workspace, learner_id)
            row = {"id": one.id, "name": one.name, "student_id": one.student_id or None, "code": code}
            tell(as_json, row, f"{code}  {one.name}")
    for line in (*(f"Left out: {line}" for line in found.left_out), *found.notes):
        note(line)
    for _, learner in present:
        note(f"Already in the class: {learner.name}")


@classes.command()
@class_argument
@click.argument("scenario")
@click.option(
    "--due",
    type=DAY,
    required=True,
    metavar="DATE",
    help="Such as 2031-03-14. It is due at the end of that day.",
)
@click.option("--opens", type=DAY, metavar="DATE", help="Default: now.")
@json_option
def assign(wanted: str, scenario: str, due: datetime, opens: datetime | None, as_json: bool) -> None:
    """Set an approved scenario for the whole class."""
    ends = assignments.due_on(due.date(), local_zone(due))
    starts = opens and assignments.opening_on(opens.date(), local_zone(opens))
    with opened() as workspace:
        chosen = rosters.named(workspace, wanted)
        assignments.assign(workspace, scenario, Task(chosen.id, ends, opens=starts))
    row = {"class": chosen.name, "scenario": scenario, "due": ends.isoformat()}
    tell(as_json, row, f"{chosen.name} has {scenario}, due on {due:%Y-%m-%d}.")


@classes.command()
@class_argument
@json_option
def gradebook(wanted: str, as_json: bool) -> None:
    """Print each learner's level and assignments."""
    with opened() as workspace:
        book = marks.gradebook(workspace, rosters.named(workspace, wanted).id)
    for profile in book.profiles:
        one = profile.learner
        own = [task for task in book.homework if one.id in task.progress]
        row = {"id": one.id, "name": one.name, "student_id": one.student_id or None, "cefr": profile.band}
        lines = [f"    {task.title}: {STATUSES[progress[one.id].status].lower()}" for task, progress in own]
        text = "\n".join([f"{one.name}: {profile.band or 'not rated yet'}", *lines])
        tell(
            as_json,
            row | {"level": profile.level, "assignments": [_cell(task, one.id) for task in own]},
            text,
        )


@classes.command()
@click.argument("name", metavar="LEARNER")
@click.option("--to", "wanted", required=True, metavar="CLASS")
@json_option
def move(name: str, wanted: str, as_json: bool) -> None:
    """Move a learner, with all their history."""
    with opened() as workspace:
        learner, chosen = learners.named(workspace, name), rosters.named(workspace, wanted)
        code = enrolment.move(workspace, learner.id, chosen.id)
    how = f"the class code {chosen.code} and {f'the new code {code}' if code else 'the code that they have'}"
    row = {"id": learner.id, "name": learner.name, "class": chosen.name, "code": code}
    tell(as_json, row, f"{learner.name} is in {chosen.name}, and signs in with {how}.")


@classes.command()
@class_argument
@click.option("--undo", is_flag=True, help="Bring it back.")
@json_option
def archive(wanted: str, undo: bool, as_json: bool) -> None:
    """Close a class. Its gradebook stays readable."""
    with opened() as workspace:
        class_id = rosters.named(workspace, wanted).id
        rosters.archive(workspace, class_id, not undo)
        chosen = rosters.get(workspace, class_id)
    tell(as_json, _summary(chosen), f"{chosen.name} is {'back' if undo else 'archived'}.")


def _summary(school_class: SchoolClass) -> dict[str, object]:
    return school_class.model_dump(include={"id", "name", "code", "audience"}) | {
        "archived": bool(school_class.archived)
    }


def _cell(homework: Homework, learner_id: str) -> dict[str, object]:
    task, own = homework.assignment, homework.progress[learner_id]
    effort = own.result and Effort.of(own.result)
    return {
        "scenario": task.scenario,
        "title": task.title,
        "due": own.due.isoformat(),
        "status": own.status,
        "spoken": effort and effort.spoken,
        "help_used": effort and effort.help_used,
    }
