"""What a class has done: its gradebook, how one assignment went, and who needs the teacher today."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import timedelta
from typing import NamedTuple

from tutor_core.assessment.corrections import corrected
from tutor_core.assessment.targets import TargetUse
from tutor_core.learner.profile import Profile, build_profile
from tutor_core.learner.weak_points import slips
from tutor_core.records import NOBODY, now
from tutor_core.school.classes import SchoolClass
from tutor_core.school.homework import Allowance, Assignment, Homework, homework
from tutor_core.use_cases import achievements, learners
from tutor_core.use_cases.achievements import Achieved
from tutor_core.use_cases.classes import rosters
from tutor_core.use_cases.conversations import turns
from tutor_core.use_cases.homework import given
from tutor_core.use_cases.permissions import may_read
from tutor_core.use_cases.workspace import Workspace

_COMMONEST, _EXAMPLES, _LATELY = 5, 3, timedelta(14)


class Gradebook(NamedTuple):
    school_class: SchoolClass
    profiles: list[Profile]
    homework: list[Homework]
    """The earliest due date first."""

    @property
    def members(self) -> list[Profile]:
        """Those who are in the class now."""
        return [one for one in self.profiles if one.learner.class_id == self.school_class.id]

    @property
    def overdue(self) -> list[Homework]:
        """The last fortnight's assignments that a member has not done, each with only those learners."""
        members, found = {one.learner.id for one in self.members}, []
        for task, progress in reversed(self.homework):
            lately = {
                key: one for key, one in progress.items() if key in members and now() - one.due < _LATELY
            }
            found.append(Homework(task, {key: one for key, one in lately.items() if one.is_overdue(now())}))
        return [one for one in found if one.progress]


class Term(NamedTuple):
    profile: Profile
    homework: list[Homework]
    achieved: Achieved


class Example(NamedTuple):
    learner: str
    wrong: str
    right: str


class CommonError(NamedTuple):
    skill: str
    times: int
    learners: int
    examples: list[Example]


class Outcome(NamedTuple):
    targets: list[TargetUse]
    errors: list[CommonError]


def gradebook(workspace: Workspace, class_id: str) -> Gradebook:
    """The class's learners and homework. For an archived class, they are as they were on that day."""
    school_class, store = rosters.get(workspace, class_id), workspace.store
    owners = (NOBODY, *school_class.learners)
    tasks = [one for owner in owners for one in store.find(Assignment, owner, class_id)]
    allowances = [one for owner in owners for one in store.find(Allowance, owner, class_id)]
    at, profiles, going = school_class.archived or now(), [], []
    for learner in learners.ever_in_class(workspace, class_id):
        ends = [
            stay.until
            for stay in learner.stays
            if stay.class_id == class_id and (stay.finished or not stay.until)
        ]
        if not ends:
            continue
        # The teacher may no longer read one who has moved on, but their work here is still the class's.
        whole = learners.profile(workspace.in_background(), learner)
        until = min(filter(None, (school_class.archived, ends[-1])), default=None)
        profiles.append(
            build_profile(learner, [one for one in whole.results if one.at <= until]) if until else whole
        )
        for attempt in turns.unfinished(workspace.in_background(), learner) if tasks else ():
            going.append((learner.id, attempt.scenario.id, attempt.events[-1].at))
    return Gradebook(school_class, profiles, homework(tasks, allowances, profiles, at, going))


def terms(workspace: Workspace, book: Gradebook) -> list[Term]:
    """Each learner's term, with the assignments that have opened, and any from a class that they left mid-term."""
    end, found = book.school_class.archived or now(), []
    for profile in book.profiles:
        own = profile.learner.id
        before = given(workspace, profile) if may_read(workspace, own) else []
        left = {stay.class_id for stay in profile.learner.earlier_classes if not stay.finished}
        earlier = [one for one in before if one.assignment.class_id in left - {book.school_class.id}]
        here = [one for one in book.homework if own in one.progress]
        achieved = achievements.of(workspace.in_background(), profile)
        if not may_read(workspace, own):  # They have moved on, and their words with them.
            achieved = Achieved([one._replace(line=None) for one in achieved.statements if one.at <= end], [])
        found.append(Term(profile, [one for one in (*earlier, *here) if one.assignment.at <= end], achieved))
    return found


def outcome(workspace: Workspace, done: Homework) -> Outcome:
    """How the targets went and the commonest errors, over one conversation of each learner."""
    results = [
        one.result for one in done.progress.values() if one.result and may_read(workspace, one.result.owner)
    ]
    reports = [report for one in results for report in learners.reports(workspace, one.owner, [one.id])]
    right, chances = Counter[str](), Counter[str]()
    for use in (use for report in reports for use in report.assessment.targets):
        right[use.skill] += use.right
        chances[use.skill] += use.chances
    times = sum((Counter(one.errors) for one in results), Counter[str]())
    sharing = Counter(skill for one in results for skill in one.errors)
    errors = [
        CommonError(
            skill,
            times[skill],
            sharing[skill],
            [
                Example(report.owner, slip.line, corrected(slip.line, [slip.correction]))
                for report in reports
                for slip in slips([report], skill)[:1]
            ][:_EXAMPLES],
        )
        for skill in sorted(times, key=lambda skill: (-sharing[skill], -times[skill]))[:_COMMONEST]
    ]
    return Outcome(
        [TargetUse(skill=skill, right=right[skill], chances=chances[skill]) for skill in chances], errors
    )


def without_names(text: str, profiles: Sequence[Profile]) -> str:
    """A learner's sentence, fit to show to their class."""
    return re.sub("|".join(learners.hidden_names([one.learner for one in profiles])) or "(?!)", "…", text)
