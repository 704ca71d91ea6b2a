"""Whether each objective is something that the learner can be heard to say in the scene."""

import re
from collections.abc import Iterator

from tutor_core.language.words import plain, words
from tutor_core.scenario.draft import Finding
from tutor_core.scenario.schema import Scenario
from tutor_core.scenario.validator.passages import quoted
from tutor_core.scenario.validator.roles import head, learner_side
from tutor_core.scenario.validator.rules import pattern, word_list
from tutor_core.scenario.validator.text import text_problem

_MANNER = re.compile(r"^(?:(?:(?!apply|reply|supply)\w+ly|try to|first|then|to),? )+")
_MOST_WORDS = 20


def findings(scenario: Scenario) -> Iterator[Finding]:
    """Yields a finding for each objective that is unusable, or is the partner's job."""
    for objective in scenario.objectives:
        if text_problem(objective, "objectives"):
            continue
        if problem := objective_problem(objective):
            fix = "Name one thing for the learner to say, such as “Ask about the price”."
            yield Finding(field="objectives", problem=problem, fix=fix)
        elif _partners_job(objective, scenario):
            yield Finding(
                field="objectives",
                problem=f"{quoted(objective)} is {scenario.partner.name}'s job, not the learner's.",
                fix=f"Write what the learner says to {scenario.partner.name}.",
            )


def objective_problem(text: str) -> str | None:
    """Why the text is not a usable objective, or None if it is one."""
    if problem := text_problem(text, "objectives"):
        return problem
    said = _MANNER.sub("", plain(text)).rstrip(".!")
    found = words(said)
    if pattern("objectives", "study").search(said):
        return f"{quoted(text)} is a learning aim, not something to say in the scene."
    if pattern("objectives", "unobservable").search(said):
        return f"{quoted(text)} cannot be seen in what the learner says."
    if not found or found[0] not in word_list("speech") or said.endswith("?"):
        return f"{quoted(text)} does not tell the learner what to say."
    wordless = found[0] in word_list("light") and not pattern("objectives", "talk").search(said)
    if wordless or pattern("objectives", "physical").match(said):
        return f"{quoted(text)} is an action, not something to say."
    if pattern("objectives", "vague").fullmatch(said):
        return f"{quoted(text)} is too vague to tick off."
    if len(found) > _MOST_WORDS:
        return f"{quoted(text)} is too long for one objective."
    return None


def _partners_job(objective: str, scenario: Scenario) -> bool:
    said, partner = plain(objective), scenario.partner
    learner = head(scenario.learner_role)
    people = {"learner"} | ({learner} - set(words(partner.role)) - word_list("peers"))
    if re.search(
        rf"\bthe (?:{'|'.join(people)})(?:'s|\b(?! (?:card|discount|room|price|desk|cent\w+)))", said
    ):
        return True
    side = learner_side(scenario.learner_role, partner.role)
    work = "staff_work" if side == "client" else "client_work"
    return side != "peer" and pattern("objectives", work).match(said) is not None
