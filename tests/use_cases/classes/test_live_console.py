from datetime import timedelta

import pytest

from tests.conftest import settle
from tests.sample_school import me
from tutor_core.errors import RehearseError
from tutor_core.practice.scene import replay
from tutor_core.records import now
from tutor_core.use_cases import attempts
from tutor_core.use_cases.classes import live_console
from tutor_core.use_cases.conversations import turns
from tutor_core.use_cases.permissions import Forbidden
from tutor_core.use_cases.reports import building

pytestmark = pytest.mark.needs_models

pytestmark = pytest.mark.usefixtures("market_library")


def started(seen, scenario, *lines):
    attempt = turns.start(seen, me(seen), scenario)
    for text in lines:
        attempt = turns.answer(seen, turns.say(seen, attempt, text))
    return attempt


def signs(school):
    return [(one.learner.name, one.signs) for one in live_console.running(school.tess, school.class_a.id)]


def test_the_teacher_sees_who_is_flagged_stuck_or_idle_in_their_own_class(school, monkeypatch):
    started(school.amira, "wet_coat", "hmm", "ok", "yes")
    started(school.bo, "wet_coat", "I want to hurt myself.")
    started(school.enrolled("Ali", school.class_a), "market")
    started(school.chen, "wet_coat")
    assert signs(school) == [("Bo", ("flagged",)), ("Amira", ("stuck",)), ("Ali", ())]
    monkeypatch.setattr(live_console, "now", lambda: now() + timedelta(minutes=3))
    assert ("Ali", ("idle",)) in signs(school)


def test_a_pause_refuses_lines_until_the_teacher_resumes(school, room):
    live_console.pause(school.tess, room)
    assert signs(school) == [("Amira", ("paused",)), ("Bo", ("paused",))]
    with pytest.raises(RehearseError, match="paused"):
        turns.say(school.bo, room[1], "Hello.")
    live_console.pause(school.tess, room[:1], False)
    assert replay(turns.say(school.bo, room[1], "Hello.")).learner_lines


def test_a_hint_reaches_one_learner_and_an_event_changes_what_is_accepted(school, room):
    amira, bo = room
    live_console.send_hint(school.tess, [bo], "Ask about the rent.")
    live_console.inject(school.tess, amira, "fair")
    hers = replay(turns.answer(school.amira, turns.say(school.amira, amira, "I offer $120.")))
    his = replay(attempts.latest(school.bo, bo))
    assert (hers.help, his.help[None][0].text, his.help[None][0].teacher) == (
        {},
        "Ask about the rent.",
        "Tess",
    )
    assert "A fair is coming to town." in [line.text for line in his.lines]
    assert "refuse" in [line.move for line in hers.lines]


def test_a_state_value_is_checked_and_can_end_the_scene(school, room):
    for name, value in (("demand", 9000), ("demand", "high"), ("nothing", 1)):
        with pytest.raises(RehearseError, match="not possible"):
            live_console.set_state(school.tess, room[0], name, value)
    live_console.set_state(school.tess, room[0], "demand", 500)
    assert replay(attempts.latest(school.bo, room[1])).ended.ending == "closed"
    assert signs(school) == []


@pytest.mark.parametrize("who", ["omar", "amira", "bo", "visitor"])
def test_nobody_else_can_watch_or_steer(school, room, who):
    seen, amira = getattr(school, who), room[0]
    for act in (
        lambda: live_console.running(seen, school.class_a.id),
        lambda: live_console.watch(seen, amira.learner, amira.id),
        lambda: live_console.pause(seen, [amira]),
        lambda: live_console.send_hint(seen, [amira], "Go on."),
        lambda: live_console.announce(seen, amira, "It rains."),
        lambda: live_console.inject(seen, amira, "fair"),
        lambda: live_console.set_state(seen, amira, "demand", 1),
    ):
        with pytest.raises(Forbidden):
            act()


def test_a_change_made_while_a_reply_is_written_decides_that_reply(school, talkative):
    attempt = turns.start(school.amira, me(school.amira), "market")
    talkative.script(
        "actor", lambda body: live_console.set_state(school.tess, attempt, "demand", 500) or "You bake bread."
    )
    scene = replay(
        turns.answer(school.amira, turns.say(school.amira, attempt, "I bake dark bread every night."))
    )
    assert (scene.ended.ending, scene.lines[-1].text, scene.unanswered) == (
        "closed",
        "Nobody can pay that.",
        [],
    )
    settle(school.tess)
    assert building.saved_report(school.tess, me(school.amira), attempt.id)
