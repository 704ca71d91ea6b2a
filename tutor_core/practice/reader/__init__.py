"""Turns a learner's line into a `Reading`, with a capable model if there is one, and else the built-in reader."""

from contextlib import suppress

from tutor_core.errors import RehearseError
from tutor_core.llm.gateway import Gateway
from tutor_core.practice.events import Attempt, Deed, Line, Reading
from tutor_core.practice.reader import built_in, chat_model
from tutor_core.practice.reader.context import Context, context_of
from tutor_core.practice.scene import replay

__all__ = ["Context", "read", "read_line"]
_SURELY_A_TALK = 40


def read_line(gateway: Gateway, attempt: Attempt, line: Line) -> Reading:
    """Reads a line of an attempt, against its scene."""
    context = context_of(replay(attempt.seen_from(line.who)), line)
    reading = read(gateway, context, line.text)
    if context.is_a_talk and (card := attempt.scenario.long_turn):
        return _as_a_talk(reading, line.text, context.objectives[0], card.prompts)
    if line.channel == "board" and len(context.actions) == 1 and not (reading.actions or reading.is_withheld):
        # Posting a note is the action, whatever the note says.
        ((name, action),) = context.actions.items()
        return reading if action.sets else reading.model_copy(update={"actions": (Deed(action=name),)})
    return reading


def read(gateway: Gateway, context: Context, text: str) -> Reading:
    """Reads any text of a learner's. The built-in reader also stands in whenever the model's call fails."""
    if gateway.is_capable("reader"):
        with suppress(RehearseError):  # Its trace says what went wrong.
            return chat_model.read(gateway, context, text)
    return built_in.read(context, text)


def _as_a_talk(reading: Reading, text: str, task: str, prompts: tuple[str, ...]) -> Reading:
    """A talk's questions and its goodbye belong to the talk. Covering half of the card is doing the task."""
    covered = tuple(one for one in prompts if one in reading.objectives)
    is_a_talk = covered or len(text.split()) >= _SURELY_A_TALK
    if reading.is_withheld or reading.kind == "foreign" or not is_a_talk:
        return reading.model_copy(update={"objectives": ()})
    return Reading(objectives=tuple(dict.fromkeys((*[task] * (2 * len(covered) >= len(prompts)), *covered))))
