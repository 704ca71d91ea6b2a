"""A simulated learner's trial of a draft, and the repair that follows if its targets did not come up."""

from contextlib import suppress

from tutor_core.assessment import trial
from tutor_core.jobs import OnStep, no_progress
from tutor_core.language.skills import skill_name
from tutor_core.llm.failures import ModelOutage
from tutor_core.records import TRIALS, new_id
from tutor_core.scenario import drafter
from tutor_core.scenario.draft import Draft
from tutor_core.use_cases.authoring import drafting, review
from tutor_core.use_cases.workspace import Workspace


def can_try(workspace: Workspace) -> bool:
    return all(workspace.routes[role].model for role in ("actor", "coach"))


def try_out(workspace: Workspace, draft_id: str, on_step: OnStep = no_progress) -> Draft:
    """Plays the draft and keeps the trial with it.

    If a target hardly came up, and nobody has touched the drafter's work, it gets more goals and a second trial.
    """
    draft = _played(workspace, draft_id, on_step)
    untouched = (
        draft.review.origin.model
        and draft.review.status == "waiting"
        and not review.revisions(workspace, draft)
    )
    if not (untouched and draft.review.trial and draft.trial_is_current):
        return draft
    with suppress(ModelOutage, review.Conflict):  # The first trial stands.
        scenario, skills = draft.scenario, trial.neglected(draft.review.trial, draft.scenario.targets)
        for skill in skills:
            on_step(f"Adding goals for “{skill_name(skill)}”", 0)
            scenario = drafter.strengthened(workspace.gateway.about(TRIALS, new_id()), scenario, skill)
        if scenario != draft.scenario:
            why = f"In its trial, this hardly came up: {', '.join(map(skill_name, skills))}."
            review.edit(workspace, draft, scenario, why)
            return _played(workspace, draft_id, on_step)
    return review.get(workspace, draft_id)


def _played(workspace: Workspace, draft_id: str, on_step: OnStep) -> Draft:
    def while_it_is_a_draft(step: str, share: float) -> None:
        review.get(workspace, draft_id)
        on_step(step, share)

    scenario = review.get(workspace, draft_id).scenario
    found = trial.play(workspace.gateway.about(TRIALS, new_id()), scenario, while_it_is_a_draft)
    with workspace.store.exclusive("library"):
        current = review.get(workspace, draft_id)
        tried = current.review.model_copy(update={"trial": found})
        return drafting.save(workspace, current.scenario, tried, tried.findings)
