"""What is left of a shared attempt when one of its learners is erased."""

from tutor_core.practice.events import Attempt, Ended, Event, Help, Joined, Line, Read, Reading
from tutor_core.practice.scene import replay

ERASED = "(erased)"


def without(attempt: Attempt, seat: str) -> Attempt:
    """The attempt with this seat's lines, and the replies to them, blanked.

    Their effects on the world stay.
    """
    theirs = {
        event.id
        for event in attempt.events
        if isinstance(event, Line) and event.by_learner and event.who == seat
    }
    kept: list[Event] = []
    for event in attempt.events:
        if isinstance(event, Line) and theirs & {event.id, event.reply_to}:
            kept.append(event.model_copy(update={"text": ERASED, "speech": None}))
        elif isinstance(event, Read) and event.line in theirs:
            # That they were in trouble, or how they felt, is theirs too.
            kept.append(event.model_copy(update={"reading": Reading()}))
        elif not (isinstance(event, Help | Joined) and event.seat == seat):
            kept.append(event)
    if not replay(attempt.seen_from(seat)).ended:
        kept.append(Ended(reason="learner", seat=seat, at=attempt.events[-1].at))
    return attempt.model_copy(update={"events": tuple(kept)})
