"""A small model's rewrite behind the real tagger. The rewrites are scripted."""

import pytest

from tutor_core.assessment.corrections import Function, Lesson, check_line, corrected
from tutor_core.assessment.corrections.fixes import applied
from tutor_core.assessment.corrections.tags import KEEP, fix_for, tags_for
from tutor_core.assessment.corrections.tokens import tokenise

pytestmark = pytest.mark.needs_models


def copied(body):
    return next(one["content"] for one in reversed(body["messages"]) if one["role"] == "user").removeprefix(
        "Text: "
    )


@pytest.fixture
def check(gateway_with, endpoint):
    gateway = gateway_with(coach={"stages": []})

    def run(text, rewrite=copied, **others):
        endpoint.always("coach", rewrite)
        return check_line(gateway, text, **others)

    return run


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
    tags = tags_for(tokens := tokenise(wrong), tokenise(right))
    assert set(tags) == {KEEP, tag}
    assert [one.word for one in applied(tokens, [fix_for(tokens, tags.index(tag), tag)])] == right.split()


@pytest.mark.parametrize(
    ("text", "right", "skill"),
    [
        ("No, I am not allergy.", "No, I am not allergic.", "word_class"),
        ("I should eat what medicine?", "What medicine should I take?", "questions"),
        ("I have not cash", "I don't have cash", "negatives"),
        ("What is mean 'trip'?", "What does 'trip' mean?", "questions"),
        ("it not stop", "it doesn't stop", "negatives"),
        ("Is free?", "Is it free?", "subjects"),
        ("nobody gave us nothing", "nobody gave us anything", "negatives"),
        ("I cryed", "I cried", "past_simple"),
        ("I went there for see pandas", "I went there to see pandas", "purpose"),
    ],
)
def test_a_right_rewrite_is_shown_with_the_skill_of_its_error(check, text, right, skill):
    found = check(text, right).corrections
    assert (corrected(text, found), {one.skill for one in found}) == (right, {skill})


def test_two_fixes_in_a_line_agree(check):
    text = "I like listen music and play badminton"
    checked = check(text, "I like to listen to music and playing badminton")
    assert corrected(text, checked.corrections) in (
        "I like to listen to music and play badminton",
        "I like listening to music and playing badminton",
    )


@pytest.mark.parametrize(
    ("text", "rewrite", "wrong"),
    [
        ("No, I am not allergy.", "No, I am not an allergy.", "an allergy"),
        ("I have cough and my throat very pain.", "I have a cough and my throat is very pain.", "very pain"),
        ("I easy to play phone", "I am easy to play phone", "easy to play"),
        ("Inside have two book and my key.", "Inside have two books and my key.", "Inside have"),
    ],
)
def test_a_line_that_is_still_wrong_is_never_offered_as_right(check, text, rewrite, wrong):
    checked = check(text, rewrite)
    assert checked.partial or wrong not in corrected(text, checked.corrections)


@pytest.mark.parametrize(
    "rewrite", ["Sorry, I cannot help with that.", "You should see a doctor.", "My", "..."]
)
def test_an_answer_or_a_refusal_is_never_a_fix(check, rewrite):
    text = "My throat is very pain."
    checked = check(text, rewrite)
    assert corrected(text, checked.corrections).startswith("My throat is very") and checked.partial


def test_the_tagger_finds_what_the_model_copied_past_however_it_is_typed(check):
    line = "My uncle works in small factory near the river."
    for text in (line, line.lower(), line.upper()):
        assert [one.fix.lower() for one in check(text).corrections] == ["a small"]


@pytest.mark.parametrize(
    ("text", "rewrite"),
    [
        (
            "I called the landlord. Because the tap is leaking. And I need help.",
            "I called the landlord because the tap was leaking, and I needed help.",
        ),
        ("window seat please", "A window seat, please."),
        ("gonna be late, sorry", "I'm going to be late, sorry."),
        ("I’m Xiaoming", "I am Xiao Ming."),
        ("It is a big room.", "It is a large room."),
        ("What time is the train?", "The train is at five."),
        ("I would like the soup.", "I'm sorry, but I can't help with that."),
        ("We ate bibimbap, pho and arepas.", "We ate bibimbap, pho and areas."),
        ("It is important that she take the medicine.", "It is important that she takes the medicine."),
        ("I wouldn‘t go, and she doesn‘t know.", "I would go, and she does know."),
    ],
)
def test_right_english_is_left_alone(check, text, rewrite):
    checked = check(text, rewrite)
    assert (checked.corrections, checked.unfixed) == ((), ())


def test_a_long_line_is_checked_in_parts(check, endpoint):
    text = "The view from here is lovely. " * 20 + "Then he wrote essay."
    (correction,) = check(text, lambda body: copied(body).replace("essay", "an essay")).corrections
    assert correction.start == text.index("essay")
    assert max(len(copied(body)) for body in endpoint.requests) < 500


def test_chances_come_from_the_corrected_line_one_for_each_sentence(check):
    checked = check("Yesterday I go to the zoo. I saw a panda. Is it open today?")
    assert (checked.uses["past_simple"], checked.uses["questions"]) == (2, 1)
    assert "conditionals" not in checked.uses


def test_a_beginner_gets_an_explanation_without_terms_of_grammar(check):
    easy, usual = (
        check("She have a cat.", lesson=Lesson(level=level)).corrections[0] for level in ("A1", "B2")
    )
    assert "subject" in usual.explanation and "subject" not in easy.explanation


def test_the_reader_finds_the_tone_and_a_teachers_own_function(check):
    lesson = Lesson(
        level="B1", functions={"Apologise": Function(task="Apologise", examples=("I am very sorry.",))}
    )
    sorry, order = (
        check(text, lesson=lesson)
        for text in ("Please forgive me for the delay.", "Hurry up, I haven't got all day.")
    )
    assert (sorry.tone, sorry.uses["Apologise"]) == ("polite", 1)
    assert order.tone == "blunt" and "Apologise" not in order.uses


def test_a_capable_model_that_cannot_fill_in_the_form_is_asked_for_a_rewrite(gateway, endpoint):
    endpoint.always("coach", "What medicine should I take?")
    text = "I should eat what medicine?"
    assert corrected(text, check_line(gateway, text).corrections) == "What medicine should I take?"
