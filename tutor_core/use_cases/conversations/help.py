"""Use cases for the help that a learner asks for during a scene."""

from collections.abc import Callable

from tutor_core.assessment.corrections import Checked, check_line, corrected
from tutor_core.assessment.evidence import lesson_of
from tutor_core.errors import RehearseError
from tutor_core.language.transcript import MAX_LINE, refuse_long
from tutor_core.language.words import is_english
from tutor_core.llm.gateway import Gateway
from tutor_core.practice import help
from tutor_core.practice.events import Attempt, Help
from tutor_core.practice.scene import Scene, replay
from tutor_core.use_cases import attempts, concerns
from tutor_core.use_cases.permissions import is_self, require
from tutor_core.use_cases.workspace import Workspace


def hint(workspace: Workspace, attempt: Attempt) -> Attempt:
    return _help(workspace, attempt, help.hint)


def say_more_simply(workspace: Workspace, attempt: Attempt) -> Attempt:
    return _help(workspace, attempt, help.say_more_simply)


def look_up(workspace: Workspace, attempt: Attempt, phrase: str, language: str | None) -> Attempt:
    concerns.screen(workspace, attempt.learner, phrase[:MAX_LINE], "help", attempt.id)
    return _help(workspace, attempt, lambda gateway, scene: help.look_up(gateway, scene, phrase, language))


def check_before_sending(workspace: Workspace, attempt: Attempt, text: str) -> Attempt:
    """Checks a line that has not been sent, and adds the corrections to the attempt as help."""
    traits = concerns.screen(workspace, attempt.learner, text[:MAX_LINE], "help", attempt.id)

    def check(gateway: Gateway, scene: Scene) -> Help:
        refuse_long(text)
        if not text.strip():
            raise RehearseError("Write a sentence first.")
        if traits.kind == "foreign" or not is_english(text):
            return help.say_in_english(gateway, text)
        lesson = lesson_of(scene.scenario, attempt.learner_level or scene.scenario.level)
        checked = check_line(gateway, text, scene.partner_lines[-1].text, lesson=lesson)
        fixes = tuple(correction.fix for correction in checked.corrections)
        return Help(tool="check", text=_verdict(text, checked), offered=fixes)

    return _help(workspace, attempt, check)


def _verdict(text: str, checked: Checked) -> str:
    """What **Check** says. It offers the whole line only if all of it seems right."""
    found = checked.corrections
    reasons = " ".join(dict.fromkeys(correction.explanation for correction in found))
    if found and not checked.partial:
        return f"Try: {corrected(text, found)}\n{reasons}"
    notes = [f"Change “{one.quote}” to “{one.fix}”. {one.explanation}" for one in found]
    notes += [f"Look again at “{place.quote}”." for place in checked.unfixed]
    if notes:
        return "\n".join([*notes, "There may be more to fix."])
    return f"We found nothing to fix, but we can miss things: {text}"


def _help(workspace: Workspace, attempt: Attempt, make: Callable[[Gateway, Scene], Help]) -> Attempt:
    require(is_self(workspace, attempt.learner))
    if (attempt := attempts.latest(workspace, attempt)).unaided:
        raise RehearseError("This conversation has no help.")
    given = make(attempts.gateway(workspace, attempt), replay(attempt)).model_copy(
        update={"seat": attempt.seat}
    )
    return attempts.change(
        workspace, attempt, lambda stored: stored if replay(stored).ended else stored.then(given)
    )
