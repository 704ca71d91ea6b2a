"""Playing through the use cases: nothing stored is lost, whatever the model does."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from copy import copy

import pytest

from tests.conftest import KEY, settle
from tests.loopback import Status, Stream, cut, hang
from tests.samples import DESCRIBED, HAPPENED, LONG_LINES
from tutor_core.errors import RehearseError
from tutor_core.llm.failures import ModelSetupError
from tutor_core.llm.trace import Trace
from tutor_core.practice.scene import replay
from tutor_core.settings import load_settings
from tutor_core.storage.store import NotFound
from tutor_core.use_cases import learners
from tutor_core.use_cases.conversations import help, turns
from tutor_core.use_cases.reports import building, line_checks
from tutor_core.use_cases.workspace import Workspace

pytestmark = pytest.mark.needs_models


@pytest.fixture
def ana(workspace):
    return learners.named(workspace, "Ana", create=True)


@pytest.fixture
def attempt(workspace, ana):
    return turns.start(workspace, ana, "wet_coat")


def last_help(attempt):
    return replay(attempt).help[None][-1]


@pytest.mark.parametrize(
    "failure", [Status(500), Status(429), hang(), cut("I am"), ""], ids=lambda f: str(f)[:24]
)
def test_an_outage_loses_no_line(attempt, ana, endpoint, configure, failure):
    configure(actor={"deadline": 0.5})
    endpoint.always("actor", failure)
    workspace = Workspace(load_settings())
    turns.answer(workspace, turns.say(workspace, attempt, HAPPENED))
    _, line, reply = replay(turns.load(workspace, ana, attempt.id)).lines
    assert (line.text, reply.fallback) == (HAPPENED, True)


def test_a_wrong_key_keeps_the_line_for_a_retry_after_a_restart(workspace, attempt, ana, endpoint, home):
    endpoint.script("actor", Status(401, KEY), "I am sorry.")
    with pytest.raises(ModelSetupError, match="API key"):
        turns.answer(workspace, turns.say(workspace, attempt, HAPPENED))
    restarted = Workspace(load_settings())
    (resumed,) = turns.unfinished(restarted, ana)
    assert replay(turns.answer(restarted, resumed)).lines[-1].text.startswith("I am sorry.")
    assert [t.outcome for t in restarted.store.find(Trace, ana.id, attempt.id)] == ["failed", "ok"]
    assert not any(KEY in path.read_text() for path in home.rglob("*.json"))


def test_each_line_sent_during_a_reply_gets_one_whole_reply(workspace, attempt, ana, talkative):
    release = threading.Event()
    talkative.script("actor", Stream([release, "I am sorry."]))
    for text in (HAPPENED, "It was on Monday, I think.", "I need it for work."):
        turns.answer_in_background(workspace, turns.say(workspace, attempt, text), retry=True)
    with pytest.raises(RehearseError, match="wait"):
        turns.say(workspace, attempt, "Hello?")
    help.hint(workspace, attempt)
    release.set()
    settle(workspace)
    scene = replay(turns.load(workspace, ana, attempt.id))
    assert [line.speaker for line in scene.lines] == ["Noor", *["learner", "Noor"] * 3]


def test_a_long_line_is_refused(workspace, attempt):
    with pytest.raises(RehearseError, match="2,000"):
        turns.say(workspace, attempt, "a" * 2001)


def test_an_attempt_is_only_its_learners(workspace, attempt):
    with pytest.raises(NotFound):
        turns.load(workspace, learners.named(workspace, "Bo", create=True), attempt.id)


def test_undo_takes_back_the_line_its_reply_and_its_tick(workspace, attempt, talkative):
    assert replay(turns.answer(workspace, turns.say(workspace, attempt, HAPPENED))).met
    scene = replay(turns.undo(workspace, attempt))
    assert (len(scene.lines), scene.met, scene.turns_left) == (1, {}, 10)


def test_hints_come_in_steps_and_hinted_words_do_not_count(workspace, ana, talkative):
    attempt = turns.start(workspace, ana, "hotel_check_in")
    idea, starter, model = (last_help(help.hint(workspace, attempt)) for _ in range(3))
    line = attempt.scenario.guide(attempt.scenario.objectives[0]).examples[0]
    assert attempt.scenario.objectives[0] in idea.text
    assert line.startswith(starter.offered[0])
    assert line not in starter.text
    assert line in model.text
    said = turns.answer(workspace, turns.say(workspace, attempt, line))
    assert replay(said).met
    assert building.words_toward_level(said, replay(said))[0] == 0


def test_without_examples_the_model_writes_the_hint_once(workspace, attempt, endpoint):
    endpoint.script("coach", json.dumps({"sentence": "You gave me the wrong coat."}))
    texts = [last_help(help.hint(workspace, attempt)).text for _ in range(3)]
    assert texts[1:] == ["Start like this: You gave me …", "You can say: You gave me the wrong coat."]


def test_a_word_comes_from_the_glossary_or_else_the_model(workspace, ana, endpoint):
    attempt = turns.start(workspace, ana, "hotel_check_in")
    found = last_help(help.look_up(workspace, attempt, "Bookings", "zh")).text
    assert attempt.scenario.glossary["booking"] in found
    assert attempt.scenario.glosses["zh"]["booking"] in found
    endpoint.script("coach", json.dumps({"sentence": "A towel dries you."}))
    assert last_help(help.look_up(workspace, attempt, "towel", None)).text == "A towel dries you."


def test_a_sentence_can_be_checked_without_being_sent(workspace, attempt, talkative):
    checked = help.check_before_sending(workspace, attempt, "I has an appointment.")
    assert "I have an appointment." in last_help(checked).text
    assert replay(checked).learner_lines == []


def test_the_actor_never_hears_the_coach_or_the_learners_name(workspace, attempt, talkative):
    for text in (LONG_LINES[1], DESCRIBED, "It was on Monday, I think."):
        turns.answer_in_background(workspace, turns.say(workspace, attempt, text), retry=True)
        settle(workspace)
    assert any(note.corrections for note in line_checks.coach_notes(workspace, attempt).values())
    assert "I have an appointment" not in json.dumps(talkative.asked("actor"))
    assert "Ana" not in json.dumps(talkative.requests)


def test_one_learners_hung_write_does_not_stop_another(workspace, attempt):
    other = turns.start(workspace, learners.named(workspace, "Bo", create=True), "wet_coat")
    hung, go_on = threading.Event(), threading.Event()

    def slowly(*arguments):
        hung.set()
        assert go_on.wait(30)
        return workspace.store.update(*arguments)

    stuck = copy(workspace)
    stuck.store = copy(workspace.store)
    stuck.store.update = slowly
    with ThreadPoolExecutor() as pool:
        first = pool.submit(turns.say, stuck, attempt, HAPPENED)
        assert hung.wait(30)
        assert turns.say(workspace, other, DESCRIBED).events[-1].text == DESCRIBED
        go_on.set()
    assert first.result().events[-1].text == HAPPENED
