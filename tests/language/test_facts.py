import pytest

from tutor_core.language.facts import asked_facts, states_fact
from tutor_core.language.intents import asks

BREAKFAST = "Breakfast is from 7 to 10."
PRICE = "A room costs $60 a night."
GATE = "The airport bus leaves from gate 12."
PETS = "Dogs are not allowed in the rooms."
POOL = "The pool is closed because a pipe burst."
FACTS = (BREAKFAST, PRICE, GATE, PETS, POOL)


@pytest.mark.parametrize(
    "sentence",
    [
        "Is it far?", "how much it cost", "Which gate I go", "breakfast what time", "toilet is where",
        "Tell me the price", "I'd like to know the way.", "ok, can i pay later", "is coffee free",
        "I was wondering if it is open.", "多少钱？",
    ],
)  # fmt: skip
def test_questions_need_no_question_mark(sentence):
    assert asks(sentence)


@pytest.mark.parametrize(
    "sentence",
    [
        "", "I know where it is.", "What a lovely room!", "What I need is a bed.", "is big bag",
        "When I arrived, the shop was shut.", "Have a nice day.", "They didn't tell me.",
    ],
)  # fmt: skip
def test_statements_do_not_ask(sentence):
    assert not asks(sentence)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("breakfast what time", [BREAKFAST]),
        ("how much it cost", [PRICE]),
        ("Tell me the price", [PRICE]),
        ("Which gate I go", [GATE]),
        ("I have a dog. Is it ok?", [PETS]),
        ("I'd like to know why I can't swim.", [POOL]),
        ("When is breakfast and how much is the room?", [BREAKFAST, PRICE]),
        ("I had breakfast at 7.", []),
        ("Can you fix my watch?", []),
        ("How are you?", []),
        ("Sorry, what?", []),
        ("早餐几点？", []),
        ("", []),
    ],
)
def test_a_question_finds_its_fact(line, expected):
    assert asked_facts(line, FACTS) == expected


def test_the_partners_line_says_what_it_is():
    facts = ["The soup costs $4.", "A taxi costs $20."]
    assert asked_facts("How much is it?", facts, "I can call a taxi for you.") == [facts[1]]
    assert asked_facts("How much is it?", facts, "Try our soup.") == [facts[0]]


def test_no_facts_no_match():
    assert asked_facts("How much is it?", []) == []


@pytest.mark.parametrize(
    ("reply", "fact"),
    [
        *((f"Of course. {fact} Anything else?", fact) for fact in FACTS),
        ("No problem! We serve breakfast from seven to ten.", BREAKFAST),
        ("It's sixty dollars a night.", PRICE),
        ("No, dogs aren't allowed in the rooms.", PETS),
        ("The grant is $2000.", "The grant is $2,000."),
    ],
)
def test_a_reply_may_reword_a_fact(reply, fact):
    assert states_fact(reply, fact)


@pytest.mark.parametrize(
    ("reply", "fact"),
    [
        ("", PRICE),
        ("Let me check the price of a room.", PRICE),
        ("A room costs $65 a night.", PRICE),
        ("A room costs $60 a week.", PRICE),
        ("A room costs $60 a night, or $90 for two.", PRICE),
        ("Maybe a room costs $60 a night.", PRICE),
        ("Is breakfast from 7 to 10?", BREAKFAST),
        ("Dinner is from 7 to 10.", BREAKFAST),
        ("Dogs are allowed in the rooms.", PETS),
        ("The pool is open because a pipe burst.", POOL),
        ("We close at 6 am.", "We close at 6 pm."),
        ("Come after 6.", "Come before 6."),
        ("The results come on Monday.", "The results come on Friday."),
        ("Your teacher is Mr Brown.", "Your teacher is Mr Silva."),
    ],
)
def test_a_changed_or_missing_fact_is_not_stated(reply, fact):
    assert not states_fact(reply, fact)
