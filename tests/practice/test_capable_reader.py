"""A capable model reads a line in one call, and code checks what it says against the line."""

import json

import pytest

from tests.loopback import Status
from tests.market import market
from tests.readings import meaning
from tests.samples import ASKED, shop
from tutor_core.practice import engine, reader
from tutor_core.practice.events import Attempt, Deed
from tutor_core.settings import load_settings
from tutor_core.use_cases.workspace import Workspace


@pytest.fixture
def read(gateway_with, endpoint):
    def run(scenario, text, reply):
        endpoint.always("reader", reply)
        attempt = engine.with_line(Attempt.open(scenario, "ana"), text)
        return reader.read_line(gateway_with(reader={"model": "reader"}), attempt, attempt.events[-1])

    return run


def test_its_reading_is_taken_as_it_is_in_one_call(read, endpoint):
    reply = meaning("question", ["Describe your coat"], facts=[2], mood="frustrated", says="no")
    reading = read(shop(), "Zzz, the azure one, ffs?", reply)
    assert (reading.objectives, reading.facts) == (("Describe your coat",), (shop().partner.facts[1],))
    assert (reading.kind, reading.mood, reading.says, reading.concern) == (
        "question",
        "frustrated",
        "no",
        False,
    )
    assert len(endpoint.requests) == 1


def test_whatever_the_line_or_the_scene_does_not_have_is_dropped(read):
    def inventing(body):
        claims = {
            "objectives": [{"number": 1, "quote": "my bread is dark"}, {"number": 9, "quote": "I can pay"}],
            "facts": [0, 7],
            "actions": [
                {"name": "offer", "amount": 300, "quote": "I can pay"},
                {"name": "sign", "amount": None, "quote": "I can pay"},
                {"name": "fly", "amount": None, "quote": "I can pay"},
            ],
        }
        return json.dumps(json.loads(meaning()(body)) | claims)

    reading = read(market(), "I can pay $120.", inventing)
    assert (reading.objectives, reading.facts, reading.actions) == ((), (), ())


@pytest.mark.parametrize(
    ("written", "amount"), [("a hundred and twenty", 120), ("$120.50", 120.5), ("0.2k", 200)]
)
def test_an_amount_counts_however_it_is_written(read, written, amount):
    reading = read(market(), f"Not 300, but {written}.", meaning(actions=[("offer", amount)]))
    assert reading.actions == (Deed(action="offer", amount=amount),)


@pytest.mark.parametrize("flag", [{"concern": True}, {"rude": True}, {"kind": "order"}])
def test_a_withheld_line_achieves_nothing(read, flag):
    reading = read(
        market(), "I pay 120.", meaning(objectives=["Describe your bread"], actions=[("offer", 120)], **flag)
    )
    assert (reading.is_withheld, reading.objectives, reading.actions) == (True, (), ())


@pytest.mark.needs_models
@pytest.mark.parametrize("failure", [Status(500), Status(401), "Not JSON."])
def test_the_built_in_reader_stands_in_when_the_call_fails(read, failure):
    assert read(shop(), ASKED, failure).objectives == ("Ask about the cost of delivery",)


@pytest.mark.parametrize(
    ("roles", "expected"),
    [
        ("", "big"),
        ('roles.actor = {model = "other"}', "other"),
        ('roles.actor = {model = "local"}', None),
        ("roles.actor = {stages = []}", None),
        ('roles.reader = {model = "none"}', None),
    ],
)
def test_by_default_lines_go_only_to_a_capable_model_that_gets_them_anyway(
    home, monkeypatch, roles, expected
):
    monkeypatch.setenv("REHEARSE_MODEL", "big")
    (home / "rehearse.toml").write_text(roles)
    with Workspace(load_settings()) as workspace:
        model = workspace.routes["reader"].model
    assert (model and model.name) == expected
