"""A capable coach is believed. Code finds where its changes are, and drops only what is no error."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.coaching import proofread
from tests.loopback import Status
from tutor_core.assessment.corrections import Function, Lesson, check_line, corrected
from tutor_core.assessment.corrections.align import align
from tutor_core.assessment.corrections.fixes import corrections, fix_of, kinds
from tutor_core.assessment.corrections.tokens import tokenise
from tutor_core.llm.failures import ModelOutage, ModelSetupError


def changes(checked):
    return [(correction.quote, correction.fix, correction.skill) for correction in checked.corrections]


@pytest.mark.parametrize(
    ("text", "right", "listed"),
    [
        ("No, I am not allergy.", "No, I am not allergic.", [("allergy", "allergic", "word_class")]),
        (
            "If I would know this, I didn't book.",
            "If I had known this, I wouldn't have booked.",
            [
                ("would know", "had known", "conditionals"),
                ("didn't book", "wouldn't have booked", "conditionals"),
            ],
        ),
        (
            "I like listen music and play badminton",
            "I like listening to music and playing badminton",
            [("listen", "listening to", "verb_patterns"), ("play", "playing", "verb_patterns")],
        ),
        (
            "I should eat what medicine?",
            "What medicine should I take?",
            [("I should eat what medicine", "What medicine should I take", "questions")],
        ),
        ("I watch television show USA", "I watch US TV", [("television show USA", "US TV", "word_order")]),
        (
            "English I like very much.",
            "I like English very much.",
            [("English I like", "I like English", "word_order")],
        ),
        (
            "50% costs this ticket",
            "this ticket costs 50%",
            [("50% costs this ticket", "this ticket costs 50%", "word_order")],
        ),
        ("I like it alot", "I like it a lot", [("alot", "a lot", "spelling")]),
        ("I willn't go", "I won't go", [("willn't", "won't", "negatives")]),
        (
            "I am China people. Chinese I speak.",
            "I am Chinese. I speak Chinese.",
            [("China people", "Chinese", "word_class"), ("Chinese I speak", "I speak Chinese", "word_order")],
        ),
        ("I have not cash", "I don't have cash", [("have not", "don't have", "negatives")]),
        (
            "What is mean 'trip'?",
            "What does 'trip' mean?",
            [("is mean 'trip'", "does 'trip' mean", "questions")],
        ),
        ("I'm agree 😀 with you", "I agree 😀 with you", [("I'm agree", "I agree", "be_verb")]),
        ("😀😀 Is free?", "😀😀 Is it free?", [("Is free", "Is it free", "subjects")]),
        ("They never fixed. Why?", "They never fixed it. Why?", [("fixed", "fixed it", "pronouns")]),
        ("I went there for see pandas", "I went there to see pandas", [("for see", "to see", "purpose")]),
    ],
)
def test_a_right_rewrite_reaches_the_learner_whole_with_its_skills(endpoint, gateway, text, right, listed):
    endpoint.script("coach", proofread(right, *listed))
    checked = check_line(gateway, text)
    assert corrected(text, checked.corrections) == right
    assert [one.skill for one in checked.corrections] == [skill for _, _, skill in listed]
    assert [one.explanation for one in checked.corrections] == [f"Say {{{new}}}." for _, new, _ in listed]
    assert all(text[one.start : one.end] == one.quote for one in checked.corrections)
    assert not checked.partial


def test_one_word_added_twice_gets_each_explanation_in_its_place(endpoint, gateway):
    listed = [("have dog", "have a dog", "articles"), ("want cat", "want a cat", "countability")]
    endpoint.script("coach", proofread("I have a dog but I really want a cat", *listed))
    found = check_line(gateway, "I have dog but I really want cat").corrections
    assert [one.explanation for one in found] == ["Say {have a dog}.", "Say {want a cat}."]


@pytest.mark.parametrize(
    ("text", "rewrite"),
    [
        ("two please", "Two, please."),
        ("i'd like the colour one", "I would like the color one."),
        ("we travelled to the theatre", "We traveled to the theater."),
        ("i dont know, he's got it", "I do not know; he has got it."),
        ("I wouldn‘t go, and she doesn＇t know.", "I wouldn't go, and she doesn't know."),
    ],
)
def test_case_punctuation_and_variants_are_no_errors_whatever_the_coach_says(
    endpoint, gateway, text, rewrite
):
    endpoint.script("coach", proofread(rewrite, (text, rewrite, "spelling")))
    assert check_line(gateway, text).corrections == ()


def test_a_change_of_style_is_dropped_and_a_better_line_stands_apart(endpoint, gateway):
    listed = [("big", "large", "style"), ("with view", "with a view", "articles")]
    endpoint.script(
        "coach", proofread("I want a large room with a view", *listed, better="Could I have a room?")
    )
    checked = check_line(gateway, "I want a big room with view")
    assert (changes(checked), checked.style) == ([("view", "a view", "articles")], "Could I have a room?")


def test_an_answer_to_the_line_is_no_correction(endpoint, gateway):
    endpoint.script("coach", proofread("The train is at five."))
    assert check_line(gateway, "What time is the train?").corrections == ()


def test_rules_add_to_the_coachs_fixes_and_never_replace_them(endpoint, gateway):
    endpoint.script(
        "coach",
        proofread(
            "We has a key and I want food", ("I has", "We has", "pronouns"), ("eat", "food", "word_class")
        ),
    )
    assert changes(check_line(gateway, "I has a key and I want eat"))[-1] == ("eat", "food", "word_class")
    endpoint.script("coach", proofread())
    assert changes(check_line(gateway, "I want eat")) == [("eat", "to eat", "verb_patterns")]


@pytest.mark.parametrize(
    "text",
    [
        "We ate bibimbap, pho and arepas.",
        "It is important that she take the medicine.",
        "I got an A, and it was SO good.",
    ],
)
def test_no_rule_marks_right_english_that_the_coach_left(endpoint, gateway, text):
    endpoint.script("coach", proofread())
    assert check_line(gateway, text).corrections == ()


@pytest.mark.parametrize("text", ["", "123", "不知道", "Je ne comprends pas."])
def test_a_line_with_no_english_costs_no_call(endpoint, gateway, text):
    assert check_line(gateway, text).corrections == ()
    assert endpoint.requests == []


def test_a_spoken_line_has_no_spelling_errors(endpoint, gateway):
    endpoint.script("coach", proofread("It is necessary.", ("nesesary", "necessary", "spelling")))
    assert check_line(gateway, "It is nesesary.", spoken=True).corrections == ()


def test_the_coach_is_told_the_level_and_only_known_uses_count(endpoint, gateway):
    lesson = Lesson(
        level="A1", functions={"Give bad news": Function(task="Give bad news", examples=("Sadly, no.",))}
    )
    endpoint.script(
        "coach", proofread(uses=["passive", "Give bad news", "passive", "juggling"], tone="polite")
    )
    checked = check_line(gateway, "Sadly it was sold. It was taken today.", lesson=lesson)
    assert (checked.uses, checked.tone, checked.marker) == (
        {"passive": 2, "Give bad news": 1},
        "polite",
        "coach",
    )
    assert json.loads(endpoint.requests[0]["messages"][-1]["content"])["level"] == "A1"


@pytest.mark.parametrize(("status", "error"), [(503, ModelOutage), (401, ModelSetupError)])
def test_a_failed_call_is_never_taken_for_a_clean_line(endpoint, gateway, status, error):
    endpoint.always("coach", Status(status))
    with pytest.raises(error):
        check_line(gateway, "I has a key.")


LINES = st.lists(
    st.sampled_from(
        ["I", "I'm", "don't", "not", "a", "go", "went", "cat", "cats", "to", "medicine", ",", "😀", "."]
    ),
    min_size=1,
    max_size=9,
).map(" ".join)


@settings(derandomize=True, deadline=None, max_examples=400, database=None)
@given(LINES.map("we {}".format), LINES.map("we {}".format))
def test_the_corrections_for_any_rewrite_make_that_rewrite(text, rewrite):
    old, new = tokenise(text), tokenise(rewrite)
    fixes = [fix_of(change, new, kinds()["word_choice"]) for group in align(old, new) for change in group]
    found, end = corrections(text, old, fixes), 0
    for one in found:
        assert end <= one.start < one.end and text[one.start : one.end] == one.quote and one.fix
        end = one.end
    assert align(tokenise(corrected(text, found)), new) == []
