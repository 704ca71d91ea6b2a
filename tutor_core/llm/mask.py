"""Swaps names and contact details for stand-ins on the way to a model, and back again in its reply."""

import itertools
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

_EMAIL = r"(?<!\\)[\w.+-]{1,64}[@＠][\w-]{1,63}(?:\.[\w-]{1,63})+"
# Seven digits or more, but not a date, an amount or a span of hours.
_PHONE = (
    r"(?=[+(\d])(?<![\d$£€¥])(?<!\d:)(?!\d{4}[-.]\d\d[-.]\d\d(?![-.]?\d)|\d\d?[-.]\d\d?[-.](?:19|20)\d\d\b"
    r"|\d\d?\.\d\d ?- ?\d\d?\.\d\d\b)"
    r"\+?\(?\d(?:[ \xa0().–-]{0,3}\d){6,18}(?!:?\d)"
)
_NAMES = ("Robin", "Jamie", "Morgan", "Casey", "Quinn", "Riley", "Avery", "Harper")
# A row of short numbers is a lesson on counting. It is matched first, so that it can be left alone.
_COUNTING = r"(?P<counting>(?<![\d+(])[1-9]\d{0,2}(?:,? [1-9]\d{0,2}){4,}(?!\d))"
CONTACT = re.compile(f"{_EMAIL}|{_PHONE}")


def without_contacts(text: str) -> str:
    return re.sub(f"{_COUNTING}|{CONTACT.pattern}", lambda found: found["counting"] or "", text)


class Mask:
    """Hides private details in one prompt and restores them in the reply.

    The same text always gets the same stand-ins, so the start of a prompt stays cached.
    """

    def __init__(self, names: Sequence[str], contacts: bool, texts: Sequence[str]) -> None:
        """`names` are patterns to hide.

        `texts` is the whole prompt, so that no stand-in already in it is used.
        """
        kinds = [f"(?P<name>{'|'.join(names)})"] if names else []
        self._taken = " ".join(texts)
        # Looking for an address is slow, and few prompts could hold one.
        contact = CONTACT.pattern if re.search("[@＠]", self._taken) else _PHONE
        self._secret = re.compile("|".join([_COUNTING, contact, *kinds] if contacts else kinds) or "(?!)")
        self._stand_ins: dict[str, str] = {}

    def hide(self, text: str) -> str:
        """Replaces names and contact details with stand-ins."""
        return self._secret.sub(self._stand_in, text) if _holds(self._secret, text) else text

    def show(self, text: str) -> str:
        """Puts the real names and contact details back in place of their stand-ins."""
        for secret, stand_in in self._stand_ins.items():
            start = r"(?<!\d)" if stand_in[0].isdigit() else r"(?:(?<![A-Za-z])|(?<=\\[nt]))"
            end = r"(?!\d)" if stand_in[-1].isdigit() else r"(?![A-Za-z\d])"
            text = re.sub(f"{start}{re.escape(stand_in)}{end}", secret.replace("\\", ""), text)
        return text

    def _stand_in(self, found: re.Match[str]) -> str:
        if found.lastgroup == "counting":
            return found[0]
        if found[0] not in self._stand_ins:
            self._stand_ins[found[0]] = next(
                option
                for option in _options(found)
                if option not in self._taken and option not in self._stand_ins.values()
            )
        return self._stand_ins[found[0]]


@lru_cache(maxsize=4096)  # Each prompt repeats the conversation so far.
def _holds(secret: re.Pattern[str], text: str) -> bool:
    return bool(secret.search(text))


def _options(found: re.Match[str]) -> Iterator[str]:
    if found.lastgroup == "name":
        yield from _NAMES
    contact = "user{}@example.com" if re.fullmatch(_EMAIL, found[0]) else "555-01{:02}"
    yield from map(("Robin{}" if found.lastgroup == "name" else contact).format, itertools.count(1))
