"""Finds learners, saves their preferences, and keeps their results and cards in step with their reports."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache

from tutor_core.assessment.report import Report
from tutor_core.errors import RehearseError, explained
from tutor_core.language.names import name_patterns, named_in
from tutor_core.language.words import plain
from tutor_core.learner import weak_points
from tutor_core.learner.notebook import Card, sentence_cards, sound_cards
from tutor_core.learner.profile import Learner, Profile, build_profile
from tutor_core.learner.remarks import Remark, ruled
from tutor_core.learner.results import Result, result_of
from tutor_core.learner.weak_points import Slip
from tutor_core.llm.gateway import Gateway
from tutor_core.records import NOBODY, Record, new_id
from tutor_core.school.accounts import Account
from tutor_core.school.classes import SchoolClass
from tutor_core.storage.store import NotFound
from tutor_core.use_cases.permissions import leads, may_read, require, teaches
from tutor_core.use_cases.workspace import Workspace

_SOLO, _LATELY = "me", 10
_SET_BY_THE_SCHOOL = {"name", "created", "kind", "class_id", "earlier_classes", "joined", "student_id"}
_PREFERENCES = {*Learner.model_fields} - {*Record.model_fields} - _SET_BY_THE_SCHOOL


def everyone(workspace: Workspace) -> list[Learner]:
    """The learners whom the viewer may see, oldest first."""
    viewer, led = (
        workspace.viewer,
        {one.id for one in workspace.store.find(SchoolClass) if leads(workspace, one)},
    )
    found = workspace.store.find(Learner, None if viewer.is_staff else viewer.id)
    seen = [one for one in found if viewer.is_admin or one.id == viewer.id or one.class_id in led]
    return sorted(seen, key=lambda learner: learner.created)


def ever_in_class(workspace: Workspace, class_id: str) -> list[Learner]:
    """A class's present and past learners, oldest first. The caller checks who may know."""
    store = workspace.store
    ids = [key for one in store.find(SchoolClass, NOBODY, class_id) for key in one.learners]
    return sorted((one for key in ids for one in store.find(Learner, key, key)), key=lambda one: one.created)


def in_class(workspace: Workspace, class_id: str) -> list[Learner]:
    return [one for one in ever_in_class(workspace, class_id) if one.class_id == class_id]


def list_in_class(workspace: Workspace, class_id: str, added: Sequence[str] = (), gone: str = "") -> None:
    """Changes a class's list. Call it before a learner's record names the class."""

    def changed(one: SchoolClass) -> SchoolClass:
        kept = tuple(key for key in dict.fromkeys((*one.learners, *added)) if key != gone)
        return one if kept == one.learners else one.model_copy(update={"learners": kept})

    with suppress(NotFound):  # A class that they have left may have been erased.
        workspace.store.update(SchoolClass, NOBODY, class_id, changed)


def get(workspace: Workspace, learner_id: str) -> Learner:
    require(may_read(workspace, learner_id))
    return workspace.store.get(Learner, learner_id, learner_id)


def first(workspace: Workspace) -> Learner:
    """The learner for solo mode, made if need be. A fixed id finds their work even if this record is lost."""
    require(workspace.viewer.role == "owner")
    with workspace.store.exclusive("learners"):
        alone = (learner for learner in everyone(workspace) if not learner.class_id)
        return next(alone, None) or _saved(workspace, id=_SOLO, owner=_SOLO, name="Me")


def find(workspace: Workspace, name: str) -> Learner | None:
    """The learner with this name or id, if there is one."""
    require(workspace.viewer.role == "owner")
    found = [one for one in everyone(workspace) if plain(name) in (plain(one.name), one.id)]
    if len(found) > 1:
        ids = ", ".join(one.id for one in found)
        raise RehearseError(f"{len(found)} learners are called {name}. Give an id instead: {ids}.")
    return next(iter(found), None)


def named(workspace: Workspace, name: str, create: bool = False) -> Learner:
    """Finds a learner by name or id. With `create`, one who is not found is added."""
    with workspace.store.exclusive("learners"):
        if found := find(workspace, name):
            return found
        if not create:
            raise NotFound(f"There is no learner called {name}.")
        learner_id, kind = new_id(), "school" if workspace.settings.mode == "school" else "solo"
        return _saved(workspace, id=learner_id, owner=learner_id, name=name, kind=kind)


def update(workspace: Workspace, learner: Learner, **changes: object) -> Learner:
    """Saves changes to a learner's preferences. Only someone who teaches them may change the name."""
    require(may_read(workspace, learner.id))
    require(changes.keys() <= _PREFERENCES | ({"name"} if teaches(workspace, learner.id) else set()))
    with workspace.store.exclusive("learners"):
        return _saved(workspace, **{**dict(get(workspace, learner.id)), **changes})


def profile(workspace: Workspace, learner: Learner) -> Profile:
    """Builds the learner's profile. A result that was lost is first made again from its report."""
    require(may_read(workspace, learner.id))
    results = workspace.store.find(Result, learner.id)
    for missing in {*workspace.store.groups(Report, learner.id)} - {result.id for result in results}:
        results += [
            update_from_report(workspace, report)
            for report in workspace.store.find(Report, learner.id, missing)
        ]
    return build_profile(learner, results)


def remarks(workspace: Workspace, learner_id: str, attempt_id: str | None = None) -> list[Remark]:
    """The remarks on a learner's attempts, oldest first. Only staff get those about flags."""
    require(may_read(workspace, learner_id))
    found = sorted(workspace.store.find(Remark, learner_id, attempt_id), key=lambda remark: remark.at)
    is_staff = workspace.viewer.is_staff
    return [one for one in found if is_staff or one.kind not in ("worry", "seen")]


def reports(workspace: Workspace, learner_id: str, ids: Sequence[str]) -> list[Report]:
    """The reports with these ids that still exist, with the teacher's rulings applied."""
    require(may_read(workspace, learner_id))
    return [
        ruled(report, remarks(workspace, learner_id, report.id))
        for one in ids
        for report in workspace.store.find(Report, learner_id, one)
    ]


def slips(workspace: Workspace, found: Profile, skill: str) -> list[Slip]:
    """The latest evidence for a skill, newest first."""
    ids = [result.id for result in reversed(found.results) if skill in result.errors and not result.expired]
    return weak_points.slips(reports(workspace, found.learner.id, ids[:6]), skill)


def misspelt(workspace: Workspace, found: Profile) -> dict[str, str]:
    return {slip.correction.quote: slip.correction.fix for slip in slips(workspace, found, "spelling")}


def update_from_report(workspace: Workspace, stored: Report) -> Result:
    """Brings the learner's result and notebook cards up to date with a report and its rulings."""
    store, owner = workspace.store, stored.owner
    with store.exclusive(f"memory-{owner}"):
        (report,) = reports(workspace, owner, [stored.id])
        result = result_of(report)
        for kept in [] if result.marker else store.find(Result, owner, report.id):
            # A report of format 1 does not hold its chances. Only its result does.
            result = result.model_copy(update={"chances": Counter(kept.chances) | Counter(result.errors)})
        store.put(result)
        if not report.expired:
            _update_cards(workspace, report)
    return result


def _update_cards(workspace: Workspace, report: Report) -> None:
    store, owner = workspace.store, report.owner
    kept = {card.id: card for card in store.find(Card, owner)}
    old = {key: card for key, card in kept.items() if key.startswith(f"{report.id}-")}
    tested = {(card.front, card.back) for key, card in kept.items() if key not in old}
    for card in sentence_cards(report):
        if (card.front, card.back) not in tested:
            tested.add((card.front, card.back))
            before = old.pop(card.id, None)
            if not before or not (before.discarded or before.back == card.back):
                store.put(card)
    for struck in old.values():
        store.remove(struck)
    if report.assessment.evidence.pronounced:
        spoken = sorted(
            (one.at, one.id) for one in store.find(Result, owner) if one.pronunciation is not None
        )
        for card in sound_cards(reports(workspace, owner, [key for _, key in spoken[-_LATELY:]])):
            if card.id not in kept:
                store.put(card)


def gateway_for(workspace: Workspace, owner: str, group: str) -> Gateway:
    """A gateway that stores its traces under the learner, and hides their name from the model."""
    require(may_read(workspace, owner))
    return hiding(workspace, workspace.store.find(Learner, owner)).about(owner, group)


def hiding(workspace: Workspace, group: Sequence[Learner]) -> Gateway:
    """A gateway that hides these learners' names, and from an outside model their classmates' and teachers' too."""
    store, classes = workspace.store, {one.class_id for one in group if one.class_id}

    @cache
    def people() -> list[str]:
        teachers = {
            key for one in classes for found in store.find(SchoolClass, NOBODY, one) for key in found.teachers
        }
        staff = [account.name for account in store.find(Account) if account.id in teachers]
        return [*staff, *(one.name for key in classes for one in in_class(workspace, key))]

    def others_in(text: str) -> list[str]:
        return [
            pattern for name in named_in(text, people() if classes else []) for pattern in name_patterns(name)
        ]

    return replace(workspace.gateway, names=tuple(hidden_names(group)), others_in=others_in)


def hidden_names(learners: Sequence[Learner]) -> list[str]:
    return [pattern for one in learners if one.name != "Me" for pattern in name_patterns(one.name)]


def _saved(workspace: Workspace, **fields: object) -> Learner:
    with explained("That cannot be saved. "):
        learner = Learner.model_validate(fields)
    workspace.store.put(learner)
    return learner
