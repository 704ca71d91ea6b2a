"""A course: scenarios in order, each with an aim. Its file can also hold the scenarios themselves."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import ClassVar, Self

from pydantic import Field, model_validator

from tutor_core.errors import RehearseError, explained
from tutor_core.language.safety import Audience
from tutor_core.records import Frozen, Record, refuse_newer
from tutor_core.scenario import files
from tutor_core.scenario.fields import AnyCaseBand, Slug, Text
from tutor_core.scenario.schema import Scenario

COURSE_FORMAT, MAX_UNITS = 1, 60


class Unit(Frozen):
    scenario: Slug
    aim: Text


class Course(Frozen):
    format: int = Field(COURSE_FORMAT, ge=1)
    id: Slug
    title: Text
    level: AnyCaseBand
    """That of its start."""
    audience: Audience = "all"
    about: str = Field("", max_length=600)
    units: tuple[Unit, ...] = Field(min_length=1, max_length=MAX_UNITS)

    @model_validator(mode="after")
    def _has_no_repeats(self) -> Self:
        if len({*self.scenario_ids}) < len(self.units):
            raise ValueError("units: a scenario is in the course twice")
        return self

    @property
    def scenario_ids(self) -> list[str]:
        return [unit.scenario for unit in self.units]


class SavedCourse(Record):
    """A school's own course. It has the course's id."""

    collection: ClassVar[str] = "courses"

    course: Course


@cache
def built_in() -> tuple[Course, ...]:
    paths = Path(__file__).with_name("courses").glob("*.json")
    return tuple(Course.model_validate_json(path.read_bytes()) for path in paths)


def export(course: Course, scenarios: Iterable[Scenario]) -> str:
    return files.as_json(course.model_dump(mode="json") | {"scenarios": [one.as_file() for one in scenarios]})


def read_bytes(content: bytes, name: str) -> tuple[Course, list[Scenario]]:
    """Reads a course's file. It need not hold the scenarios that the library has already."""
    data = files.parsed(content, name)
    if not (isinstance(data, dict) and "units" in data):
        raise RehearseError(
            f"{name} is not a course: it has no units. Scenarios alone are imported on the Author page."
        )
    refuse_newer(data, name, COURSE_FORMAT)
    held = data.pop("scenarios", None)
    with explained(f"{name}: "):
        course = Course.model_validate(data)
    scenarios = [scenario for scenario, _ in files.entries(held, name)] if held else []
    if len({one.id for one in scenarios}) < len(scenarios):
        raise RehearseError(f"Two scenarios in {name} have the same id. Change one.")
    if stray := [one.id for one in scenarios if one.id not in course.scenario_ids]:
        raise RehearseError(f"{name} holds the scenario {stray[0]}, but none of its units names it.")
    return course, scenarios
