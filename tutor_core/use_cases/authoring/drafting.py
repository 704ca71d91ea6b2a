"""Use cases that make drafts: with the drafter, by hand, or from files."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from tutor_core.errors import RehearseError
from tutor_core.jobs import OnStep, no_progress
from tutor_core.learner.profile import Learner
from tutor_core.llm.gateway import Gateway
from tutor_core.records import NOBODY, new_id
from tutor_core.scenario import drafter
from tutor_core.scenario.draft import Draft, Finding, Order, Origin, Review
from tutor_core.scenario.drafter import Commission, Written
from tutor_core.scenario.fields import slug_of
from tutor_core.scenario.labels import in_a_teachers_words
from tutor_core.scenario.schema import Scenario
from tutor_core.scenario.validator import validate
from tutor_core.use_cases.authoring import briefs
from tutor_core.use_cases.permissions import is_self, require, require_staff
from tutor_core.use_cases.workspace import Workspace


def draft(workspace: Workspace, order: Order, by: str, on_step: OnStep = no_progress) -> list[Draft]:
    """Has the drafter write what was ordered, and saves a draft for each of its levels."""
    require_author(workspace, order)
    told, background = briefs.masked(workspace, order.brief), briefs.background(workspace, order.reasons)
    job = Commission(told, known_scenarios(workspace), background, order.other_levels, on_step)
    traces = f"draft-{new_id()}"
    gateway = workspace.gateway.about(order.asked_by or NOBODY, traces)
    if order.reasons:
        gateway = _keeping_no_prompts(gateway)
    if order.based_on:
        start = workspace.library.get(order.based_on)
        start = start.edited(id=workspace.library.free_id(f"{start.id[:58]}_{told.level.lower()}"))
        first = drafter.at_level(gateway, job, Written(scenario=start), told.level)
    else:
        first = drafter.write(gateway, job)
    written = [first, *(drafter.at_level(gateway, job, first, level) for level in order.other_levels)]
    on_step("Saving", 1.0)
    origin = Origin(
        source=order.source,
        by="" if order.asked_by else by,
        asked_by=order.asked_by,
        brief=told,
        # A learner may have been erased while the draft was being written.
        reasons=tuple(one for one in order.reasons if workspace.store.find(Learner, one.learner)),
        based_on=order.based_on,
        model=workspace.gateway.require("drafter").name,
        traces=traces,
        family=new_id() if order.other_levels else None,
    )
    return [
        _add(
            workspace,
            one.scenario.edited(id=f"{one.scenario.id[:58]}_{one.scenario.level.lower()}")
            if origin.family
            else one.scenario,
            origin.model_copy(update={"repairs": one.repairs, "caveats": one.caveats}),
        )
        for one in written
    ]


def import_scenarios(workspace: Workspace, scenarios: Sequence[Scenario], by: str) -> list[Draft]:
    """Saves all the scenarios as drafts, or none. One with an approved id is a draft of its next version.

    One that is here already, word for word, is skipped.
    """
    require_staff(workspace)
    if twice := [key for key, count in Counter(one.id for one in scenarios).items() if count > 1]:
        raise RehearseError(
            f"The id {twice[0]} is used twice in what you chose, so nothing was imported. Change one."
        )
    with workspace.store.exclusive("library"):
        drafts = {draft.id: draft.scenario for draft in workspace.library.drafts()}
        here = [*workspace.library.approved(), *drafts.values()]
        new = [scenario for scenario in scenarios if scenario not in here]
        if clashes := [scenario.id for scenario in new if scenario.id in drafts]:
            raise RehearseError(
                f"There is already a draft called {clashes[0]}, so nothing was imported. "
                "Change the id in the file, or approve or delete that draft first."
            )
        return [save(workspace, scenario, Review(origin=Origin(source="import", by=by))) for scenario in new]


def by_hand(workspace: Workspace, fields: Mapping[str, object], by: str) -> Draft:
    require_staff(workspace)
    with in_a_teachers_words():
        scenario = Scenario.model_validate({"id": slug_of(str(fields.get("title", ""))), **fields})
    return _add(workspace, scenario, Origin(source="by_hand", by=by))


def duplicate(workspace: Workspace, scenario_id: str, by: str) -> Draft:
    require_staff(workspace)
    return _add(
        workspace, workspace.library.get(scenario_id), Origin(source="copy", by=by, based_on=scenario_id)
    )


def new_version(workspace: Workspace, scenario_id: str, by: str) -> Draft:
    """Opens a draft of a scenario's next version. Learners keep the current one until it is approved.

    A draft that was rejected, imported or begun from another version is kept under a new id.
    """
    require_staff(workspace)
    library = workspace.library
    with workspace.store.exclusive("library"):
        current = library.get(scenario_id)
        for begun in (draft for draft in library.drafts() if draft.id == scenario_id):
            origin, is_open = begun.review.origin, begun.review.status != "rejected"
            if (
                is_open
                and origin.source == "new_version"
                and not library.published_since(scenario_id, origin.at)
            ):
                return begun
            library.set_aside(begun)
        return save(
            workspace, current, Review(origin=Origin(source="new_version", by=by, based_on=scenario_id))
        )


def known_scenarios(workspace: Workspace) -> list[Scenario]:
    """The approved scenarios and the drafts not rejected, which a new draft should not repeat."""
    drafts = [draft.scenario for draft in workspace.library.drafts() if draft.review.status != "rejected"]
    return [*workspace.library.approved(), *drafts]


def save(
    workspace: Workspace, scenario: Scenario, review: Review, findings: tuple[Finding, ...] | None = None
) -> Draft:
    """Stores a draft, and validates it unless its findings are given. The caller holds the library's lock."""
    findings = validate(scenario, known_scenarios(workspace)) if findings is None else findings
    saved = Draft(scenario=scenario, review=review.model_copy(update={"findings": findings}))
    workspace.library.save_draft(saved)
    return saved


def require_author(workspace: Workspace, order: Order) -> None:
    require(is_self(workspace, order.asked_by) if order.asked_by else workspace.viewer.is_staff)


def _add(workspace: Workspace, scenario: Scenario, origin: Origin) -> Draft:
    with workspace.store.exclusive("library"):
        return save(
            workspace, scenario.edited(id=workspace.library.free_id(scenario.id)), Review(origin=origin)
        )


def _keeping_no_prompts(gateway: Gateway) -> Gateway:
    """These prompts and plans hold several learners' words, which their erasure would not find in a trace."""
    keep = gateway.record
    return replace(gateway, record=lambda trace: keep(trace.model_copy(update={"prompt": (), "reply": ""})))
