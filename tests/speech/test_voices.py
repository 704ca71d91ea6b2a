"""What is said aloud, and in which voice."""

import io
import wave

import pytest

from tests.speech.sound import COAT
from tutor_core.language.words import words
from tutor_core.settings import load_settings
from tutor_core.speech import engines, voices
from tutor_core.speech.spoken_form import aloud

pytestmark = pytest.mark.needs_models


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("*smiles* **Welcome!**", ["Welcome!"]),
        ("Hello. (looks up) [sighs] How are you? *waves*", ["Hello.", "How are you?"]),
        ("Well *laughs loudly* that is *very* kind 😀 :smile:.", ["Well that is very kind."]),
        ("*Breakfast* is free.", ["Breakfast is free."]),
        ("See [our menu](http://127.0.0.1/menu) at www.example.com.", ["See our menu at."]),
        ("It is $1, £12.50 or €2 million.", ["It is 1 dollar, 12 pounds 50 or 2 million euros."]),
        ("Come at 7:00, 9:05 am or 10:30.", ["Come at 7 o'clock, 9 oh 5 am or 10 30."]),
        ("Say [[ hˈɛloʊ ]] to Dr. Li <b>now</b>.", ["Say h lo to Dr. Li now."]),
        ("你好 ...", []),
    ],
)
def test_only_words_are_spoken(text, expected):
    assert aloud(text) == expected


def test_a_sentence_without_end_is_spoken_in_pieces():
    pieces = aloud("and so on " * 150)
    assert max(map(len, pieces)) <= 301 and " ".join(pieces).split() == ("and so on " * 150).split()


@pytest.mark.parametrize("accent", ["american", "british"])
def test_the_largest_cast_has_no_two_voices_alike(accent):
    given = voices.cast({f"Mr {letter}": "A guest" for letter in "ABCDEFGHIJ"}, accent)
    assert len({(voice.model, voice.pitch) for voice in given.values()}) == 10
    assert {voice.model.split("/")[1] for voice in given.values()} == {
        "en_US" if accent == "american" else "en_GB"
    }


def test_a_title_a_name_or_a_role_chooses_the_register():
    given = voices.cast(
        {"Yuki": "A clerk", "Omar": "Her boss", "Ms Li": "", "Jo": "Your brother"}, "american"
    )
    assert [given[name].model for name in ("Omar", "Ms Li", "Jo")] == [
        voices.JOHN,
        voices.LJSPEECH,
        voices.JOHN,
    ]


def test_a_lower_or_slower_voice_is_still_understood():
    def seconds(wav):
        with wave.open(io.BytesIO(wav)) as file:
            return file.getnframes() / file.getframerate()

    settings, plain, line = load_settings(), voices.teacher("american"), f"{COAT} I left it here on Monday."
    usual, lower, slower = (
        engines.speak(settings, line, voice)
        for voice in (plain, plain.model_copy(update={"pitch": 0.9}), plain.at(slow=True))
    )
    assert seconds(slower) > 1.1 * seconds(usual)
    for wav in (lower, slower):
        assert len({*words(engines.transcribe(settings, wav).text)} & {*words(line)}) >= 9
