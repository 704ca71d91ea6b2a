"""Every message has a translation, and English that is already filled in can be retold."""

import re
from string import Formatter

import pytest

from tests.sample_school import reported
from tutor_core.assessment.report import Report
from tutor_core.evaluation.messages import in_the_source
from tutor_core.school import sample
from tutor_core.translation import N_
from tutor_core.translation.catalogues import catalogue, languages, nearest, others, retold

every_language = pytest.mark.parametrize("language", others())


def forms(value):
    return (value,) if isinstance(value, str) else tuple(value)


def slots(text):
    return {slot for _, slot, _, _ in Formatter().parse(text) if slot is not None}


@pytest.fixture(scope="module")
def wanted():
    return {forms(message.id) for message in in_the_source() if message.id}


@every_language
def test_no_message_is_missing_unused_or_short_of_a_slot(language, wanted):
    """If this fails, run `python -m tutor_core.evaluation.messages` and fill in the blanks."""
    found = {forms(one.id): forms(one.string) for one in catalogue(language) if one.id and not one.fuzzy}
    assert found.keys() == wanted
    assert [
        key for key, told in found.items() if not all(one and slots(one) == slots(key[-1]) for one in told)
    ] == []


def test_a_browsers_tag_picks_the_language():
    assert [*map(nearest, ("zh-CN", "es-419", "ES", "fr-FR", None))] == ["zh", "es", "es", "en", "en"]
    assert [*languages().values()] == ["English", "Español", "中文"]


@every_language
def test_all_that_a_stored_report_says_is_retold(language):
    for line in sample.REPORTS.read_text("utf-8").splitlines():
        found = Report.model_validate_json(line).assessment
        texts = [found.focus, *found.went_well]
        texts += [text for one in found.dimensions for text in (one.observation, one.advice)]
        texts += [text for one in found.dimensions for part in one.parts for text in (part.rule, part.found)]
        texts += [one.explanation for marked in found.evidence.lines for one in marked.corrections]
        assert [text for text in texts if retold(text, language) == text] == []


def test_a_learners_own_words_and_unknown_sentences_stay_as_they_are():
    said = N_("You can say: {line}", line="Saved. Try again")
    assert retold(said, "es").endswith(" Saved. Try again") and "You can" not in retold(said, "es")
    mixed = retold("Write something first. The moon is {made} of cheese.", "zh")
    assert re.fullmatch(r"[^a-z]+ The moon is \{made\} of cheese\.", mixed)
    assert retold(said, "en") == retold(said, "../x") == retold(said, None) == said


@pytest.mark.needs_models
def test_a_correction_is_explained_in_every_language(workspace):
    (correction,) = reported(workspace).assessment.evidence.lines[1].corrections
    told = {correction.explained_in(language) for language in languages()}
    assert len(told) == len(languages()) and all('"have"' in one for one in told)
