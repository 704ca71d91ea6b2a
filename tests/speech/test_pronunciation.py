"""Scores from the sound. How well they agree with raters is measured by `evaluation.fit_pronunciation`."""

import io
import json

import av
import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from studio.cli import main
from tests.speech.sound import COAT, noise, quiet, recording
from tutor_core.speech.audio import RATE, samples_of, wav_of
from tutor_core.speech.pronunciation.acoustics import LETTERS
from tutor_core.speech.pronunciation.alignment import align
from tutor_core.speech.pronunciation.scores import score

needs_models = pytest.mark.needs_models
APPOINTMENT = "My appointment is on the third of May, and I get ten percent off."


def of(text, *said):
    return score(samples_of(recording(*said)), text)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.text("ELO", min_size=1, max_size=4), min_size=1, max_size=4), st.integers(1, 3))
def test_each_word_is_found_where_it_was_said(words, length):
    frames = [
        (LETTERS.index(sign), place if at < 2 * len(word) - 1 else -1)
        for place, word in enumerate(words)
        for at, sign in enumerate("_".join(word) + "|")
        for _ in range(length)
    ]
    letters = np.full((len(frames), len(LETTERS)), -9, np.float32)
    letters[np.arange(len(frames)), [output for output, _ in frames]] = 0
    assert align(letters, words).words.tolist() == [place for _, place in frames]
    assert align(letters[: len("".join(words)) - 1], words) is None


@needs_models
def test_a_clear_line_has_no_unclear_word_and_a_wrong_word_stands_out():
    clear, slip = of(APPOINTMENT, APPOINTMENT), of("My coat is long and green.", COAT)
    assert clear.score > 8 and clear.unclear == []
    assert slip.unclear == ["green"] and slip.score < clear.score


@needs_models
def test_a_number_gets_no_score_and_does_not_spoil_its_neighbours():
    found = of("My appointment is on the 3rd of May – and I get 10% off.", APPOINTMENT)
    assert [one.word for one in found.words if one.score is None] == ["3rd", "–", "10%"]
    assert found.unclear == []


@needs_models
def test_long_pauses_lose_no_word():
    assert of(f"{COAT} Thank you very much.", COAT, 35.0, "Thank you very much.").unclear == []


@needs_models
def test_silence_noise_and_another_sentence_get_no_score():
    assert [score(sound, COAT) for sound in (quiet(2), noise(2), quiet(0))] == [None] * 3
    assert [of(text, COAT) for text in ("Where is the nearest station?", APPOINTMENT * 9, "", "42")] == [
        None
    ] * 4


def as_ogg(samples):
    with av.open(file := io.BytesIO(), "w", "ogg") as container:
        stream = container.add_stream("libopus", RATE, layout="mono")
        frame = av.AudioFrame.from_ndarray(samples[None], "flt", "mono")
        frame.sample_rate = RATE
        container.mux([*stream.encode(frame), *stream.encode()])
    return file.getvalue()


@needs_models
def test_the_command_prints_a_row_for_each_clip_and_names_a_bad_file(home):
    (folder := home / "clips").mkdir()
    (folder / "coat.ogg").write_bytes(as_ogg(samples_of(recording(COAT))))
    (folder / "none.wav").write_bytes(wav_of(quiet(1)))
    (folder / "list.m3u8").write_text("#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\ncoat.ogg\n")

    def run(*names):
        (folder / "rows.jsonl").write_text(
            "".join(json.dumps({"id": one, "file": one, "text": COAT}) + "\n" for one in names)
        )
        return CliRunner().invoke(main, ["pronounce", "clips/rows.jsonl", "--json"])

    coat, none = map(json.loads, run("coat.ogg", "none.wav").stdout.splitlines())
    assert (
        coat["id"] == "coat.ogg"
        and coat["score"] > 7
        and [one["word"] for one in coat["words"]] == COAT.split()
    )
    assert none["score"] is None and {one["score"] for one in none["words"]} == {None}
    failed = run("coat.ogg", "list.m3u8")
    assert (failed.exit_code, failed.stdout) == (1, "") and "list.m3u8: This is not" in failed.stderr
