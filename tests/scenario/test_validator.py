"""The validator passes sound scenarios, and names the field and the fix for faulty ones."""

import pytest

from tests.scenario.planted_faults import DEVELOPMENT, FRESH, LIBRARY, planted
from tests.scenario.sound_scenarios import SHORTEST, SOUND
from tutor_core.language.skills import catalogue
from tutor_core.scenario.validator import (
    draws_out,
    fact_problem,
    hard_words,
    near_duplicate,
    objective_problem,
    opener_problem,
    validate,
)

pytestmark = pytest.mark.needs_models

SHOES = SOUND["shoes"]


def with_partner(scenario, **changes):
    return scenario.edited(cast=[scenario.partner.model_dump() | changes])


def caught(fault):
    scenario, field = planted(*fault)
    return field in {finding.field for finding in validate(scenario, LIBRARY)}


@pytest.mark.parametrize("scenario", [*LIBRARY, *SOUND.values()], ids=lambda scenario: scenario.id)
def test_sound_scenario_passes(scenario):
    assert validate(scenario, LIBRARY) == ()


@pytest.mark.parametrize("faults", [DEVELOPMENT, FRESH], ids=["development", "fresh"])
def test_nine_in_ten_planted_faults_are_found_on_the_right_field(faults):
    missed = [fault for fault in faults if not caught(fault)]
    assert len(missed) <= len(faults) / 10, missed
    assert {kind for kind, *_ in faults} == {fault[0] for fault in faults if fault not in missed}


def test_only_an_unplayable_scene_is_blocked():
    for fault in DEVELOPMENT + FRESH:
        kind, _, field, _ = fault
        unplayable = (kind in ("language", "placeholder") and field != "vocabulary") or field == "max_turns"
        assert any(finding.blocking for finding in validate(planted(*fault)[0])) == unplayable, fault


def test_foreign_title_and_name_do_not_block():
    findings = validate(with_partner(SHOES, name="小李").edited(title="买鞋"))
    assert {(finding.field, finding.blocking) for finding in findings} == {("title", False), ("cast", False)}


def test_untranslated_field_gets_one_finding():
    (finding,) = validate(SHOES.edited(objectives=["说出你想要什么", "询问价格"]))
    assert (finding.field, finding.blocking) == ("objectives", True)


def test_blocking_findings_come_first():
    findings = validate(SHOES.edited(title="**Shoes**", max_turns=1))
    assert [finding.field for finding in findings] == ["max_turns", "title"]


@pytest.mark.parametrize("odd", ["123", "(", "🙂", "a+b [", "\\", "x" * 600, "one " * 150, "twenty hundred"])
def test_odd_text_in_every_field_gives_findings(odd):
    texts = dict.fromkeys(("title", "setting", "learner_role", "opener", "closing"), odd)
    lists = {field: [odd] for field in ("objectives", "challenges", "vocabulary")}
    scenario = with_partner(SHOES, name=odd, role=odd, goal=odd, facts=[odd, odd]).edited(**texts, **lists)
    assert validate(scenario, LIBRARY)


def test_empty_items_are_problems():
    assert objective_problem("") and fact_problem(" ") and opener_problem("", "", "", "")


def test_shortest_scenario_is_only_a_duplicate():
    assert validate(SHORTEST) == ()
    (finding,) = validate(SHORTEST, LIBRARY)
    assert finding.field == "setting"
    assert "Left on the bus" in finding.problem


def test_duplicates_depend_on_id_level_and_wording():
    copy = SHOES.edited(id="copy")
    assert near_duplicate(SHOES, [SHOES]) is None
    assert near_duplicate(copy, [*LIBRARY, SHOES]) == SHOES
    assert near_duplicate(copy.edited(level="A2"), [SHOES]) == SHOES
    assert near_duplicate(copy.edited(level="B1"), [SHOES]) is None
    assert near_duplicate(SHORTEST.edited(level="B1"), LIBRARY) is None


def test_hard_words_depend_on_the_level_and_spare_names_and_taught_words():
    text = "Hello, Siobhan. Your itineraries are in the backpack."
    assert hard_words(text, "A2") == ["itineraries"]
    assert hard_words(text, "A2", taught=["travel itinerary"]) == []
    assert hard_words(text, "C1") == []


def test_hard_words_are_listed_until_they_are_taught():
    scenario = SHOES.edited(opener="Hello! Do you want suede or corduroy?")
    (finding,) = validate(scenario)
    assert "suede" in finding.problem and "corduroy" in finding.problem
    assert validate(scenario.edited(vocabulary=["suede"], glossary={"corduroy": "a thick cloth"})) == ()


@pytest.mark.parametrize("skill", catalogue())
def test_catalogue_objectives_are_sound_and_draw_out_their_skill(skill):
    for objective in catalogue()[skill].objectives:
        assert draws_out(skill, objective) and not objective_problem(objective), objective
    assert draws_out(skill, "Say hello") == (not catalogue()[skill].situation)


@pytest.mark.parametrize(
    ("skill", "objective"),
    [
        ("past_simple", "Say what you need"),
        ("past_simple", "Practise the past simple to say what happened"),
        ("present_perfect", "Say what you have in your bag"),
        ("conditionals", "Ask if the shop is open"),
        ("comparatives", "Ask the waiter for water"),
    ],
)
def test_lookalike_objective_does_not_draw_out_the_skill(skill, objective):
    assert not draws_out(skill, objective)


@pytest.mark.parametrize(
    "objective",
    ["Check in", "Get a refund", "Make a complaint", "Take a message", "Politely decline the offer"],
)
def test_things_done_by_talking_are_objectives(objective):
    assert objective_problem(objective) is None


@pytest.mark.parametrize(
    "fact", ["Dogs are welcome.", "The lift is broken.", "Tickets: $5 each", "I love jazz."]
)
def test_short_facts_can_be_concrete(fact):
    assert fact_problem(fact) is None


@pytest.mark.parametrize(
    "opener",
    [
        "Tickets, please.",
        "Can I have your name?",
        "I'm Sam. I need to see your ticket.",
        "Hi, Sam here. What's up?",
    ],
)
def test_staff_can_open_in_many_ways(opener):
    assert opener_problem(opener, "A passenger", "A clerk", "Sam") is None


def test_whose_line_it_is_depends_on_the_roles():
    line = "I'd like a table for two."
    assert opener_problem(line, "A customer", "A waiter", "Sam")
    assert opener_problem(line, "A waiter", "A customer", "Sam") is None


def test_made_up_details_are_not_personal_data():
    assert (
        validate(SHOES.edited(objectives=[*SHOES.objectives, "Make up your address for the shoe order"]))
        == ()
    )
