"""Offers an English version of a scenario's text, for its author to check."""

from functools import partial

from pydantic import BaseModel

from tutor_core.language.words import is_english
from tutor_core.llm.gateway import Gateway
from tutor_core.llm.prompt import Prompt, quoted

_SYSTEM = (
    "Translate the quoted text, which is part of a role-play card, into short, simple English. Add nothing."
)
_EXAMPLES = (("询问价格", "Ask about the price"), ("图书馆的工作人员", "A librarian"))


class Translation(BaseModel):
    english: str


def translate(gateway: Gateway, text: str) -> str:
    """Asks the model to put the text into English. Empty if the answer is not English."""
    shown = tuple(
        (quoted(source), Translation(english=english).model_dump_json()) for source, english in _EXAMPLES
    )
    prompt = Prompt(system=_SYSTEM, exchanges=shown, ask=quoted(text), max_tokens=120)
    ask = partial(gateway.ask_for, "drafter", prompt, Translation)
    english = gateway.reusing("drafter", prompt, True, ask).english.strip()
    return english if is_english(english) else ""
