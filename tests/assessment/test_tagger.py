"""The tagger, with the real encoder and the shipped weights."""

import pytest

from tutor_core.assessment.corrections.fixes import corrections
from tutor_core.assessment.corrections.tagger import tagged_fixes
from tutor_core.assessment.corrections.tags import KEEP, applied, tags_for
from tutor_core.assessment.corrections.tokens import tokenise

pytestmark = pytest.mark.needs_models


def fixes(text):
    tokens = tokenise(text)
    found = corrections(text, tokens, tagged_fixes(tokens, range(len(tokens)), "", rewrite=text))
    return [correction.fix.lower() for correction in found]


@pytest.mark.parametrize(
    ("wrong", "tag", "right"),
    [
        ("i ate apple", "+a", "i ate an apple"),
        ("we saw two child", "~PLURAL", "we saw two children"),
        ("we discussed about money", "-", "we discussed money"),
        ("i live at york", "=in", "i live in york"),
    ],
)
def test_a_tag_turns_a_line_into_its_correction(wrong, tag, right):
    tags = tags_for(tokens := tokenise(wrong), right)
    assert set(tags) == {KEEP, tag}
    assert applied(tokens, tags.index(tag), tag).split() == right.split()


def test_it_finds_what_the_chat_model_copied_past_however_it_is_typed():
    line = "My uncle works in small factory near the river."
    assert fixes(line) == fixes(line.lower()) == fixes(line.upper()) == ["a small"]


@pytest.mark.parametrize(
    "line",
    [
        "two please",
        "i'd like the colour one",
        "gonna be late, sorry",
        "I’m Xiaoming",
        "I called the landlord. Because the tap is leaking. And I need help.",
        "好 " * 200,
    ],
    ids=lambda line: ascii(line[:20]),
)
def test_natural_lines_are_left_alone(line):
    assert fixes(line) == []
