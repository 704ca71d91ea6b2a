"""What becomes of a spoken line's sound and scores."""

from datetime import timedelta

import pytest

from tests.conftest import settle
from tests.sample_school import files_with, me, profile
from tests.speech.sound import COAT, quiet, recording
from tutor_core.errors import RehearseError
from tutor_core.language.transcript import Pronunciation, Speech, WordScore
from tutor_core.records import now
from tutor_core.school.homework import Rule
from tutor_core.speech.audio import wav_of
from tutor_core.use_cases import attempts, learners
from tutor_core.use_cases.classes import assignments, privacy
from tutor_core.use_cases.classes.assignments import Task
from tutor_core.use_cases.conversations import notebook, pronunciation, turns, voice
from tutor_core.use_cases.permissions import Forbidden
from tutor_core.use_cases.reports import building

pytestmark = pytest.mark.needs_models
WAV_IN_BASE64 = "UklGR"


def spoken(seen):
    attempt = turns.start(seen, me(seen), "wet_coat")
    voice.hear_in_background(seen, attempt, recording(COAT), False)
    settle(seen)
    return turns.end(seen, attempts.latest(seen, attempt))


def played(workspace, text, unclear):
    scores = tuple(
        WordScore(word=word, score=3 if word.strip(".") in unclear else 10) for word in text.split()
    )
    speech = Speech(words=len(scores), seconds=3, pronunciation=Pronunciation(score=7, words=scores))
    attempt = turns.say(
        workspace, turns.start(workspace, learners.first(workspace), "wet_coat"), text, speech
    )
    building.finish(workspace, ended := turns.end(workspace, attempt))
    return building.report_on(workspace, ended)


def test_sound_is_kept_only_where_the_teacher_asked_and_goes_with_its_conversation(
    audio, school, talkative, home
):
    spoken(school.amira)
    assert profile(school.amira).results[0].pronunciation > 7 and files_with(home, WAV_IN_BASE64) == []
    assignments.assign(
        school.tess, "wet_coat", Task(school.class_a.id, now() + timedelta(7), rule=Rule(recorded=True))
    )
    hers, _ = spoken(school.amira), spoken(school.bo)
    assert [wav[:4] for wav in pronunciation.kept(school.tess, hers).values()] == [b"RIFF"]
    with pytest.raises(Forbidden):
        pronunciation.kept(school.omar, hers)
    assert len(privacy.export(school.amira, me(school.amira))["recordings"]) == 1
    privacy.erase(school.tess, me(school.bo))
    assert len(files_with(home, WAV_IN_BASE64)) == 1
    settle(school.owner)
    privacy.expire(school.ada, at=now() + timedelta(31))
    assert files_with(home, WAV_IN_BASE64) == [] and profile(school.amira).results[1].pronunciation > 7


def test_a_word_that_is_often_unclear_reaches_the_notebook_once(workspace, talkative):
    def sounds():
        return [
            card.front
            for card in notebook.cards(workspace, learners.first(workspace))
            if card.kind == "sound"
        ]

    played(workspace, "The weather is cold in Xiamen.", {"weather", "cold", "The", "Xiamen"})
    assert sounds() == []
    for _ in range(2):
        played(workspace, "The weather is nice in Xiamen.", {"weather", "The", "Xiamen"})
    assert sounds() == ["weather"]


def test_a_word_that_the_sound_does_not_fit_is_no_grammar_error(workspace, talkative):
    lines = [
        played(workspace, "I has a coat.", {word}).assessment.evidence.lines[0] for word in ("has", "coat")
    ]
    assert [[one.quote for one in line.corrections] for line in lines] == [[], ["has"]]


def test_a_repetition_is_scored_or_says_why_not(workspace):
    assert pronunciation.repeat(workspace, f"*smiles* {COAT}", recording(COAT)).unclear == []
    for wav, why in (
        (wav_of(quiet(1)), "did not hear"),
        (recording("Where is the station?"), "did not sound like"),
    ):
        with pytest.raises(RehearseError, match=why):
            pronunciation.repeat(workspace, COAT, wav)
