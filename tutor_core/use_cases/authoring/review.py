"""Use cases for reviewing drafts. A change is refused if the draft is no longer as the reviewer saw it."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from tutor_core.errors import RehearseError
from tutor_core.language.reader.claims import meets
from tutor_core.language.reader.judging import judge
from tutor_core.learner.profile import Learner
from tutor_core.scenario import drafter
from tutor_core.scenario.changes import foreign_texts, keeping_originals, translated
from tutor_core.scenario.draft import Draft, Finding, Status
from tutor_core.scenario.drafter import glosses
from tutor_core.scenario.labels import in_a_teachers_words, label_of
from tutor_core.scenario.schema import ObjectiveGuide, Scenario
from tutor_core.scenario.validator import validate
from tutor_core.use_cases import learners
from tutor_core.use_cases.authoring import drafting
from tutor_core.use_cases.classes import assignments, rosters
from tutor_core.use_cases.classes.assignments import Task
from tutor_core.use_cases.library import Decision, Revision
from tutor_core.use_cases.permissions import require, require_staff, teaches
from tutor_core.use_cases.workspace import Workspace

_SURELY_NOT = -5.0
"""In the reader's log odds."""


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


def with_changes(scenario: Scenario, changes: Mapping[str, object]) -> Scenario:
    with in_a_teachers_words():
        return keeping_originals(scenario, scenario.edited(**{**changes, "id": scenario.id}))


def edit(workspace: Workspace, seen: Draft, scenario: Scenario, why: str = "") -> Draft:
    """Saves a changed scenario as the draft, and keeps what it replaces. The drafter gives a `why`."""
    with _unchanged(workspace, seen) as current:
        if scenario != current.scenario:
            by = "the drafter" if why else workspace.viewer.name
            workspace.store.put(Revision(scenario=current.scenario, changed_by=by, why=why))
        return drafting.save(workspace, scenario, current.review.model_copy(update={"status": "waiting"}))


def guide_fits(goal: str, guide: ObjectiveGuide) -> bool:
    """Whether the guide of a goal that was changed can stay: one of its examples may still meet the goal."""
    odds = (judge(guide.cue or "", line, [meets(goal)]).odds[meets(goal)] for line in guide.examples)
    return not guide.examples or any(one > _SURELY_NOT for one in odds)


def edit_onto(workspace: Workspace, seen: Draft, before: Scenario, after: Scenario) -> Draft:
    """Makes the change from `before` to `after` on the draft as it is now, unless another touched the same fields."""
    with workspace.store.exclusive("library"):
        current = get(workspace, seen.id)
        own = {field: value for field, value in after if value != getattr(before, field)}
        if any(getattr(current.scenario, field) != getattr(seen.scenario, field) for field in own):
            raise Conflict("Someone changed the same part while you had it open.")
        return edit(workspace, current, with_changes(current.scenario, after.model_dump(include={*own})))


def revisions(workspace: Workspace, draft: Draft) -> list[Revision]:
    """The draft's earlier states, newest first. To bring one back, save it as an edit."""
    return workspace.library.revisions(get(workspace, draft.id).id)


def family(workspace: Workspace, draft: Draft) -> list[Draft]:
    """The draft and its versions for other levels that are not rejected, easiest first."""
    shared = draft.review.origin.family
    others = [
        one
        for one in queue(workspace)
        if shared
        and one.review.origin.family == shared
        and one.id != draft.id
        and one.review.status != "rejected"
    ]
    return sorted([draft, *others], key=lambda one: one.scenario.level)


def offer_translations(workspace: Workspace, draft: Draft) -> dict[str, str]:
    require_staff(workspace)
    return {text: drafter.translate(workspace.gateway, text) for text in foreign_texts(draft.scenario)}


def accept_translations(workspace: Workspace, seen: Draft, english: Mapping[str, str]) -> Draft:
    """Saves the draft with these English texts in place of the foreign ones. Blank ones are skipped."""
    with in_a_teachers_words():
        scenario = translated(
            seen.scenario, {text: given for text, given in english.items() if given.strip()}
        )
    return edit(workspace, seen, scenario)


def can_fill_glosses(workspace: Workspace, draft: Draft) -> bool:
    return workspace.gateway.is_capable("drafter") and bool(glosses.missing(draft.scenario))


def fill_glosses(workspace: Workspace, seen: Draft) -> Draft:
    """Has the drafter translate what the draft lacks, as a revision that the reviewer sees and can undo."""
    require_staff(workspace)
    return edit(
        workspace, seen, glosses.filled_in(workspace.gateway, seen.scenario), "It added translations."
    )


def approve(workspace: Workspace, seen: Draft, by: str, note: str = "") -> Scenario:
    """Moves a draft into the library. A note overrules its findings, unless one of them blocks it."""
    with _unchanged(workspace, seen) as current:
        found = _overruled(workspace, current.scenario, note)
        decision = Decision(verdict="approved", scenario=current.scenario, by=by, note=note.strip())
        workspace.library.record(
            decision.model_copy(update={"overruled": found, "origin": current.review.origin})
        )
        workspace.library.remove_draft(current.id)
    return current.scenario


def approve_together(
    workspace: Workspace, drafts: Sequence[Draft], by: str, note: str, task: Task | None
) -> None:
    """Approves all the drafts or none. With a task, each learner is set the version nearest their level."""
    if task and len(drafts) > 1 and not rosters.members(workspace, task.class_id):
        raise RehearseError("That class has no learners yet, so nobody can be given their level.")
    with workspace.store.exclusive("library"):
        for draft in drafts:
            require_unchanged(get(workspace, draft.id), draft.scenario, draft.review.status)
            if len(drafts) > 1 and draft.review.status == "changes_requested":
                raise RehearseError(f"{_named(draft.scenario)} is waiting for changes.")
            _overruled(workspace, draft.scenario, note)
            if task:
                assignments.require_possible(workspace, task, draft.scenario)
        approved = [approve(workspace, draft, by, note) for draft in drafts]
    if task:
        assignments.assign_by_level(workspace, task, approved)


def reject(workspace: Workspace, seen: Draft, by: str, reason: str) -> Draft:
    return send_back(workspace, seen, "rejected", by, reason)


def delete(workspace: Workspace, seen: Draft) -> None:
    with _unchanged(workspace, seen):
        workspace.library.remove_draft(seen.id)


def load_for_review(workspace: Workspace, draft_id: str) -> Draft:
    """The draft with up-to-date findings: its file, or the library, may have changed since it was saved."""
    draft = get(workspace, draft_id)
    found = validate(draft.scenario, drafting.known_scenarios(workspace))
    return draft.model_copy(update={"review": draft.review.model_copy(update={"findings": found})})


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


def _overruled(workspace: Workspace, scenario: Scenario, note: str) -> tuple[Finding, ...]:
    """The findings that approval would overrule. Raises if it may not."""
    found = validate(scenario, drafting.known_scenarios(workspace))  # The library may have changed.
    for finding in found[:1]:
        what = f"{label_of(finding.field)}: {finding.problem}"
        if finding.blocking:
            raise RehearseError(f"{_named(scenario)} cannot be approved yet. {what} {finding.fix}")
        if not note.strip():
            raise RehearseError(
                f"{_named(scenario)} has findings. {what} "
                "Fix them, or write a note to say why they do not matter."
            )
    return found


def _named(scenario: Scenario) -> str:
    return f"The {scenario.level} draft “{scenario.title}”"


def _may_review(workspace: Workspace, draft: Draft) -> bool:
    asker = draft.review.origin.asked_by
    return not asker or teaches(workspace, asker)


@contextmanager
def _unchanged(workspace: Workspace, seen: Draft) -> Iterator[Draft]:
    with workspace.store.exclusive("library"):
        require_unchanged(current := get(workspace, seen.id), seen.scenario, seen.review.status)
        yield current
