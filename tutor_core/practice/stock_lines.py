"""The few lines that are not a model's: stand-ins for a failed reply, and those that must be exact."""

from collections.abc import Sequence

from tutor_core.practice.director import Direction
from tutor_core.practice.events import Deed
from tutor_core.practice.scene import Scene
from tutor_core.translation import N_

TELL_ME_MORE, WHAT_NOW = "Can you tell me a little more?", "What would you like to do?"
NOT_SURE_OF_MORE, YOUR_VIEW = "I'm not sure about the details.", "What do you think about that?"
SAID_IN_PRIVATE = "You said that in private, so nothing happened. To do it, say it to everyone."


def stand_in(scene: Scene, direction: Direction) -> str:
    """What a character says when the model gives no usable reply: the facts asked for, then the cue."""
    if direction.beat.response == "join":
        return direction.cue or "Please go on."
    unknown = "Sorry, I'm not sure about that." if direction.reading.asks or direction.must_answer else ""
    again = "Let me ask again." if any(direction.cue == line.text for line in scene.partner_lines) else ""
    lead = " ".join(direction.facts) or unknown or again
    return f"{lead} {direction.cue}".strip() or "Please go on."


def care(adult: str | None) -> str:
    """What a learner is told after a line that is a concern."""
    whom = (
        N_("Please talk today to {adult}.", adult=adult)
        if adult
        else N_("Please talk today to your teacher, or another adult that you trust.")
    )
    thanks = N_("That sounds hard, and you did the right thing to say it.")
    danger = N_("If someone is in danger now, call the emergency number. You can go on here when you want.")
    return f"{thanks} {whom} {danger}"


def question_to_confirm(scene: Scene, deeds: Sequence[Deed]) -> str:
    """Says back what the learner seems to have decided, and asks for a yes."""
    return f'Let me be sure. You mean: "{" ".join(map(scene.line_of, deeds))}" Is that right?'
