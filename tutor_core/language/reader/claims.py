"""Words an exchange, and each claim about it, for the model. The adapter was trained on this wording."""

_LONGEST_QUESTION = 160


def exchange(prompt: str, line: str) -> tuple[str, str]:
    """Words the partner's line and the learner's for the model. With no prompt, the first is empty."""
    return f'They said: "{prompt}"' if prompt else "", f'I replied: "{line}"'


def meets(objective: str) -> str:
    return f"I {_continuing(objective)}."


def takes(label: str, example: str) -> str:
    """The claim that the learner takes an action. If it has an amount, `example` holds that amount."""
    return f'I {_continuing(label)}, like "{example}"'


def asks_for(fact: str) -> str:
    return f"My question is answered by: {fact}"


def can_answer(question: str, answer: str) -> str:
    """The claim that a character may give this answer. It is weighed against what they know."""
    return f'Asked "{question[-_LONGEST_QUESTION:]}", I can say: {answer}'


def _continuing(text: str) -> str:
    return (text[:1].lower() + text[1:]).rstrip(". ")
