"""The product's own overhead: a whole class at once, and a store ten times as full."""

import itertools
import statistics
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from datetime import timedelta

from pydantic import AnyHttpUrl

from tutor_core.evaluation.bench.script import LINES, Timed, scene, scratch, turn
from tutor_core.evaluation.bench.timed_server import fixed_endpoint
from tutor_core.learner.profile import Learner
from tutor_core.learner.results import result_of
from tutor_core.llm.routes import plan_routes
from tutor_core.practice.events import Attempt
from tutor_core.records import new_id
from tutor_core.school.roster import Entry
from tutor_core.use_cases.classes import enrolment, marks, rosters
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


@contextmanager
def _school(url: str, size: int) -> Iterator[tuple[Workspace, list[Learner]]]:
    with scratch(model="none", base_url=AnyHttpUrl(url)) as workspace:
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
