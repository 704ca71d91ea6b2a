"""Drafting line by line, as a small model on llama.cpp does."""

import pytest

from tutor_core.scenario import drafter
from tutor_core.scenario.draft import Brief

LINES = {
    "Learner: A": [" customer who got the wrong coat"],
    "Partner: A": [" patient clerk"],
    "Place:": [" The counter of a dry cleaner.\nThe learner"],
    "must: Say": [" which coat is yours"],
    "must: Say what happened": [" to practise the past tense", " yesterday"],
    "must: Say what you did": [" with your ticket"],
    "must: Ask": [" about the cost of delivery"],
    "knows:": [" Delivery costs $5.", " The shop closes at 7.", " Cleaning a coat takes 2 days."],
    "problem:": [" Another customer took the coat home", " The computer is not working"],
    "first: Hello": ['! What is wrong with the coat? I can help."', ", sir. Is the coat all right?"],
    "Title:": [" The wrong coat"],
}
BRIEF = Brief(level="A2", targets=("past_simple",), topic="A dry cleaner")


@pytest.fixture
def small(endpoint, gateway_with, monkeypatch):
    monkeypatch.setenv("REHEARSE_PRESET", "llamacpp")
    left = {start: list(lines) for start, lines in LINES.items()}

    def go_on(body):
        lines = next(
            lines for start, lines in left.items() if body["messages"][-1]["content"].endswith(start)
        )
        return lines.pop(0) if len(lines) > 1 else lines[0]

    endpoint.always("drafter", go_on)
    return gateway_with()


def test_each_line_is_checked_as_it_comes_and_the_prompt_only_grows(small, endpoint):
    written = drafter.write(small, BRIEF, [], lambda step, share: None)
    scenario = written.scenario
    assert (written.findings, scenario.id, scenario.partner.role) == ((), "the_wrong_coat", "A patient clerk")
    assert "Say what happened yesterday" in scenario.objectives
    assert scenario.partner.facts[0] == "Delivery costs $5."
    assert scenario.opener == "Hello! What is wrong with the coat?"
    assert "delivery" in scenario.vocabulary
    assert len({str(body["messages"][:-1]) for body in endpoint.requests}) == 1


def test_one_field_is_written_again_with_its_instruction(small, endpoint):
    first = drafter.write(small, BRIEF, [], lambda step, share: None).scenario
    again = drafter.rewrite(small, BRIEF, [], lambda step, share: None, first, {"opener": "More formal."})
    assert again == first.edited(opener="Hello, sir. Is the coat all right?")
    assert "More formal." in endpoint.requests[-1]["messages"][-2]["content"]
