"""Failures that a user can act on."""

from collections.abc import Iterator
from contextlib import contextmanager

from pydantic import ValidationError


class RehearseError(Exception):
    """A failure whose message names the cause and what to do. Pages and commands show it as it is."""

    detail = ""
    """More, for whoever runs the studio: a provider's own message can name the account."""

    @property
    def in_full(self) -> str:
        return f"{self} {self.detail}".strip()


def explain(error: ValidationError) -> str:
    """Name each bad field, without echoing values: one of them may be a key."""
    problems = []
    for problem in error.errors()[:5]:
        field = ".".join(str(part + 1 if isinstance(part, int) else part) for part in problem["loc"])
        message = problem["msg"].removeprefix("Value error, ")
        problems.append(f"{field}: {message}" if field else message)
    return "; ".join(problems)


@contextmanager
def explained(prefix: str = "") -> Iterator[None]:
    """Turns a failed validation of someone's input into a message for them."""
    try:
        yield
    except ValidationError as error:
        raise RehearseError(f"{prefix}{explain(error)}.") from None
