"""Stored work is finished after a failure or a restart, with no page open."""

import threading
from datetime import timedelta

import pytest

from tests.coaching import proofread
from tests.conftest import settle
from tests.loopback import Status
from tests.sample_school import SLIP, files_with, me, profile, reported
from tests.samples import HAPPENED, LONG_LINES, sketch
from tutor_core.errors import RehearseError
from tutor_core.practice.scene import replay
from tutor_core.records import now
from tutor_core.settings import load_settings
from tutor_core.use_cases import attempts
from tutor_core.use_cases.admin import housekeeping
from tutor_core.use_cases.authoring import briefs, draft_queue, review
from tutor_core.use_cases.classes import privacy
from tutor_core.use_cases.conversations import turns
from tutor_core.use_cases.pending import PendingAttempt, PendingDraft
from tutor_core.use_cases.permissions import Forbidden
from tutor_core.use_cases.reports import building
from tutor_core.use_cases.workspace import Workspace

pytestmark = pytest.mark.needs_models

SITUATION = "I must call the bank about a lost card."


def restart():
    with Workspace(load_settings()) as again:
        housekeeping.finish_pending(again, at_once=True)
        settle(again)


def said(workspace, line=HAPPENED):
    return turns.say(workspace, turns.start(workspace, me(workspace), "lost_bag"), line)


def test_a_line_is_answered_and_checked_at_the_next_start(url, workspace, talkative):
    attempt = said(workspace)
    restart()
    assert not replay(attempts.latest(workspace, attempt)).unanswered
    assert len(talkative.asked("coach")) == 1
    restart()
    assert workspace.store.find(PendingAttempt) == []


def test_a_conversation_that_ended_just_before_a_restart_gets_its_report(workspace, talkative, monkeypatch):
    attempt = turns.answer(workspace, said(workspace))
    with monkeypatch.context() as stopped, pytest.raises(SystemExit):
        stopped.setattr(building, "report_on", lambda *arguments: exit())
        turns.end(workspace, attempt)
    assert profile(workspace).results == ()
    restart()
    assert [result.id for result in profile(workspace).results] == [attempt.id]


def test_lines_that_the_coach_missed_count_neither_way_and_are_checked_later(
    workspace, talkative, monkeypatch
):
    reported(workspace, [SLIP] * 3)
    before = profile(workspace).weak_points
    talkative.always("coach", Status(500))
    attempt = turns.end(workspace, turns.answer(workspace, said(workspace, LONG_LINES[2])))
    restart()
    assert profile(workspace).weak_points == before

    talkative.always("coach", proofread(uses=["agreement"]))
    housekeeping.finish_pending(workspace)
    assert not workspace.jobs.under("reply/"), "The next try is not due yet."
    monkeypatch.setattr(housekeeping, "now", lambda: now() + timedelta(minutes=2))
    housekeeping.finish_pending(workspace)
    settle(workspace)
    assert building.is_complete(workspace, building.report_on(workspace, attempt))
    assert profile(workspace).weak_points[0].weight < before[0].weight


def ask(school):
    draft_queue.order_drafts(school.amira, briefs.request(school.amira, me(school.amira), SITUATION), "")
    settle(school.owner)


def test_a_learners_request_reaches_their_teacher_although_drafting_fails(school, endpoint, talkative):
    endpoint.always("drafter", Status(500))
    ask(school)
    (waiting,) = draft_queue.new_drafts(school.tess)
    assert (waiting.request, bool(waiting.error)) == (SITUATION, True)
    assert draft_queue.new_drafts(school.omar) == []
    with pytest.raises(Forbidden):
        draft_queue.cancel(school.omar, waiting.pending)

    endpoint.always("drafter", sketch(title="A lost card"))
    restart()
    assert draft_queue.new_drafts(school.tess) == []
    assert [draft.review.origin.brief.notes for draft in review.queue(school.tess)] == [SITUATION]


def test_a_teacher_who_cancels_a_failed_request_makes_room_for_another(school, endpoint):
    endpoint.always("drafter", Status(500))
    for _ in range(3):
        ask(school)
    with pytest.raises(RehearseError, match="3 requests"):
        ask(school)
    draft_queue.cancel(school.tess, draft_queue.new_drafts(school.tess)[0].pending)
    ask(school)
    assert len(draft_queue.new_drafts(school.tess)) == 3


def test_a_draft_that_keeps_failing_stops_costing_calls(school, endpoint):
    endpoint.always("drafter", Status(400))
    ask(school)
    for _ in range(7):
        restart()
    assert school.owner.store.find(PendingDraft)[0].tries == 5


def test_erasure_reaches_orders_that_are_still_waiting(school, endpoint, home):
    endpoint.always("drafter", Status(400))
    reported(school.amira, [SLIP] * 3)
    amira = me(school.amira)
    draft_queue.order_drafts(school.tess, briefs.order_for(school.tess, [amira]), "Tess")
    ask(school)
    privacy.erase(school.tess, amira)
    assert files_with(home, amira.id, SITUATION) == []
    assert len(draft_queue.new_drafts(school.tess)) == 1


def test_repeated_work_goes_on_after_an_unexpected_error(workspace):
    runs = threading.Semaphore(0)
    housekeeping.repeat(workspace, 0.01, lambda: (runs.release(), 1 / 0))
    assert all(runs.acquire(timeout=30) for _ in range(2))
