"""Use cases for reviewing drafts. A change is refused if the draft is no longer as the reviewer saw it."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from tutor_core.errors import RehearseError, explained
from tutor_core.learner.profile import Learner
from tutor_core.learner.weak_points import Slip, slips
from tutor_core.scenario import drafter
from tutor_core.scenario.changes import foreign_texts, keeping_originals, translated
from tutor_core.scenario.draft import Draft, Finding, Reason, Status
from tutor_core.scenario.schema import Scenario
from tutor_core.scenario.validator import validate
from tutor_core.use_cases import learners
from tutor_core.use_cases.authoring import drafting
from tutor_core.use_cases.classes import assignments
from tutor_core.use_cases.classes.assignments import Audience
from tutor_core.use_cases.library import Decision
from tutor_core.use_cases.permissions import may_read, require, require_staff, teaches
from tutor_core.use_cases.workspace import Workspace


class Conflict(RehearseError):
    pass


def queue(workspace: Workspace) -> list[Draft]:
    """The drafts that the viewer may review, newest first. A learner's request is only for their teachers."""
    require_staff(workspace)
    return [draft for draft in workspace.library.drafts() if _may_review(workspace, draft)]


def get(workspace: Workspace, draft_id: str) -> Draft:
    require_staff(workspace)
    draft = workspace.library.draft(draft_id)
    require(_may_review(workspace, draft))
    return draft


def evidence(workspace: Workspace, reason: Reason) -> list[Slip]:
    """The learner's unexpired errors behind a draft, or none if the viewer may not read their work."""
    if not may_read(workspace, reason.learner):
        return []
    return slips(learners.reports(workspace, reason.learner, reason.reports), reason.skill)


def with_changes(scenario: Scenario, changes: Mapping[str, object]) -> Scenario:
    with explained():
        return keeping_originals(scenario, scenario.edited(**{**changes, "id": scenario.id}))


def edit(
    workspace: Workspace, seen: Draft, scenario: Scenario, findings: tuple[Finding, ...] | None = None
) -> Draft:
    """Saves a changed scenario as the draft, which then waits for review again."""
    with _unchanged(workspace, seen) as current:
        waiting = current.review.model_copy(update={"status": "waiting"})
        return drafting.save(workspace, scenario, waiting, findings)


def offer_translations(workspace: Workspace, draft: Draft) -> dict[str, str]:
    require_staff(workspace)
    return {text: drafter.translate(workspace.gateway, text) for text in foreign_texts(draft.scenario)}


def accept_translations(workspace: Workspace, seen: Draft, english: Mapping[str, str]) -> Draft:
    """Saves the draft with these English texts in place of the foreign ones. Blank ones are skipped."""
    with explained():
        scenario = translated(
            seen.scenario, {text: given for text, given in english.items() if given.strip()}
        )
    return edit(workspace, seen, scenario)


def approve(workspace: Workspace, seen: Draft, by: str, note: str = "") -> Scenario:
    """Moves a draft into the library. A note overrules its findings, unless one of them blocks it."""
    with _unchanged(workspace, seen) as current:
        scenario, origin = current.scenario, current.review.origin
        found = validate(scenario, drafting.known_scenarios(workspace))  # The library may have changed.
        if blocking := [finding for finding in found if finding.blocking]:
            raise RehearseError(
                f"This cannot be approved yet. {blocking[0].field}: {blocking[0].problem} {blocking[0].fix}"
            )
        if found and not note.strip():
            raise RehearseError(
                f"This draft has findings. {found[0].problem} Fix them, or write a note to say why they do "
                "not matter."
            )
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


def reject(workspace: Workspace, seen: Draft, by: str, reason: str) -> Draft:
    return send_back(workspace, seen, "rejected", by, reason)


def delete(workspace: Workspace, seen: Draft) -> None:
    with _unchanged(workspace, seen):
        workspace.library.remove_draft(seen.id)


def load_for_review(workspace: Workspace, draft_id: str) -> Draft:
    """The draft with up-to-date findings: its file, or the library, may have changed since it was saved."""
    draft = get(workspace, draft_id)
    return with_findings(workspace, draft, draft.scenario)


def with_findings(workspace: Workspace, draft: Draft, scenario: Scenario) -> Draft:
    """What the draft would be with this scenario in it. Nothing is stored."""
    require_staff(workspace)
    found = validate(scenario, drafting.known_scenarios(workspace))
    return Draft(scenario=scenario, review=draft.review.model_copy(update={"findings": found}))


def approve_and_assign(workspace: Workspace, seen: Draft, by: str, note: str, audience: Audience) -> None:
    """Approves the draft and sets it. If it cannot be set for that audience, it is not approved either."""
    assignments.require_possible(workspace, *audience)
    assignments.assign(
        workspace, audience.class_id, approve(workspace, seen, by, note).id, audience.due, audience.to
    )


def made_for(workspace: Workspace, draft: Draft) -> list[Learner]:
    """The viewer's learners whose errors or request led to the draft."""
    return [
        one for one in learners.everyone(workspace) if one.class_id and draft.review.origin.mentions(one.id)
    ]


def send_back(workspace: Workspace, seen: Draft, status: Status, by: str, note: str) -> Draft:
    """Marks the draft as rejected or as needing changes, and records who said so and why."""
    if not note.strip():
        raise RehearseError("Write a note first, to say what is wrong.")
    with _unchanged(workspace, seen) as current:
        decision = {"verdict": status, "scenario": current.scenario, "by": by, "note": note.strip()}
        workspace.library.record(Decision.model_validate(decision | {"origin": current.review.origin}))
        marked = current.review.model_copy(update={"status": status, "note": note.strip()})
        return drafting.save(workspace, current.scenario, marked, seen.review.findings)


def require_unchanged(current: Draft, scenario: Scenario, status: Status) -> None:
    if (current.scenario, current.review.status) != (scenario, status):
        raise Conflict("Someone changed this draft while you had it open, so nothing was saved.")


def for_export(workspace: Workspace, scenario_id: str) -> Scenario:
    """The approved or retired scenario with this id, or else the draft."""
    known = {draft.id: draft.scenario for draft in queue(workspace)} | workspace.library.published()
    return known.get(scenario_id) or workspace.library.get(scenario_id)


def is_unapproved(workspace: Workspace, scenario: Scenario) -> bool:
    """Whether exactly this scenario is a draft, and not in the library."""
    drafts = [draft.scenario for draft in queue(workspace)]
    return scenario in drafts and scenario not in workspace.library.approved()


def _may_review(workspace: Workspace, draft: Draft) -> bool:
    asker = draft.review.origin.asked_by
    return not asker or teaches(workspace, asker)


@contextmanager
def _unchanged(workspace: Workspace, seen: Draft) -> Iterator[Draft]:
    with workspace.store.exclusive("library"):
        require_unchanged(current := get(workspace, seen.id), seen.scenario, seen.review.status)
        yield current
