"""Drafting as a small model on llama.cpp does: a dialogue, line by line."""

import json

import pytest

from tutor_core.practice import engine
from tutor_core.practice.events import Attempt
from tutor_core.practice.scene import replay
from tutor_core.scenario import drafter
from tutor_core.scenario.draft import Brief

pytestmark = pytest.mark.needs_models

PEOPLE = {
    "place": "The counter of a dry cleaner",
    "wants": "A customer with the wrong coat",
    "asked": "A clerk",
}
COLLEAGUE = {"job": "A driver", "personality": "Kind and quiet", "secret": "The van is empty after lunch."}
LINES = {
    "Clerk: What happened": [" to my shop?", " to your coat?"],
    "Clerk: When did you": [" bring it here?"],
    "Clerk: Why do you": [" need it today?"],
    "Customer: I": [" got the wrong one yesterday.", " came here last week.", " have a party tonight."],
    "Customer: How much does": [" delivery cost?"],
    "Delivery costs $": ["5."],
    "Customer: When can I": [" collect the coat?"],
    "You can collect the coat": [" at 7 tomorrow."],
    "Clerk: You can": [" pay by card or in cash."],
    "Clerk: Hello! What": [" is wrong with the coat, sir?"],
    "Title:": [" The wrong coat"],
}
BRIEF = Brief(level="A2", targets=("past_simple",), topic="A dry cleaner")


@pytest.fixture
def small(endpoint, gateway_with, monkeypatch):
    monkeypatch.setenv("REHEARSE_PRESET", "llamacpp")
    left = {start: list(lines) for start, lines in LINES.items()}

    def go_on(body):
        if shape := body.get("response_format"):
            return json.dumps({"People": PEOPLE, "Colleague": COLLEAGUE}[shape["json_schema"]["name"]])
        lines = next(
            lines for start, lines in left.items() if body["messages"][-1]["content"].endswith(start)
        )
        return lines.pop(0) if len(lines) > 1 else lines[0]

    endpoint.always("drafter", go_on)
    return gateway_with()


def write(gateway, brief=BRIEF):
    return drafter.write(gateway, brief, [], lambda step, share: None)


def test_questions_become_objectives_and_answers_become_facts(small, endpoint):
    written = write(small)
    scenario = written.scenario
    assert (written.findings, scenario.id, scenario.partner.role) == ((), "the_wrong_coat", "A clerk")
    assert scenario.opener == "Hello! What happened to your coat?"
    assert scenario.guide("Say what happened to your coat").examples == ("I got the wrong one yesterday.",)
    assert "Ask how much delivery costs" in scenario.objectives
    assert scenario.partner.facts[0] == "Delivery costs $5."
    assert scenario.challenge_guides[scenario.challenges[0]].after == "Say what happened to your coat"
    assert len({str(body["messages"][:-1]) for body in endpoint.requests[1:]}) == 1


def test_one_field_is_written_again_with_its_instruction(small, endpoint):
    first = write(small).scenario
    again = drafter.rewrite(small, BRIEF, [], lambda step, share: None, first, {"opener": "More formal."})
    assert again == first.edited(opener="Hello! What is wrong with the coat, sir?")
    assert "More formal." in endpoint.requests[-1]["messages"][-2]["content"]


def test_a_cast_scene_has_people_with_parts_and_a_world_that_runs(small):
    written = write(small, BRIEF.model_copy(update={"characters": 2}))
    clerk, driver = written.scenario.cast
    assert (written.findings, driver.role) == ((), "A driver")
    assert clerk.facts and driver.facts
    attempt = engine.with_action(Attempt.open(written.scenario, "ana"), f"ask_{driver.name.lower()}")
    scene = replay(engine.with_answer(attempt, engine.answer(small, attempt)))
    assert ([*scene.told], scene.state["goodwill"]) == ([COLLEAGUE["secret"]], 1)
