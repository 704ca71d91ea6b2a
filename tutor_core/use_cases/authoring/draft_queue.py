"""Writes, rewrites and tries drafts in the background. Each request is stored first, so a failure loses nothing."""

import threading
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from tutor_core.errors import RehearseError
from tutor_core.jobs import UNEXPECTED, Cancelled, Job
from tutor_core.language.skills import skill_name
from tutor_core.records import NOBODY
from tutor_core.scenario import drafter
from tutor_core.scenario.draft import Draft, Order
from tutor_core.storage.store import NotFound
from tutor_core.use_cases.authoring import briefs, drafting, review, trials, usage
from tutor_core.use_cases.pending import PendingDraft, Rewrite, TryOut, next_try
from tutor_core.use_cases.permissions import require, require_staff, teaches
from tutor_core.use_cases.workspace import Workspace

MAX_BATCH = 10
_TRIAL = threading.Lock()


class Progress(NamedTuple):
    pending: PendingDraft
    step: str
    share: float
    error: str | None
    """Why the last try failed, unless another is under way."""

    @property
    def request(self) -> str | None:
        """The situation that a learner described, if this is a learner's request."""
        work = self.pending.work
        return work.brief.notes if isinstance(work, Order) and work.asked_by else None


def order_drafts(workspace: Workspace, order: Order, by: str, count: int = 1) -> Job:
    """Stores the order and starts on it. Drafts are written in turn, so that none repeats another."""
    drafting.require_author(workspace, order)
    if not 1 <= count <= MAX_BATCH:
        raise RehearseError(f"A batch has 1 to {MAX_BATCH} drafts.")
    return _add(workspace, order, order.asked_by, by, count)


def request_changes(workspace: Workspace, seen: Draft, note: str, field: str | None = None) -> Job:
    """Sends the draft back. Only this field is written again, or else those that the note is about."""
    workspace.gateway.require("drafter")
    sent_back = review.send_back(workspace, seen, "changes_requested", workspace.viewer.name, note)
    return _rewrite_later(workspace, sent_back, note=note.strip(), fields=(field,) if field else ())


def revise_from_use(workspace: Workspace, scenario_id: str) -> Draft:
    """Opens a scenario's next version, and has the drafter mend what its use shows to be weak."""
    workspace.gateway.require("drafter")
    found = usage.of(workspace, workspace.library.get(scenario_id))
    draft = drafting.new_version(workspace, scenario_id, workspace.viewer.name)
    note = f"Learners often miss the goal “{found.often_missed}”. Reword it so that it is clearer and easier."
    missed = {"note": note, "fields": ("objectives",)} if found.often_missed else {}
    _rewrite_later(workspace, draft, skills=found.neglected, **missed)
    return draft


def order_trial(workspace: Workspace, draft: Draft) -> Job:
    """Has a simulated learner play the draft."""
    learner = review.get(workspace, draft.id).review.origin.asked_by
    if earlier := trial_of(workspace, draft.id):
        cancel(workspace, earlier.pending)
    return _add(workspace, TryOut(draft=draft.id), learner, workspace.viewer.name)


def new_drafts(workspace: Workspace) -> list[Progress]:
    """The viewer's own orders and their learners' requests that are not written yet, oldest first."""
    return [one for one in _visible(workspace) if isinstance(one.pending.work, Order)]


def rewrite_of(workspace: Workspace, draft_id: str) -> Progress | None:
    """The rewrite that this draft is waiting for, if there is one."""
    for one in _visible(workspace):
        if isinstance(one.pending.work, Rewrite) and one.pending.work.scenario.id == draft_id:
            return one
    return None


def trial_of(workspace: Workspace, draft_id: str) -> Progress | None:
    """The trial that this draft is waiting for, if there is one."""
    return next((one for one in _visible(workspace) if one.pending.work == TryOut(draft=draft_id)), None)


def progress(workspace: Workspace, pending: PendingDraft) -> Progress | None:
    """How far the work has got, or None once it is done or cancelled."""
    require(_may_follow(workspace, pending))
    found = workspace.store.find(PendingDraft, pending.owner, pending.id)
    return _progress(workspace, found[0]) if found else None


def retry(workspace: Workspace, pending: PendingDraft) -> None:
    require(_may_follow(workspace, pending))
    resume(workspace, pending)


def cancel(workspace: Workspace, pending: PendingDraft) -> None:
    require(_may_follow(workspace, pending))
    workspace.store.remove(pending)
    workspace.jobs.dismiss(_job_key(pending))


def resume(workspace: Workspace, pending: PendingDraft) -> Job:
    """Starts work that is already stored, unless it is running."""
    if (job := workspace.jobs.get(_job_key(pending))) and job.running:
        return job
    return workspace.jobs.start(_job_key(pending), partial(_run_in_turn, workspace.in_background(), pending))


def _add(
    workspace: Workspace, work: Order | Rewrite | TryOut, learner: str | None, by: str, count: int = 1
) -> Job:
    workspace.gateway.require("actor" if isinstance(work, TryOut) else "drafter")
    owner, asker = learner or NOBODY, workspace.viewer.id
    workspace.store.put(pending := PendingDraft(owner=owner, work=work, by=by, started_by=asker, count=count))
    return resume(workspace, pending)


def _rewrite_later(workspace: Workspace, seen: Draft, **changes: object) -> Job:
    learner = review.get(workspace, seen.id).review.origin.asked_by
    if earlier := rewrite_of(workspace, seen.id):
        cancel(workspace, earlier.pending)
    work = Rewrite.model_validate({"scenario": seen.scenario, "status": seen.review.status, **changes})
    return _add(workspace, work, learner, workspace.viewer.name)


def _run_in_turn(workspace: Workspace, pending: PendingDraft, job: Job) -> None:
    """Runs the work. Trials go one at a time, so that a batch of them does not crowd out a class."""
    if not isinstance(pending.work, TryOut):
        _run(workspace, pending, job)
        return
    while not _TRIAL.acquire(timeout=0.2):
        job.show("Waiting for another trial")
    try:
        _run(workspace, pending, job)
    finally:
        _TRIAL.release()


def _run(workspace: Workspace, first: PendingDraft, job: Job) -> None:
    store = workspace.store

    def change(**fields: object) -> None:
        with suppress(NotFound):  # It was cancelled.
            store.update(PendingDraft, first.owner, first.id, lambda one: one.model_copy(update=fields))

    with store.exclusive(f"draft-{first.id}"):  # Another server may have the same job.
        while found := store.find(PendingDraft, first.owner, first.id):
            (pending,) = found
            try:
                _write_next(workspace, pending, job)
            except Cancelled:
                raise
            except Exception as error:
                why = str(error) if isinstance(error, RehearseError) else UNEXPECTED
                change(error=why, tries=pending.tries + 1, not_before=next_try(pending.tries))
                raise
            if pending.written + 1 < pending.count:
                change(written=pending.written + 1, error=None)
            else:
                store.remove(pending)


def _write_next(workspace: Workspace, pending: PendingDraft, job: Job) -> None:
    def on_step(text: str, share: float) -> None:
        numbered = f"Draft {pending.written + 1} of {pending.count}: {text.lower()}"
        job.show(numbered if pending.count > 1 else text, (pending.written + share) / pending.count)

    match pending.work:
        case Order():
            made = drafting.draft(workspace, pending.work, pending.by, on_step)
        case Rewrite():
            made = [_rewrite(workspace, pending.work, job)]
        case TryOut():
            with suppress(NotFound):  # It was approved or deleted meanwhile.
                trials.try_out(workspace, pending.work.draft, partial(_after_any_writing, workspace, job))
            made = []
    for draft in made if trials.can_try(workspace) else ():
        order_trial(workspace, draft)


def _after_any_writing(workspace: Workspace, job: Job, step: str, share: float) -> None:
    """Holds a trial while drafts are being written: someone is waiting for those."""
    while writing := [one for one in workspace.jobs.under("draft/").values() if one.running]:
        job.show("Waiting until the drafts are written", share)
        writing[0].done.wait(0.2)
    job.show(step, share)


def _rewrite(workspace: Workspace, work: Rewrite, job: Job) -> Draft:
    scenario, seen = work.scenario, review.get(workspace, work.scenario.id)
    review.require_unchanged(seen, scenario, work.status)
    origin = seen.review.origin
    gateway = workspace.gateway.about(origin.asked_by or NOBODY, origin.traces or f"draft-{scenario.id}")
    if note := briefs.without_people(workspace, work.note):
        job.show("Making the changes", 0.2)
        fields = work.fields or drafter.fields_meant(gateway, note)
        scenario = drafter.revised(gateway, scenario, dict.fromkeys(fields, note))
    for skill in work.skills:
        job.show(f"Adding goals for “{skill_name(skill)}”", 0.6)
        scenario = drafter.strengthened(gateway, scenario, skill)
    if scenario == work.scenario:
        raise RehearseError("The model changed nothing. Say it another way, or make the change in Edit.")
    job.show("Saving", 1.0)
    return review.edit(workspace, seen, scenario, work.note or "More goals for its targets.")


def _visible(workspace: Workspace) -> list[Progress]:
    require_staff(workspace)
    found = sorted(workspace.store.find(PendingDraft), key=lambda pending: pending.at)
    return [_progress(workspace, pending) for pending in found if _may_follow(workspace, pending)]


def _may_follow(workspace: Workspace, pending: PendingDraft) -> bool:
    if pending.owner != NOBODY:
        return teaches(workspace, pending.owner)
    viewer = workspace.viewer
    everyones = not isinstance(pending.work, Order)  # As the draft itself is.
    return viewer.is_admin or (viewer.is_staff and (everyones or viewer.id == pending.started_by))


def _progress(workspace: Workspace, pending: PendingDraft) -> Progress:
    job = workspace.jobs.get(_job_key(pending))
    if job and job.running:
        return Progress(pending, job.text or "Starting", job.share, None)
    return Progress(pending, "Waiting", pending.written / pending.count, pending.error)


def _job_key(pending: PendingDraft) -> str:
    return f"{'trial' if isinstance(pending.work, TryOut) else 'draft'}/{pending.owner}/{pending.id}"
