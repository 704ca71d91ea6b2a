"""Recordings to text, with the real recogniser."""

import io
import json
import shutil
import wave

import numpy as np
import pytest
from click.testing import CliRunner

from studio.cli import main
from tests.samples import LONG_LINES
from tests.speech.sound import COAT, WHISPER, noise, quiet, recording, said
from tutor_core.downloads import DownloadFailed
from tutor_core.errors import RehearseError
from tutor_core.jobs import no_progress
from tutor_core.language.transcript import Speech
from tutor_core.language.words import words
from tutor_core.settings import load_settings
from tutor_core.speech import engines, whisper_files
from tutor_core.speech.audio import RATE, TooLong, samples_of, wav_of
from tutor_core.speech.hearing import Heard, Recognised, hear, speech_for
from tutor_core.speech.timing import stretches

pytestmark = pytest.mark.needs_models


def transcribe(wav):
    return engines.transcribe(load_settings(), wav)


def test_speech_is_transcribed_and_its_pause_is_measured():
    heard = transcribe(recording(COAT, 1.5, "It has four big buttons."))
    assert words(heard.text)[:6] == words(COAT) and heard.trouble is None
    assert heard.speech.words == 11
    assert heard.speech.pauses == pytest.approx([1.6], abs=0.3)
    spoken = (len(said(COAT)) + len(said("It has four big buttons."))) / RATE
    assert heard.speech.seconds == pytest.approx(spoken + 1.5, abs=0.4)


@pytest.mark.parametrize("extra", [True, False])
def test_silence_and_noise_hold_no_speech_and_a_pause_splits_it(extra, remove_extra):
    talk = samples_of(recording("Thank you.", 1.0, "Thank you."))
    if not extra:
        remove_extra()
    assert [stretches(one) for one in (quiet(3), noise(3), quiet(0))] == [[], [], []]
    first, second = stretches(talk)
    assert second[0] - first[1] == pytest.approx(1.1, abs=0.3)


@pytest.mark.parametrize(
    ("found", "trouble"),
    [
        (Recognised(text=COAT, confidence=-0.4), None),
        (Recognised(text=COAT, confidence=-1.4), "unclear"),
        (Recognised(text="Xiaoming.", confidence=-0.4), None),
        (Recognised(text="Rio de Janeiro."), None),
        (Recognised(text="Mi abrigo es azul y muy largo."), "unclear"),
        (Recognised(text=" ".join(LONG_LINES * 4)), None),
        (Recognised(text="Thank you. " * 20), "unclear"),
        (Recognised(text="我的外套是蓝色的"), "unclear"),
        (Recognised(text=" [Music] (coughs) ♪ ..."), "silence"),
    ],
)
def test_a_poor_transcript_is_not_trusted(found, trouble):
    assert hear(said(COAT), lambda samples: found).trouble == trouble


def test_a_fixed_transcript_keeps_its_timing_and_a_retyped_one_does_not():
    heard = Heard(
        text="My goat is long and glue.", speech=Speech(words=6, seconds=3, doubted=("goat", "long"))
    )
    assert speech_for(heard, COAT) == Speech(words=6, seconds=3, doubted=("long",))
    assert speech_for(heard, "No, thanks.") is None
    assert speech_for(heard, "How much does delivery cost?") is None
    assert speech_for(heard, f"{heard.text} I also want to say that I need it back before tomorrow.") is None


def test_other_rates_and_channels_are_converted():
    buffer = io.BytesIO()
    with wave.open(buffer, "wb") as file:
        file.setparams((2, 2, 3 * RATE, 0, "NONE", ""))
        file.writeframes((np.repeat(said(COAT), 6) * 30000).astype("<i2").tobytes())
    assert words(transcribe(buffer.getvalue()).text) == words(COAT)


@pytest.mark.parametrize("rate", [RATE, 8000])
def test_two_minutes_is_the_limit(rate):
    assert len(samples_of(wav_of(np.zeros(120 * rate, np.float32), rate))) == 120 * RATE
    with pytest.raises(TooLong, match="two minutes"):
        samples_of(wav_of(np.zeros(121 * rate, np.float32), rate))


@pytest.mark.parametrize("data", [b"", b"hello", b"RIFF\0\0\0\0WAVE", wav_of(quiet(1))[:30]])
def test_what_is_not_sound_is_refused(data):
    with pytest.raises(RehearseError, match="not a WAV"):
        samples_of(data)


def test_a_folder_or_a_repository_in_ctranslate2_form_is_used_as_it_is(monkeypatch, tmp_path):
    source = whisper_files.obtain(WHISPER, no_progress)
    assert (
        whisper_files.obtain(str(source), no_progress) == whisper_files.obtain("tiny", no_progress) == source
    )

    def fetch(repo, file, on_bytes):
        if not (source / file).exists():
            raise DownloadFailed(file, OSError())
        (tmp_path / "ready").mkdir(exist_ok=True)
        return shutil.copyfile(source / file, tmp_path / "ready" / file)

    monkeypatch.setattr(whisper_files, "fetch", fetch)
    monkeypatch.setattr(whisper_files, "model_folder", lambda repo: tmp_path / "ready")
    monkeypatch.setenv("REHEARSE_WHISPER_MODEL", "school/ready")
    assert words(transcribe(recording(COAT)).text) == words(COAT)
    assert whisper_files.on_disk("school/ready") == tmp_path / "ready"


def test_a_wrong_or_damaged_model_is_named(monkeypatch, home):
    def refusal(name):
        monkeypatch.setenv("REHEARSE_WHISPER_MODEL", name)
        with pytest.raises(RehearseError, match="REHEARSE_WHISPER_MODEL") as error:
            transcribe(recording(COAT))
        return str(error.value)

    assert "no speech model" in refusal("not a model")
    assert "holds no model.bin" in refusal(str(home))
    shutil.copy(whisper_files.obtain(WHISPER, no_progress) / "tokenizer.json", home)
    (home / "model.bin").write_bytes(b"")
    assert "does not load" in refusal(str(home))


def test_the_command_prints_a_row_for_each_file(home):
    (home / "talk.wav").write_bytes(recording(COAT))
    (home / "none.wav").write_bytes(recording(3.0))
    (home / "bad.wav").write_text("text")
    done = CliRunner().invoke(main, ["transcribe", "none.wav", "talk.wav", "--json"])
    assert [words(json.loads(row)["text"]) for row in done.stdout.splitlines()] == [[], words(COAT)]
    failed = CliRunner().invoke(main, ["transcribe", "talk.wav", "bad.wav"])
    assert (failed.exit_code, failed.stdout) == (1, "") and "bad.wav: This is not a WAV" in failed.stderr


def test_without_the_extra_the_commands_say_how_to_get_it(home, remove_extra):
    (home / "none.wav").write_bytes(wav_of(quiet(1)))
    remove_extra()
    failed, doctor = (
        CliRunner().invoke(main, ["transcribe", "none.wav"]),
        CliRunner().invoke(main, ["doctor"]),
    )
    assert failed.exit_code == 1 and "rehearse-studio[voice]" in failed.stderr
    assert doctor.exit_code == 0 and "Speech to text: Off" in doctor.stdout


def test_a_sentence_after_a_long_silence_is_heard_and_the_silence_is_measured():
    heard = transcribe(recording(COAT, 35.0, "It has four big buttons."))
    assert {"coat", "buttons"} <= {*words(heard.text)}
    assert heard.speech.pauses == pytest.approx([35.1], abs=0.4)
