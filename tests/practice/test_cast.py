"""Several characters and a world, through the engine."""

import itertools
import json
import random
import threading

import pytest

from tests.loopback import Stream
from tests.market import MARKET, SECRETS, market
from tests.samples import FRESH_REPLIES, WRITTEN_CUE
from tutor_core.errors import RehearseError
from tutor_core.language.transcript import LEARNER
from tutor_core.practice import engine
from tutor_core.practice.debrief import debrief
from tutor_core.practice.events import ROOM, Attempt, Joined, Line
from tutor_core.practice.scene import replay
from tutor_core.scenario.schema import Scenario
from tutor_core.scenario.validator import validate
from tutor_core.settings import load_settings
from tutor_core.use_cases.workspace import Workspace

pytestmark = pytest.mark.needs_models


def said(gateway, attempt, text):
    attempt = engine.with_line(attempt, text)
    return engine.with_answer(attempt, engine.answer(gateway, attempt))


def replies(attempt):
    scene = replay(attempt)
    return [line for line in scene.lines if line.reply_to == scene.learner_lines[-1].id]


def prompts_of(endpoint, name):
    return [json.dumps(body["messages"]) for body in endpoint.asked(name)]


def told_apart():
    """Each character is played by a model of their name, so that the endpoint knows whose prompt it got."""
    return market().edited(cast=[one | {"model": one["name"]} for one in MARKET["cast"]])


def shared():
    return Attempt.open(told_apart(), f"{ROOM}1").then(
        Joined(seat=LEARNER, learner="a"), Joined(seat="Cleo", learner="b")
    )


@pytest.fixture(params=[[], ["improvise"]], ids=["small", "capable"])
def any_gateway(request, configure, talkative, home):
    configure(actor={"stages": request.param})
    fresh = itertools.cycle(FRESH_REPLIES)
    with (home / "rehearse.toml").open("a") as toml:
        for name in SECRETS:
            toml.write(f'\n[models.{name}]\nmodel = "{name}"\nbase_url = "{talkative.url}"')
            talkative.always(name, lambda body: WRITTEN_CUE if "response_format" in body else next(fresh))
    with Workspace(load_settings()) as workspace:
        yield workspace.gateway


def test_whoever_is_asked_alone_answers_and_the_turn_returns(any_gateway):
    attempt = said(any_gateway, Attempt.open(market(), "a"), "Ben, when do the gates open?")
    attempt = said(any_gateway, attempt, 'Anna, only you please: what does "deposit" mean?')
    assert [line.speaker for line in replies(attempt)] == ["Anna"]
    assert not engine.waiting(attempt)


def test_a_private_figure_is_in_none_of_anothers_prompts(any_gateway, talkative):
    attempt = said(any_gateway, Attempt.open(told_apart(), "a"), "@Anna My limit is 731.")
    assert [(line.speaker, line.channel) for line in replies(attempt)] == [("Anna", "private")]
    for text in ("Ben, what is my limit?", "Ben, my bread is dark and has seeds on top."):
        attempt = said(any_gateway, attempt, text)
    assert "731" in prompts_of(talkative, "Anna")[0]
    assert prompts_of(talkative, "Ben")
    assert "731" not in "".join(prompts_of(talkative, "Ben"))


def test_code_accepts_an_offer_whatever_the_model_would_say(gateway, endpoint):
    endpoint.always("actor", "I accept, it is a deal.")
    low = said(gateway, Attempt.open(market(), "a"), "I can pay $60 a week.")
    assert (replies(low)[0].move, replay(low).state["stall"]) == ("refuse", "")
    high = said(gateway, low, "I can't pay $300, but $120 is possible.")
    assert (replies(high)[0].move, replay(high).state["rent"]) == ("accept", 120)
    assert replay(said(gateway, said(gateway, high, "Good, let's sign."), "Yes.")).ended.ending == "signed"


def test_the_scenarios_rule_settles_competing_claims(gateway, talkative):
    attempt = said(gateway, shared(), "I offer $150.")
    attempt = said(gateway, attempt.seen_from("Cleo"), "I offer $130.")
    assert replay(attempt).state["stall"] == "Sam"
    assert replay(said(gateway, attempt, "Then I offer $160.")).state["stall"] == "Cleo"


def test_a_message_for_someone_who_is_not_there_is_not_said_aloud():
    with pytest.raises(RehearseError, match="@Anna"):
        engine.with_line(Attempt.open(market(), "a"), "@Dov my limit is 731")


def test_two_speakers_are_written_at_once_each_by_their_own_model(gateway_with, endpoint, home):
    both = threading.Barrier(2)

    def together(body):
        both.wait(20)
        return Stream(["That sounds good to me."])

    gateway_with(actor={"stages": ["improvise"]})
    toml = home / "rehearse.toml"
    routes = toml.read_text()
    cast = [one | ({"model": "gruff"} if one["name"] == "Ben" else {}) for one in MARKET["cast"]]
    toml.write_text(f'{routes}\n[models.gruff]\nmodel = "gruff"\nbase_url = "{endpoint.url}"')
    endpoint.always("actor", together)
    endpoint.always("gruff", together)
    with Workspace(load_settings()) as workspace:
        attempt = said(
            workspace.gateway, Attempt.open(market().edited(cast=cast), "a"), "Ben, I bake bread every night."
        )
    assert [(line.speaker, line.fallback) for line in replies(attempt)] == [("Ben", False), ("Anna", False)]
    assert len(endpoint.asked("gruff")) == 1


@pytest.mark.parametrize(
    ("ending", "problem"),
    [("profit > 3", "no variable called"), ("demand > 160", "Nothing leads to")],
)
def test_the_validator_finds_unknown_variables_and_endings_out_of_reach(ending, problem):
    world = MARKET["world"] | {
        "events": {},
        "endings": {"odd": {"outcome": "bad", "when": [ending], "text": "It is over."}},
    }
    assert any(
        problem in finding.problem for finding in validate(market().edited(world=world, reference=None), [])
    )


def test_a_rule_is_never_run_as_code():
    world = MARKET["world"] | {"rules": [{"when": ["__import__('os').getcwd()"]}]}
    with pytest.raises(ValueError, match="not a condition"):
        Scenario.model_validate(MARKET | {"world": world})


@pytest.mark.parametrize("seed", range(6))
def test_nothing_private_leaks_and_replay_gives_the_same_state(any_gateway, talkative, seed):
    chance, attempt, allowed = random.Random(seed), shared(), {}
    openings = [
        "I bake dark bread",
        "Ben, I like this market",
        "Anna, I need a stall",
        "I offer $90",
        "Give me advice",
    ]
    for turn in range(20):
        seat = chance.choice([LEARNER, "Cleo"])
        to = chance.choice(["", "", "Anna", "Ben", "board", "Cleo" if seat == LEARNER else "Sam"])
        marker = f"zebra{chr(97 + turn)}x"
        if replay(attempt).ended or not replay(attempt).classmates:
            break
        attempt = said(
            any_gateway,
            attempt.seen_from(seat),
            f"{f'@{to}' if to else ''} {chance.choice(openings)}, {marker}.",
        )
        assert sum(line.speaker in SECRETS for line in replies(attempt)) <= 2
        if to not in ("", "board"):
            allowed[marker] = {seat, LEARNER if to == "Sam" else to}

    told = {
        who
        for line in attempt.events
        if isinstance(line, Line) and line.text == SECRETS["Ben"]
        for who in line.audience
    }
    allowed |= {secret: {name} for name, secret in SECRETS.items()} | {SECRETS["Ben"]: {"Ben", *told}}
    seen = {name: "".join(prompts_of(talkative, name)) for name in ("Anna", "Ben")}
    stored = Attempt.model_validate_json(attempt.model_dump_json())
    for seat in (LEARNER, "Cleo"):
        scene = replay(attempt.seen_from(seat))
        assert scene == replay(stored.seen_from(seat))
        assert all(
            line.speaker == "narrator" and not line.seat
            for line in scene.lines
            if line.channel == "board" and not line.by_learner
        )
        found = debrief(attempt.seen_from(seat))
        seen[seat] = str(scene.lines) + (found.model_dump_json() if found.still_playing else "")
    assert not prompts_of(talkative, "Dov") + prompts_of(talkative, "Cleo")
    assert seen["Anna"]
    for text, people in allowed.items():
        assert {who for who in seen if text in seen[who]} <= people, text
