import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tutor_core.assessment.corrections import check_by_rules
from tutor_core.assessment.corrections.fixes import kinds
from tutor_core.assessment.corrections.rules import rules
from tutor_core.language.skills import catalogue

PAST_QUESTION = "Oh no. Where did you leave it?"


def corrected(text, partner_line=""):
    for correction in reversed(check_by_rules(text, partner_line)):
        text = text[: correction.start] + correction.fix + text[correction.end :]
    return text


@pytest.mark.parametrize("rule", rules(), ids=lambda rule: rule.example[0])
def test_each_rule_fixes_its_example_and_accepts_the_result(rule):
    wrong, right = rule.example
    partner_line = PAST_QUESTION if rule.partner else ""
    assert corrected(wrong, partner_line) == right
    assert check_by_rules(right, partner_line) == ()


@pytest.mark.parametrize(
    ("text", "quote", "fix", "skill"),
    [
        ("I has an appointment.", "has", "have", "agreement"),
        ("I am agree", "am agree", "agree", "be_verb"),
        ("since five years", "since", "for", "time_expressions"),
        ("I have been there last year", "have been", "was", "past_simple"),
        ("I want eat", "eat", "to eat", "verb_patterns"),
        ("Which gate I go?", "I", "do I", "questions"),
        ("informations", "informations", "information", "countability"),
        ("more cheap", "more cheap", "cheaper", "comparatives"),
        ("a earlier", "a", "an", "articles"),
        ("I buyed it here.", "buyed", "bought", "past_simple"),
        ("I have two childs.", "childs", "children", "plurals"),
        ("Where is the resturant?", "resturant", "restaurant", "spelling"),
        ("He don’t know.", "don’t", "doesn’t", "agreement"),
        ("Is too noisy.", "Is", "It is", "subjects"),
        ("SHE LIKE TEA", "LIKE", "LIKES", "agreement"),
        ("😀 你好, she like tea", "like", "likes", "agreement"),
    ],
)
def test_one_small_fix_in_the_learners_own_style(text, quote, fix, skill):
    (correction,) = check_by_rules(text)
    assert (correction.quote, correction.fix, correction.skill) == (quote, fix, skill)
    assert text[correction.start : correction.end] == quote


@pytest.mark.parametrize(
    "text",
    [
        "I called the landlord. Because the tap is leaking. And I need help.",
        "two please",
        "i'd like the colour one",
        "gonna be late, sorry",
        "I’m Xiaoming",
        "im zhang wei and i dont eat baozi",
        "my name is jonh",
        "We travelled to the centre and I apologised.",
        "It takes an hour to reach a university.",
        "Does she like tea? Let it go. My wife and I are here.",
        "I have lived here since last year.",
        "I have been there in the last year.",
        "I see you called yesterday.",
        "The keys are on top of the fridge.",
        "What you need is a map.",
        "When you get there, can you call me?",
        "I need help. I want water. I need sleep.",
        "Is plan A okay? I need an MRI.",
        "We need more cheap rooms.",
        "It is a two hour drive to room two.",
        "I do what I can to help.",
        "We ate bibimbap, pho and arepas.",
        "It is important that she take the medicine.",
        "I wouldn‘t go, and she doesn＇t know.",
        "Write to me at anna@exampel.com",
        "No tengo una reserva para esta noche.",
        "",
    ],
)
def test_good_english_is_left_alone(text):
    assert check_by_rules(text) == ()


def test_the_partners_question_settles_the_tense():
    assert corrected("I leave it on the bus.", PAST_QUESTION) == "I left it on the bus."
    assert check_by_rules("I leave it on the bus.", "Where do you leave it?") == ()
    assert check_by_rules("I think it was on the bus. I need it.", PAST_QUESTION) == ()


def test_speech_has_grammar_errors_but_no_spelling_errors():
    found = check_by_rules("I goed to the resturant.", spoken=True)
    assert [correction.fix for correction in found] == ["went"]


def test_explanations_name_the_fix_in_both_languages():
    (correction,) = check_by_rules("I has a key.")
    assert '"have"' in correction.explanation
    assert '"have"' in correction.explanation_zh
    assert "主语" in correction.explanation_zh


def test_every_kind_has_whole_sentences():
    for kind in kinds().values():
        assert kind.en.format(old="", new="", next="").endswith(".")


def test_the_catalogues_right_examples_pass():
    examples = [example.right for skill in catalogue().values() for example in skill.examples]
    assert [text for text in examples if check_by_rules(text)] == []


PIECES = [word for rule in rules() for word in rule.example[0].split()] + list("<>{}\n’İ好😀")


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=14).map(" ".join))
def test_spans_are_exact_ordered_and_never_empty(text):
    end = 0
    for correction in check_by_rules(text):
        assert end <= correction.start < correction.end
        assert text[correction.start : correction.end] == correction.quote != correction.fix
        assert correction.fix
        end = correction.end
