"""Use cases for review. Each takes the draft as the reviewer saw it, and refuses if it has changed since."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from tutor_core.errors import RehearseError, explained
from tutor_core.jobs import Job
from tutor_core.learner.weak_points import Slip, slips
from tutor_core.records import NOBODY
from tutor_core.scenario import drafter
from tutor_core.scenario.changes import foreign_texts, keeping_originals, translated
from tutor_core.scenario.draft import Brief, Draft, Finding, Reason, Status
from tutor_core.scenario.schema import Scenario
from tutor_core.scenario.validator import validate
from tutor_core.use_cases import learners
from tutor_core.use_cases.authoring import drafting
from tutor_core.use_cases.library import Decision
from tutor_core.use_cases.permissions import may_read, require, require_staff, teaches
from tutor_core.use_cases.workspace import Workspace


class Conflict(RehearseError):
    pass


def queue(workspace: Workspace) -> list[Draft]:
    """Newest first. The library is the school's, but a learner's request is for their own teachers."""
    require_staff(workspace)
    return [draft for draft in workspace.library.drafts() if _may_review(workspace, draft)]


def get(workspace: Workspace, draft_id: str) -> Draft:
    require_staff(workspace)
    draft = workspace.library.draft(draft_id)
    require(_may_review(workspace, draft))
    return draft


def findings(workspace: Workspace, scenario: Scenario) -> tuple[Finding, ...]:
    return validate(scenario, drafting.known_scenarios(workspace))


def evidence(workspace: Workspace, reason: Reason) -> list[Slip]:
    """What has not expired, if the learner is the viewer's own."""
    if not may_read(workspace, reason.learner):
        return []
    return slips(learners.reports(workspace, reason.learner, reason.reports), reason.skill)


def with_changes(scenario: Scenario, changes: Mapping[str, object]) -> Scenario:
    with explained():
        return keeping_originals(scenario, scenario.edited(**{**changes, "id": scenario.id}))


def edit(workspace: Workspace, seen: Draft, scenario: Scenario) -> Draft:
    with _unchanged(workspace, seen) as current:
        return drafting.save(workspace, scenario, current.review.model_copy(update={"status": "waiting"}))


def regenerate(workspace: Workspace, seen: Draft, field: str, instruction: str) -> Job:
    return _rewrite_in_background(workspace, seen, {field: instruction.strip() or "Write a better one."})


def offer_translations(workspace: Workspace, draft: Draft) -> dict[str, str]:
    require_staff(workspace)
    return {text: drafter.translate(workspace.gateway, text) for text in foreign_texts(draft.scenario)}


def accept_translations(workspace: Workspace, seen: Draft, english: Mapping[str, str]) -> Draft:
    with explained():
        scenario = translated(
            seen.scenario, {text: given for text, given in english.items() if given.strip()}
        )
    return edit(workspace, seen, scenario)


def approve(workspace: Workspace, seen: Draft, by: str, note: str = "") -> Scenario:
    with _unchanged(workspace, seen) as current:
        found = findings(workspace, current.scenario)
        if blocking := [finding for finding in found if finding.blocking]:
            raise RehearseError(
                f"This cannot be approved yet. {blocking[0].field}: {blocking[0].problem} {blocking[0].fix}"
            )
        if found and not note.strip():
            raise RehearseError(
                "This draft has findings. Fix them, or write a note to say why they do not matter."
            )
        scenario, origin = current.scenario, current.review.origin
        workspace.library.record(
            Decision(
                verdict="approved",
                scenario=scenario,
                by=by,
                note=note.strip(),
                overruled=found,
                origin=origin,
            )
        )
        workspace.library.remove_draft(current.id)
    return scenario


def request_changes(workspace: Workspace, seen: Draft, by: str, note: str) -> Job:
    """The note drives a new revision of the whole draft."""
    sent_back = _send_back(workspace, seen, "changes_requested", by, note)
    return _rewrite_in_background(workspace, sent_back, dict.fromkeys(drafter.FIELDS, note.strip()))


def reject(workspace: Workspace, seen: Draft, by: str, reason: str) -> Draft:
    return _send_back(workspace, seen, "rejected", by, reason)


def delete(workspace: Workspace, seen: Draft) -> None:
    with _unchanged(workspace, seen):
        workspace.library.remove_draft(seen.id)


def _send_back(workspace: Workspace, seen: Draft, status: Status, by: str, note: str) -> Draft:
    if not note.strip():
        raise RehearseError("Write a note first, to say what is wrong.")
    with _unchanged(workspace, seen) as current:
        decision = {"verdict": status, "scenario": current.scenario, "by": by, "note": note.strip()}
        workspace.library.record(Decision.model_validate(decision | {"origin": current.review.origin}))
        return drafting.save(
            workspace,
            current.scenario,
            current.review.model_copy(update={"status": status, "note": note.strip()}),
        )


def _rewrite_in_background(workspace: Workspace, seen: Draft, orders: dict[str, str]) -> Job:
    scenario, origin = seen.scenario, get(workspace, seen.id).review.origin
    asked = origin.brief or Brief(level=scenario.level, topic=scenario.title[:200])
    brief = asked.model_copy(update={"level": scenario.level, "targets": scenario.targets[:3]})
    gateway = workspace.gateway.about(origin.asked_by or NOBODY, origin.traces or f"draft-{scenario.id}")

    def work(job: Job) -> None:
        others = [other for other in drafting.known_scenarios(workspace) if other.id != scenario.id]
        if len(orders) == 1:  # Repairs would reach fields that the reviewer did not ask about.
            written = drafter.rewrite(gateway, brief, others, job.show, scenario, orders)
        else:
            written = drafter.write(gateway, brief, others, job.show, scenario, orders).scenario
        job.show("Saving", 1.0)
        edit(workspace, seen, written)

    return workspace.jobs.start(f"rewrite/{seen.id}", work)


def _may_review(workspace: Workspace, draft: Draft) -> bool:
    asker = draft.review.origin.asked_by
    return not asker or teaches(workspace, asker)


@contextmanager
def _unchanged(workspace: Workspace, seen: Draft) -> Iterator[Draft]:
    with workspace.store.exclusive("library"):
        current = get(workspace, seen.id)
        if (current.scenario, current.review.status) != (seen.scenario, seen.review.status):
            raise Conflict("Someone changed this draft while you had it open, so nothing was saved.")
        yield current
