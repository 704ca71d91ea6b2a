import sys

import pytest

from tests.speech.sound import WHISPER, AudioServer


@pytest.fixture(autouse=True)
def small_recogniser(home, monkeypatch):
    monkeypatch.setenv("REHEARSE_WHISPER_MODEL", WHISPER)


@pytest.fixture
def audio(home, monkeypatch):
    """An endpoint serves speech both ways. Ask for it before `workspace`."""
    server = AudioServer()
    monkeypatch.setenv("REHEARSE_AUDIO_BASE_URL", server.url)
    monkeypatch.setenv("REHEARSE_TRANSCRIPTION_MODEL", "whisper-1")
    monkeypatch.setenv("REHEARSE_VOICE_MODEL", "tts-1")
    yield server
    server.close()


@pytest.fixture
def remove_extra(monkeypatch):
    def remove():
        for name in ("faster_whisper", "ctranslate2", "av", "piper"):
            for module in (name, *(one for one in sys.modules if one.startswith(f"{name}."))):
                monkeypatch.setitem(sys.modules, module, None)

    return remove
