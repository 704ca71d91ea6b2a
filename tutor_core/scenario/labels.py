"""What a teacher calls each field of a scenario or a brief, and errors in those words."""

from collections.abc import Iterator
from contextlib import contextmanager

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from tutor_core.errors import RehearseError

LABELS = {
    "title": "Title",
    "setting": "Setting",
    "learner_role": "Learner's role",
    "name": "Partner's name",
    "role": "Partner's role",
    "goal": "What the partner wants",
    "opener": "First line",
    "closing": "Last line",
    "facts": "Facts",
    "objectives": "Goals",
    "objective_guides": "Goals",
    "cue": "The partner's question",
    "choice": "An easier either-or question",
    "examples": "Lines that meet it",
    "can_do": "Can-do statements",
    "long_turn": "Long turn",
    "prompts": "The cue card's points",
    "prepare_seconds": "Seconds to prepare",
    "speak_seconds": "Seconds to speak",
    "challenges": "Challenges",
    "challenge_guides": "Challenges",
    "vocabulary": "Useful words",
    "max_turns": "Turns",
    "targets": "Skills",
    "own_targets": "Targets of your own",
    "glosses": "Translations",
    "cast": "Cast",
    "units": "Scenarios",
    "aim": "Aim",
    "source": "Source material",
}


def label_of(field: str) -> str:
    return LABELS.get(field) or field.replace("_", " ").capitalize()


@contextmanager
def in_a_teachers_words() -> Iterator[None]:
    """Turns a failed validation of a form into a message that uses the form's labels."""
    try:
        yield
    except ValidationError as error:
        problems = error.errors()
        # A list also counts as empty when its only item is at fault.
        parents = {one["loc"][:size] for one in problems for size in range(1, len(one["loc"]))}
        own = [one for one in problems if one["loc"] not in parents]
        raise RehearseError(" ".join(dict.fromkeys(map(_sentence, own[:6])))) from None


def _sentence(problem: ErrorDetails) -> str:
    names = [part for part in problem["loc"] if isinstance(part, str)]
    message, most = problem["msg"].removeprefix("Value error, "), problem.get("ctx", {}).get("max_length")
    if not names:  # A check of the whole scenario names its field first.
        field, _, rest = message.partition(": ")
        return f"{label_of(field)}: {rest}." if rest else f"{message}."
    label = label_of(next((name for name in reversed(names) if name in LABELS), names[0]))
    if names[0] == "world":
        label = f"World ({', '.join(map(str, problem['loc'][1:]))})"
    elif names[0] == "cast" and problem["loc"][1:2] not in ((), (0,)):
        label = f"Character {int(problem['loc'][1]) + 1} ({names[-1]})"
    match problem["type"]:
        case "missing" | "string_too_short":
            return f"Fill in “{label}”."
        case "too_short":
            return f"“{label}” needs at least one."
        case "string_too_long":
            return f"“{label}” can have {most:,} characters at most."
        case "too_long":
            return f"“{label}” can have {most} at most."
        case _:
            return f"{label}: {message}."
