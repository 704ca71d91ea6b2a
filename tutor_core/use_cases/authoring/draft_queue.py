"""Writes and rewrites drafts in the background. Each request is stored first, so a failure loses nothing."""

from contextlib import suppress
from functools import partial
from typing import NamedTuple

from tutor_core.errors import RehearseError
from tutor_core.jobs import UNEXPECTED, Cancelled, Job
from tutor_core.records import NOBODY
from tutor_core.scenario import drafter
from tutor_core.scenario.draft import Brief, Draft, Order
from tutor_core.storage.store import NotFound
from tutor_core.use_cases.authoring import drafting, review
from tutor_core.use_cases.pending import PendingDraft, Rewrite, next_try
from tutor_core.use_cases.permissions import require, require_staff, teaches
from tutor_core.use_cases.workspace import Workspace

MAX_BATCH = 10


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


def rewrite_field(workspace: Workspace, seen: Draft, field: str, instruction: str) -> Job:
    return _rewrite_later(workspace, seen, {field: instruction.strip() or "Write a better one."})


def request_changes(workspace: Workspace, seen: Draft, by: str, note: str) -> Job:
    """Sends the draft back, and has the whole of it written again as the note says."""
    sent_back = review.send_back(workspace, seen, "changes_requested", by, note)
    return _rewrite_later(workspace, sent_back, dict.fromkeys(drafter.FIELDS, note.strip()))


def new_drafts(workspace: Workspace) -> list[Progress]:
    """The viewer's own orders and their learners' requests that are not written yet, oldest first."""
    return [one for one in _visible(workspace) if isinstance(one.pending.work, Order)]


def rewrite_of(workspace: Workspace, draft_id: str) -> Progress | None:
    """The rewrite that this draft is waiting for, if there is one."""
    for one in _visible(workspace):
        if isinstance(one.pending.work, Rewrite) and one.pending.work.scenario.id == draft_id:
            return one
    return None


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
    return workspace.jobs.start(_job_key(pending), partial(_run, workspace.in_background(), pending))


def _add(workspace: Workspace, work: Order | Rewrite, learner: str | None, by: str, count: int = 1) -> Job:
    workspace.gateway.require("drafter")
    owner, asker = learner or NOBODY, workspace.viewer.id
    workspace.store.put(pending := PendingDraft(owner=owner, work=work, by=by, started_by=asker, count=count))
    return resume(workspace, pending)


def _rewrite_later(workspace: Workspace, seen: Draft, instructions: dict[str, str]) -> Job:
    learner = review.get(workspace, seen.id).review.origin.asked_by
    if earlier := rewrite_of(workspace, seen.id):
        cancel(workspace, earlier.pending)
    work = Rewrite(scenario=seen.scenario, status=seen.review.status, instructions=instructions)
    return _add(workspace, work, learner, workspace.viewer.name)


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

    if isinstance(pending.work, Order):
        drafting.draft(workspace, pending.work, pending.by, on_step)
    else:
        _rewrite(workspace, pending.work, job)


def _rewrite(workspace: Workspace, work: Rewrite, job: Job) -> None:
    scenario, seen = work.scenario, review.get(workspace, work.scenario.id)
    review.require_unchanged(seen, scenario, work.status)
    origin = seen.review.origin
    asked = origin.brief or Brief(level=scenario.level, topic=scenario.title[:200])
    brief = asked.model_copy(update={"level": scenario.level, "targets": scenario.targets[:3]})
    gateway = workspace.gateway.about(origin.asked_by or NOBODY, origin.traces or f"draft-{scenario.id}")
    others = [other for other in drafting.known_scenarios(workspace) if other.id != scenario.id]
    if len(work.instructions) == 1:  # Repairs would reach fields that the reviewer did not ask about.
        written, findings = (
            drafter.rewrite(gateway, brief, others, job.show, scenario, work.instructions),
            None,
        )
    else:
        whole = drafter.write(gateway, brief, others, job.show, scenario, work.instructions)
        written, findings = whole.scenario, whole.findings
    job.show("Saving", 1.0)
    review.edit(workspace, seen, written, findings)


def _visible(workspace: Workspace) -> list[Progress]:
    require_staff(workspace)
    found = sorted(workspace.store.find(PendingDraft), key=lambda pending: pending.at)
    return [_progress(workspace, pending) for pending in found if _may_follow(workspace, pending)]


def _may_follow(workspace: Workspace, pending: PendingDraft) -> bool:
    if pending.owner != NOBODY:
        return teaches(workspace, pending.owner)
    viewer = workspace.viewer
    everyones = isinstance(pending.work, Rewrite)  # As the draft itself is.
    return viewer.is_admin or (viewer.is_staff and (everyones or viewer.id == pending.started_by))


def _progress(workspace: Workspace, pending: PendingDraft) -> Progress:
    job = workspace.jobs.get(_job_key(pending))
    if job and job.running:
        return Progress(pending, job.text or "Starting", job.share, None)
    return Progress(pending, "Waiting", pending.written / pending.count, pending.error)


def _job_key(pending: PendingDraft) -> str:
    return f"draft/{pending.owner}/{pending.id}"
