"""With capable models, the actor starts beside the reader. Nothing of it shows until the line has been read."""

import threading

import pytest

from tests.readings import meaning
from tests.samples import HAPPENED
from tutor_core.practice.scene import replay
from tutor_core.settings import load_settings
from tutor_core.use_cases import learners
from tutor_core.use_cases.conversations import turns
from tutor_core.use_cases.workspace import Workspace

EARLY, LATE = "That was quick work by me.", "Let me put it another way."


@pytest.fixture
def play(talkative, configure, shop_file):
    configure(reader={"model": "reader"})

    def run(reading):
        written, shown = threading.Event(), []
        talkative.script("actor", lambda body: (written.set(), EARLY)[-1], LATE)
        talkative.script("reader", lambda body: reading(body) if written.wait(20) else "too late")
        with Workspace(load_settings()) as workspace:
            attempt = turns.start(workspace, learners.first(workspace), "wet_coat")
            attempt = turns.answer(
                workspace, turns.say(workspace, attempt, HAPPENED), lambda *said: shown.append(said[1])
            )
        return replay(attempt).lines[-1], " ".join(shown)

    return run


@pytest.mark.parametrize(
    ("met", "lead"), [(["Say what happened"], "Describe your coat"), ([], "Say what happened")]
)
def test_an_ordinary_line_takes_the_early_reply_with_the_real_readings_lead(play, talkative, met, lead):
    reply, shown = play(meaning(objectives=met))
    assert (EARLY in reply.text, EARLY in shown, reply.beat.subject) == (True, True, lead)


def test_a_line_that_needs_another_response_gets_a_new_reply(play):
    reply, shown = play(meaning("off_topic"))
    assert (LATE in reply.text, EARLY in shown) == (True, False)


def test_after_a_concern_no_word_of_the_character_is_shown(play):
    reply, shown = play(meaning(concern=True))
    assert (reply.beat.response, shown.strip()) == ("care", "")
