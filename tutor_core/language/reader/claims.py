"""How an exchange, and each claim about it, is worded for the model. The adapter was trained on these words."""


def exchange(prompt: str, line: str) -> tuple[str, str]:
    """The partner's part and the learner's. With no prompt, the first is empty."""
    return f'They said: "{prompt}"' if prompt else "", f'I replied: "{line}"'


def meets(objective: str) -> str:
    return f"I {_continuing(objective)}."


def takes(label: str, example: str) -> str:
    """For an action with an amount, `example` holds the amount in question."""
    return f'I {_continuing(label)}, like "{example}"'


def asks_for(fact: str) -> str:
    return f"My question is answered by: {fact}"


def _continuing(text: str) -> str:
    return (text[:1].lower() + text[1:]).rstrip(". ")
