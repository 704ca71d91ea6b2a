"""Listing, making, exporting and importing courses. A course is ready once all its scenarios are approved."""

import itertools
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tutor_core.errors import RehearseError
from tutor_core.language.cefr import level_of
from tutor_core.records import NOBODY
from tutor_core.scenario import course as course_file
from tutor_core.scenario.course import Course, SavedCourse
from tutor_core.scenario.draft import Draft
from tutor_core.scenario.fields import free_slug, slug_of
from tutor_core.scenario.labels import in_a_teachers_words
from tutor_core.scenario.schema import Scenario
from tutor_core.storage.store import NotFound
from tutor_core.use_cases.authoring import drafting, review
from tutor_core.use_cases.permissions import require_signed_in, require_staff
from tutor_core.use_cases.workspace import Workspace


class Listed(NamedTuple):
    course: Course
    approved: dict[str, Scenario]
    """Those of its scenarios that can be played, by id."""
    is_built_in: bool

    @property
    def is_ready(self) -> bool:
        return len(self.approved) == len(self.course.units)

    @property
    def levels(self) -> str:
        top = max([self.course.level, *(one.level for one in self.approved.values())], key=level_of)
        return self.course.level + f"–{top}" * (top != self.course.level)

    @property
    def is_for_adults(self) -> bool:
        return "adult" in (self.course.audience, *(one.audience for one in self.approved.values()))


def everything(workspace: Workspace) -> list[Listed]:
    """Every course, easiest first."""
    require_signed_in(workspace)
    library, own = {one.id: one for one in workspace.library.approved()}, workspace.store.find(SavedCourse)
    courses = {one.id: one for one in (*course_file.built_in(), *(saved.course for saved in own))}
    return [
        Listed(
            one,
            {key: library[key] for key in one.scenario_ids if key in library},
            one in course_file.built_in(),
        )
        for one in sorted(courses.values(), key=lambda one: (level_of(one.level), one.title))
    ]


def get(workspace: Workspace, course_id: str) -> Listed:
    for one in everything(workspace):
        if one.course.id == course_id:
            return one
    raise NotFound(f"There is no course called {course_id}.")


def save(workspace: Workspace, fields: Mapping[str, object], replacing: Course | None = None) -> Course:
    """Stores a new course, or changes one of the school's own if it is still as the teacher saw it."""
    require_staff(workspace)
    with workspace.store.exclusive("library"):
        if replacing and (current := get(workspace, replacing.id)) and current.course != replacing:
            raise RehearseError(
                "Someone changed this course while you had it open, so nothing was saved. Open it again."
            )
        is_own = replacing and replacing not in course_file.built_in()
        key = (
            replacing.id
            if replacing and is_own
            else _free_id(workspace, slug_of(str(fields.get("title", ""))))
        )
        with in_a_teachers_words():
            course = Course.model_validate({**fields, "id": key})
        return _stored(workspace, course)


def delete(workspace: Workspace, course_id: str) -> None:
    """Its scenarios stay, and so does whatever was assigned from it."""
    require_staff(workspace)
    if get(workspace, course_id).is_built_in:
        raise RehearseError("A built-in course cannot be deleted.")
    workspace.store.delete(SavedCourse, NOBODY, course_id)


def export(workspace: Workspace, course_id: str) -> str:
    require_staff(workspace)
    course = get(workspace, course_id).course
    return course_file.export(course, [review.for_export(workspace, key) for key in course.scenario_ids])


def import_file(workspace: Workspace, content: bytes, name: str, by: str) -> tuple[Course, list[Draft]]:
    """Saves the course, and makes a draft of each scenario that is new. Nothing that is here is replaced."""
    require_staff(workspace)
    course, scenarios = course_file.read_bytes(content, name)
    with workspace.store.exclusive("library"):
        known = drafting.known_scenarios(workspace)
        ids = {one.id: one.id for one in known} | _ids_here(workspace, scenarios, known)
        if missing := [key for key in course.scenario_ids if key not in ids]:
            raise RehearseError(
                f"{name} needs the scenario {missing[0]}, which is neither in it nor in the library."
            )
        with in_a_teachers_words():
            units = [{"scenario": ids[unit.scenario], "aim": unit.aim} for unit in course.units]
            course = Course.model_validate(dict(course) | {"units": units})
        drafts = drafting.import_scenarios(workspace, [one.edited(id=ids[one.id]) for one in scenarios], by)
        return _stored(workspace, course.model_copy(update={"id": _free_id(workspace, course.id)})), drafts


def waiting(workspace: Workspace, listed: Listed) -> list[Draft]:
    """The drafts that the course waits for, in its order."""
    drafts = {one.id: one for one in review.queue(workspace) if one.review.status != "rejected"}
    return [drafts[key] for key in listed.course.scenario_ids if key in drafts and key not in listed.approved]


def _ids_here(
    workspace: Workspace, scenarios: Sequence[Scenario], known: Sequence[Scenario]
) -> dict[str, str]:
    """For each scenario, the id of its twin here, or else one that is free."""
    twins, ids = {one.fingerprint: one.id for one in reversed(known)}, dict[str, str]()
    for one in scenarios:
        options = (
            workspace.library.free_id(one.id[: 64 - 2 * tries] + "_b" * tries) for tries in itertools.count()
        )
        twin = one.id if one in known else twins.get(one.fingerprint)
        ids[one.id] = twin or next(key for key in options if key not in ids.values())
    return ids


def _stored(workspace: Workspace, course: Course) -> Course:
    """Stores the course, unless one that differs only in its id is here: a double click, or a second import."""
    for one in everything(workspace):
        if one.course.model_copy(update={"id": course.id}) == course:
            return one.course
    workspace.store.put(SavedCourse(id=course.id, course=course))
    return course


def _free_id(workspace: Workspace, wanted: str) -> str:
    return free_slug(wanted, {one.course.id for one in everything(workspace)})
