"""Failures that a user can act on."""

from pydantic import ValidationError


class RehearseError(Exception):
    """Its message names the cause and what to do. Pages and commands show it as it is."""


def explain(error: ValidationError) -> str:
    """Name each bad field, without echoing values: one of them may be a key."""
    problems = []
    for problem in error.errors()[:5]:
        field = ".".join(str(part + 1 if isinstance(part, int) else part) for part in problem["loc"])
        message = problem["msg"].removeprefix("Value error, ")
        problems.append(f"{field}: {message}" if field else message)
    return "; ".join(problems)
