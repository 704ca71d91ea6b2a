"""An OpenAI-compatible audio endpoint in place of the local models."""

import pytest

from tests.conftest import KEY
from tests.speech.sound import COAT, recording
from tutor_core.errors import RehearseError
from tutor_core.settings import load_settings
from tutor_core.speech import engines, voices
from tutor_core.speech.audio import is_wav
from tutor_core.use_cases.admin import doctor
from tutor_core.use_cases.conversations import voice
from tutor_core.use_cases.workspace import Workspace


def transcribe(*parts):
    return engines.transcribe(load_settings(), recording(*parts))


def speak(text="Hello."):
    return engines.speak(load_settings(), text, voices.teacher("british").at(slow=True))


@pytest.mark.needs_models
def test_it_serves_both_ways_without_the_extra_and_never_gets_silence(audio, remove_extra):
    recording(COAT)
    remove_extra()
    heard = transcribe(COAT, 1.0, COAT)
    assert heard.text == COAT and len(heard.speech.pauses) == 1
    assert transcribe(3.0).trouble == "silence"
    (sent,) = audio.recordings
    assert (sent["model"], sent["language"], is_wav(sent["file"])) == (b"whisper-1", b"en", True)
    assert is_wav(speak())
    assert audio.spoken == [
        {"model": "tts-1", "voice": "nova", "input": "Hello.", "speed": 0.75, "response_format": "wav"}
    ]


def test_a_model_that_takes_instructions_is_told_the_accent(audio, monkeypatch):
    monkeypatch.setenv("REHEARSE_VOICE_MODEL", "gpt-4o-mini-tts")
    speak()
    assert "British" in audio.spoken[0]["instructions"]


def test_a_server_that_refuses_details_is_asked_for_plain_text(audio):
    audio.script.append((400, {"error": {"message": "unknown response_format"}}))
    assert transcribe(COAT).text == COAT
    assert [one["response_format"] for one in audio.recordings] == [b"verbose_json", b"json"]


def test_confidence_is_read_where_the_server_gives_it(audio):
    tokens = [{"token": token, "logprob": p} for token, p in (("My", 0), (" co", -1), ("at", -2), (".", 0))]
    audio.script += [
        (200, {"text": "My coat.", "words": [{"word": "coat", "probability": 0.2}, {"word": "My"}]}),
        (200, {"text": "My coat.", "logprobs": tokens}),
        (200, {"text": "My coat.", "segments": [{"avg_logprob": -1.8}]}),
    ]
    assert [transcribe(COAT).speech.doubted for _ in range(2)] == [("coat",), ("coat",)]
    assert transcribe(COAT).trouble == "unclear"


@pytest.mark.parametrize(
    ("status", "advice"),
    [
        (401, "REHEARSE_AUDIO_API_KEY"),
        (404, "does not serve"),
        (429, "busy"),
        (500, "failed"),
        (200, "is not"),
    ],
)
def test_a_failure_is_explained_without_the_key(audio, monkeypatch, status, advice):
    monkeypatch.setenv("REHEARSE_AUDIO_API_KEY", KEY)
    audio.script += [(status, {"error": {"message": f"Bad key {KEY}"}})] * 4
    for call in (speak, lambda: transcribe(COAT)):
        with pytest.raises(RehearseError, match=advice) as error:
            call()
        assert KEY not in str(error.value)


def test_the_chat_key_goes_only_to_the_chat_server(audio, endpoint, monkeypatch):
    speak()
    monkeypatch.setenv("OPENAI_BASE_URL", audio.url)
    monkeypatch.delenv("REHEARSE_AUDIO_BASE_URL")
    speak()
    assert audio.keys == ["Bearer none", f"Bearer {KEY}"]


@pytest.mark.needs_models
def test_the_checkup_tries_the_endpoint(audio):
    audio.script.append((404, {}))
    with Workspace(load_settings()) as workspace:
        checks = {check.name: check.ok for check in doctor.everything(workspace)}
    assert (checks["Speech to text"], checks["Text to speech"]) == (False, True)


def test_the_status_says_what_leaves_the_machine(monkeypatch):
    with Workspace(load_settings()) as workspace:
        assert [(part.works, part.sends) for part in voice.status(workspace)] == [(True, "")] * 2
        assert "GPL-3.0" in voice.status(workspace)[1].detail
    monkeypatch.setenv("REHEARSE_AUDIO_BASE_URL", "https://audio.example/v1")  # Only described, never called.
    monkeypatch.setenv("REHEARSE_TRANSCRIPTION_MODEL", "whisper-1")
    with Workspace(load_settings()) as workspace:
        assert "Recordings go to audio.example" in doctor.what_leaves(workspace)


def test_openais_current_model_is_given_a_list_of_languages(audio, monkeypatch):
    monkeypatch.setenv("REHEARSE_TRANSCRIPTION_MODEL", "gpt-transcribe")
    assert transcribe(COAT).text == COAT
    (sent,) = audio.recordings
    assert (sent["languages[]"], "language" in sent) == (b"en", False)
