"""Use cases for playing a scenario. A line is always stored before any model hears of it."""

import threading
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import timedelta

from tutor_core.assessment.level import count_words
from tutor_core.errors import RehearseError
from tutor_core.jobs import Job
from tutor_core.language.transcript import MAX_TALK, Speech
from tutor_core.learner.profile import Learner
from tutor_core.learner.recommend import PLACEMENT
from tutor_core.practice import engine, head_start
from tutor_core.practice.actor_prompt import opening
from tutor_core.practice.events import Attempt, Ended, Line, Paused, Undone
from tutor_core.practice.head_start import HeadStart
from tutor_core.practice.reply_buffer import Show, show_nothing
from tutor_core.practice.scene import replay
from tutor_core.records import TRIALS, now
from tutor_core.scenario.schema import Scenario
from tutor_core.scenario.validator.world import world_problems
from tutor_core.school.classes import LESSON
from tutor_core.speech.engines import can_speak
from tutor_core.translation import N_
from tutor_core.use_cases import attempts, concerns, homework, learners, pending, readings
from tutor_core.use_cases.permissions import is_self, require
from tutor_core.use_cases.reports import building
from tutor_core.use_cases.workspace import Workspace

_STORING, _LONGEST_WAIT = threading.Lock(), 1.0
_DOUBLE_SEND, _DOUBLE_CLICK = timedelta(seconds=2), timedelta(seconds=1)


def start(workspace: Workspace, learner: Learner, scenario_id: str) -> Attempt:
    """Starts an attempt at an approved scenario, unless the learner has one that a teacher just paused.

    No draft can be reached from here.
    """
    scenario = homework.playable(workspace, learner, scenario_id)
    for going in attempts.unreported(workspace, learner.id) if learner.class_id else ():
        if (scene := replay(going)).paused and not scene.ended and now() - going.events[-1].at < LESSON:
            return going
    attempt = start_with(workspace, learner, scenario, can_listen=can_speak(workspace.settings))
    warm_up(workspace, attempt)
    return attempt


def start_with(
    workspace: Workspace, learner: Learner, scenario: Scenario, can_listen: bool = False
) -> Attempt:
    """Starts an attempt that is fitted to the learner's level, weak skills and homework."""
    homework.require_suitable(workspace, learner, scenario)
    profile = learners.profile(workspace, learner)
    rules = [task.rule for task in homework.waiting_for(workspace, profile, scenario.id)]
    attempt = Attempt.open(
        scenario,
        learner.id,
        learner_level=profile.working_level,
        revisit=tuple(profile.trainable[:3]),
        carried_words=count_words(building.unrated_lines(workspace, profile.results)),
        unaided=scenario.id == PLACEMENT or any(rule.unaided for rule in rules),
        by_ear=can_listen and any(rule.by_ear for rule in rules),
        recorded=any(rule.recorded for rule in rules),
    )
    school_class = homework.class_of(workspace, learner)
    return begin(
        workspace, attempt.then(Paused(paused=True)) if school_class and school_class.is_paused else attempt
    )


def show_the_words(workspace: Workspace, attempt: Attempt) -> None:
    """Stops hiding the partner's words. The attempt then no longer counts as heard."""
    attempts.change(workspace, attempt, lambda stored: stored.model_copy(update={"by_ear": False}))


def begin(workspace: Workspace, attempt: Attempt) -> Attempt:
    """Stores a new attempt, after checking that there is an actor model and that its world can run."""
    require(is_self(workspace, attempt.learner))
    workspace.gateway.require("actor")
    if problems := world_problems(attempt.scenario):
        raise RehearseError(f"This scenario's world cannot run. {problems[0]}")
    workspace.store.put(attempt)
    return attempt


def load(workspace: Workspace, learner: Learner, attempt_id: str) -> Attempt:
    return attempts.load(workspace, learner.id, attempt_id)


def unfinished(workspace: Workspace, learner: Learner) -> list[Attempt]:
    """The attempts to go back to, newest first. Those with no learner line or classmate are left out."""
    going = [
        attempt
        for attempt in attempts.unreported(workspace, learner.id)
        if not (scene := replay(attempt)).ended and (scene.learner_lines or scene.classmates)
    ]
    return sorted(going, key=lambda attempt: attempt.events[-1].at, reverse=True)


def say(
    workspace: Workspace, attempt: Attempt, text: str, speech: Speech | None = None, to: str = ""
) -> Attempt:
    """Stores the learner's line. `to` names who hears it in private, or the board."""
    require(is_self(workspace, attempt.learner))
    try:
        with _one_at_a_time(), pending.making_work(workspace, attempt):
            return attempts.change(
                workspace, attempt, lambda stored: engine.with_line(stored, text, speech, to)
            )
    except RehearseError:  # The scene may be paused or over, but what they wrote still matters.
        concerns.screen(workspace, attempt.learner, text[:MAX_TALK], "conversation", attempt.id)
        raise


def act(workspace: Workspace, attempt: Attempt, action: str, amount: float | None = None) -> Attempt:
    """Stores the line of an action that the learner chose from the list."""
    require(is_self(workspace, attempt.learner))
    with pending.making_work(workspace, attempt):
        return attempts.change(workspace, attempt, lambda stored: engine.with_action(stored, action, amount))


def answer(workspace: Workspace, attempt: Attempt, show: Show = show_nothing) -> Attempt:
    """Reads each new line, whoever said it, then makes and stores its reply."""
    require(is_self(workspace, attempt.learner))
    # Another server may have the same job.
    with workspace.store.exclusive(f"reply-{attempt.id}"), ThreadPoolExecutor(1) as pool:
        attempt = attempts.latest(workspace, attempt)
        early = head_start.begin(pool, attempts.gateway(workspace, attempt), attempt)
        try:
            while engine.waiting(attempt := readings.read_new_lines(workspace, attempt)):
                _answer_next(workspace, attempt, show, early)
                show("", "")
        finally:
            if early:
                early.drop()
    return attempt


def answer_in_background(workspace: Workspace, attempt: Attempt, retry: bool = False) -> Job:
    """Answers, then checks, new lines as a job. A job that failed is started again only with `retry`."""
    require(is_self(workspace, attempt.learner))
    workspace = workspace.in_background()

    def work(job: Job) -> None:
        def show(speaker: str, text: str) -> None:
            # In a shared scene the reply on its way may be private to a classmate.
            job.label = "" if attempt.is_shared else speaker
            job.show("" if attempt.is_shared else text)

        answered = answer(workspace, attempt, show)
        warm_up(workspace, answered)
        if attempt.owner != TRIALS:
            building.finish_for_everyone(workspace, answered)

    key = f"{attempt.learner}/{attempt.id}"
    if retry and (earlier := workspace.jobs.get(f"reply/{key}")) and earlier.running:
        # The new line may be a concern, so its reading does not wait for that reply.
        workspace.jobs.start(f"reading/{key}", lambda job: readings.read_new_lines(workspace, attempt))
    return (workspace.jobs.start if retry else workspace.jobs.ensure)(f"reply/{key}", work)


def warm_up(workspace: Workspace, attempt: Attempt) -> Job | None:
    """Lets the local model read the scene so far while the learner is still reading or typing."""
    route = workspace.gateway.routes["actor"]
    if not (route.model and route.model.local):
        return None
    scene = replay(attempt)
    speakers = [one for line in scene.partner_lines for one in scene.on_stage if one.name == line.speaker]
    if not speakers or scene.ended:
        return None
    # Whoever spoke last is the likeliest to answer next.
    prompt = opening(scene.heard_by(speakers[-1]), workspace.gateway.is_capable("actor"))
    prompt = prompt.model_copy(update={"max_tokens": 1})
    gateway = replace(attempts.gateway(workspace, attempt), warming=True)

    def work(job: Job) -> None:
        with suppress(RehearseError):  # The real call will report whatever is wrong.
            gateway.ask("actor", prompt)

    return workspace.jobs.start(f"warm/{attempt.id}/{len(attempt.events)}", work)


def undo(workspace: Workspace, attempt: Attempt) -> Attempt:
    """Takes back the learner's last line, with its reply. A double click takes back one."""

    def without_last(stored: Attempt) -> Attempt:
        if isinstance(last := stored.events[-1], Undone) and now() - last.at < _DOUBLE_CLICK:
            return stored
        if not (scene := replay(stored)).can_undo:
            raise RehearseError(N_("There is no line to take back."))
        return stored.then(Undone(line=scene.learner_lines[-1].id))

    return attempts.change(workspace, attempt, without_last)


def end(workspace: Workspace, attempt: Attempt) -> Attempt:
    """Ends the attempt for this learner, and writes its report."""

    def ended(stored: Attempt) -> Attempt:
        return stored if replay(stored).ended else stored.then(Ended(reason="learner", seat=stored.seat))

    require(is_self(workspace, attempt.learner))
    with pending.making_work(workspace, attempt):
        attempt = attempts.change(workspace, attempt, ended)
    building.report_on(workspace, attempt)
    return attempt


def can_chat(workspace: Workspace) -> bool:
    return workspace.routes["actor"].model is not None


def send(workspace: Workspace, attempt: Attempt, text: str, to: str = "") -> None:
    """Stores a typed line and starts its reply. One press of Enter that arrives twice counts once."""
    for last in replay(attempts.latest(workspace, attempt)).learner_lines[-1:]:
        # A typed @name is not part of the stored line.
        same = text.strip() == last.text or (
            text.lstrip()[:1] in "@＠" and text.strip().endswith(f" {last.text}")
        )
        if same and now() - last.at < _DOUBLE_SEND:
            return
    answer_in_background(workspace, say(workspace, attempt, text, to=to), retry=True)


def calls_ahead(workspace: Workspace, attempt: Attempt) -> int:
    """How many calls are queueing for the actor's model."""
    require(is_self(workspace, attempt.learner))
    return workspace.gateway.queue_length("actor")


@contextmanager
def _one_at_a_time() -> Iterator[None]:
    """Stores one line at a time, so that the first of a class can go on to its reply sooner."""
    held = _STORING.acquire(timeout=_LONGEST_WAIT)  # One write that hangs must not stop the others.
    try:
        yield
    finally:
        if held:
            _STORING.release()


def _answer_next(workspace: Workspace, attempt: Attempt, show: Show, early: HeadStart | None) -> None:
    events = engine.answer(
        attempts.gateway(workspace, attempt), attempt, show, workspace.settings.trusted_adult, early
    )
    replies = [event for event in events if isinstance(event, Line) and event.beat]
    fallbacks, rejections = sum(one.fallback for one in replies), sum(one.rejections for one in replies)
    slips = Counter[str](slip for one in replies for slip in one.slips)
    attempts.count(
        workspace, attempt, replies=len(replies), fallbacks=fallbacks, rejections=rejections, **slips
    )

    def answered(stored: Attempt) -> Attempt:
        return stored if engine.was_steered(attempt, stored) else engine.with_answer(stored, events)

    attempts.change(workspace, attempt, answered)
