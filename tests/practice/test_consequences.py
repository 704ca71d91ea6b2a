"""What follows from a reading. The reader is scripted, so that it can also be wrong."""

import pytest

from tests.readings import by_line, meaning
from tests.stage import Stage, built_in
from tutor_core.practice import engine
from tutor_core.practice.debrief import reference_of
from tutor_core.practice.events import Changed
from tutor_core.practice.scene import replay
from tutor_core.practice.stock_lines import SAID_IN_PRIVATE

MISREAD = "Before I can accept, I need to know the timetable."
MEANINGS = {
    "Pitch.": meaning(actions=["pitch"]),
    MISREAD: meaning(actions=["accept"]),
    "Yes.": meaning(says="yes"),
    "No.": meaning(says="no", actions=["accept"]),
    "Yes, a deal.": meaning(says="yes", actions=["accept"]),
    "Yes, but at 15.": meaning(says="yes", actions=[("make_offer", 15)]),
    "Take 29.": meaning(actions=[("make_offer", 29)]),
    "Help.": meaning(says="yes", concern=True),
    "Off to the post office.": meaning(actions=["go_post"]),
    "Bye.": meaning("leaving"),
    "This is so hard.": meaning(mood="frustrated"),
}


@pytest.fixture
def play(gateway_with, endpoint):
    endpoint.always("reader", by_line(MEANINGS))
    endpoint.always("actor", "")

    def run(name, *lines):
        stage = Stage(gateway_with(reader={"model": "reader"}), built_in(name))
        for line in lines:
            stage.say(line)
        return stage

    return run


def test_the_character_asks_before_a_deal_and_the_question_costs_no_turn(play):
    before, asked = play("funding_round", "Pitch.").scene, play("funding_round", "Pitch.", MISREAD).scene
    assert (asked.lines[-1].speaker, asked.ended) == ("Margaret", None)
    assert "30%" in asked.lines[-1].text and asked.lines[-1].text.endswith("?")
    assert (asked.state, asked.turns_left) == (before.state, before.turns_left)


@pytest.mark.parametrize("reply", ["No.", "Let me think.", MISREAD, "Yes, but at 15.", "Help."])
def test_nothing_but_a_yes_ends_the_scene(play, reply):
    assert not play("funding_round", "Pitch.", MISREAD, reply).scene.ended


def test_a_yes_counts_only_straight_after_the_question(play):
    assert play("funding_round", "Pitch.", MISREAD, "Yes.").scene.ended.ending == "gave_in"
    assert not play("funding_round", "Pitch.", MISREAD, "No.", "Yes.").scene.ended


def test_a_yes_confirms_the_offer_that_was_asked_about_and_the_offer_gets_the_credit(play):
    stage = play("funding_round", "Pitch.", "Take 29.", "Yes, a deal.")
    assert (stage.scene.state["ask"], stage.scene.ended.ending) == (29, "costly_deal")
    assert stage.scene.met["Negotiate the size of the fund's stake"].text == "Take 29."
    assert [(step.line, step.actions) for step in reference_of(stage.attempt).steps][1:] == [
        ("Take 29.", ("make_offer",))
    ]


def test_an_action_from_the_list_is_neither_read_nor_asked_about(play, endpoint):
    stage = play("town_errand")
    chosen = engine.with_action(stage.attempt, "go_home")
    stage.attempt = engine.with_answer(chosen, engine.answer(stage.gateway, chosen))
    assert stage.scene.actions[stage.scene.learner_lines[-1].id] == ("go_home",)
    assert endpoint.asked("reader") == []


def test_a_move_that_is_said_in_private_is_explained(play):
    scene = play("town_errand", "@Rosa Off to the post office.").scene
    assert (scene.state["place"], scene.lines[-1].text) == ("square", SAID_IN_PRIVATE)


def test_a_frustrated_learner_gets_an_easier_question(play):
    scenario, usual, easier = (
        built_in("cafe_order"),
        play("cafe_order", "Nice day."),
        play("cafe_order", "This is so hard."),
    )
    choice = scenario.guide(scenario.objectives[0]).choice
    assert choice in easier.scene.lines[-1].text
    assert choice not in usual.scene.lines[-1].text


def test_a_yes_that_was_sent_before_the_question_confirms_nothing(play):
    stage = play("funding_round", "Pitch.")
    attempt = engine.with_line(engine.with_line(stage.attempt, MISREAD), "Yes.")
    while engine.waiting(attempt):
        attempt = engine.with_answer(attempt, engine.answer(stage.gateway, attempt))
    assert not replay(attempt).ended


def test_a_yes_confirms_nothing_once_the_terms_have_changed(play):
    stage = play("funding_round", "Pitch.", MISREAD)
    stage.attempt = stage.attempt.then(Changed(variable="ask", value=35, teacher="Tess"))
    stage.say("Yes, a deal.")
    assert not stage.scene.ended
    assert "35%" in stage.scene.lines[-1].text


@pytest.mark.parametrize(("reply", "ends"), [("Yes.", True), ("No.", False), ("Let me think.", False)])
def test_a_goodbye_ends_a_conversation_only_once_the_partner_has_asked(play, reply, ends):
    stage = play("cafe_order", "Bye.", "Bye.")
    assert (stage.scene.ended, stage.scene.lines[-1].text) == (None, "Do you want to finish now?")
    stage.say(reply)
    assert bool(stage.scene.ended) == ends
