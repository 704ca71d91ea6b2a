"""Demo mode: each visitor gets a private, temporary copy of the sample class, and can take any role in it."""

import secrets
import threading
from copy import copy
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from pydantic import SecretStr

from tutor_core.errors import RehearseError
from tutor_core.jobs import Jobs
from tutor_core.learner.profile import Learner
from tutor_core.llm.routes import plan_routes
from tutor_core.llm.usage import PAID_TOKENS, Counts
from tutor_core.records import now
from tutor_core.school.accounts import Viewer
from tutor_core.settings import LOCAL, NO_MODEL
from tutor_core.storage.opening import open_store
from tutor_core.translation import N_
from tutor_core.use_cases.classes import privacy, rosters, sample_class
from tutor_core.use_cases.library import Decision, Library
from tutor_core.use_cases.meter import Meter
from tutor_core.use_cases.workspace import Workspace

DemoRole = Literal["learner", "teacher", "admin"]
KEPT_FOR, _IN_USE = timedelta(hours=2), timedelta(minutes=10)
MOST_VISITORS = 100
_TEACHER = Viewer(id="sample-teacher", name="Sample teacher", role="teacher")
_ADMIN = Viewer(id="sample-admin", name="Sample admin", role="admin")


class _OwnKeyMeter(Meter):
    """A meter that leaves out paid tokens, so a visitor's spending never counts against the host's cap."""

    def count(self, counts: Counts) -> None:
        super().count({name: n for name, n in counts.items() if name != PAID_TOKENS})


class Sandbox:
    def __init__(self, host: Workspace) -> None:
        self._host, self._folder = (
            host,
            TemporaryDirectory(prefix="rehearse-demo-", ignore_cleanup_errors=True),
        )
        self.role: DemoRole = "learner"
        self.last_used = now()
        # Audio endpoints are not metered, so a visitor cannot reach them.
        unset = dict.fromkeys(("database_url", "daily_cost", "transcription_model", "voice_model"))
        changes = {"home": Path(self._folder.name), "daily_tokens": host.settings.visitor_tokens, **unset}
        self._own = own = copy(host)
        own.settings = host.settings.without_alerts().model_copy(update=changes)
        own.store, own.jobs = open_store(own.settings), Jobs()
        own.library = Library(own.settings, own.store)
        own.meter = Meter(own.settings, own.store, host.meter)
        self._offer_the_hosts_scenarios()
        self._viewers = {"teacher": _TEACHER, "admin": _ADMIN}
        self.take("learner")

    def take(self, role: DemoRole) -> None:
        """Changes role. Whatever that role needs of the sample class is put back first."""
        if role != "admin":
            self.as_teacher()
        self.role = role

    def as_teacher(self) -> tuple[Workspace, Learner]:
        """The sample teacher's view, and the learner whose part the visitor plays. Either is put back if need be."""
        admin = self._own.seen_by(_ADMIN)
        sample = sample_class.load(admin)
        if not rosters.members(admin, sample.id):
            privacy.erase_class(admin, sample.id)
            sample = sample_class.load(admin)
        if _TEACHER.id not in sample.teachers:
            rosters.change_teachers(admin, sample.id, added=[_TEACHER.id])
        first = rosters.members(admin, sample.id)[0]
        self._viewers["learner"] = Viewer(id=first.id, name=first.name, role="learner")
        return self._own.seen_by(_TEACHER), first

    def _offer_the_hosts_scenarios(self) -> None:
        """Copies what the host has approved or retired. Its drafts, notes and history stay its own."""
        library, offered = self._own.library, {one.id: one for one in self._host.library.approved()}
        built_in = library.published()
        for key, scenario in (built_in | offered).items():
            if key not in offered or scenario != built_in.get(key):
                library.record(
                    Decision(verdict="approved" if key in offered else "retired", scenario=scenario, by="")
                )

    @property
    def workspace(self) -> Workspace:
        if self.role == "learner" and not self._own.store.find(Learner, self._viewers["learner"].id):
            self.role = "teacher"  # The visitor has erased that learner.
        return self._own.seen_by(self._viewers[self.role])

    @property
    def takes_key(self) -> bool:
        return self._host.settings.model not in (LOCAL, NO_MODEL)

    @property
    def has_key(self) -> bool:
        return self._own.routes is not self._host.routes

    def use_key(self, key: str) -> None:
        """Uses the visitor's key, held only in memory. An empty one goes back to the host's key and caps."""
        own, host = self._own, self._host
        own.meter.write()
        if key.strip() and self.takes_key:
            no_caps = {"mode": "solo", "daily_tokens": None, "light_model": NO_MODEL}
            uncapped = own.settings.model_copy(update={"api_key": SecretStr(key.strip()), **no_caps})
            own.routes, own.meter = plan_routes(uncapped, host.local), _OwnKeyMeter(uncapped, own.store)
        else:
            own.routes, own.meter = host.routes, Meter(own.settings, own.store, host.meter)

    def discard(self) -> None:
        self._own.jobs.stop({part for key in self._own.jobs.under("") for part in key.split("/")})
        self._own.meter.write()
        self._folder.cleanup()


class Sandboxes:
    def __init__(self, host: Workspace) -> None:
        self._host, self._open = host, dict[str, Sandbox]()
        self._lock = threading.Lock()

    def get(self, token: str) -> Sandbox | None:
        if sandbox := self._open.get(token):
            sandbox.last_used = now()
        return sandbox

    def add(self) -> str:
        """Opens a sandbox and returns its token, which is made here so that nobody can choose another's."""
        with self._lock:
            self._sweep(KEPT_FOR if len(self._open) < MOST_VISITORS else _IN_USE)
            if len(self._open) >= MOST_VISITORS:
                raise RehearseError(N_("The demo is full just now. Please come back in ten minutes."))
            self._open[token := secrets.token_urlsafe()] = Sandbox(self._host)
        return token

    def sweep(self) -> None:
        with self._lock:
            self._sweep(KEPT_FOR)

    def _sweep(self, unused_for: timedelta) -> None:
        for token in [token for token, one in self._open.items() if now() - one.last_used > unused_for]:
            self._open.pop(token).discard()
