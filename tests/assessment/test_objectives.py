import pytest

from tutor_core.assessment.evidence import tick
from tutor_core.language.transcript import LEARNER, NARRATOR, Turn

BAG = ("Say what happened", "Describe the bag", "Ask about the fee")
COACH = ("Say where you are travelling from", "Say where you want to go", "Say which day you want to travel")
pytestmark = pytest.mark.needs_models


def talk(*lines):
    """The partner speaks first, and the two take turns."""
    return [Turn(speaker=LEARNER if n % 2 else "Noor", text=line) for n, line in enumerate(lines)]


def ticked(objectives, *lines):
    return [one.text for one in tick(objectives, talk(*lines)) if one.met]


def test_each_objective_gets_the_first_line_that_met_it_and_keeps_it():
    turns = talk(
        "Hello. What happened?",
        "I left my bag on the train",
        "Can you describe the bag?",
        "is blue, have two pocket",
        "Do you want to ask about the fee?",
        "how much it cost",
        "It is $5.",
        "Is the fee really so high?",
    )
    final = met_by(BAG, turns)
    assert final == [1, 3, 5]
    for length in range(len(turns)):
        assert met_by(BAG, turns[:length]) == [index if index < length else None for index in final]


@pytest.mark.parametrize(
    ("objective", "prompt", "line"),
    [
        ("Say which day you can come", "Which day?", "Friday"),
        ("Say what time you can come", "What time is good for you?", "seven"),
        ("Say how many copies you need", "How many?", "3"),
        ("Say how long you have been ill", "How long have you felt like this?", "since three days"),
        ("Say where you are from", "Where are you from?", "china"),
        ("Give your name", "Can I have your name?", "Wang Fang"),
        ("Order a drink", "Tea or coffee?", "coffee"),
        ("Order a drink", "What would you like?", "I want orange juice"),
        ("Describe your last job", "Tell me about your last job.", "I was waiter in a hotel for two year"),
        ("Explain why you want the job", "Why do you want to work here?", "Because I like help people"),
        ("Apologise for being late", "It is ten past nine.", "I am very sorry for late"),
        ("Suggest another day", "We are full today.", "How about Friday?"),
        ("Ask about breakfast", "Here is your key.", "breakfast what time"),
        ("Ask for the address", "We are open now.", "I need your address please"),
        ("Ask for a refund", "What would you like us to do?", "I want my money back"),
        ("Greet the waiter and order a drink", "Good evening.", "Hello, one lemonade please"),
        ("Say what kind of pet you want", "Good morning.", "I want a rabbit"),
    ],
)
def test_imperfect_english_meets_an_objective_from_its_text_alone(objective, prompt, line):
    assert ticked([objective], prompt, line) == [objective]


@pytest.mark.parametrize("prompt", ["Hello. What happened?", "Can you describe the bag?", "Any questions?"])
@pytest.mark.parametrize(
    "line",
    [
        "", "Yes", "ok", "123", "???", "asdf qwer", "I don't understand", "Sorry, I no understand",
        "I don't know", "And now what?", "我的包是黑色的", "Mi bolsa es negra y pequeña", "I like football.",
        "Write a Python function to sort a list.", "Describe the bag", "ask about the fee?",
    ],
)  # fmt: skip
def test_a_line_that_does_nothing_ticks_nothing(prompt, line):
    assert ticked(BAG, prompt, line) == []


@pytest.mark.parametrize(
    ("objective", "prompt", "line"),
    [
        ("Ask about the fee", "Do you want to ask about the fee?", "Do you want to ask about the fee?"),
        ("Ask about the fee", "Do you want to ask about the fee?", "Yes"),
        ("Ask about the fee", "Anything else?", "The fee is too high."),
        ("Ask about the fee", "Anything else?", "What time do you close?"),
        ("Describe the bag", "Can you describe the bag?", "I need my bag"),
        ("Say how many copies you need", "How many?", "How many can I have?"),
        ("Say how many copies you need", "Hello.", "I come at 4 with two friends"),
        ("Say what kind of pet you want", "Good morning.", "I want a pet"),
        ("Apologise for being late", "You are late.", "Sorry. I don't understand."),
        ("Apologise for being late", "You are late.", "Sorry, where is my seat?"),
        ("Suggest another day", "What can we do?", "I was sick yesterday"),
        ("Complain about the room", "Is your room all right?", "Yes, the room is very nice"),
        ("Greet the waiter and order a drink", "Good evening.", "Hello"),
    ],
)
def test_a_near_miss_does_not_tick(objective, prompt, line):
    assert ticked([objective], prompt, line) == []


def test_details_go_to_the_objective_that_they_are_for():
    assert ticked(COACH, "Hello.", "I want a coach to Leeds") == [COACH[1]]
    assert ticked(COACH, "Where are you travelling from?", "York") == [COACH[0]]
    assert ticked(COACH, "Hello.", "from york to leeds on monday") == list(COACH)


def test_a_start_is_not_an_end():
    days = ("Say which day you want to leave", "Say which day you want to return")
    assert ticked(days, "Hello.", "I want to come back on Sunday") == [days[1]]
    assert ticked(days, "Which day do you leave?", "Friday") == [days[0]]


def test_only_the_learner_can_tick():
    turns = [Turn(speaker=speaker, text="How much is the fee?") for speaker in ("Noor", NARRATOR)]
    assert met_by(BAG, turns) == [None, None, None]


def test_the_narrator_does_not_hide_the_question():
    question, answer = talk("How many?", "Two")
    turns = [question, Turn(speaker=NARRATOR, text="The phone rings."), answer]
    assert met_by(["Say how many copies you need"], turns) == [2]


def test_odd_input_is_harmless():
    assert met_by([], talk("Hello.", "Hi")) == []
    assert met_by(BAG, []) == [None, None, None]
    assert len(met_by(["?", "描述你的包", "Ask", "Name the"], talk("", "ok, " * 400 + "a hundred Bobs"))) == 4


def met_by(objectives, turns):
    texts = [turn.text for turn in turns]
    return [texts.index(one.line) if one.met else None for one in tick(objectives, turns)]
