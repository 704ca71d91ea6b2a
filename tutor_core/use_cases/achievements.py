"""Use cases for can-do statements, and for a learner's first and latest sample."""

from typing import NamedTuple

from tutor_core.errors import RehearseError, explained
from tutor_core.learner.can_do import CanDoRuling, Earned, Sample, earned, first_and_latest, sample_of
from tutor_core.learner.profile import Learner, Profile
from tutor_core.use_cases import learners
from tutor_core.use_cases.permissions import may_read, require, teaches
from tutor_core.use_cases.workspace import Workspace


class Achieved(NamedTuple):
    statements: list[Earned]
    samples: list[Sample]


def statements(workspace: Workspace, profile: Profile) -> list[Earned]:
    """What the learner can do, newest first. It reads no report."""
    require(may_read(workspace, profile.learner.id))
    return earned(profile.results, workspace.store.find(CanDoRuling, profile.learner.id, "all"))


def of(workspace: Workspace, profile: Profile) -> Achieved:
    """The statements with their lines, and the samples. Words that have expired are left out."""
    owner, found, ends = profile.learner.id, statements(workspace, profile), first_and_latest(profile.results)
    wanted = {one.id for one in (*ends, *(each.result for each in found)) if one and not one.expired}
    reports = {one.id: one for one in learners.reports(workspace, owner, [*wanted])}
    lines = {(key, one.text): one.line for key, report in reports.items() for one in report.assessment.can_do}
    samples = {one.id: one for one in workspace.store.find(Sample, owner)} | {
        key: sample_of(report) for key, report in reports.items()
    }
    return Achieved(
        [one._replace(line=lines.get((one.result.id, one.text))) if one.result else one for one in found],
        [samples[one.id] for one in ends if one.id in samples],
    )


def rule_on(workspace: Workspace, learner: Learner, text: str, granted: bool) -> None:
    """Grants a statement, which may be in the teacher's own words, or withdraws one."""
    require(teaches(workspace, learner.id))
    has = text.strip() in {one.text for one in statements(workspace, learners.profile(workspace, learner))}
    if not (granted or has):
        raise RehearseError(f"{learner.name} does not have that statement.")
    if granted != has:
        with explained("That statement cannot be saved. "):
            ruling = CanDoRuling(owner=learner.id, text=text, granted=granted, by=workspace.viewer.name)
        workspace.store.put(ruling)


def keep_samples(workspace: Workspace, profile: Profile, expiring: set[str]) -> None:
    """Copies the first and the latest sample if they are about to expire and the school keeps them. Others go."""
    owner, ends = (
        profile.learner.id,
        first_and_latest(profile.results) if workspace.settings.keep_samples else [],
    )
    require(teaches(workspace, owner))
    for report in learners.reports(workspace, owner, [one.id for one in ends if one.id in expiring]):
        if not report.expired:
            workspace.store.put(sample_of(report))
    for key in {*workspace.store.groups(Sample, owner)} - {one.id for one in ends}:
        workspace.store.delete(Sample, owner, key)
