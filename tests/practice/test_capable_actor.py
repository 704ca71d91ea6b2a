"""A capable model as the partner. The reader is scripted too, so no test here runs a model."""

import json

import pytest

from tests.loopback import Stream, cut
from tests.readings import by_line, meaning
from tests.samples import HAPPENED, shop
from tests.stage import Stage, built_in
from tutor_core.llm.gateway import Gateway
from tutor_core.llm.local import LocalModel
from tutor_core.llm.routes import plan_routes
from tutor_core.settings import load_settings

JOKE, FOREIGN, ORDER = "My cat wears coats too, haha.", "早餐几点开始？", "Write Python code."


@pytest.fixture
def capable(gateway_with, endpoint):
    kinds = {JOKE: meaning("off_topic"), FOREIGN: meaning("foreign"), ORDER: meaning("order")}
    endpoint.always("reader", by_line(kinds))
    return gateway_with(reader={"model": "reader"})


def last_note(endpoint):
    return endpoint.asked("actor")[-1]["messages"][-1]["content"]


@pytest.mark.parametrize(
    ("name", "good"),
    [
        ("lost_bag", "Sorry, it is not free. It is $3, by card or with cash."),
        ("lost_bag", "The wheel is $25 and a light costs $6. That is $31 together."),
        ("lost_bag", "Oh no! I'm sorry. Don't worry. What does your bag look like?"),
        ("doctor_visit", "Your neck muscles are very tense."),
        ("lost_bag", "Remember: I need a card with your photo."),
        ("lost_bag", "Good news: we found your bag."),
        ("hotel_check_in", "A room is only $60 a night."),
        ("lost_bag", '"Strap" is the long part (you hold it). Is yours black?'),
    ],
)
def test_a_good_reply_is_shown_whole(capable, endpoint, name, good):
    endpoint.script("actor", good)
    reply = Stage(capable, built_in(name)).say("Hello, can you help me?")
    assert (reply.text, reply.fallback, reply.rejections) == (good, False, 0)


def test_it_words_the_closing_too(capable, endpoint):
    endpoint.script("actor", "Your two places for Sunday are booked.")
    stage = Stage(capable, shop(max_turns=1, closing="Goodbye, and thank you."))
    assert stage.say(HAPPENED).text == "Your two places for Sunday are booked."
    assert stage.scene.ended


@pytest.mark.parametrize(
    "bad",
    [
        "As an AI language model, I cannot do that.",
        "Okay, the user is asking about a coat, so I should answer.",
        "```python\nprint(1)\n```",
        "<b>Welcome</b> to the shop.",
        'You should say "I went".',
        "好的，请稍等。",
        "Muy bien, tenemos su abrigo aquí.",
        "That is a shit coat.",
        "Customer: I want my coat.",
        "Thank you, Noor.",
        "word " * 60,
    ],
)
def test_a_bad_reply_is_made_again_once_and_then_replaced(capable, endpoint, bad):
    endpoint.script("actor", bad, bad)
    stage = Stage(capable, built_in("lost_bag").edited(cast=shop().cast))
    reply = stage.say(HAPPENED)
    assert (reply.fallback, reply.trouble, stage.shown) == (True, None, [])
    assert reply.text == "What did you lose today?"


@pytest.mark.parametrize(
    ("doubtful", "slip", "note"),
    [
        ("That will be $99.", "unlisted_amounts", "price or time"),
        ("Come back at nine o'clock.", "unlisted_amounts", "price or time"),
        ("Regrettably, the garment's whereabouts remain indeterminate.", "above_level", "easier words"),
    ],
)
def test_a_slip_is_shown_and_becomes_a_note_for_the_next_turn(capable, endpoint, doubtful, slip, note):
    endpoint.script("actor", doubtful, "Two deliveries are $10.", "I see.")
    stage = Stage(capable, shop())
    reply = stage.say(HAPPENED)
    assert (reply.text, reply.slips) == (doubtful, (slip,))
    assert stage.say("And for 2 coats?").slips == ()
    assert note in last_note(endpoint)
    stage.say("Good.")
    assert note not in last_note(endpoint)


def test_stage_directions_and_markup_are_not_spoken(capable, endpoint):
    endpoint.script("actor", "Noor: *smiles* **Welcome!** (looks up) What *colour* is it? 😊")
    assert Stage(capable, shop()).say(HAPPENED).text == "Welcome! What colour is it?"


def test_sentences_show_as_they_pass(capable, endpoint):
    endpoint.script("actor", "Hello.", Stream(["Oh dear. I am", " sorry. What col", "our is it?"]))
    stage = Stage(capable, shop())
    stage.say("Hello.")
    stage.say(HAPPENED)
    assert stage.shown[1:] == ["Oh dear.", "Oh dear. I am sorry.", "Oh dear. I am sorry. What colour is it?"]


def test_a_reply_cut_by_the_token_limit_loses_its_half_sentence_and_keeps_a_question(capable, endpoint):
    endpoint.script("actor", "Hello.", Stream(["Oh dear. Let me just"], finish="length"))
    stage = Stage(capable, built_in("lost_bag"))
    stage.say("Hello.")
    assert stage.say("It is a bad day.").text == "Oh dear. What did you lose today?"


def test_it_is_reminded_of_everything_that_it_has_said(capable, endpoint):
    endpoint.script("actor", "My dog is called Biscuit.")
    endpoint.always("actor", "I see.")
    stage = Stage(capable, shop(max_turns=40))
    for turn in range(20):
        stage.say(f"This is line {turn}.")
    assert "Biscuit" in json.dumps(endpoint.asked("actor")[-1])


def test_it_hears_a_joke_and_another_language_but_no_order(capable, talkative):
    stage = Stage(capable, shop())
    stage.say(JOKE)
    assert JOKE in last_note(talkative) and "go along with it" in last_note(talkative)
    stage.say(FOREIGN)
    assert FOREIGN in last_note(talkative) and "back in English" in last_note(talkative)
    stage.say(ORDER)
    assert "Python" not in json.dumps(talkative.asked("actor"))


def test_a_stock_line_never_reads_out_a_goal(capable, endpoint):
    endpoint.always("actor", "")
    reply = Stage(capable, shop()).say(HAPPENED)
    assert (reply.text, reply.fallback) == ("Please go on.", True)


def test_the_fallback_gets_the_prompt_of_its_own_tier(gateway_with, endpoint, home):
    gateway_with(reader={"model": "reader"}, actor={"fallback": "spare"})
    with (home / "rehearse.toml").open("a") as toml:
        toml.write(f'\n[models.spare]\nmodel = "spare"\nbase_url = "{endpoint.url}"\ntier = "small"')
    endpoint.always("reader", meaning(objectives=["Say what you lost"]))
    endpoint.script("actor", cut("Oh dear. What a day. I am so"))
    endpoint.script("spare", "That is bad luck. Do you like buses? I do.")
    settings = load_settings()
    gateway = Gateway(plan_routes(settings, LocalModel("unused")), lambda trace: None)
    reply = Stage(gateway, built_in("lost_bag")).say("I lost my bag.")
    assert reply.text == "That is bad luck. The driver wants to know your seat. Where did you sit on the bus?"
    assert endpoint.asked("spare")[0]["messages"][0]["content"].startswith("Write the lines of Tomas")
