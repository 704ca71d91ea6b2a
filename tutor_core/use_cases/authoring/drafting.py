"""Use cases that make drafts: with the drafter, by hand, or from files."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from tutor_core.errors import RehearseError, explained
from tutor_core.jobs import OnStep, no_progress
from tutor_core.language.cefr import Band, band_of, level_of
from tutor_core.learner.profile import Learner
from tutor_core.llm.mask import CONTACT
from tutor_core.records import NOBODY, new_id
from tutor_core.scenario import drafter
from tutor_core.scenario.draft import Brief, Draft, Finding, Order, Origin, Reason, Review
from tutor_core.scenario.drafter.situations import fresh_topic
from tutor_core.scenario.fields import slug_of
from tutor_core.scenario.schema import Scenario
from tutor_core.scenario.validator import validate
from tutor_core.use_cases import concerns, learners
from tutor_core.use_cases.pending import PendingDraft
from tutor_core.use_cases.permissions import is_self, require, require_staff
from tutor_core.use_cases.workspace import Workspace

DEFAULT_LEVEL: Band = "A2"
_TARGETS_A_DRAFT, _MOST_REQUESTS = 2, 3


def brief(
    level: str, targets: Sequence[str] = (), topic: str = "", notes: str = "", characters: int = 1
) -> Brief:
    """Makes a brief from a form's values, or raises an error that says which one is wrong."""
    with explained():
        return Brief.model_validate(
            {
                "level": level,
                "targets": targets,
                "topic": topic.strip(),
                "notes": notes.strip(),
                "characters": characters,
            }
        )


def order_for(
    workspace: Workspace,
    group: Sequence[Learner],
    level: str | None = None,
    targets: Sequence[str] = (),
    topic: str = "",
) -> Order:
    """Makes an order for a draft on the given skills, or else on the weak points that most learners share."""
    profiles = [learners.profile(workspace, learner) for learner in group]
    points = [(profile.learner.id, point) for profile in profiles for point in profile.weak_points]
    if not targets:
        sharing = Counter(skill for profile in profiles for skill in profile.trainable)
        weight = {
            skill: sum(point.weight for _, point in points if point.skill == skill) for skill in sharing
        }
        targets = sorted(sharing, key=lambda skill: (-sharing[skill], -weight[skill]))[:_TARGETS_A_DRAFT]
    levels = [level_of(band) for profile in profiles if (band := profile.working_level)]
    reasons = [
        Reason(skill=point.skill, learner=learner, reports=point.reports)
        for learner, point in points
        if point.skill in targets
    ]
    level = level or (band_of(sum(levels) / len(levels)) if levels else DEFAULT_LEVEL)
    return Order(
        brief=brief(level, targets, topic),
        source="weak_points" if reasons else "brief",
        reasons=tuple(reasons),
    )


def request(workspace: Workspace, learner: Learner, situation: str) -> Order:
    """Makes an order for a draft about a real situation that a learner describes."""
    if not situation.strip():
        raise RehearseError("Describe the situation first.")
    concerns.screen(workspace, learner.id, situation, "request")
    level = order_for(workspace, [learner]).brief.level
    waiting = [draft.review for draft in workspace.library.drafts() if draft.review.status != "rejected"]
    asked = sum(review.origin.asked_by == learner.id for review in waiting)
    if learner.class_id and asked + len(workspace.store.find(PendingDraft, learner.id)) >= _MOST_REQUESTS:
        raise RehearseError(
            f"You have {_MOST_REQUESTS} requests waiting. Your teacher will look at those first."
        )
    return Order(
        brief=brief(level, notes=_without_people(workspace, situation)), source="request", asked_by=learner.id
    )


def at_level(workspace: Workspace, scenario_id: str, level: Band) -> Order:
    """Makes an order for a copy of an approved scenario, rewritten for another level."""
    scenario = workspace.library.get(scenario_id)
    if scenario.level == level:
        raise RehearseError(f"That scenario is already at {level}.")
    return Order(
        brief=brief(level, scenario.targets[:3], scenario.title[:200]),
        source="level_change",
        based_on=scenario_id,
    )


def draft(workspace: Workspace, order: Order, by: str, on_step: OnStep = no_progress) -> Draft:
    """Has the drafter write what was ordered, and saves it as a draft.

    The model is told no learner's name.
    """
    require_author(workspace, order)
    others, traces = known_scenarios(workspace), f"draft-{new_id()}"
    told = order.brief.model_copy(
        update={
            field: _without_people(workspace, getattr(order.brief, field)) for field in ("topic", "notes")
        }
    )
    if not (told.topic or told.notes):
        told = told.model_copy(update={"topic": fresh_topic(told, others)})
    start, orders = None, {}
    if order.based_on:
        start = workspace.library.get(order.based_on)
        start = start.edited(
            id=workspace.library.free_id(f"{start.id[:58]}_{told.level.lower()}"), level=told.level
        )
        orders = dict.fromkeys(
            ("opener", "objectives", "challenges", "vocabulary"), f"Write it for level {told.level}."
        )
    gateway = workspace.gateway.about(order.asked_by or NOBODY, traces)
    written = drafter.write(gateway, told, others, on_step, start, orders)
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
        repairs=written.repairs,
    )
    return _add(workspace, written.scenario, origin, written.findings)


def import_scenarios(workspace: Workspace, scenarios: Sequence[Scenario], by: str) -> list[Draft]:
    """Saves all the scenarios as drafts, or none. One with an approved id is a draft of its next version."""
    require_staff(workspace)
    with workspace.store.exclusive("library"):
        taken = Counter(
            [*(draft.id for draft in workspace.library.drafts()), *(scenario.id for scenario in scenarios)]
        )
        if clashes := [scenario.id for scenario in scenarios if taken[scenario.id] > 1]:
            raise RehearseError(
                f"There is already a draft called {clashes[0]}, so nothing was imported. "
                "Change the id in the file, or approve or delete that draft first."
            )
        return [
            save(workspace, scenario, Review(origin=Origin(source="import", by=by))) for scenario in scenarios
        ]


def by_hand(workspace: Workspace, fields: Mapping[str, object], by: str) -> Draft:
    require_staff(workspace)
    with explained():
        scenario = Scenario.model_validate({"id": slug_of(str(fields.get("title", ""))), **fields})
    return _add(workspace, scenario, Origin(source="by_hand", by=by))


def duplicate(workspace: Workspace, scenario_id: str, by: str) -> Draft:
    require_staff(workspace)
    return _add(
        workspace, workspace.library.get(scenario_id), Origin(source="copy", by=by, based_on=scenario_id)
    )


def new_version(workspace: Workspace, scenario_id: str, by: str) -> Draft:
    """Opens a draft of a scenario's next version. Learners keep the current one until it is approved."""
    require_staff(workspace)
    with workspace.store.exclusive("library"):
        live = (draft for draft in workspace.library.drafts() if draft.review.status != "rejected")
        begun = next((draft for draft in live if draft.id == scenario_id), None)
        origin = Origin(source="new_version", by=by, based_on=scenario_id)
        return begun or save(workspace, workspace.library.get(scenario_id), Review(origin=origin))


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


def _add(
    workspace: Workspace, scenario: Scenario, origin: Origin, findings: tuple[Finding, ...] | None = None
) -> Draft:
    with workspace.store.exclusive("library"):
        named = scenario.edited(id=workspace.library.free_id(scenario.id))
        # The check for copies skips a scenario with the same id, so a new id needs a new check.
        return save(workspace, named, Review(origin=origin), findings if named.id == scenario.id else None)


def _without_people(workspace: Workspace, text: str) -> str:
    names = "|".join(learners.hidden_names(workspace.store.find(Learner)))
    return re.sub(names or "(?!)", "someone", CONTACT.sub("", text))
