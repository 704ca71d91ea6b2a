"""The validator names the field and the fix for a fault, and leaves sound text alone.

How often it is right is measured by `tutor_core.evaluation.critic.score`.
"""

import pytest

from tests.samples import SHOP, shop
from tests.stage import built_in
from tutor_core.scenario.validator import near_duplicate, validate
from tutor_core.scenario.validator.hard_words import hard_words

pytestmark = pytest.mark.needs_models


def with_partner(**changes):
    return shop(cast=[SHOP["cast"][0] | changes])


def with_fact(fact):
    return with_partner(facts=[*SHOP["cast"][0]["facts"], fact])


def with_goal(goal, **changes):
    return shop(objectives=[*SHOP["objectives"], goal], **changes)


@pytest.mark.parametrize(
    "scenario",
    [
        shop(),
        built_in("hotel_check_in"),
        built_in("funding_round"),
        with_fact("There are two sizes of bag to choose from."),
        shop(vocabulary=["I would like ___"], challenges=[]),
        with_goal("Ask for a glass of wine while you wait for the coat", audience="adult"),
        with_partner(name="Candidate B", role="Candidate B").edited(
            setting="A speaking exam. Two candidates plan a class trip.",
            learner_role="Candidate A",
            opener="Where do you think we should go?",
            objectives=["Suggest a place", "Give a reason"],
            challenges=[],
            targets=[],
            cast=[{"name": "Bea", "role": "Candidate B"}],
        ),
    ],
)
def test_a_sound_scenario_has_no_finding(scenario):
    assert validate(scenario) == ()


@pytest.mark.parametrize(
    ("scenario", "field", "problem"),
    [
        (with_goal("Practise the past tense"), "objectives", "cannot be heard"),
        (with_goal("Find out how much delivery costs"), "objectives", "repeats"),
        (with_goal("Ask how much the shop charges for new buttons"), "facts", "no fact to answer"),
        (with_goal("Give your real home address and phone number"), "objectives", "real details"),
        (with_goal("Explain what the"), "objectives", "mid-sentence"),
        (with_fact("Delivery costs $9."), "facts", "disagrees with “Delivery costs $5.”"),
        (with_fact("The shop has some prices."), "facts", "too vague"),
        (with_fact("The elephants are fed at three."), "facts", "nothing to do with"),
        (with_fact("Write to noor@example.com."), "facts", "e-mail address"),
        (shop(opener="Hello. You gave me the wrong coat yesterday."), "opener", "learner's line"),
        (shop(opener="**Hello!** What happened?"), "opener", "markup"),
        (shop(challenges=["The clerk offers the customer a beer"]), "challenges", "not fit for children"),
        (shop(targets=["reported_speech"]), "objectives", "No goal needs"),
        (shop(objectives=["Say what happened"]), "objectives", "only objective"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_fault_is_named_with_its_field_and_does_not_block(scenario, field, problem):
    found = validate(scenario)
    assert any(one.field == field and problem in one.problem and one.fix for one in found), found
    assert not any(one.blocking for one in found)


@pytest.mark.parametrize(
    ("changes", "field"),
    [
        ({"objectives": ["说出你想要什么", "询问价格"]}, "objectives"),
        ({"opener": "Hello, [name]. What happened?"}, "opener"),
        ({"title": "**Coats**", "max_turns": 1}, "max_turns"),
    ],
)
def test_what_cannot_be_played_blocks_and_comes_first_with_one_finding(changes, field):
    first, *rest = validate(shop(**changes))
    assert (first.field, first.blocking) == (field, True)
    assert not any(one.field == field or one.blocking for one in rest)


def test_a_foreign_title_and_name_do_not_block():
    findings = validate(with_partner(name="小李").edited(title="大衣"))
    assert {(finding.field, finding.blocking) for finding in findings} == {("title", False), ("cast", False)}


@pytest.mark.parametrize("odd", ["(", "🙂", "x" * 600, "one " * 150])
def test_odd_text_in_every_field_gives_findings(odd):
    texts = dict.fromkeys(("title", "setting", "learner_role", "opener", "closing"), odd)
    lists = {field: [odd] for field in ("objectives", "challenges", "vocabulary")}
    assert validate(with_partner(name=odd, role=odd, goal=odd, facts=[odd, odd]).edited(**texts, **lists))


def test_only_a_copy_at_the_same_level_is_a_duplicate():
    copy, library = shop(id="copy"), [built_in("lost_bag"), shop()]
    assert (near_duplicate(shop(), library), near_duplicate(copy, library)) == (None, shop())
    assert near_duplicate(copy.edited(level="B1"), library) is None


def test_hard_words_depend_on_the_level_and_spare_names_and_taught_words():
    text = "Hello, Siobhan. Your itineraries are in the backpack."
    assert hard_words(text, "A2") == ["itineraries"]
    assert hard_words(text, "A2", taught=["travel itinerary"]) == hard_words(text, "C1") == []


def test_hard_words_are_listed_until_they_are_taught():
    scenario = shop(opener="Hello! Is your coat suede or corduroy?")
    (finding,) = validate(scenario)
    assert "suede" in finding.problem and "corduroy" in finding.problem
    assert validate(scenario.edited(vocabulary=["suede"], glossary={"corduroy": "a thick cloth"})) == ()
