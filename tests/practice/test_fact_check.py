import pytest

from tutor_core.practice.fact_check import states_fact

BREAKFAST = "Breakfast is from 7 to 10."
PRICE = "A room costs $60 a night."
GATE = "The airport bus leaves from gate 12."
PETS = "Dogs are not allowed in the rooms."
POOL = "The pool is closed because a pipe burst."
FACTS = (BREAKFAST, PRICE, GATE, PETS, POOL)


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
