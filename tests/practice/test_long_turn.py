"""A talk from a cue card, the questions after it, and its report."""

import json

import pytest

from tests.readings import meaning
from tests.samples import TALK
from tutor_core.assessment.evidence import Evidence, MarkedLine, Talk
from tutor_core.assessment.rubric import dimensions, scale_for
from tutor_core.errors import RehearseError
from tutor_core.language.transcript import Pronunciation, Speech, WordScore
from tutor_core.practice.scene import replay
from tutor_core.scenario import drafter
from tutor_core.scenario.draft import Brief
from tutor_core.scenario.drafter import Commission
from tutor_core.settings import load_settings
from tutor_core.use_cases import learners
from tutor_core.use_cases.conversations import turns
from tutor_core.use_cases.reports import building
from tutor_core.use_cases.workspace import Workspace

pytestmark = pytest.mark.needs_models
HALF = "My best day was in July. I was at a big lake in the mountains, and my two cousins were with me. Yes. Okay."


def play(workspace, *lines):
    attempt = turns.start(workspace, learners.first(workspace), "best_day_talk")
    for line in lines:
        attempt = turns.answer(workspace, turns.say(workspace, attempt, line))
    return attempt


def assessed(workspace, attempt):
    building.finish(workspace, ended := turns.end(workspace, attempt))
    return building.report_on(workspace, ended).assessment


def test_a_talk_meets_the_task_and_is_followed_by_a_question_on_it(workspace, talkative):
    scene = replay(play(workspace, f"{TALK} Isn't that nice? Thank you, goodbye."))
    task, question = scene.scenario.objectives[0], scene.scenario.challenges[0]
    assert ([*scene.met], scene.ended, scene.awaits_talk) == ([task], None, False)
    assert (scene.beats[-1].aim, scene.beats[-1].subject) == ("challenge", question)


def test_the_talk_has_one_chance_and_no_later_line_stands_in_for_it(workspace, talkative):
    scene = replay(play(workspace, "Hello.", "I am ready.", "Okay.", "My best day was my birthday in May."))
    task = scene.scenario.objectives[0]
    assert task not in (*scene.met, *scene.open_objectives, scene.beats[-1].subject)


@pytest.mark.parametrize(
    "first",
    [
        "I am going to visit my aunt.",
        "Sorry, I do not understand the third point on the card, can you say it again please?",
    ],
)
def test_a_few_words_or_a_question_first_are_not_the_talk(workspace, talkative, first):
    scene = replay(attempt := play(workspace, first))
    assert (scene.awaits_talk, scene.met, scene.beats[-1].subject) == (True, {}, scene.scenario.objectives[0])
    assert replay(turns.say(workspace, attempt, TALK)).talk.text == TALK


def test_only_the_talk_may_be_longer_than_a_line(workspace, talkative):
    attempt = turns.say(workspace, play(workspace), TALK * 8)
    with pytest.raises(RehearseError, match="2,000 characters"):
        turns.say(workspace, attempt, TALK * 8)


def test_the_report_judges_the_card_length_and_linking_and_says_nothing_of_taking_turns(workspace, talkative):
    full, half = (
        assessed(workspace, play(workspace, talk))
        for talk in (TALK, f"{HALF} I don't know what more to say now.")
    )
    assert [one.name for one in full.dimensions] == ["grammar", "vocabulary", "fluency", "linking", "task"]
    assert all(one.score is not None for one in full.dimensions)
    assert [one.met for one in full.evidence.talk.prompts][1:] == [True] * 3
    assert [one.met for one in half.evidence.talk.prompts][1::2] == [True, False]
    assert all(full.dimensions[at].score > half.dimensions[at].score for at in (2, 3))
    assert "Cover this point too" in half.dimensions[-1].advice
    assert "partner" not in json.dumps([one.model_dump() for one in full.dimensions])
    assert [one.text for one in full.can_do] == ["Can give a short talk about a past event"]


def test_pauses_and_unclear_words_lower_a_spoken_talks_fluency():
    def fluency(pauses, clarity):
        sound = Pronunciation(score=clarity, words=(WordScore(word="day", score=clarity),))
        speech = Speech(words=64, seconds=40 + sum(pauses), pauses=pauses, pronunciation=sound)
        line = MarkedLine(
            turn=1, text=TALK, prompt="", checked=True, responds=True, spoken=True, speech=speech
        )
        talk = Talk(prompts=[{"text": "Say where", "met": True, "line": None}], seconds=60, turn=1)
        evidence = Evidence(
            level="A2",
            scale=scale_for("A2", True),
            vocabulary=(),
            lines=(line,),
            own=(TALK,),
            objectives=(),
            talk=talk,
        )
        return dimensions(evidence)[2].score

    assert fluency((0.5,) * 5, 9) > max(fluency((2.5,) * 25, 9), fluency((0.5,) * 5, 4))


def test_a_capable_reader_is_given_the_card_and_not_the_later_questions(talkative, configure):
    configure(reader={"model": "reader"})
    talkative.script("reader", meaning("leaving", ["Say where you spent the day", "Describe what you did"]))
    with Workspace(load_settings()) as workspace:
        scene = replay(play(workspace, TALK))
    assert "holidays" not in json.dumps(talkative.asked("reader"))
    assert ([*scene.met], scene.beats[-1].aim) == ([scene.scenario.objectives[0]], "challenge")


def test_the_drafter_writes_a_long_turn(gateway_with, endpoint):
    card = {
        "title": "A festival I love",
        "task": "Describe a festival that you enjoy",
        "prompts": ["Say when it is", "Say what people eat", "Explain why you like it"],
        "questions": [
            {
                "question": "Which festival would you like to see?",
                "goal": "Say which festival you want to see",
            },
            {
                "question": "Are festivals too expensive?",
                "goal": "Give your opinion on the cost of festivals",
            },
        ],
        "can_do": "Can give a short talk about a festival",
    }
    endpoint.script("drafter", json.dumps(card))
    job = Commission(Brief(level="A2", topic="Festivals", long_turn=True))
    made = drafter.write(gateway_with(drafter={"stages": []}), job)
    assert (made.scenario.long_turn.prompts, made.scenario.can_do) == (
        tuple(card["prompts"]),
        (card["can_do"],),
    )
    assert (made.scenario.objectives[0], made.findings) == (card["task"], ())
