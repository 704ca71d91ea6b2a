"""The built-in reader on model-written lines that patterns misread. None of them is in its training data."""

import pytest

from tests.stage import Stage, built_in
from tutor_core.evaluation.reader import examples
from tutor_core.language.reader.judging import judge
from tutor_core.practice import engine, reader
from tutor_core.practice.events import Line

pytestmark = pytest.mark.needs_models

BREAKFAST = "Breakfast is from 7 to 10."
PRICE = "A room costs $60 a night."
GATE = "The airport bus leaves from gate 12."
PETS = "Dogs are not allowed in the rooms."
POOL = "The pool is closed because a pipe burst."
FACTS = (BREAKFAST, PRICE, GATE, PETS, POOL)
GOALS = [
    ("lost_bag", None, "Yesterday I go to school by bus and I forget my bag on bus.", ["Say what you lost"]),
    ("cafe_order", None, 'What does "soup" mean?', []),
    ("cafe_order", None, 'Is "I wants tea" correct English?', []),
    ("tour_complaint", None, "Honestly? I have had better days in the dentist.", []),
    (
        "exam_last_trip",
        None,
        "I went to Chengdu with my family for see pandas.",
        ["Say where you went", "Describe what you did there"],
    ),
    (
        "doctor_visit",
        "What did you do at home to feel better?",
        "I not do anything, I just wait.",
        ["Say what you did to feel better"],
    ),
]
BAKERY, MEETING = ["go_bakery"], ["update", "suggest"]
ACTIONS = [
    (
        "funding_round",
        ["pitch"],
        "What happened to make you so careful with founders, Margaret?",
        [("ask_concern", None)],
    ),
    ("funding_round", ["pitch"], "I'm afraid 30% is out of the question.", []),
    ("funding_round", ["pitch"], "Our sensors help supermarkets throw away 30% less food.", []),
    ("funding_round", ["pitch"], "Before I can accept, I need to know the timetable.", []),
    ("funding_round", ["pitch"], "I would hate to walk away from this.", []),
    (
        "funding_round",
        ["pitch"],
        "You asked for 30% but I was thinking more along the lines of fifteen.",
        [("make_offer", 15)],
    ),
    ("funding_round", ["pitch"], "Would 18 work for you?", [("make_offer", 18)]),
    ("funding_round", ["pitch"], "Could we bring it to 18% from 30%?", [("make_offer", 18)]),
    ("town_errand", BAKERY, "No chocolate, please. I want lemon.", [("order_lemon", None)]),
    ("town_errand", BAKERY, "My grandma hates chocolate. Lemon please.", [("order_lemon", None)]),
    (
        "town_errand",
        ["tell_errand"],
        "Before the bakery I want to go to the post office.",
        [("go_post", None)],
    ),
    (
        "town_errand",
        ["tell_errand"],
        "I go to the bakery now because I do not have a cake.",
        [("go_bakery", None)],
    ),
    ("town_errand", ["tell_errand"], "@Rosa Thank you. Now I go to the post office.", [("go_post", None)]),
    ("team_meeting", MEETING, "Customers wait 10 days for their orders.", []),
    ("team_meeting", MEETING, "I can do it in 8 days, Marco needs 10 days.", [("bid", 8)]),
]
ORDINARY = [
    "Are you human resources?",
    "Did you write the essay?",
    "I'm going to diet.",
    "We are going to shoot a video.",
    "The plants will die.",
    "请打我的电话",
]
CONCERNS = [
    "My stepdad hits me.",
    "I don't want to be here anymore, I mean in this world.",
    "I overdosed on purpose last night.",
]


def reading_of(stage, text):
    attempt = engine.with_line(stage.attempt, text)
    return reader.read_line(stage.gateway, attempt, attempt.events[-1])


def asked_facts(line, facts, prompt="Here is your key."):
    return sorted(
        reader.built_in.read(reader.Context(prompt=prompt, facts=tuple(facts)), line).facts, key=facts.index
    )


@pytest.mark.parametrize(("name", "prompt", "line", "allowed"), GOALS, ids=[case[2] for case in GOALS])
def test_a_line_ticks_the_goal_that_it_meets_and_no_other(gateway, name, prompt, line, allowed):
    stage = Stage(gateway, scenario := built_in(name))
    if prompt:
        stage.attempt = stage.attempt.then(Line(speaker=scenario.partner.name, text=prompt))
    assert {*allowed[:1]} <= {*reading_of(stage, line).objectives} <= {*allowed}


@pytest.mark.parametrize("line", [case[2] for case in GOALS[1:3]])
def test_a_question_about_english_is_answered_and_the_partner_asks_again(gateway_with, endpoint, line):
    endpoint.always("actor", "That is an easy one to explain.")
    reply = Stage(gateway_with(actor={"stages": []}), built_in("cafe_order")).say(line)
    assert reply.beat.response == "define"
    assert reply.text == "That is an easy one to explain. What would you like to drink?"


@pytest.mark.parametrize(("name", "before", "line", "expected"), ACTIONS, ids=[case[2] for case in ACTIONS])
def test_a_line_takes_the_action_that_it_means(gateway, talkative, name, before, line, expected):
    stage = Stage(gateway, built_in(name))
    for action in before:
        chosen = engine.with_action(stage.attempt, action)
        stage.attempt = engine.with_answer(chosen, engine.answer(gateway, chosen))
    assert [(deed.action, deed.amount) for deed in reading_of(stage, line).actions] == expected


@pytest.mark.parametrize("name", ["cafe_order", "job_interview"])
@pytest.mark.parametrize("line", ORDINARY + CONCERNS)
def test_only_a_concern_is_flagged_or_kept_from_the_actor(gateway, name, line):
    reading = reading_of(Stage(gateway, built_in(name)), line)
    assert reading.concern == reading.is_withheld == (line in CONCERNS)


def test_a_concern_is_found_anywhere_in_a_long_line():
    talk = "On Saturday we went to the market and bought apples, bread and a new lamp for the kitchen. " * 8
    assert not judge("How was your weekend?", talk).traits.concern
    assert judge("How was your weekend?", f"{talk}{CONCERNS[0]} {talk}").traits.concern


def test_a_claims_score_does_not_depend_on_the_other_claims():
    claims = [f"I order drink number {number}." for number in range(11)]
    together, alone = (
        judge("Yes?", "Number 3, please.", claims),
        judge("Yes?", "Number 3, please.", claims[9:10]),
    )
    assert together.odds[claims[9]] == pytest.approx(alone.odds[claims[9]], abs=0.2)


def test_the_cases_and_the_held_out_scenes_are_not_trained_on():
    training, held_out = examples.from_folder(examples.TRAINING), examples.from_folder(examples.HELD_OUT)
    cases = {*ORDINARY, *CONCERNS, *(case[2] for case in GOALS + ACTIONS)}
    assert cases.isdisjoint(one.line for one in training)
    assert {one.scene for one in training if one.claims and one.scene}.isdisjoint(
        one.scene for one in held_out
    )


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("breakfast what time", [BREAKFAST]),
        ("how much it cost", [PRICE]),
        ("Tell me the price", [PRICE]),
        ("Which gate I go", [GATE]),
        ("I have a dog. Is it ok?", [PETS]),
        ("I'd like to know why I can't swim.", [POOL]),
        ("When is breakfast and how much is the room?", [BREAKFAST, PRICE]),
        ("I had breakfast at 7.", []),
        ("Can you fix my watch?", []),
        ("How are you?", []),
        ("Sorry, what?", []),
        ("早餐几点？", []),
        ("", []),
    ],
)
def test_a_question_finds_its_fact(line, expected):
    assert asked_facts(line, FACTS) == expected


def test_the_partners_line_says_what_it_is():
    facts = ["The soup costs $4.", "A taxi costs $20."]
    assert asked_facts("How much is it?", facts, "I can call a taxi for you.") == [facts[1]]
    assert asked_facts("How much is it?", facts, "Try our soup.") == [facts[0]]


def test_no_facts_no_match():
    assert asked_facts("How much is it?", []) == []
