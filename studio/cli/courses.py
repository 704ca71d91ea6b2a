"""`course`."""

from datetime import datetime
from pathlib import Path

import click

from studio.cli.terminal import BY, DAY, FILE, json_option, local_zone, note, opened, say_file, tell
from tutor_core.errors import RehearseError
from tutor_core.language.words import counted
from tutor_core.records import now
from tutor_core.scenario.course import Course
from tutor_core.scenario.files import content_of
from tutor_core.use_cases.authoring import review
from tutor_core.use_cases.classes import rosters
from tutor_core.use_cases.courses import keeping, taking

course_argument = click.argument("course_id", metavar="ID")


@click.group()
def course() -> None:
    """List, assign, export and import courses."""


@course.command("list")
@json_option
def list_courses(as_json: bool) -> None:
    """Show every course."""
    with opened() as workspace:
        for one in keeping.everything(workspace):
            about = counted(len(one.course.units), "unit") + ", not all approved" * (not one.is_ready)
            text = f"{one.levels:6} {one.course.id:24}  {one.course.title} ({about})"
            tell(as_json, _summary(one.course) | {"ready": one.is_ready}, text)


@course.command()
@course_argument
@click.argument("wanted", metavar="CLASS")
@click.option("--opens", type=DAY, help="The first unit's first day. Default: today.")
@click.option("--days", type=int, default=taking.A_WEEK, show_default=True, help="For each unit.")
@json_option
def assign(course_id: str, wanted: str, opens: datetime | None, days: int, as_json: bool) -> None:
    """Set every unit for a class, one after another."""
    first = opens or now().astimezone()
    with opened() as workspace:
        count = taking.assign(
            workspace, course_id, rosters.named(workspace, wanted).id, first.date(), local_zone(first), days
        )
    tell(as_json, {"assigned": count}, f"Made {counted(count, 'assignment')}.")


@course.command()
@course_argument
def export(course_id: str) -> None:
    """Print a course and its scenarios as one file."""
    with opened() as workspace:
        say_file(keeping.export(workspace, course_id))


@course.command("import")
@click.argument("path", metavar="FILE", type=FILE)
@json_option
def import_file(path: Path, as_json: bool) -> None:
    """Add a course. Its new scenarios become drafts."""
    with opened() as workspace:
        made, drafts = keeping.import_file(workspace, content_of(path), path.name, BY)
    for draft in drafts:
        for finding in draft.review.findings:
            note(f"{draft.id}: {finding.field}: {finding.problem}")
    how = f" Read them on the Courses page, or run: rehearse course approve {made.id}" * bool(drafts)
    text = f"Imported {made.id}, with {counted(len(drafts), 'new draft')}.{how}"
    tell(as_json, _summary(made) | {"drafts": [one.id for one in drafts]}, text)


@course.command()
@course_argument
@click.option(
    "--note", "reason", default="Approved from the command line.", help="Why any findings do not matter."
)
@json_option
def approve(course_id: str, reason: str, as_json: bool) -> None:
    """Approve all the drafts that a course waits for, or none."""
    with opened() as workspace:
        if not (drafts := keeping.waiting(workspace, keeping.get(workspace, course_id))):
            raise RehearseError("That course has no drafts waiting.")
        review.approve_together(workspace, drafts, BY, reason, None)
    tell(as_json, {"approved": [one.id for one in drafts]}, f"Approved {counted(len(drafts), 'scenario')}.")


def _summary(one: Course) -> dict[str, object]:
    return one.model_dump(include={"id", "title", "level", "audience"}) | {"scenarios": one.scenario_ids}
