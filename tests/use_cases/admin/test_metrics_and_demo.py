"""Budgets, counters, demo sandboxes and the benchmark's own parts."""

from datetime import timedelta

import pytest
from prometheus_client import CollectorRegistry, generate_latest

from tests.conftest import KEY
from tests.loopback import Status, hang
from tests.sample_school import files_with, me
from tests.samples import DESCRIBED, HAPPENED, LONG_LINES, shop
from tutor_core.errors import RehearseError
from tutor_core.evaluation.bench import school as bench
from tutor_core.practice.scene import replay
from tutor_core.records import now
from tutor_core.school.accounts import Viewer
from tutor_core.settings import load_settings
from tutor_core.use_cases import attempts, learners, meter
from tutor_core.use_cases.admin import demo_sandboxes, demo_tour, metrics
from tutor_core.use_cases.authoring import drafting
from tutor_core.use_cases.classes import privacy, rosters
from tutor_core.use_cases.conversations import turns
from tutor_core.use_cases.library import Decision
from tutor_core.use_cases.meter import OverBudget
from tutor_core.use_cases.permissions import Forbidden
from tutor_core.use_cases.reports import building
from tutor_core.use_cases.workspace import Workspace

pytestmark = pytest.mark.needs_models

TOKENS_A_CALL = 18


@pytest.fixture
def opened(monkeypatch, talkative, shop_file, configure):
    configure(actor={"stages": ["improvise"], "deadline": 2})
    made = []

    def open_with(**settings):
        for name, value in settings.items():
            monkeypatch.setenv(f"REHEARSE_{name.upper()}", str(value))
        made.append(Workspace(load_settings()))
        return made[-1]

    yield open_with
    for workspace in made:
        workspace.close()


def say(seen, text, attempt=None):
    attempt = attempt or turns.start(seen, me(seen), "lost_bag")
    return turns.answer(seen, turns.say(seen, attempt, text))


@pytest.mark.parametrize(
    "budget",
    [{"daily_tokens": 2 * TOKENS_A_CALL}, {"daily_cost": 0.02, "input_price": 1000}, {"learner_calls": 2}],
)
def test_past_a_limit_the_line_waits_and_is_answered_the_next_day(opened, monkeypatch, budget):
    workspace = opened(**budget)
    attempt = say(workspace, DESCRIBED, say(workspace, HAPPENED))
    workspace.meter.write()
    with pytest.raises(OverBudget, match="tomorrow"):
        say(opened(), "It has a small hole.", attempt)
    assert [line.text for line in replay(attempts.latest(workspace, attempt)).unanswered] == [
        "It has a small hole."
    ]
    monkeypatch.setattr(meter, "now", lambda: now() + timedelta(1))
    assert not replay(turns.answer(workspace, attempt)).unanswered


def test_one_learners_limit_does_not_stop_another(opened):
    workspace = opened(learner_calls=1)
    say(workspace, HAPPENED)
    other = turns.start(workspace, learners.named(workspace, "Bo", create=True), "wet_coat")
    assert not replay(say(workspace, HAPPENED, other)).unanswered


def test_past_the_threshold_roles_drop_to_the_light_model(opened, talkative):
    talkative.always("light", "Oh, I am sorry.")
    workspace = opened(daily_tokens=4 * TOKENS_A_CALL, light_model="light", light_after=0.25)
    say(workspace, DESCRIBED, say(workspace, HAPPENED))
    assert [body["model"] for body in talkative.requests] == ["actor", "light"]


def test_a_money_budget_without_prices_is_refused(opened, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", "https://models.invalid/v1")
    with pytest.raises(RehearseError, match="REHEARSE_INPUT_PRICE"):
        opened(daily_cost=5)


def test_the_counters_follow_an_attempt_and_reach_prometheus(opened, talkative):
    workspace = opened(input_price=1000, output_price=2000)
    talkative.script(
        "actor", "As an AI assistant, I cannot.", "Oh, I am sorry.", hang(), Status(500), Status(500)
    )
    attempt = turns.start(workspace, me(workspace), "wet_coat")
    for line in LONG_LINES:
        say(workspace, line, attempt)
    building.finish(workspace, turns.end(workspace, attempt))

    counts = metrics.counts(workspace, 1)
    actor, coach = metrics.by_role(counts)
    assert (actor["Calls"], actor["Timeouts"], actor["Failures"]) == (4, 1, 1)
    assert actor["p50 seconds"] <= actor["p95 seconds"] >= 2
    assert coach["Cost"] > 0
    (row,) = metrics.by_scenario(counts, "level")
    assert [*row.values()] == ["A2", 1, 0, 3, 2, 1, 0, 0, 33.3]
    assert len(metrics.traces(workspace, f"https://school.invalid/report?attempt={attempt.id}")) == 7

    registry = CollectorRegistry()
    registry.register(metrics.Metrics(workspace))
    assert registry.get_sample_value("rehearse_fallbacks_total", {"scenario": "wet_coat", "level": "A2"}) == 2
    assert registry.get_sample_value("rehearse_call_seconds_count", {"role": "actor"}) == 4
    assert KEY.encode() not in generate_latest(registry)
    teacher = workspace.seen_by(Viewer(id="tess", name="Tess", role="teacher"))
    for read in (metrics.counts, lambda seen: metrics.traces(seen, attempt.id)):
        with pytest.raises(Forbidden):
            read(teacher)


def visitors(host, count):
    demo = demo_sandboxes.Sandboxes(host)
    return [demo.get(demo.add()) for _ in range(count)]


def test_a_visitor_has_a_copy_of_their_own_and_can_take_every_role(opened, home):
    one, two = visitors(opened(mode="demo"), 2)
    attempt = say(one.workspace, "I lost my marzipan.")
    with pytest.raises(Forbidden):
        rosters.create(one.workspace, "Mine")
    for sandbox, found in ((one, 1), (two, 0)):
        sandbox.role = "admin"
        assert len(learners.everyone(sandbox.workspace)) == 8
        assert len(metrics.traces(sandbox.workspace, attempt.id)) == found
    assert files_with(home, "marzipan") == []


def test_caps_hold_for_a_visitor_and_for_the_day_and_an_own_key_lifts_them(opened, talkative, home):
    host = opened(mode="demo", model="actor", visitor_tokens=TOKENS_A_CALL, daily_tokens=2 * TOKENS_A_CALL)
    one, two, three = visitors(host, 3)
    say(one.workspace, HAPPENED)
    with pytest.raises(OverBudget, match="your own key"):
        say(one.workspace, HAPPENED)
    say(two.workspace, HAPPENED)
    with pytest.raises(OverBudget):
        say(three.workspace, HAPPENED)
    three.use_key("sk-visitors-own")
    say(three.workspace, DESCRIBED, say(three.workspace, HAPPENED))
    keys = [one["Authorization"] for one in talkative.headers]
    assert (keys[:2], {*keys[2:]}) == ([f"Bearer {KEY}"] * 2, {"Bearer sk-visitors-own"})
    assert files_with(three.workspace.settings.home, "sk-visitors") + files_with(home, "sk-visitors") == []


def test_what_a_visitor_paid_for_leaves_their_free_share_whole(opened, talkative):
    (one,) = visitors(opened(mode="demo", model="actor", visitor_tokens=TOKENS_A_CALL), 1)
    one.use_key("sk-visitors-own")
    say(one.workspace, HAPPENED)
    one.use_key("")
    say(one.workspace, HAPPENED)
    assert talkative.headers[-1]["Authorization"] == f"Bearer {KEY}"


def test_an_unused_sandbox_is_deleted_and_a_full_demo_says_so(opened, monkeypatch):
    monkeypatch.setattr(demo_sandboxes, "MOST_VISITORS", 1)
    demo = demo_sandboxes.Sandboxes(opened(mode="demo"))
    folder = demo.get(token := demo.add()).workspace.settings.home
    with pytest.raises(RehearseError, match="full"):
        demo.add()
    monkeypatch.setattr(demo_sandboxes, "now", lambda: now() + timedelta(hours=3))
    demo.sweep()
    assert (demo.get(token), folder.exists()) == (None, False)


def test_the_benchmark_plays_whole_turns_and_leaves_the_home_alone(home, monkeypatch):
    monkeypatch.setattr(bench, "ENDPOINT_SECONDS", 0.01)
    monkeypatch.setattr(bench, "_ROUNDS", 1)
    figures = [bench.whole_class(size=3), bench.more_data(few=4, size=2)]
    assert [part["turns_lost"] for part in figures] == [0, 0]
    assert {"class_p95_vs_endpoint", "turn_at_10x_data"} <= {*figures[0], *figures[1]}
    assert [*home.iterdir()] == []


def test_a_role_comes_back_after_the_sample_class_is_removed(opened):
    (visitor,) = visitors(opened(mode="demo"), 1)
    visitor.take("admin")
    privacy.erase_class(visitor.workspace, rosters.classes(visitor.workspace)[0].id)
    for role, learners_seen in (("teacher", 8), ("learner", 1)):
        visitor.take(role)
        assert (visitor.workspace.viewer.role, len(learners.everyone(visitor.workspace))) == (
            role,
            learners_seen,
        )


def test_a_visitor_is_offered_what_the_host_has_approved_and_no_draft(opened):
    host = opened(mode="demo")
    host.library.record(
        Decision(verdict="approved", scenario=shop(id="ours"), by="Tess", note="A private note.")
    )
    host.library.record(Decision(verdict="retired", scenario=host.library.get("cafe_order"), by="Tess"))
    drafting.duplicate(host, "ours", "Tess")
    (visitor,) = visitors(host, 1)
    library = visitor.workspace.library
    assert {one.id for one in library.approved()} == {one.id for one in host.library.approved()}
    assert library.get("ours") == shop(id="ours") and library.drafts() == []
    assert [one.note for one in library.decisions("ours")] == [""]


def test_the_tour_goes_round_the_loop_with_no_call_and_can_be_taken_twice(opened, talkative):
    (visitor,) = visitors(opened(mode="demo"), 1)
    library, before = visitor.workspace.library, demo_tour.so_far(visitor)
    assert before.slips and before.scenario.targets[0] in before.profile.trainable
    demo_tour.make_the_draft(visitor)
    assert [draft.scenario for draft in library.drafts()] == [
        before.scenario
    ] and before.scenario not in library.approved()
    for step in (demo_tour.approve, demo_tour.play, demo_tour.make_the_draft) * 2:
        step(visitor)
    after = demo_tour.so_far(visitor)
    assert library.drafts() == [] and len(library.versions(before.scenario.id)) == 1
    assert [one.scenario for one in after.profile.results[len(before.profile.results) :]] == [
        before.scenario.id
    ]
    assert after.slips == before.slips and talkative.requests == []
