"""The authored words of a reply, which need no model: a lead that responds, and a cue that moves on."""

from collections.abc import Iterable, Sequence

from tutor_core.language.skills import catalogue
from tutor_core.language.words import sentences
from tutor_core.practice.cues import choice_cues, last_question, open_cues
from tutor_core.practice.events import Beat, Deed, Line, Response
from tutor_core.practice.scene import Scene
from tutor_core.scenario.schema import seeks_a_fact

MAX_SENTENCES, SIMPLE_WORDS = 3, 12
# Leads that open a reply. They fit any scene, and the least used one is taken.
_LEADS: dict[Response, tuple[str, ...]] = {
    "react": ("I see.", "All right.", "Okay.", "Thank you."),
    "choice": ("Okay.", "All right.", "I see."),
    "simplify": ("", "No problem.", "That's okay.", "Okay.", "Don't worry."),
    "offer_phrase": ("Let me help you.", "Here is some help.", "Let's try it together."),
    "return": (
        "Let's leave that for another time.",
        "Sorry, that is not for now.",
        "Let's get back to why we are here.",
        "We can talk about that another day.",
    ),
}
UNSURE = ("Sorry, I'm not sure about that.", "I'm afraid I don't know.", "I can't say for sure.")
_WRAP_UPS = ("Is there anything else?", "Do you have any other questions?", "Anything more before we finish?")
_OUT_OF_TIME = "I'm afraid we have to stop here. Goodbye!"
_GO_AHEAD = ("Of course. What is it?", "Please go on. What do you need?")
_CLOSING = "It was good to talk to you. Goodbye!"
NO_CORRECTING = "Just try it, and I will follow you."
_REASSURING = ("No problem.", "Take your time.", "That's okay.")
SAID_IN_PRIVATE = "You said that in private, so nothing happened. To do it, say it to everyone."


def lead_for(scene: Scene, line: Line, beat: Beat) -> str:
    """The authored words that respond to the line, before the cue."""
    reading = scene.reading(line)
    if reading.mood != "fine" and beat.response in ("choice", "react") and not reading.asks:
        return _least_used(scene, _REASSURING)
    if beat.response not in ("react", "join"):
        return _least_used(scene, _LEADS[beat.response])
    if reading.kind == "leaving" or wants_more(scene, line):
        return ""
    # "How about Friday?" does something, and needs no answer.
    does_something = reading.actions or not all(map(seeks_a_fact, reading.objectives))
    return _least_used(scene, UNSURE if reading.asks and not does_something else _LEADS["react"])


def wants_more(scene: Scene, line: Line) -> bool:
    """Whether the line is a bare yes to "Is there anything else?"."""
    reading = scene.reading(line)
    return reading.says == "yes" and not reading.asks and scene.prompt_for(line).endswith(_WRAP_UPS)


def restated(scene: Scene) -> str:
    """The partner's last line again, cut down to its longest statement and its closing question."""
    last = scene.partner_lines[-1]
    parts = sentences(last.text)
    telling = [part for part in parts if not part.endswith("?")]
    kept = [*sorted(telling, key=len)[-1:], *(part for part in parts[-1:] if part not in telling)]
    return f"Once more. {' '.join(kept)}"


def cues_for(scene: Scene, line: Line, beat: Beat) -> list[str]:
    """The authored cues that could lead to the beat's aim, best first."""
    scenario, subject = scene.scenario, beat.subject or ""
    if beat.aim == "close":
        if scene.open_objectives:
            return [_OUT_OF_TIME if scene.turns_left <= 0 else "All right. Goodbye!"]
        return [scenario.closing or _CLOSING, "Goodbye!"]
    if beat.aim == "leave":
        return ["Do you want to finish now?"]
    if beat.aim == "challenge":
        guide = scenario.challenge_guides.get(subject)
        return [guide.line] if guide else ["What would you like to do?"]
    if beat.aim == "draw_out":
        question = catalogue()[subject].question
        return [f"By the way, {question[0].lower()}{question[1:]}"]
    if beat.aim == "wrap_up":
        return _least_used_first(scene, _GO_AHEAD if wants_more(scene, line) else _WRAP_UPS)
    asking, choices = open_cues(scenario, subject), choice_cues(scenario, subject, scene.open_objectives)
    if beat.response == "choice" or (beat.response == "answer" and scene.reading(line).mood != "fine"):
        return _least_used_first(scene, choices)
    if beat.response == "offer_phrase":
        phrases = [*scenario.guide(subject).examples, "Can you help me, please?"]
        return _least_used_first(scene, [f'You can say: "{phrase}"' for phrase in phrases])
    if scene.reading(line).kind == "leaving":
        return [f"One thing before you go. {last_question(asking[0])}"]
    authored_choice = choices[:1] if scenario.guide(subject).choice else []
    return _least_used_first(scene, [asking[0], *authored_choice, *asking[1:]])


def simpler_line(scene: Scene, objective: str | None, limit: int = SIMPLE_WORDS) -> str:
    """A short way to ask for an objective, or failing that a phrase to copy."""
    scenario, ways = scene.scenario, ["Do you need anything?", "Is that all?"]
    if objective:
        guide = scenario.guide(objective)
        ways = [last_question(way) for way in (guide.choice, *open_cues(scenario, objective)[:1]) if way]
        ways += [f'Say: "{example}"' for example in sorted(guide.examples, key=len)]
        ways += open_cues(scenario, objective)[1:]
    options = [
        f"{lead} {way}".strip() for way in _least_used_first(scene, ways) for lead in _LEADS["simplify"]
    ]
    fitting = [
        text for text in options if len(text.split()) <= limit and len(sentences(text)) <= MAX_SENTENCES
    ]
    return _least_used(scene, [*fitting, 'You can say: "Help me, please."'])


def fitted(lead: str, cues: list[str], limit: int, keep_lead: bool) -> tuple[str, str]:
    """The best lead and cue that fit the limits. With `keep_lead`, the lead is never dropped for a cue."""

    def fits(first: str, second: str) -> bool:
        text = f"{first} {second}"
        return len(text.split()) <= limit and len(sentences(text)) <= MAX_SENTENCES

    pairs = [(lead, cues[0]), *([] if keep_lead else [("", cues[0])])]
    pairs += [(lead, cue) for cue in cues[1:]] + [(lead, last_question(cue)) for cue in cues]
    return next((pair for pair in pairs if fits(*pair)), (lead, ""))


def care(adult: str | None) -> str:
    """What a learner is told after a line that is a concern."""
    return (
        "That sounds hard, and you did the right thing to say it. "
        f"Please talk today to {adult or 'your teacher, or another adult that you trust'}. "
        "If someone is in danger now, call the emergency number. You can go on here when you want."
    )


def question_to_confirm(scene: Scene, deeds: Sequence[Deed]) -> str:
    """Says back what the learner seems to have decided, and asks for a yes."""
    return f'Let me be sure. You mean: "{" ".join(map(scene.line_of, deeds))}" Is that right?'


def _least_used_first(scene: Scene, options: Iterable[str]) -> list[str]:
    return sorted(options, key=lambda text: sum(text in line.text for line in scene.partner_lines))


def _least_used(scene: Scene, options: Iterable[str]) -> str:
    return _least_used_first(scene, options)[0]
