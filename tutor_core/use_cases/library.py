"""Keeps the approved scenarios, the drafts, and the decisions that were made about them."""

from datetime import datetime
from typing import ClassVar, Literal

from pydantic import Field

from tutor_core.language.cefr import level_of
from tutor_core.records import NOBODY, Record, new_id, now
from tutor_core.scenario.draft import Draft, Finding, Origin, Review
from tutor_core.scenario.fields import free_slug
from tutor_core.scenario.files import BUILT_IN, as_json
from tutor_core.scenario.schema import Scenario
from tutor_core.settings import Settings
from tutor_core.storage.store import NotFound, Store
from tutor_core.use_cases.shelves import SHELVES, Filed, FolderShelf, open_shelf

Verdict = Literal["found", "approved", "rolled_back", "retired", "changes_requested", "rejected"]
PUBLISHING: tuple[Verdict, ...] = ("found", "approved", "rolled_back")


class Decision(Record):
    """What was decided about a scenario.

    `found` saves a version never approved here before it is replaced.
    """

    collection: ClassVar[str] = "decisions"

    verdict: Verdict
    scenario: Scenario
    by: str
    at: datetime = Field(default_factory=now)
    note: str = ""
    overruled: tuple[Finding, ...] = ()
    origin: Origin | None = None

    @property
    def group(self) -> str:
        return self.scenario.id


class Revision(Record):
    """A draft as it was before a change."""

    collection: ClassVar[str] = "revisions"

    scenario: Scenario
    changed_by: str
    why: str = ""
    """Given only when the drafter made the change."""
    at: datetime = Field(default_factory=now)

    @property
    def group(self) -> str:
        return self.scenario.id


class Library:
    def __init__(self, settings: Settings, store: Store) -> None:
        self._settings, self._store = settings, store
        self._approved = open_shelf(settings, store, "scenarios")
        self._drafts = open_shelf(settings, store, "generated")

    def approved(self) -> list[Scenario]:
        """The scenarios that learners are offered, easiest first."""
        latest = {
            decision.group: decision.verdict
            for decision in self._publishing_or_retiring(self._store.find(Decision))
        }
        offered = [scenario for scenario in self.published().values() if latest.get(scenario.id) != "retired"]
        return sorted(offered, key=lambda scenario: (level_of(scenario.level), scenario.title))

    def published(self) -> dict[str, Scenario]:
        """Every approved scenario by id, retired ones too. A school's own version replaces a built-in one."""
        filed = FolderShelf(BUILT_IN).scan().filed | self._approved.scan().filed
        return {key: entry.scenario for key, entry in filed.items() if not entry.review}

    def get(self, scenario_id: str) -> Scenario:
        for scenario in self.approved():
            if scenario.id == scenario_id:
                return scenario
        raise NotFound(f"There is no approved scenario called {scenario_id}.")

    def drafts(self) -> list[Draft]:
        """All the drafts, newest first."""
        drafts = [_as_draft(entry) for entry in self._drafts.scan().filed.values()]
        return sorted(drafts, key=lambda draft: draft.review.origin.at, reverse=True)

    def draft(self, draft_id: str) -> Draft:
        if entry := self._drafts.scan().filed.get(draft_id):
            return _as_draft(entry)
        raise NotFound(f"There is no draft called {draft_id}. Someone may have approved it already.")

    def problems(self) -> list[str]:
        """One message for each file that is left out."""
        approved, found = self._approved.scan()
        found += [
            f"scenarios/{entry.name} is an unapproved draft. Move it to generated/ and review it."
            for entry in approved.values()
            if entry.review
        ]
        return (
            found
            + self._drafts.scan().problems
            + (self._ignored_files() if self._settings.database_url else [])
        )

    def free_id(self, wanted: str) -> str:
        return free_slug(wanted, {*self.published(), *self._drafts.scan().filed})

    def save_draft(self, draft: Draft) -> None:
        self._drafts.write(draft.id, as_json(draft.as_file()))

    def remove_draft(self, draft_id: str) -> None:
        self._drafts.remove(draft_id)
        self._store.delete(Revision, NOBODY, draft_id)

    def revisions(self, draft_id: str) -> list[Revision]:
        """The draft's earlier states, newest first."""
        return sorted(self._store.find(Revision, NOBODY, draft_id), key=lambda one: one.at, reverse=True)

    def set_aside(self, draft: Draft) -> None:
        """Moves a draft and its revisions to a free id."""
        free = self.free_id(draft.id)
        for one in self.revisions(draft.id):
            self._store.put(one.model_copy(update={"id": new_id(), "scenario": one.scenario.edited(id=free)}))
        self.save_draft(draft.model_copy(update={"scenario": draft.scenario.edited(id=free)}))
        self.remove_draft(draft.id)

    def published_since(self, scenario_id: str, moment: datetime) -> bool:
        return any(one.verdict in PUBLISHING and one.at > moment for one in self.decisions(scenario_id))

    def record(self, decision: Decision) -> None:
        """Stores a decision and, if it publishes a version, writes that version to the library."""
        scenario = decision.scenario
        current = self.published().get(scenario.id)
        if (
            current
            and decision.verdict in (*PUBLISHING, "retired")
            and current not in self.versions(scenario.id)
        ):
            self._store.put(Decision(verdict="found", scenario=current, by=""))
        if decision.verdict in PUBLISHING:
            self._approved.write(scenario.id, as_json(scenario.as_file()))
        self._store.put(decision.model_copy(update={"at": now()}))

    def origins(self) -> list[tuple[str, Origin]]:
        """Why each draft and each decided version was made, oldest first."""
        found = [(draft.id, draft.review.origin) for draft in self.drafts()]
        found += [(one.scenario.id, one.origin) for one in self._store.find(Decision) if one.origin]
        return sorted(found, key=lambda pair: (pair[1].at, pair[0]))

    def forget(self, learner_id: str) -> None:
        """Drops a learner's evidence, and what they asked for unless it was approved."""
        for draft in self.drafts():
            origin = draft.review.origin
            if origin.asked_by == learner_id:
                self.remove_draft(draft.id)
            elif origin.mentions(learner_id):
                review = draft.review.model_copy(update={"origin": origin.without(learner_id)})
                self.save_draft(draft.model_copy(update={"review": review}))
        for one in self._store.find(Decision):
            if one.origin and one.origin.asked_by == learner_id and one.verdict not in PUBLISHING:
                self._store.remove(one)
            elif one.origin and one.origin.mentions(learner_id):
                self._store.put(one.model_copy(update={"origin": one.origin.without(learner_id)}))

    def decisions(self, scenario_id: str) -> list[Decision]:
        """The decisions about a scenario, oldest first."""
        return sorted(self._store.find(Decision, NOBODY, scenario_id), key=lambda decision: decision.at)

    def versions(self, scenario_id: str) -> list[Scenario]:
        """The published versions of a scenario, version 1 first."""
        return [
            decision.scenario for decision in self.decisions(scenario_id) if decision.verdict in PUBLISHING
        ]

    def _ignored_files(self) -> list[str]:
        """A message for each file in a folder that is ignored because scenarios are kept in the database."""
        known = {*self.published(), *self._drafts.scan().filed}
        return [
            f"{name}/{entry.name} is not used, since scenarios are kept in the database. Import it."
            for name in SHELVES
            for scenario_id, entry in FolderShelf(self._settings.home / name).scan().filed.items()
            if scenario_id not in known
        ]

    @staticmethod
    def _publishing_or_retiring(decisions: list[Decision]) -> list[Decision]:
        about_the_library = [
            decision for decision in decisions if decision.verdict in (*PUBLISHING, "retired")
        ]
        return sorted(about_the_library, key=lambda decision: decision.at)


def _as_draft(entry: Filed) -> Draft:
    review = entry.review or Review(origin=Origin(source="import", at=entry.saved))
    return Draft(scenario=entry.scenario, review=review)
