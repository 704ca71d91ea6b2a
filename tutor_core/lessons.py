"""Use cases for playing a scenario. A line is always stored before any model hears of it."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from tutor_core import learners, reporting
from tutor_core.assessment.corrections import check_line, corrected
from tutor_core.assessment.level import count_words
from tutor_core.assessment.report import Report
from tutor_core.errors import RehearseError
from tutor_core.jobs import Job
from tutor_core.language.safety import unfit, worrying
from tutor_core.language.transcript import refuse_long
from tutor_core.learner.profile import Learner
from tutor_core.learner.recommend import PLACEMENT
from tutor_core.learner.remarks import Remark
from tutor_core.llm.gateway import Gateway
from tutor_core.permissions import is_self, may_read, require
from tutor_core.practice import engine, help
from tutor_core.practice.actor import Show
from tutor_core.practice.events import Attempt, Ended, Event, Help, Undone
from tutor_core.practice.scene import Scene, replay
from tutor_core.practice.script import opening
from tutor_core.records import TRIALS
from tutor_core.scenario.schema import Scenario
from tutor_core.workspace import Workspace


def start(workspace: Workspace, learner: Learner, scenario_id: str) -> Attempt:
    """Only the approved library can be reached from here."""
    attempt = start_with(workspace, learner, workspace.library.get(scenario_id))
    warm_up(workspace, attempt)
    return attempt


def start_with(workspace: Workspace, learner: Learner, scenario: Scenario) -> Attempt:
    profile = learners.profile(workspace, learner)
    attempt = Attempt.open(
        scenario,
        learner.id,
        learner_level=profile.working_level,
        revisit=tuple(profile.trainable[:3]),
        carried_words=count_words(reporting.unrated_lines(workspace, profile.results)),
        unaided=scenario.id == PLACEMENT,
    )
    return begin(workspace, attempt)


def begin(workspace: Workspace, attempt: Attempt) -> Attempt:
    require(is_self(workspace, attempt.owner))
    workspace.gateway.require("actor")
    workspace.store.put(attempt)
    return attempt


def load(workspace: Workspace, learner: Learner, attempt_id: str) -> Attempt:
    require(may_read(workspace, learner.id))
    return workspace.store.get(Attempt, learner.id, attempt_id)


def unfinished(workspace: Workspace, learner: Learner) -> list[Attempt]:
    """Newest first. One in which the learner said nothing is not worth going back to."""
    require(may_read(workspace, learner.id))
    store = workspace.store
    unreported = {*store.groups(Attempt, learner.id)} - {*store.groups(Report, learner.id)}
    scenes = [
        (attempt, replay(attempt)) for one in unreported for attempt in store.find(Attempt, learner.id, one)
    ]
    attempts = [attempt for attempt, scene in scenes if scene.learner_lines and not scene.ended]
    return sorted(attempts, key=lambda attempt: attempt.events[-1].at, reverse=True)


def say(workspace: Workspace, attempt: Attempt, text: str) -> Attempt:
    said = _change(workspace, attempt, lambda stored: engine.with_line(stored, text))
    if attempt.owner != TRIALS and (worrying(text) or unfit(text)):
        line = said.events[-1]
        workspace.store.put(Remark(owner=attempt.owner, attempt=attempt.id, kind="worry", subject=line.id))
    return said


def answer(workspace: Workspace, attempt: Attempt, show: Show = lambda text: None) -> Attempt:
    """Makes and stores a reply for each line that has none."""
    while replay(attempt := workspace.store.get(Attempt, attempt.owner, attempt.id)).unanswered:
        events = engine.answer(_gateway(workspace, attempt), attempt, show)
        _change(workspace, attempt, partial(engine.with_answer, events=events))
        show("")
    return attempt


def answer_in_background(workspace: Workspace, attempt: Attempt, retry: bool = False) -> Job:
    def work(job: Job) -> None:
        answered = answer(workspace, attempt, job.show)
        warm_up(workspace, answered)
        if attempt.owner != TRIALS:
            reporting.finish_in_background(workspace, answered, retry=True)

    return (workspace.jobs.start if retry else workspace.jobs.ensure)(f"reply/{attempt.id}", work)


def warm_up(workspace: Workspace, attempt: Attempt) -> None:
    """Lets the local model read the scene so far while the learner is still reading or typing."""
    route, scene = workspace.gateway.routes["actor"], replay(attempt)
    if route.model and route.model.local and not scene.ended:
        prompt = opening(scene, route.has_stage("improvise")).model_copy(update={"max_tokens": 1})

        def work(job: Job) -> None:
            with suppress(RehearseError):  # The real call will report whatever is wrong.
                _gateway(workspace, attempt).ask("actor", prompt)

        workspace.jobs.start(f"warm/{attempt.id}/{len(attempt.events)}", work)


def undo(workspace: Workspace, attempt: Attempt) -> Attempt:
    def without_last(stored: Attempt) -> Attempt:
        scene = replay(stored)
        if scene.ended or not scene.learner_lines:
            raise RehearseError("There is no line to take back.")
        return stored.then(Undone(line=scene.learner_lines[-1].id))

    return _change(workspace, attempt, without_last)


def end(workspace: Workspace, attempt: Attempt) -> Attempt:
    ended = _add(workspace, attempt, Ended(reason="learner"))
    reporting.report_on(workspace, ended)
    return ended


def hint(workspace: Workspace, attempt: Attempt) -> Attempt:
    return _help(workspace, attempt, help.hint)


def say_more_simply(workspace: Workspace, attempt: Attempt) -> Attempt:
    return _help(workspace, attempt, help.say_more_simply)


def look_up(workspace: Workspace, attempt: Attempt, phrase: str, language: str | None) -> Attempt:
    return _help(workspace, attempt, lambda gateway, scene: help.look_up(gateway, scene, phrase, language))


def check_before_sending(workspace: Workspace, attempt: Attempt, text: str) -> Attempt:
    def check(gateway: Gateway, scene: Scene) -> Help:
        refuse_long(text)
        if not text.strip():
            raise RehearseError("Write a sentence first.")
        corrections = check_line(gateway, text, scene.partner_lines[-1].text).corrections
        if not corrections:
            return Help(tool="check", text=f"We found nothing to fix in: {text}")
        fixed, fixes = corrected(text, corrections), tuple(correction.fix for correction in corrections)
        reasons = " ".join(dict.fromkeys(correction.explanation for correction in corrections))
        return Help(tool="check", text=f"Try: {fixed}\n{reasons}", offered=fixes)

    return _help(workspace, attempt, check)


def _help(workspace: Workspace, attempt: Attempt, make: Callable[[Gateway, Scene], Help]) -> Attempt:
    require(is_self(workspace, attempt.owner))
    stored = workspace.store.get(Attempt, attempt.owner, attempt.id)
    if stored.unaided:
        raise RehearseError("This conversation finds your level, so it has no help.")
    return _add(workspace, attempt, make(_gateway(workspace, attempt), replay(stored)))


def _add(workspace: Workspace, attempt: Attempt, event: Event) -> Attempt:
    return _change(workspace, attempt, lambda stored: stored if replay(stored).ended else stored.then(event))


def _change(workspace: Workspace, attempt: Attempt, change: Callable[[Attempt], Attempt]) -> Attempt:
    require(is_self(workspace, attempt.owner))
    return workspace.store.update(Attempt, attempt.owner, attempt.id, change)


def _gateway(workspace: Workspace, attempt: Attempt) -> Gateway:
    return learners.gateway_for(workspace, attempt.owner, attempt.id)
