"""A sample class of people who do not exist: model-written conversations, and the assessor's reports on them."""

import tomllib
from datetime import datetime, timedelta
from functools import cache
from pathlib import Path
from typing import Any

from tutor_core.language.transcript import LEARNER
from tutor_core.practice.events import Answered, Attempt, Ended, Event, Line
from tutor_core.records import Frozen
from tutor_core.scenario.files import BUILT_IN, read_file

REPORTS = Path(__file__).with_name("reports.jsonl")
"""One for each talk, in order, and then one for the tour's."""
TOUR = Path(__file__).with_name("tour.json")
"""The sample draft of the demo's tour."""
DAYS = 42


class Talk(Frozen):
    scenario: str
    day: int
    lines: tuple[str, ...]

    def attempt(self, owner: str, first_day: datetime) -> Attempt:
        """Builds a finished attempt from this talk's lines, dated `day` days after `first_day`."""
        ((scenario, _),) = read_file(TOUR if self == tour() else BUILT_IN / f"{self.scenario}.json")
        at, name = first_day + timedelta(self.day), scenario.partner.name
        events: list[Event] = [Line(speaker=name, text=scenario.opener, at=at)]
        for said, reply in zip(self.lines[::2], self.lines[1::2], strict=True):
            at += timedelta(minutes=2)
            line = Line(speaker=LEARNER, text=said, at=at)
            events += [
                line,
                Line(speaker=name, text=reply, reply_to=line.id, at=at),
                Answered(line=line.id, at=at),
            ]
        return Attempt(owner=owner, scenario=scenario, events=(*events, Ended(reason="learner", at=at)))


class Person(Frozen):
    name: str
    first_language: str | None = None
    talks: tuple[Talk, ...]


def people() -> list[Person]:
    return [Person(**entry) for entry in _talks()["learners"]]


def tour() -> Talk:
    return Talk(**_talks()["tour"])


@cache
def _talks() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("talks.toml").read_text("utf-8"))
