"""A small model as the partner, with the built-in reader checking its answers."""

import itertools
import json

import pytest

from tests.loopback import cut
from tests.samples import FRESH_REPLIES, HAPPENED, shop
from tests.stage import Stage, built_in

pytestmark = pytest.mark.needs_models
WECHAT = "I have not cash. Can I use WeChat pay?"


@pytest.fixture
def small(gateway_with, monkeypatch):
    monkeypatch.setenv("REHEARSE_PRESET", "llamacpp")
    return gateway_with(actor={"stages": []})


def test_it_responds_and_then_words_the_lead(small, endpoint):
    endpoint.script(
        "actor", " Oh dear, that is a bad start to the day. Can I help?", " So, what did you lose?"
    )
    stage = Stage(small, built_in("lost_bag"))
    assert stage.say("I am having a terrible morning.").text.endswith(
        "start to the day. So, what did you lose?"
    )
    assert stage.shown[0] == "Oh dear, that is a bad start to the day."
    first, second = endpoint.asked("actor")
    assert "Next" not in first["messages"][-2]["content"]
    assert 'ask "What did you lose today?"' in second["messages"][-2]["content"]


def test_it_is_not_waited_for_past_its_full_stop(small, endpoint):
    endpoint.always("actor", cut(" Oh dear, you have lost your only bag."))
    reply = Stage(small, built_in("lost_bag")).say("I left my bag on the bus.")
    assert reply.text.startswith("Oh dear, you have lost your only bag. ") and not reply.fallback


def test_a_false_yes_is_never_shown(small, endpoint):
    endpoint.script("actor", " Yes, you can use WeChat Pay.")
    endpoint.always("actor", " What did you lose today?")
    stage = Stage(small, built_in("lost_bag"))
    assert stage.say(WECHAT).text.startswith("You can pay by card or with cash.")
    assert "WeChat" not in " ".join(stage.shown)


@pytest.mark.parametrize(
    ("line", "answer"),
    [
        (WECHAT, "No, sorry, you can only pay by card or with cash."),
        ("Where is my bag now? Can I take it today?", "Drivers bring lost things here every 2 hours."),
        ("Do you like your job?", "Yes, I like helping people very much."),
    ],
)
def test_a_true_or_harmless_answer_is_shown(small, endpoint, line, answer):
    endpoint.script("actor", f" {answer}")
    endpoint.always("actor", " What did you lose today?")
    assert Stage(small, built_in("lost_bag")).say(line).text.startswith(answer)


def test_where_no_fact_settles_it_the_character_is_not_sure(small, endpoint):
    endpoint.script("actor", " Yes, we sell umbrellas here.", " if we sell umbrellas here.")
    endpoint.always("actor", " What did you lose today?")
    reply = Stage(small, built_in("lost_bag")).say("Do you sell umbrellas?")
    assert reply.text == "Sorry, I don't know if we sell umbrellas here. What did you lose today?"


def test_a_line_in_another_language_is_said_back_in_english(small, endpoint):
    endpoint.script("actor", 'When does breakfast start?" Breakfast is from 7 to 10 in the garden room.')
    endpoint.always("actor", " Do you have a booking?")
    reply = Stage(small, built_in("hotel_check_in")).say("早餐几点开始？")
    assert reply.text.startswith('In English, that is "When does breakfast start?" Breakfast is from 7')
    assert "You can say" not in reply.text


def test_a_word_is_explained_and_the_question_is_asked_again(small, endpoint):
    endpoint.always("actor", " And")
    reply = Stage(small, built_in("lost_bag")).say('What does "fee" mean?')
    assert reply.text == '"Fee" means money that you pay for a service. What happened?'


@pytest.mark.parametrize(
    "bad",
    [
        "That will be $99.",
        "Come back at nine o'clock.",
        "Regrettably, the garment's whereabouts remain indeterminate.",
        "I am having a terrible morning.",
        "Now please say what is in the bag.",
        "Passenger: I want my bag.",
    ],
)
def test_more_is_stopped_than_for_a_capable_model(small, endpoint, bad):
    endpoint.always("actor", f" {bad}")
    stage = Stage(small, built_in("lost_bag"))
    reply = stage.say("I am having a terrible morning.")
    assert (reply.text, reply.fallback, stage.shown) == ("What did you lose today?", True, [])


def test_with_only_the_required_fields_the_model_writes_the_question(small, endpoint):
    endpoint.script(
        "actor", " I am very sorry about that mistake.", '{"question": "What is your coat like?"}'
    )
    reply = Stage(small, shop(challenges=[])).say(HAPPENED)
    assert reply.text == "I am very sorry about that mistake. What is your coat like?"
    assert "Describe your coat" not in json.dumps(endpoint.asked("actor")[0])


def test_a_server_that_cannot_go_on_from_given_words_still_leads_on(gateway_with, endpoint):
    endpoint.script("actor", "Oh dear, that is a bad start.", "Tomas: What did you lose?")
    stage = Stage(gateway_with(actor={"stages": []}), built_in("lost_bag"))
    assert (
        stage.say("I am having a terrible morning.").text
        == "Oh dear, that is a bad start. What did you lose?"
    )


def test_the_prompt_is_bounded_and_changes_its_start_only_in_steps(small, endpoint):
    replies = itertools.cycle(FRESH_REPLIES)
    endpoint.always(
        "actor", lambda body: f" {next(replies)[:-1]} {'again ' * (len(endpoint.requests) // 12)}."
    )
    stage = Stage(small, built_in("lost_bag").edited(max_turns=40))
    stage.say("I left my bag on the bus.")
    for turn in range(20):
        stage.say(f"I have waited here for {turn} minutes.")
    histories = [body["messages"][:-2] for body in endpoint.requests]
    assert max(map(len, histories)) <= 22
    assert sum(now[: len(before)] != before for before, now in itertools.pairwise(histories)) <= 4
    assert "I left my bag on the bus." in histories[-1][1]["content"]


def test_a_filler_before_a_false_yes_is_not_the_whole_answer(small, endpoint):
    endpoint.script("actor", " Good question. Yes, we sell umbrellas here.")
    endpoint.always("actor", " What did you lose today?")
    reply = Stage(small, built_in("lost_bag")).say("Do you sell umbrellas?").text
    assert "not sure" in reply and "Yes" not in reply


def test_a_filler_or_an_echo_does_not_take_the_place_of_the_response(small, endpoint):
    endpoint.script("actor", " Your morning? That is a bad start to the day.")
    endpoint.always("actor", " What did you lose today?")
    reply = Stage(small, built_in("lost_bag")).say("I am having a terrible morning.")
    assert reply.text == "That is a bad start to the day. What did you lose today?"


def test_an_outage_in_the_second_step_keeps_the_response(small, endpoint):
    endpoint.script("actor", " I am very sorry about that mistake.")
    endpoint.always("actor", "")
    reply = Stage(small, shop(challenges=[])).say(HAPPENED)
    assert reply.text == "I am very sorry about that mistake. Can you tell me a little more?"
