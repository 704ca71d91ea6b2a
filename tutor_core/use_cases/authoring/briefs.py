"""What the drafter is asked for, and what it is told about the learners. It is never told a name."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain, zip_longest

from tutor_core.assessment.corrections import corrected
from tutor_core.errors import RehearseError
from tutor_core.language.cefr import BANDS, Band, band_of, level_of
from tutor_core.language.names import name_patterns, named_in
from tutor_core.learner.profile import Learner
from tutor_core.learner.weak_points import Slip, slips
from tutor_core.llm.mask import without_contacts
from tutor_core.scenario.draft import Brief, Order, Reason
from tutor_core.scenario.drafter import Background, Mistake
from tutor_core.scenario.labels import in_a_teachers_words
from tutor_core.school.accounts import Account
from tutor_core.translation import N_
from tutor_core.use_cases import concerns, learners
from tutor_core.use_cases.pending import PendingDraft
from tutor_core.use_cases.permissions import may_read
from tutor_core.use_cases.workspace import Workspace

DEFAULT_LEVEL: Band = "A2"
_TARGETS_A_DRAFT, _MOST_REQUESTS, _MISTAKES, _INTERESTS, _LATELY = 2, 3, 10, 5, 5


def brief(level: str, targets: Sequence[str] = (), topic: str = "", **details: object) -> Brief:
    """Makes a brief from a form's values, or raises an error that says which one is wrong."""
    with in_a_teachers_words():
        return Brief.model_validate({"level": level, "targets": targets, "topic": topic.strip(), **details})


def order_for(
    workspace: Workspace,
    group: Sequence[Learner],
    level: str | None = None,
    targets: Sequence[str] = (),
    topic: str = "",
    **details: object,
) -> Order:
    """Makes an order for a draft on the given skills, or else on the weak points that most learners share.

    Unless a level is given, each level in the group gets a version.
    """
    profiles = [learners.profile(workspace, learner) for learner in group]
    points = [(profile.learner.id, point) for profile in profiles for point in profile.weak_points]
    if not targets:
        sharing = Counter(skill for profile in profiles for skill in profile.trainable)
        weight = {
            skill: sum(point.weight for _, point in points if point.skill == skill) for skill in sharing
        }
        targets = sorted(sharing, key=lambda skill: (-sharing[skill], -weight[skill]))[:_TARGETS_A_DRAFT]
    reasons = [
        Reason(skill=point.skill, learner=learner, reports=point.reports)
        for learner, point in points
        if point.skill in targets
    ]
    known = [] if level else sorted(level_of(band) for one in profiles if (band := one.working_level))
    main = level or (band_of(known[(len(known) - 1) // 2]) if known else DEFAULT_LEVEL)
    return Order(
        brief=brief(main, targets, topic, **details),
        other_levels=tuple(band for band in BANDS if level_of(band) in known and band != main),
        source="weak_points" if reasons else "brief",
        reasons=tuple(reasons),
    )


def request(workspace: Workspace, learner: Learner, situation: str) -> Order:
    """Makes an order for a draft about a real situation that a learner describes."""
    if not situation.strip():
        raise RehearseError(N_("Describe the situation first."))
    concerns.screen(workspace, learner.id, situation, "request")
    level = order_for(workspace, [learner]).brief.level
    waiting = [draft.review for draft in workspace.library.drafts() if draft.review.status != "rejected"]
    asked = sum(review.origin.asked_by == learner.id for review in waiting)
    asked += sum(isinstance(one.work, Order) for one in workspace.store.find(PendingDraft, learner.id))
    if learner.class_id and asked >= _MOST_REQUESTS:
        raise RehearseError(
            N_(
                "You have {count} requests waiting. Your teacher will look at those first.",
                count=_MOST_REQUESTS,
            )
        )
    notes = without_people(workspace, situation.strip())
    return Order(brief=brief(level, notes=notes), source="request", asked_by=learner.id)


def at_level(workspace: Workspace, scenario_id: str, level: Band) -> Order:
    """Makes an order for a copy of an approved scenario, rewritten for another level."""
    scenario = workspace.library.get(scenario_id)
    if scenario.level == level:
        raise RehearseError(f"That scenario is already at {level}.")
    return Order(
        brief=brief(level, scenario.targets[:3], scenario.title[:200], audience=scenario.audience),
        source="level_change",
        based_on=scenario_id,
    )


def evidence(workspace: Workspace, reason: Reason) -> list[Slip]:
    """The learner's unexpired errors behind a draft, or none if the viewer may not read their work."""
    if not may_read(workspace, reason.learner):
        return []
    return slips(learners.reports(workspace, reason.learner, reason.reports), reason.skill)


def background(workspace: Workspace, reasons: Sequence[Reason]) -> Background:
    """The learners' latest errors with their fixes, what they have played, and their interests."""
    ids = dict.fromkeys(reason.learner for reason in reasons)
    group = [one for key in ids if may_read(workspace, key) for one in workspace.store.find(Learner, key)]
    # One from each learner in turn, so that the most talkative does not speak for all.
    found = [*filter(None, chain(*zip_longest(*(evidence(workspace, reason) for reason in reasons))))]
    played = Counter(
        result.title for one in group for result in learners.profile(workspace, one).results[-_LATELY:]
    )
    return Background(
        mistakes=tuple(
            Mistake(
                skill=slip.correction.skill,
                wrong=without_people(workspace, slip.line),
                right=without_people(workspace, corrected(slip.line, [slip.correction])),
            )
            for slip in found[:_MISTAKES]
        ),
        played=tuple(title for title, _ in played.most_common()),
        interests=tuple(without_people(workspace, one.interests) for one in group if one.interests)[
            :_INTERESTS
        ],
    )


def masked(workspace: Workspace, asked: Brief) -> Brief:
    texts = {
        field: without_people(workspace, getattr(asked, field)) for field in ("topic", "notes", "source")
    }
    # "Someone" may be longer than the name, and the brief must still open.
    limits = {field: Brief.model_fields[field].metadata[0].max_length for field in texts}
    return asked.model_copy(update={field: text[: limits[field]] for field, text in texts.items()})


def without_people(workspace: Workspace, text: str) -> str:
    """The text without contact details, and with "someone" for each learner and teacher."""
    people: list[Learner | Account] = (
        [*workspace.store.find(Learner), *workspace.store.find(Account)] if text else []
    )
    names = named_in(text, [one.name for one in people if one.name != "Me"])
    patterns = "|".join(pattern for name in names for pattern in name_patterns(name, for_good=True))
    return re.sub(patterns or "(?!)", "someone", without_contacts(text))
