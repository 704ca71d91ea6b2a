"""The level follows the learner's own English and nothing else. The talks here are model-written."""

import random
import re

import pytest

from tutor_core.assessment.level import (
    MIN_WORDS,
    count_words,
    estimate_level,
    own_english,
    without_repeats,
    words_needed,
)
from tutor_core.assessment.level.estimator import fitted
from tutor_core.language.cefr import band_of
from tutor_core.language.transcript import LEARNER, Turn

pytestmark = pytest.mark.needs_models
BEGINNER_CAFE = [
    "hello. i want coffee",
    "big coffee please",
    "no sugar. i like milk",
    "how much?",
    "i want cake too. cake is good",
    "chocolate cake. my friend like chocolate",
    "sorry i no understand",
    "i have card. card ok?",
    "where is toilet?",
    "i sit here. i wait friend",
    "she come three o'clock",
    "thank you very much bye bye",
]
BEGINNER_BANK = [
    "hello I want open account",
    "I am engineer. I work pharmaceutical company",
    "my passport here",
    "I want mortgage. I want buy apartment",
    "interest is how much",
    "very expensive. I no have deposit",
    "my salary is small",
    "my wife is accountant. she have insurance",
    "I no understand contract",
    "I come tomorrow. thank you",
]
SIMPLE_SHOP = [
    "Hello. I would like to buy a shirt.",
    "I need a blue one. It is for my father.",
    "Do you have a bigger size?",
    "How much is it?",
    "That is too expensive. Do you have a cheaper one?",
    "OK, I like this one. Can I pay by card?",
    "Can I have a bag, please?",
    "Thank you very much. Have a nice day.",
]
BROKEN_FLIGHT = [
    "Hi, can you help me find flight?",
    "I want go to Chicago in next Friday.",
    "I am leave from Seattle, two person.",
    "Is there other flight more cheap?",
    "What time it arrive?",
    "That sound good. Please book for me the ticket.",
    "Also I need find hotel near of airport.",
    "How much cost for one night?",
    "No, that is all. Thanks for help.",
]
MIDDLING_RETURN = [
    "Hi, I bought this jacket here last week, but when I got home I found a small hole in it.",
    "I'm sorry, I think I lost the receipt, but I paid by card so maybe you can check it.",
    "I would like to get my money back if it's possible.",
    "I understand, but it isn't my fault. I have never worn it.",
    "If you have the same one in other color, I can change it.",
    "That one looks nice. Can I try it on?",
    "It fits well, so I'll take this one. Thanks for your help.",
]
PLAIN_HOTEL = [
    "Hi, I'd like to check in, please. The booking should be under Chen.",
    "That's right, two nights. Would it be possible to get a room away from the lift?",
    "That would be great, thanks. What time is breakfast served?",
    "I have to leave before that on Friday. Is there any way I could get something to take with me?",
    "Perfect. Could you also book me a taxi for six?",
    "No, I think that's everything. Thanks for your help.",
]
FLUENT_FLIGHT = [
    "I'm afraid my connection has been cancelled, and nobody seems able to tell me what happens next.",
    "I realise it's hardly your fault, but I'm supposed to be speaking at a conference first thing tomorrow.",
    "Is there any chance you could reroute me through Amsterdam,",
    "even if it means flying with another airline?",
    "Failing that, I assume you'll be covering the cost of a hotel,",
    "since the delay wasn't caused by the weather.",
    "That would be a huge relief. Would you mind checking that my luggage gets transferred as well?",
    "I'd hate to turn up with nothing to wear.",
]
TALKS = [
    BEGINNER_CAFE,
    BEGINNER_BANK,
    SIMPLE_SHOP,
    BROKEN_FLIGHT,
    MIDDLING_RETURN,
    PLAIN_HOTEL,
    FLUENT_FLIGHT,
]


def said(*lines):
    return [Turn(speaker=LEARNER, text=line) for line in lines]


def partner(text):
    return Turn(speaker="Noor", text=text)


def rate(lines):
    return estimate_level(own_english(said(*lines)))


def swap(lines, **words):
    return [re.sub(r"\w+", lambda word: words.get(word[0], word[0]), line) for line in lines]


@pytest.mark.parametrize("lines", [[], ["Hello there.", "Yes, thank you."], ["Yes", "123", "不知道"] * 5])
def test_too_little_english_is_not_rated(lines):
    assert rate(lines) is None


def test_rating_starts_exactly_at_the_minimum():
    words = " ".join(BEGINNER_BANK).split()
    assert estimate_level(words[: MIN_WORDS - 1]) is None
    assert estimate_level(words[:MIN_WORDS]).words == count_words(words[:MIN_WORDS]) == MIN_WORDS


def test_yes_and_ok_do_not_count():
    assert count_words(["Yes.", "Oh, OK, two please."]) == 2


@pytest.mark.parametrize("lines", [BEGINNER_CAFE, BEGINNER_BANK, SIMPLE_SHOP, BROKEN_FLIGHT])
def test_broken_or_very_simple_chat_is_a_beginners(lines):
    assert rate(lines).band in ("A1", "A2")


@pytest.mark.parametrize("lines", [PLAIN_HOTEL, FLUENT_FLIGHT])
def test_fluent_accurate_role_play_reaches_b2(lines):
    assert rate(lines).band in ("B2", "C1")


def test_a_middling_talk_falls_between():
    assert rate(SIMPLE_SHOP).level < rate(MIDDLING_RETURN).level < rate(FLUENT_FLIGHT).level


def test_the_same_talk_with_slips_is_rated_lower():
    slips = swap(PLAIN_HOTEL, a="", the="", to="", be="", nights="night", served="serve")
    assert rate(slips).level < rate(PLAIN_HOTEL).level - 0.5


@pytest.mark.parametrize("lines", TALKS)
def test_punctuation_capitals_and_turns_change_nothing(lines):
    bare = [re.sub(r"[^\w ]", "", line).lower() for line in lines]
    curly = [line.upper().replace("'", "’") for line in lines]
    assert rate(bare) == rate(curly) == rate([" ".join(lines)]) == rate(lines)
    assert estimate_level(" ".join(lines).split()) == estimate_level(lines)


def test_the_topic_changes_little():
    garage = swap(PLAIN_HOTEL, room="car", nights="weeks", lift="gate", breakfast="lunch", taxi="mechanic")
    assert rate(garage).level == pytest.approx(rate(PLAIN_HOTEL).level, abs=0.25)


@pytest.mark.parametrize(
    "words",
    [
        {"coffee": "cofee", "sugar": "suger", "friend": "freind", "understand": "undrestand"},
        {"coffee": "macchiato", "sugar": "saccharin", "cake": "profiterole", "toilet": "lavatory"},
        {"friend": "Bartholomew", "coffee": "Nescafe", "card": "Mastercard"},
    ],
)
def test_misspellings_rare_words_and_names_earn_nothing(words):
    assert rate(swap(BEGINNER_CAFE, **words)).level <= rate(BEGINNER_CAFE).level + 0.03


@pytest.mark.parametrize("lines", TALKS)
def test_the_range_holds_the_level(lines):
    estimate = rate(lines)
    assert 1 <= estimate.low <= estimate.level <= estimate.high <= 5
    assert estimate.band == band_of(estimate.level)


def test_more_english_narrows_the_range_and_does_not_raise_the_level():
    short, long = estimate_level(MIDDLING_RETURN), estimate_level(MIDDLING_RETURN * 4)
    assert long.level == pytest.approx(short.level, abs=0.1)
    assert long.high - long.low < short.high - short.low


def test_the_partners_lines_do_not_count():
    turns = [turn for line in BEGINNER_CAFE for turn in (partner(FLUENT_FLIGHT[0]), *said(line))]
    assert estimate_level(own_english(turns)) == rate(BEGINNER_CAFE)


def test_copies_of_the_partner_or_the_brief_are_left_out():
    turns = [
        partner("Two similar bags were handed in this morning. Could you describe yours?"),
        *said("could you describe yours", "Two similar bags were handed in this morning. Mine is red."),
        *said("Ask about the fee"),
    ]
    assert own_english(turns, given=["Ask about the fee"]) == ["Mine is red."]


def test_an_answer_may_share_a_few_words_with_its_question():
    turns = [partner("Did you leave it on the train?"), *said("I left it on the train.")]
    assert own_english(turns) == ["I left it on the train."]


def test_a_line_stays_when_the_partner_repeats_it_later():
    assert own_english([*said("My bag is red."), partner("My bag is red.")]) == ["My bag is red."]


def test_hinted_words_are_left_out():
    turn = Turn(
        speaker=LEARNER, text="I was wondering if you have big room", hints=("I was wondering if ...",)
    )
    assert own_english([turn]) == ["you have big room"]


def test_repeats_count_once():
    assert own_english(said("I want tea.", "i want tea", "Good good good!")) == ["I want tea.", "Good"]
    assert rate([" ".join([FLUENT_FLIGHT[0]] * 10)]) is None


def test_lines_carried_over_count_once_and_toward_the_next_estimate():
    earlier = own_english(said(*BEGINNER_CAFE[:6]))
    assert estimate_level(earlier) is None
    assert estimate_level(without_repeats(earlier + own_english(said(*BEGINNER_CAFE)))) == rate(BEGINNER_CAFE)


@pytest.mark.parametrize(
    "line",
    ["我想要一杯咖啡", "Quiero un café con leche, por favor.", "12 345", "asdfgh qwrty zxcvb", "🙂", ""],
)
def test_what_is_not_english_is_left_out(line):
    assert own_english(said(line)) == []


def test_the_english_in_a_mixed_line_is_kept():
    lines = own_english(said("I want 一杯咖啡 please", "My bag is red. sdfkj wqpoe xcmvn"))
    assert lines == ["I want please", "My bag is red."]


def test_a_string_of_long_words_earns_no_level():
    text = (
        "international responsibility environmental organisation philosophical consideration extraordinary "
        "communication technological achievement fundamental perspective sophisticated infrastructure "
        "comprehensive investigation revolutionary transformation significant contribution"
    )
    lines = [" ".join(random.Random(seed).sample(text.split(), 19)) for seed in range(4)]
    assert rate(lines) is None


def test_sentences_pasted_among_a_beginners_lines_earn_no_level():
    own = ["I no know. Sorry.", "me english no good", "I no like speak."]
    pasted = [
        "Photosynthesis is the process by which green plants convert the energy of sunlight into chemical energy.",
        "The oxygen that is released as a result diffuses out of the leaves through microscopic surface pores.",
        "Although the reactions are complex, their overall effect can be summarised in a single balanced equation.",
    ]
    assert rate(own + pasted) is None and words_needed(own + pasted) > 30
    assert rate(["Yes, of course.", "Thank you.", *pasted])


def test_a_learners_own_right_lines_count_beside_their_broken_ones():
    lines = [
        "Yesterday I leave my bag on the bus.",
        "I was sitting at the back. Can you send it to my home?",
        "It is big blue backpack, inside have two book and my key.",
        "I can pay by card and I will come back here tomorrow after school with my sister and her friend.",
    ]
    assert rate(lines).words == count_words(lines)


def test_the_weights_hold_their_credit():
    assert "NICT" in fitted().credit
