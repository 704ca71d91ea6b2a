"""The practice page in process, with and without voice."""

import json

import pytest

from studio.parts import listening, session
from tests.samples import HAPPENED, LONG_LINES, SHOP
from tests.studio.test_pages import on_loopback, opened, ran, settled, shown  # noqa: F401
from tutor_core.language.transcript import Speech
from tutor_core.use_cases import learners
from tutor_core.use_cases.conversations import turns
from tutor_core.use_cases.reports import building

pytestmark = pytest.mark.needs_models


@pytest.fixture
def practice(talkative, shop_file, on_loopback):  # noqa: F811
    def start(*said, **preferences):
        workspace = session.workspace()
        learner = learners.update(workspace, learners.first(workspace), **preferences)
        attempt = turns.start(workspace, learner, "wet_coat")
        for text, speech in said:
            building.finish(workspace, turns.answer(workspace, turns.say(workspace, attempt, text, speech)))
        return settled(opened(attempt=attempt.id))

    return start


def sent_to_player(app):
    sent = [json.loads(element.proto.json) for element in app.get("bidi_component")]
    return [data for data in sent if "playback" in data]


def test_without_the_extra_text_works_and_the_page_says_how_to_get_voice(practice, remove_extra):
    remove_extra()
    app = practice(replies="listening")
    assert not app.chat_input[0].proto.accept_audio
    assert SHOP["opener"] in shown(app) and "rehearse-studio[voice]" in shown(app)
    app = settled(ran(app.chat_input[0].set_value(HAPPENED)))
    assert "I understand, thank you." in shown(app)


def test_without_https_there_is_no_microphone_and_the_page_says_why(practice, monkeypatch):
    secure = [
        "https://school.example/practice",
        "http://localhost:8501",
        "http://127.0.0.1",
        "http://[::1]:8501",
    ]
    assert all(map(listening.is_secure, secure))
    monkeypatch.setattr(type(listening.st.context), "url", "http://school.example/practice")
    app = practice()
    assert not app.chat_input[0].proto.accept_audio and listening.INSECURE in shown(app)


def test_a_hidden_line_is_read_once_and_can_be_replayed_slower_or_shown(audio, practice):
    app = settled(practice(replies="listening"))
    assert " ".join(audio.texts) == SHOP["opener"] and "worried" not in shown(app)
    assert sum("wav" in data for data in sent_to_player(app)) == 3
    ran(next(one for one in app.toggle if one.label == "Slower speech").set_value(True))
    settled(ran(next(one for one in app.button if "/again/" in (one.key or "")).click()))
    assert [body["speed"] for body in audio.spoken] == [1.0] * 3 + [0.75] * 3
    assert SHOP["opener"] in shown(
        ran(next(one for one in app.button if one.label == "Show the words").click())
    )


def test_the_words_come_back_when_the_sound_fails(audio, practice):
    audio.script.append((404, {}))
    app = settled(practice(replies="listening"))
    assert SHOP["opener"] in shown(app) and "does not serve tts-1" in sent_to_player(app)[0]["note"]


def test_glossary_words_and_corrections_can_be_heard_but_doubted_words_are_not_corrected(audio, practice):
    doubted = Speech(words=4, seconds=2, doubted=("have",))
    app = practice(("I has an appointment.", None), ("She have a coat.", doubted), coach_notes="panel")
    buttons = [one.key for one in app.button if "hear/" in (one.key or "")]
    for key in buttons:
        app = settled(ran(app.button(key).click()))
    assert audio.texts == [*SHOP["vocabulary"], "I have an appointment."]


@pytest.mark.parametrize("speech", [None, Speech(words=20, seconds=10)])
def test_progress_charts_the_pace_of_a_learner_who_has_spoken(practice, speech):
    practice(*((line, speech) for line in LONG_LINES))
    workspace = session.workspace()
    turns.end(workspace, turns.unfinished(workspace, learners.first(workspace))[0])
    drawn = [chart.proto.spec for chart in opened("progress").get("plotly_chart")]
    assert any("120 words a minute" in spec for spec in drawn) == bool(speech)
