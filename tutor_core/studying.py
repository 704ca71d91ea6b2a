"""Use cases between conversations: today's plan, the notebook, and a second try at a line."""

from collections.abc import Callable
from datetime import datetime, timedelta
from typing import NamedTuple

from tutor_core import learners, lessons
from tutor_core.assessment.corrections import Correction, check_line, corrected
from tutor_core.assessment.evidence import MarkedLine
from tutor_core.assessment.report import Report
from tutor_core.errors import RehearseError
from tutor_core.language.transcript import refuse_long
from tutor_core.language.words import is_english, words
from tutor_core.learner.notebook import Card, Recall, word_card
from tutor_core.learner.profile import Learner, Profile
from tutor_core.learner.recommend import Pick, recommend
from tutor_core.learner.results import Result
from tutor_core.permissions import is_self, may_read, require
from tutor_core.practice.events import Attempt
from tutor_core.records import NOBODY, now
from tutor_core.school.classes import Assignment
from tutor_core.workspace import Workspace


class Plan(NamedTuple):
    profile: Profile
    unfinished: list[Attempt]
    assignments: list[Assignment]
    due_cards: int
    picks: list[Pick]
    done_this_week: int
    answered: list[Result]
    """Conversations on which a teacher has ruled or commented in the last week, newest first."""


class Retry(NamedTuple):
    corrections: tuple[Correction, ...]
    fixed: bool


def plan(workspace: Workspace, learner: Learner, today: datetime) -> Plan:
    """`today` is in the learner's time zone, where the week starts on Monday."""
    profile, library = learners.profile(workspace, learner), workspace.library.approved()
    owners = (NOBODY, learner.id) if learner.class_id else ()
    given = [one for owner in owners for one in workspace.store.find(Assignment, owner, learner.class_id)]
    offered, unfinished = {scenario.id for scenario in library}, lessons.unfinished(workspace, learner)
    waiting: dict[str, Assignment] = {}  # One try answers every assignment of its scenario.
    for one in sorted(given, key=lambda one: one.due):
        if one.is_for(learner) and one.scenario in offered and not one.answer(profile):
            waiting.setdefault(one.scenario, one)
    planned = {*waiting, *(attempt.scenario.id for attempt in unfinished)}
    remarks = learners.remarks(workspace, learner.id)
    remarked = {one.attempt for one in remarks if one.by and today - one.at < timedelta(7)}
    monday = (today - timedelta(today.weekday())).replace(hour=0, minute=0, second=0, microsecond=0)
    return Plan(
        profile=profile,
        unfinished=unfinished,
        assignments=[*waiting.values()],
        due_cards=sum(card.due <= today for card in notebook(workspace, learner)),
        picks=recommend(profile, [scenario for scenario in library if scenario.id not in planned]),
        done_this_week=sum(result.counts and result.at >= monday for result in profile.results),
        answered=[result for result in reversed(profile.results) if result.id in remarked],
    )


def notebook(workspace: Workspace, learner: Learner) -> list[Card]:
    """The most overdue first."""
    require(may_read(workspace, learner.id))
    cards = [card for card in workspace.store.find(Card, learner.id) if not card.discarded]
    return sorted(cards, key=lambda card: card.due)


def save_word(workspace: Workspace, learner: Learner, word: str, meaning: str) -> None:
    """Saved again, it takes the new meaning and keeps its schedule."""
    require(is_self(workspace, learner.id))
    refuse_long(word + meaning)
    if not (word.strip() and meaning.strip()):
        raise RehearseError("Write both the word and its meaning.")
    card = word_card(learner.id, word.strip(), meaning.strip())
    saved = next((one for one in notebook(workspace, learner) if one.id == card.id), card)
    workspace.store.put(saved.model_copy(update={"back": card.back}))


def review(workspace: Workspace, card: Card, recall: Recall) -> None:
    _change(workspace, card, lambda stored: stored.reviewed(recall, now()))


def discard(workspace: Workspace, card: Card) -> None:
    emptied = {"front": "", "back": "", "note": "", "discarded": True}
    _change(workspace, card, lambda stored: stored.model_copy(update=emptied))


def retry(workspace: Workspace, report: Report, line: MarkedLine, text: str) -> Retry:
    """Practice only: the report stays as it is."""
    require(is_self(workspace, report.owner))
    refuse_long(text)
    typed, right = _spaced(words(text)), _spaced(words(corrected(line.text, line.corrections)))
    if typed == right:
        return Retry((), True)
    if not is_english(text) or 2 * len({*words(text)} & {*words(line.text)}) < len({*words(line.text)}) / 2:
        raise RehearseError("Write the same line again in English, with the mistake fixed.")
    mistakes = [_around(line.text, correction) for correction in line.corrections]
    if any(mistake in typed and mistake not in right for mistake in mistakes):
        return Retry((), False)  # The model might miss this time what it found before.
    found = check_line(
        learners.gateway_for(workspace, report.owner, report.id), text, line.prompt
    ).corrections
    return Retry(found, not found)


def _around(text: str, correction: Correction) -> str:
    """The mistake, with the two words on each side of it."""
    before, after = words(text[: correction.start])[-2:], words(text[correction.end :])[:2]
    return _spaced([*before, *words(correction.quote), *after])


def _spaced(found: list[str]) -> str:
    return f" {' '.join(found)} "


def _change(workspace: Workspace, card: Card, how: Callable[[Card], Card]) -> None:
    """From the stored card, so that a page left open cannot bring back one that was struck or erased."""
    require(is_self(workspace, card.owner))
    for stored in workspace.store.find(Card, card.owner):
        if stored.id == card.id:
            workspace.store.put(how(stored))
