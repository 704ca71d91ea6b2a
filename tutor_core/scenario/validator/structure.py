"""Whether the scenario has the parts of a scene, in amounts that can be played."""

from collections.abc import Iterator

from tutor_core.language.cefr import MAX_WORDS
from tutor_core.language.embeddings import similarity
from tutor_core.language.words import is_english, words
from tutor_core.scenario.draft import Finding
from tutor_core.scenario.schema import Scenario
from tutor_core.scenario.validator.passages import passages, quoted
from tutor_core.scenario.validator.roles import head
from tutor_core.scenario.validator.rules import word_list

_SAME_JOB, _SAME_ROLE = 0.65, 0.88
_RANKS = frozenset({"new", "another", "other", "junior", "senior", "fellow", "trainee", "head"})


def findings(scenario: Scenario) -> Iterator[Finding]:
    """Yields a finding for missing facts or challenges, unplayable sizes, or two roles that are the same."""
    yield from _size_findings(scenario)
    texts = passages(scenario)
    if not texts["facts"]:
        yield Finding(
            field="facts",
            problem=f"{scenario.partner.name} has no facts to answer questions with.",
            fix="Add a few facts, such as a price, a time or a rule.",
        )
    if not (scenario.challenges or scenario.world.events):
        yield Finding(
            field="challenges",
            problem="Nothing unexpected happens in the scene.",
            fix="Add a small problem for the learner to deal with.",
        )
    if _same_person(scenario):
        yield Finding(
            field="learner_role",
            problem=f"{quoted(scenario.learner_role)} is also the part of {scenario.partner.name}.",
            fix="Give the learner the other side of the conversation.",
        )


def _size_findings(scenario: Scenario) -> Iterator[Finding]:
    """Checks the number of objectives and turns, and the length of the opener."""
    count = len(scenario.objectives)
    if count < 2:
        yield Finding(
            field="objectives",
            problem=f"{quoted(*scenario.objectives)} is the only objective.",
            fix="Give the learner two to five things to say.",
        )
    if scenario.max_turns < count:
        yield Finding(
            field="max_turns",
            problem=f"There are {count} objectives, but the scene ends after turn {scenario.max_turns}.",
            fix=f"Allow about {2 * count + 2} turns.",
            blocking=True,
        )
    length, most = len(scenario.opener.split()), MAX_WORDS[scenario.level]
    if length > most:
        yield Finding(
            field="opener",
            problem=f"The opener has {length} words, which is too long for {scenario.level}.",
            fix=f"Cut it to {most} words or fewer.",
        )


def _same_person(scenario: Scenario) -> bool:
    learner, role, name = (
        words(scenario.learner_role),
        words(scenario.partner.role),
        words(scenario.partner.name),
    )
    heads = head(scenario.learner_role), head(scenario.partner.role)
    if not is_english(scenario.learner_role):
        return False
    if name and learner[: len(name)] == name and name != role[-1:]:
        return True
    if heads[0] in word_list("peers") or _RANKS.intersection(learner + role):
        return learner == role and len(learner) > 3
    both_staff = word_list("staff").issuperset(heads)
    cosine = float(similarity([scenario.learner_role], [scenario.partner.role])[0, 0])
    return heads[0] == heads[1] or cosine > (_SAME_JOB if both_staff else _SAME_ROLE)
