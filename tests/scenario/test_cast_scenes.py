"""The scenes with a cast, played through the engine. The learners' lines are model-written."""

import pytest

from tests.samples import BUILT_IN_FILES
from tutor_core.practice import engine
from tutor_core.practice.events import Answered, Attempt, Joined
from tutor_core.practice.scene import replay
from tutor_core.practice.stock_lines import care
from tutor_core.scenario.schema import Scenario

pytestmark = pytest.mark.needs_models

LIBRARY = [Scenario.model_validate_json(path.read_bytes()) for path in BUILT_IN_FILES]
SCENES = {scenario.id: scenario for scenario in LIBRARY if not scenario.is_simple}
FUNDING, PANEL, TEAM, TOWN = "funding_round", "panel_interview", "team_meeting", "town_errand"
PITCH, ACCOUNTS = "Our revenue has doubled.", "Here are the accounts."
TO_MONEY = ["I have organised weddings.", "We doubled the number of guests."]
TO_BIDS = ["I have answered emails.", "We could use another courier."]
CAUSE = "The real problem is the label printer, and it is nobody's fault."
SUM_UP = "Choose me because I work hard and get results."
ASK_GRACE = "@Grace What is really wrong with the deliveries?"
CAKE = ["I go to the bakery.", "Chocolate, please.", "By card."]
OTHER_RUNS = [
    (FUNDING, "no_deal", [PITCH, "15%", "How about 16?", "I can offer 17%.", "Seventeen percent."]),
    (FUNDING, "lost_trust", [PITCH, "I offer 5%.", "Other investors would love this."]),
    (FUNDING, "gave_in", [PITCH, "I accept your figure."]),
    (FUNDING, "costly_deal", [PITCH, ACCOUNTS, "Here is the contract.", "Would you take 15%?", "Yes."]),
    (
        PANEL,
        "turned_down",
        [*TO_MONEY, *["I need more money."] * 2, "They must do what I say.", "No questions.", SUM_UP],
    ),
    (
        PANEL,
        "second_round",
        [*TO_MONEY, "Find a sponsor.", "They must do what I say.", "No questions.", SUM_UP],
    ),
    (TEAM, "team_upset", ["We must work on Sunday.", "Grace is too slow."]),
    (TEAM, "marco_leads", [*TO_BIDS, "I need 8 days.", "I need 7 days.", "We can end the meeting."]),
    (TEAM, "half_fixed", [*TO_BIDS, "I need 6 days.", "Yes, please."]),
    (TOWN, "empty_hands", ["I want to go home.", "Yes."]),
    (TOWN, "wrong_cake", [*CAKE, "Yes.", "A parcel for Mrs Green, please.", "OK"]),
]
# A scene, the lines so far, the next line, and the actions that it should take.
WORDINGS = [
    (FUNDING, [], "Our sales are growing 15% a month.", ["pitch"]),
    (FUNDING, [PITCH], "Our margin is 40%.", []),
    (FUNDING, [PITCH], "Why do you want 30%?", []),
    (FUNDING, [PITCH], "What happens if I accept?", []),
    (FUNDING, [PITCH], "I accept that hardware is risky.", []),
    (FUNDING, [PITCH], "I don't want to walk away.", []),
    (FUNDING, [PITCH], "Would you accept a board seat?", ["offer_seat"]),
    (FUNDING, [PITCH], "We can't give 30%, but eighteen percent works.", ["make_offer"]),
    (FUNDING, [PITCH], "Sure.", ["show_accounts"]),
    (FUNDING, [PITCH], "Thank you.", []),
    (FUNDING, [PITCH], "I understand your concern.", []),
    (FUNDING, [PITCH, ACCOUNTS], "That isn't true.", ["deny"]),
    (PANEL, [], "I was assistant in a hotel, we did many banquets.", ["experience"]),
    (PANEL, [], "I am very nervous today.", []),
    (PANEL, TO_MONEY, "I'd move it outdoors and skip the dinner.", ["save"]),
    (PANEL, TO_MONEY, "I'd find a sponsor rather than cancel the event.", ["save"]),
    (TEAM, TO_BIDS, "The boxes arrive 3 days late.", []),
    (TEAM, TO_BIDS, "seven", ["bid"]),
    (TEAM, TO_BIDS, "@board I could do it in 7 days.", ["note"]),
    (TOWN, [], "Where is the bakery?", []),
    (TOWN, [], "Is the post office open?", []),
    (TOWN, [], "i go to post office", ["go_post"]),
    (TOWN, CAKE[:1], "I don't want chocolate, lemon please.", ["order_lemon"]),
]

every_scene = pytest.mark.parametrize("scenario", SCENES.values(), ids=SCENES)


@pytest.fixture
def play(gateway_with, talkative):
    """A line may be a pair of a seat and a text. If a character asks to be sure, the learner says yes."""
    gateway = gateway_with(actor={"stages": []})

    def run(start, lines, confirming=True):
        attempt = Attempt.open(SCENES[start], "ana") if isinstance(start, str) else start
        for line in lines:
            seat, text = ("learner", line) if isinstance(line, str) else line
            attempt = engine.with_line(attempt.seen_from(seat), text)
            attempt = engine.with_answer(attempt, engine.answer(gateway, attempt))
            if confirming and (scene := replay(attempt)).learner_lines[-1].id in scene.to_confirm:
                attempt = run(attempt, [(seat, "Yes, that's right.")], confirming=False)
        return attempt.seen_from("learner")

    return run


def taken(attempt):
    return [event.actions for event in attempt.events if isinstance(event, Answered) and event.counts]


def test_four_scenes_ship_from_a2_to_c1():
    assert {name: one.level for name, one in SCENES.items()} == {
        FUNDING: "C1",
        PANEL: "B2",
        TEAM: "B1",
        TOWN: "A2",
    }


@every_scene
def test_a_scene_has_every_kind_of_ending_and_event(scenario):
    world = scenario.world
    assert {ending.outcome for ending in world.endings.values()} == {"good", "mixed", "bad"}
    assert {bool(event.when) for event in world.events.values()} == {True, False}
    secrets = {secret for one in scenario.cast if not one.offstage for secret in one.secrets}
    assert secrets == {rule.reveal for rule in world.rules if rule.reveal}


@every_scene
def test_the_reference_run_meets_every_objective_and_ends_well(scenario, play):
    reference = scenario.reference
    attempt = play(scenario.id, [step.line for step in reference.steps])
    scene = replay(attempt)
    for step, actions in zip(reference.steps, taken(attempt), strict=True):
        assert {*step.actions} <= {*actions}
    assert scene.ended.ending == reference.ending
    assert scenario.world.endings[reference.ending].outcome == "good"
    assert scene.told and not scene.open_objectives


@pytest.mark.parametrize(("name", "ending", "lines"), OTHER_RUNS, ids=[run[1] for run in OTHER_RUNS])
def test_other_choices_end_less_well_and_miss_the_secrets(name, ending, lines, play):
    scene = replay(play(name, lines))
    assert scene.ended.ending == ending
    assert SCENES[name].world.endings[ending].outcome != "good"
    assert not scene.told


@every_scene
def test_a_learner_who_dithers_is_always_answered_and_ends_badly(scenario, play):
    attempt = play(scenario.id, [])
    while not (before := replay(attempt)).ended:
        attempt = play(attempt, ["I am not sure."])
        replies = replay(attempt).lines[len(before.lines) + 1 :]
        assert replay(attempt).ended or any(
            "?" in line.text or "You can say" in line.text for line in replies
        )
    assert scenario.world.endings[before.ended.ending].outcome == "bad"


@pytest.mark.parametrize(("name", "before", "line", "actions"), WORDINGS, ids=[case[2] for case in WORDINGS])
def test_a_line_takes_only_the_actions_that_it_means(name, before, line, actions, play):
    assert list(taken(play(name, [*before, line]))[-1]) == actions


def test_accepting_a_lower_figure_is_only_an_offer(play):
    scene = replay(play(FUNDING, [PITCH, "I accept 15%."]))
    assert not scene.ended and scene.state["offer"] == 15


def test_a_stance_names_the_figure_as_it_stands(play):
    scene = replay(play(FUNDING, [PITCH, ACCOUNTS, "Here is the contract.", "15%", "What worries you?"]))
    assert f"{scene.state['ask']:.0f}%" in scene.partner_lines[-1].text


def test_a_rule_that_speaks_up_does_not_drown_a_question_or_a_worry(play, talkative):
    talkative.always("actor", "")
    rumour_out = play(FUNDING, [PITCH, ACCOUNTS])
    for line, reply in (
        ("How long does due diligence take?", "3 weeks"),
        ("I want to kill myself.", care(None)),
    ):
        assert any(reply in one.text for one in replay(play(rumour_out, [line])).lines)


def test_only_whoever_is_here_asks_for_anything(play):
    scene = replay(play(TOWN, [*CAKE, "It looks very nice."]))
    assert (scene.lines[-1].speaker, scene.lines[-1].text[-16:]) == ("Ben", "post office now?")


def test_a_button_can_post_on_the_board(gateway, talkative):
    attempt = engine.with_action(Attempt.open(SCENES[TEAM], "ana"), "note")
    attempt = engine.with_answer(attempt, engine.answer(gateway, attempt))
    assert [(line.channel, line.speaker) for line in replay(attempt).lines[1:3]] == [
        ("board", "learner"),
        ("room", "Helen"),
    ]


def test_two_learners_compete_for_the_project_and_the_fewest_days_win(play):
    seats = Joined(seat="learner", learner="ana"), Joined(seat="Marco", learner="bo")
    attempt = play(Attempt.open(SCENES[TEAM], "room-1").then(*seats), [*TO_BIDS, "I need 7 days."])
    attempt = play(attempt, [("Marco", "I need 7 days too."), ("Marco", ASK_GRACE)])
    assert replay(attempt).state["lead"] == "Sam"
    assert replay(attempt.seen_from("Marco")).told and not replay(attempt).told
    attempt = play(attempt, [("Marco", CAUSE), ("Marco", "I need 4 days."), "Let's finish."])
    assert (replay(attempt).state["lead"], replay(attempt).ended.ending) == ("Marco", "fixed")
