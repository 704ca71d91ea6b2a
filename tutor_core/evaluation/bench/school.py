"""The product's own overhead: a whole class at once, and a store ten times as full."""

import itertools
import statistics
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from datetime import timedelta
from pathlib import Path
from typing import NamedTuple

from pydantic import AnyHttpUrl

from tutor_core.assessment.report import Report
from tutor_core.evaluation.bench.script import LINES, SCENARIO, Timed, scene, scratch, turn
from tutor_core.evaluation.bench.timed_server import fixed_endpoint
from tutor_core.learner.profile import Learner
from tutor_core.learner.results import result_of
from tutor_core.llm.routes import plan_routes
from tutor_core.practice import engine
from tutor_core.practice.events import Attempt
from tutor_core.records import NOBODY, DataFormat, new_id, now
from tutor_core.school import sample
from tutor_core.school.classes import SchoolClass
from tutor_core.school.homework import Assignment
from tutor_core.school.roster import Entry
from tutor_core.use_cases.classes import enrolment, marks, rosters, sign_in
from tutor_core.use_cases.conversations import turns
from tutor_core.use_cases.reports import building, rulings
from tutor_core.use_cases.workspace import Workspace

CLASS_SIZE, ENDPOINT_SECONDS = 30, 1.0
_ROLES = """
roles.reader = {model = "reader"}
roles.actor = {model = "actor"}
roles.coach = {model = "coach"}
roles.assessor = {stages = []}
"""
_ROUNDS = 6
_TALKS = itertools.count(100)


def whole_class(size: int = CLASS_SIZE) -> dict[str, float]:
    """Measures reply times while a whole class plays at once.

    All send their first line together, and each later one as soon as its reply has come.
    """

    def talk(number: int, attempt: Attempt) -> list[Timed]:
        return [turn(workspace, attempt, line) for line in _own_lines(number)]

    with fixed_endpoint(ENDPOINT_SECONDS) as url, _school(url, size) as (workspace, members):
        _play(workspace, members[0])  # Loads what a running studio has loaded.
        workspace.jobs.wait()
        scenario = scene(workspace)
        begun = [turns.start_with(workspace, learner, scenario) for learner in members]
        with ThreadPoolExecutor(size) as pool:
            timings = [timed for timings in pool.map(talk, itertools.count(), begun) for timed in timings]
    p95 = statistics.quantiles([timed.whole for timed in timings], n=20)[-1]
    return {
        "class_p95_vs_endpoint": p95 / ENDPOINT_SECONDS,
        "turns_lost": sum(timed.lost for timed in timings),
    }


def more_data(few: int = 1000, size: int = CLASS_SIZE) -> dict[str, float]:
    """Measures how much slower a turn and the class page get with ten times the stored attempts.

    Two classes, one with `few` attempts, are played in turn on an endpoint that answers at once.
    """
    with fixed_endpoint(0) as url, ExitStack() as stack:
        schools = [stack.enter_context(_school(url, size)) for _ in range(2)]
        for (workspace, members), count in zip(schools, (few, 10 * few), strict=True):
            _fill(workspace, members, count)
        timings: tuple[list[Timed], list[Timed]] = ([], [])
        for round_ in range(_ROUNDS):
            for (workspace, members), timed in zip(schools, timings, strict=True):
                timed += _play(workspace, members[round_ % size])
        small, large = (statistics.median(one.whole for one in timed) for timed in timings)
        pages = [_class_page(workspace, members) for workspace, members in schools]
    return {
        "turn_at_10x_data": large / small,
        "own_seconds_a_turn": small,
        "class_page_seconds": pages[0],
        "class_page_seconds_at_10x": pages[1],
        "turns_lost": sum(one.lost for timed in timings for one in timed),
    }


class Player(NamedTuple):
    token: str
    attempt: str


class Stocked(NamedTuple):
    """A school for a server to open, with everyone signed in."""

    home: Path
    environment: dict[str, str]
    teacher: str
    players: list[Player]
    unanswered: Callable[[], int]
    """Counts the stored lines with no reply."""


@contextmanager
def stocked(url: str, size: int, others: int = 0) -> Iterator[Stocked]:
    """`size` learners with an attempt open, in classes of 30. With `others`, that many more are in other
    teachers' classes, and everyone has a history."""
    with _school(url, 0) as (workspace, _):
        store, scenario = workspace.store, scene(workspace).edited(max_turns=60)
        teacher = sign_in.add_account(workspace, "Sample teacher", "teacher", new_id())
        members, rest = _classes(workspace, size, teacher.id), _classes(workspace, others, "another")
        if others:
            _give_history(workspace, [*members, *rest])
        players = [
            Player(sign_in.new_token(workspace, one.id), turns.start_with(workspace, one, scenario).id)
            for one in members
        ]
        store.put(DataFormat())
        settings = {
            "HOME": str(workspace.settings.home),
            "MODE": "school",
            "MODEL": "none",
            "PRESET": "openai",
            "KEEP_DAYS": "365",
        }
        yield Stocked(
            workspace.settings.home,
            {f"REHEARSE_{name}": value for name, value in settings.items()} | {"OPENAI_BASE_URL": url},
            sign_in.new_token(workspace, teacher.id),
            players,
            lambda: sum(len(engine.waiting(attempt)) for attempt in store.find(Attempt)),
        )


def _classes(workspace: Workspace, count: int, teacher: str) -> list[Learner]:
    """Learners with no codes, which take long to hash, in classes that each have an assignment."""
    made = []
    for start in range(0, count, CLASS_SIZE):
        ids = tuple(new_id() for _ in range(min(CLASS_SIZE, count - start)))
        workspace.store.put(
            own := SchoolClass(name=f"Sample {start}", code=new_id(), teachers=(teacher,), learners=ids)
        )
        workspace.store.put(
            Assignment(class_id=own.id, scenario=SCENARIO, title="Sample", due=now() + timedelta(7))
        )
        made += [
            Learner(id=one, owner=one, name=f"Sample {one}", kind="school", class_id=own.id) for one in ids
        ]
    for learner in made:
        workspace.store.put(learner)
    return made


def _give_history(workspace: Workspace, everyone: Sequence[Learner]) -> None:
    """Each learner gets the first sample learner's conversations, with their reports and results."""
    talks = sample.people()[0].talks
    marked = [
        Report.model_validate_json(line)
        for line in sample.REPORTS.read_text("utf-8").splitlines()[: len(talks)]
    ]
    for talk, report in zip(talks, marked, strict=True):
        attempt = talk.attempt(NOBODY, now() - timedelta(sample.DAYS))
        dated = report.model_copy(update={"at": attempt.events[-1].at})
        records = (attempt, dated, result_of(dated))
        for learner in everyone:
            moved = {"id": new_id(), "owner": learner.id}
            for record in records:
                workspace.store.put(record.model_copy(update=moved))


@contextmanager
def _school(url: str, size: int) -> Iterator[tuple[Workspace, list[Learner]]]:
    with scratch(model="none", preset="openai", base_url=AnyHttpUrl(url)) as workspace:
        workspace.settings.models_path.write_text(_ROLES, "utf-8")
        workspace.routes = plan_routes(workspace.settings, workspace.local)
        made = rosters.create(workspace, "Sample class")
        enrolment.enrol(workspace, made.id, [Entry(name=f"Sample {number}") for number in range(size)])
        yield workspace, rosters.members(workspace, made.id)


def _own_lines(number: int) -> list[str]:
    """The script's lines, made unique to one attempt so that caches cannot improve the figures."""
    return [f"{line[:-1]}, for claim {number}{line[-1]}" for line in LINES]


def _play(workspace: Workspace, learner: Learner) -> list[Timed]:
    attempt, timings = turns.start_with(workspace, learner, scene(workspace)), []
    for line in _own_lines(next(_TALKS)):
        timings.append(turn(workspace, attempt, line))
        workspace.jobs.wait()
    return timings


def _fill(workspace: Workspace, members: list[Learner], count: int) -> None:
    """Fills the store with copies of one real attempt, each with its report and its result."""
    _play(workspace, members[0])
    attempt = turns.end(workspace, turns.unfinished(workspace, members[0])[0])
    report = building.report_on(workspace, attempt)
    result = result_of(report)
    for number in range(1, count):
        moved = {"id": new_id(), "owner": members[number % len(members)].id}
        dated = {"at": report.at - timedelta(hours=number), **moved}
        for record, changes in ((attempt, moved), (report, dated), (result, dated)):
            workspace.store.put(record.model_copy(update=changes))


def _class_page(workspace: Workspace, members: list[Learner]) -> float:
    """The seconds that it takes to read the data for the class page."""
    started, class_id = time.perf_counter(), members[0].class_id or ""
    rulings.queue(workspace, marks.gradebook(workspace, class_id).profiles)
    return time.perf_counter() - started
