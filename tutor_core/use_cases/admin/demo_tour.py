"""The demo's tour of the whole loop. It needs no model: its draft and its conversation are samples."""

from datetime import timedelta
from typing import NamedTuple

from tutor_core.assessment.report import Report
from tutor_core.learner.profile import Profile
from tutor_core.learner.weak_points import Slip
from tutor_core.practice.events import Attempt
from tutor_core.records import now
from tutor_core.scenario.draft import Draft, Origin, Review
from tutor_core.scenario.files import read_file
from tutor_core.scenario.schema import Scenario
from tutor_core.school import sample
from tutor_core.use_cases import learners
from tutor_core.use_cases.admin.demo_sandboxes import Sandbox
from tutor_core.use_cases.authoring import briefs
from tutor_core.use_cases.library import Decision

_ID = "tour"


class Tour(NamedTuple):
    """What the tour has to show so far."""

    profile: Profile
    slips: list[Slip]
    """The errors that the draft is made from."""
    scenario: Scenario
    played: tuple[Attempt, Report] | None


def so_far(sandbox: Sandbox) -> Tour:
    workspace, learner = sandbox.as_teacher()
    profile, store = learners.profile(workspace, learner), workspace.store
    before = profile.model_copy(update={"results": [one for one in profile.results if one.id != _ID]})
    played = zip(store.find(Attempt, learner.id, _ID), store.find(Report, learner.id, _ID), strict=False)
    return Tour(profile, learners.slips(workspace, before, _draft().targets[0]), _draft(), next(played, None))


def make_the_draft(sandbox: Sandbox) -> None:
    """Puts the sample draft in the visitor's review queue."""
    workspace, learner = sandbox.as_teacher()
    if _draft().id not in workspace.library.published():
        order = briefs.order_for(workspace, [learner], targets=_draft().targets)
        origin = Origin(
            source="weak_points", by=workspace.viewer.name, brief=order.brief, reasons=order.reasons
        )
        workspace.library.save_draft(Draft(scenario=_draft(), review=Review(origin=origin)))


def approve(sandbox: Sandbox) -> None:
    workspace, _ = sandbox.as_teacher()
    if _draft() not in workspace.library.approved():
        workspace.library.record(Decision(verdict="approved", scenario=_draft(), by=workspace.viewer.name))
    workspace.library.remove_draft(_draft().id)


def play(sandbox: Sandbox) -> None:
    """Adds the sample conversation and its report to the learner's work, as if it had just ended."""
    workspace, learner = sandbox.as_teacher()
    talk = sample.tour()
    attempt = talk.attempt(learner.id, now() - timedelta(talk.day, minutes=len(talk.lines)))
    marked = Report.model_validate_json(sample.REPORTS.read_text("utf-8").splitlines()[-1])
    report = marked.model_copy(update={"id": _ID, "owner": learner.id, "at": attempt.events[-1].at})
    workspace.store.put(attempt.model_copy(update={"id": _ID}))
    workspace.store.put(report)
    learners.update_from_report(workspace, report)


def _draft() -> Scenario:
    return read_file(sample.TOUR)[0][0]
