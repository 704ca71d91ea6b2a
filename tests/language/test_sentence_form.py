import pytest

from tutor_core.language.sentence_form import asks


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
