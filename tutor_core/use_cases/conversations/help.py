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
from tutor_core.translation import N_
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


def check_before_sending(
    workspace: Workspace, attempt: Attempt, text: str, language: str | None = None
) -> Attempt:
    """Checks a line that has not been sent, and adds the corrections to the attempt as help."""
    traits = concerns.screen(workspace, attempt.learner, text[:MAX_LINE], "help", attempt.id)

    def check(gateway: Gateway, scene: Scene) -> Help:
        _require_a_sentence(text)
        if traits.kind == "foreign" or not is_english(text):
            return help.say_in_english(gateway, text)
        lesson = lesson_of(scene.scenario, attempt.learner_level or scene.scenario.level)
        checked = check_line(gateway, text, scene.partner_lines[-1].text, lesson=lesson)
        fixes = tuple(correction.fix for correction in checked.corrections)
        return Help(tool="check", text=_verdict(text, checked, language), offered=fixes)

    return _help(workspace, attempt, check)


def can_translate(workspace: Workspace) -> bool:
    """A small model's translations are too often wrong to learn from."""
    return workspace.gateway.is_capable("coach")


def how_to_say(workspace: Workspace, attempt: Attempt, text: str) -> Attempt:
    """Gives English at the learner's level for a line in any language, as help."""
    concerns.screen(workspace, attempt.learner, text[:MAX_LINE], "help", attempt.id)
    _require_a_sentence(text)
    level = attempt.learner_level or attempt.scenario.level
    return _help(workspace, attempt, lambda gateway, scene: help.how_to_say(gateway, text, level))


def _require_a_sentence(text: str) -> None:
    refuse_long(text)
    if not text.strip():
        raise RehearseError(N_("Write a sentence first."))


def _verdict(text: str, checked: Checked, language: str | None) -> str:
    """What **Check** says. It offers the whole line only if all of it seems right."""
    found = checked.corrections
    reasons = " ".join(dict.fromkeys(correction.explained_in(language) for correction in found))
    if found and not checked.partial:
        return N_("Try: {line}", line=corrected(text, found)) + f"\n{reasons}"
    notes = [
        N_("Change “{old}” to “{new}”.", old=one.quote, new=one.fix) + f" {one.explained_in(language)}"
        for one in found
    ]
    notes += [N_("Look again at “{old}”.", old=place.quote) for place in checked.unfixed]
    if notes:
        return "\n".join([*notes, N_("There may be more to fix.")])
    return N_("We found nothing to fix, but we can miss things: {line}", line=text)


def _help(workspace: Workspace, attempt: Attempt, make: Callable[[Gateway, Scene], Help]) -> Attempt:
    require(is_self(workspace, attempt.learner))
    if (attempt := attempts.latest(workspace, attempt)).unaided:
        raise RehearseError(N_("This conversation has no help."))
    given = make(attempts.gateway(workspace, attempt), replay(attempt)).model_copy(
        update={"seat": attempt.seat}
    )
    return attempts.change(
        workspace, attempt, lambda stored: stored if replay(stored).ended else stored.then(given)
    )
