"""The director's note to the actor for one reply: a whole plan, or for a small model a nudge."""

from tutor_core.language.cefr import MAX_WORDS
from tutor_core.language.skills import catalogue
from tutor_core.practice.director import Direction
from tutor_core.practice.events import Aim, Response, Slip
from tutor_core.practice.scene import Scene, public
from tutor_core.practice.small_model_checks import UNSUPPORTED

NOT_KNOWN = "Sorry, I don't know"
_RESPONSES: dict[Response, str] = {
    "react": "Respond to what they said.",
    "answer": "Answer them. This may help: {facts}",
    "define": "Answer their question about English in easy words, as your character would. {facts}",
    "translate": "They used another language. Say their line back in English, or say that you did not "
    "understand it. Then respond to it.",
    "join": "Someone else has answered them, so do not.",
    "choice": "They are finding it hard, so make your question an easy either-or one.",
    "offer_phrase": "They are still stuck, so offer them an easy phrase to try.",
    "simplify": "They did not understand. Say it again in fewer and easier words.",
    "return": "That was outside the scene. If it was friendly, go along with it for a sentence.",
}
_AIMS: dict[Aim, str] = {
    "objective": "Then give them a reason to do this, without naming it or doing it for them: {subject}. "
    "Skip that if they have just done it, or have started something that needs this turn.",
    "challenge": "Then bring in this problem: {subject}.",
    "draw_out": "Then ask something that fits the scene and makes them {need}.",
    "wrap_up": "Then ask whether there is anything else.",
    "leave": "Then ask whether they want to finish now, as a yes-or-no question.",
    "listen": "Then ask your last question again.",
    "close": "Then end the conversation warmly, with no question.",
}
_SLIPS: dict[Slip, str] = {
    "unlisted_amounts": "You gave a price or time that your facts do not. If it was wrong, put it right.",
    "above_level": "Your last line was hard for their level. Use easier words, {max_words} at most.",
}
_SMALL_RESPONSES: dict[Response, str] = {
    "define": "explain it",
    "translate": "translate it, then respond",
    "simplify": "say it again in easier words",
    "return": "say kindly that this is for another time",
}


def plan(scene: Scene, direction: Direction, fault: str | None) -> str:
    """The note for a capable model. `fault` is what was wrong with its last try, if there was one."""
    scenario, beat = scene.scenario, direction.beat
    notes = [_RESPONSES[beat.response].format(facts=" ".join(direction.facts))]
    if direction.if_done:
        notes += [
            f"Have they just done this: {direction.asked}? If so:",
            *_lead(scene, direction.if_done),
            "If not:",
        ]
    notes += _lead(scene, direction)
    if direction.reading.kind == "leaving" and beat.aim == "objective":
        notes.append("They are leaving, so make it one last thing before they go.")
    if direction.reading.mood != "fine":
        notes.append(f"They seem {direction.reading.mood}, so use very easy words.")
    if stance := scene.stance(scenario.partner):
        notes.append(f"You are {stance.mood}.")
    notes += [f"{label}: {value}." for label, value in public(scenario, scene.state).items()]
    own = [line for line in scene.lines if line.speaker == scenario.partner.name]
    notes += [
        _SLIPS[slip].format(max_words=MAX_WORDS[scenario.level]) for one in own[-1:] for slip in one.slips
    ]
    notes.append(f"Avoid a line that {fault}." * bool(fault))
    return f"[{' '.join(filter(None, map(str.strip, notes)))}]"


def _lead(scene: Scene, direction: Direction) -> list[str]:
    beat, cue = direction.beat, direction.cue
    if beat.aim == "listen" and not cue:
        return ["Stop there, with no question."]
    if beat.aim == "wrap_up" and scene.scenario.world.endings:
        return [f"Then say this in your own words, with the same figures: {cue}"]
    need = catalogue()[beat.subject or ""].situation if beat.aim == "draw_out" else ""
    return [_AIMS[beat.aim].format(subject=beat.subject, need=need), f"For example: {cue}" * bool(cue)]


def to_respond(scene: Scene, direction: Direction, fault: str | None) -> tuple[str, str]:
    """A small model's note for its response, and the words that the response must start with.

    Most lines need neither, and every word of a note is one more for the learner to wait for.
    """
    stance = scene.stance(scene.scenario.partner)
    steps = [
        f"be {stance.mood}" if stance else "",
        _SMALL_RESPONSES.get(direction.beat.response, ""),
        "thank them" if direction.beat.aim == "close" and not direction.reading.asks else "",
        f"avoid a line that {fault}" if fault and fault != UNSUPPORTED else "",
    ]
    note = ", ".join(filter(None, steps))
    return note and f"Next: {note}", _first_words(direction, fault)


def _first_words(direction: Direction, fault: str | None) -> str:
    beat, facts = direction.beat, " ".join(direction.facts)
    if beat.response == "define":
        return facts or (f'"{beat.subject.capitalize()}" means' if beat.subject else "")
    if beat.response == "translate":
        return 'In English, that is "'
    if beat.response == "simplify":
        return "No problem."
    if direction.reading.kind == "leaving" and beat.aim == "objective":
        return "Just one more thing before you go."
    return NOT_KNOWN if fault == UNSUPPORTED and direction.must_answer else ""
