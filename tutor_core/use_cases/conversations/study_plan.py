"""What a learner should do today."""

from datetime import datetime, timedelta
from typing import NamedTuple

from tutor_core.learner.profile import Learner, Profile
from tutor_core.learner.recommend import Pick, recommend
from tutor_core.learner.results import Result
from tutor_core.practice.events import Attempt
from tutor_core.school.homework import Homework
from tutor_core.use_cases import homework, learners
from tutor_core.use_cases.conversations import turns
from tutor_core.use_cases.conversations.notebook import cards
from tutor_core.use_cases.workspace import Workspace


class Plan(NamedTuple):
    profile: Profile
    unfinished: list[Attempt]
    assignments: list[Homework]
    due_cards: int
    picks: list[Pick]
    done_this_week: int
    answered: list[Result]
    """Conversations on which a teacher has ruled or commented in the last week, newest first."""


def plan(workspace: Workspace, learner: Learner, today: datetime) -> Plan:
    """Gathers what the learner can do next. `today` is in their time zone, and weeks start on Monday."""
    profile, library = learners.profile(workspace, learner), homework.offered(workspace, learner)
    unfinished = turns.unfinished(workspace, learner)
    waiting: dict[str, Homework] = {}  # One try answers every open assignment of its scenario.
    for one in homework.waiting(workspace, profile):
        waiting.setdefault(one.assignment.scenario, one)
    planned = {*waiting, *(attempt.scenario.id for attempt in unfinished)}
    remarks = learners.remarks(workspace, learner.id)
    remarked = {one.attempt for one in remarks if one.by and today - one.at < timedelta(7)}
    monday = (today - timedelta(today.weekday())).replace(hour=0, minute=0, second=0, microsecond=0)
    return Plan(
        profile=profile,
        unfinished=unfinished,
        assignments=[*waiting.values()],
        due_cards=sum(card.is_due(today) for card in cards(workspace, learner)),
        picks=recommend(profile, [scenario for scenario in library if scenario.id not in planned]),
        done_this_week=sum(result.counts and result.at >= monday for result in profile.results),
        answered=[result for result in reversed(profile.results) if result.id in remarked],
    )
