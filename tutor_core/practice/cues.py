"""Picks the author's words for where a reply leads next. Where there are none, the actor finds its own."""

from collections.abc import Iterable

from tutor_core.language.skills import catalogue
from tutor_core.language.words import sentences
from tutor_core.practice.events import Beat, Line
from tutor_core.practice.scene import Scene

_WRAP_UPS = ("Is there anything else?", "Do you have any other questions?", "Anything more before we finish?")


def cue_for(scene: Scene, line: Line, beat: Beat) -> str:
    """The words that lead to the beat's aim, or nothing if the scenario has none."""
    scenario, subject = scene.scenario, beat.subject or ""
    match beat.aim:
        case "close":
            if scene.open_objectives and scene.turns_left <= 0:
                return "I'm afraid we have to stop here. Goodbye!"
            return scenario.closing if scenario.closing and not scene.open_objectives else "Goodbye!"
        case "leave":
            return "Do you want to finish now?"
        case "listen":
            return last_question(scene.prompt_for(line))
        case "challenge":
            return guide.line if (guide := scenario.challenge_guides.get(subject)) else ""
        case "draw_out":
            return catalogue()[subject].question
        case "wrap_up":
            return "What else do you need?" if wants_more(scene, line) else _least_used(scene, _WRAP_UPS)
        case "objective":
            return _objective_cue(scene, beat)


def wants_more(scene: Scene, line: Line) -> bool:
    """Whether the line is a bare yes to "Is there anything else?"."""
    reading = scene.reading(line)
    was_asked = [beat.aim for beat in scene.beats[-1:]] == ["wrap_up"]
    return was_asked and reading.says == "yes" and not reading.asks


def last_question(text: str) -> str:
    """The last sentence of the text that is a question, or nothing."""
    return next((part for part in reversed(sentences(text)) if part.endswith("?")), "")


def _objective_cue(scene: Scene, beat: Beat) -> str:
    guide = scene.scenario.guide(beat.subject or "")
    phrases = [f'You can say: "{example}"' for example in guide.examples]
    if beat.response == "offer_phrase" and phrases:
        return _least_used(scene, phrases)
    if beat.response in ("choice", "simplify"):
        return _least_used(scene, filter(None, [guide.choice, *phrases]))
    return _least_used(scene, filter(None, [guide.cue, guide.choice]))


def _least_used(scene: Scene, options: Iterable[str]) -> str:
    return min(options, key=lambda text: sum(text in line.text for line in scene.partner_lines), default="")
