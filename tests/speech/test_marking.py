"""Reports on spoken lines."""

from datetime import UTC

import pytest

from studio.parts import charts
from tests.samples import LONG_LINES
from tutor_core.assessment.corrections import check_by_rules
from tutor_core.assessment.evidence import Evidence, mark
from tutor_core.assessment.rubric import dimensions
from tutor_core.language.transcript import Speech, Turn
from tutor_core.records import now
from tutor_core.use_cases import learners
from tutor_core.use_cases.conversations import turns
from tutor_core.use_cases.reports import building

pytestmark = pytest.mark.needs_models

EASY = Speech(words=20, seconds=10, pauses=(0.4,))


def marked(*lines):
    return mark([Turn(speaker="learner", text=text, spoken=bool(how), speech=how) for text, how in lines], {})


def fluency(*speech):
    lines = marked(*zip(LONG_LINES, speech, strict=True))
    return dimensions(Evidence(level="B1", vocabulary=(), lines=lines, own=LONG_LINES, objectives=()))[2]


@pytest.mark.parametrize("text", ["I recieve it.", "Where is the resturant?", "My room. Is too noisy."])
def test_spelling_and_full_stops_count_only_in_writing(text):
    assert check_by_rules(text) and not check_by_rules(text, spoken=True)


def test_spoken_fragments_are_not_errors_but_grammar_is():
    assert not check_by_rules(
        "I called the landlord. Because the tap is leaking. And I need help.", spoken=True
    )
    assert [one.fix for one in check_by_rules("Is too noisy.", spoken=True)] == ["It is"]


def test_a_doubted_word_is_not_corrected():
    text = "I has an appointment."
    lines = marked(*((text, EASY.model_copy(update={"doubted": (word,)})) for word in ("has", "appointment")))
    assert [[one.quote for one in line.corrections] for line in lines] == [[], ["has"]]


def test_rate_pauses_and_their_length_each_lower_fluency():
    easy = fluency(EASY, EASY, EASY)
    assert easy.score == 100 and "120 words a minute, with 3 pauses in 60 words" in easy.observation
    for change, part in (({"seconds": 24}, 2), ({"pauses": (0.4,) * 10}, 3), ({"pauses": (3.0,)}, 4)):
        found = fluency(*[EASY.model_copy(update=change)] * 3)
        assert [at for at, one in enumerate(found.parts) if one.points < one.out_of] == [part]


def test_timing_weighs_as_much_as_was_spoken():
    brief = Speech(words=2, seconds=4)
    assert [part.out_of for part in fluency(None, None, brief).parts] == [70, 30]
    assert [part.out_of for part in fluency(None, None, EASY).parts] == [57, 25, 9, 6, 3]


def test_charts_tell_spoken_attempts_from_typed(workspace, talkative):
    learner = learners.first(workspace)
    for speech in (None, EASY):
        attempt = turns.start(workspace, learner, "wet_coat")
        for line in LONG_LINES:
            attempt = turns.answer(workspace, turns.say(workspace, attempt, line, speech))
        building.finish(workspace, turns.end(workspace, attempt))
    typed, spoken = results = learners.profile(workspace, learner).results
    assert (typed.speech_rate, spoken.speech_rate) == (None, 120)
    for figure in (
        charts.trend(results, UTC),
        charts.scores(results, UTC),
        charts.errors(results, "agreement", UTC),
    ):
        (series,) = [one for one in figure.data if one.name == "Spoken"]
        assert {*series.x} == {spoken.at.replace(tzinfo=None)}
    assert {one.name: sum(one.y) for one in charts.activity(results, 3, now()).data} == {
        "Typed": 1,
        "Spoken": 1,
    }
    assert charts.pace([spoken], UTC).data[0].y == (120,)
