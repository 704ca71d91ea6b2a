"""Which of a character's facts a line asks about, and whether a reply gives one."""

from collections.abc import Sequence

from tutor_core.language.embeddings import similarity
from tutor_core.language.intents import asks, plain


def asked_facts(line: str, facts: Sequence[str], partner_line: str = "") -> list[str]:
    """The facts that answer what the line asks."""
    if not facts or not asks(line):
        return []
    scores = similarity([line], facts)[0]
    return [facts[int(scores.argmax())]] if scores.max() > 0.35 else []


def states_fact(reply: str, fact: str) -> bool:
    """Whether the reply conveys the fact. In doubt it does not."""
    return plain(fact).rstrip(".") in plain(reply)
