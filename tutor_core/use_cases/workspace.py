"""Everything that a use case works with, opened once for a process."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import copy
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

from tutor_core.assessment.corrections import check_by_rules
from tutor_core.downloads import fetch
from tutor_core.errors import RehearseError
from tutor_core.jobs import Job, Jobs
from tutor_core.language.embeddings import embed
from tutor_core.language.encoder import network
from tutor_core.language.reader.judging import judge
from tutor_core.language.words import word_level
from tutor_core.learner.profile import Learner
from tutor_core.llm import provider
from tutor_core.llm.gateway import Gateway
from tutor_core.llm.local import LocalModel
from tutor_core.llm.reply_cache import ReplyCache
from tutor_core.llm.routes import plan_routes
from tutor_core.llm.trace import Trace
from tutor_core.llm.usage import counts_of, key
from tutor_core.practice.events import ROOM, Attempt
from tutor_core.records import NOBODY, TRIALS
from tutor_core.school.accounts import OWNER, VISITOR, Viewer
from tutor_core.settings import Settings
from tutor_core.storage.opening import open_store
from tutor_core.storage.tiny import TinyStore
from tutor_core.translation import N_
from tutor_core.use_cases.library import Library
from tutor_core.use_cases.meter import Meter


class Workspace:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.local = LocalModel(settings.local_model)
        self.routes = plan_routes(settings, self.local, provider.saved(settings))
        self.store = open_store(settings)
        self.library = Library(settings, self.store)
        self.meter = Meter(settings, self.store)
        self.reply_cache = ReplyCache(self._count_lookup) if settings.reply_cache else None
        self.jobs = Jobs()
        self.closing = threading.Event()
        self._find_viewer: Callable[[], Viewer] = lambda: OWNER

    @property
    def viewer(self) -> Viewer:
        """Who is using the workspace at this moment. It is looked up each time, since a sign-in can end."""
        return self._find_viewer()

    @property
    def gateway(self) -> Gateway:
        """The gateway for model calls.

        It switches to the light model when much of the day's budget is spent.
        """
        gateway = Gateway(self.routes, self._keep_trace, admit=self.meter.admit, cache=self.reply_cache)
        low = self.routes["actor"].light and self.meter.share_spent() >= self.settings.light_after
        return gateway.lightened() if low else gateway

    def seen_by(self, viewer: Viewer) -> Self:
        """The same workspace, in which use cases allow only what this viewer may do."""
        return self.seen_while(viewer, lambda: True)

    def seen_while(self, viewer: Viewer, signed_in: Callable[[], bool]) -> Self:
        """As `seen_by`, but it allows nothing once `signed_in` is false, even in a tab that was left open."""
        seen = copy(self)
        seen._find_viewer = lambda: viewer if signed_in() else VISITOR
        return seen

    def in_background(self) -> Self:
        """The workspace for work that was allowed when it was asked for, and must outlast a sign-in."""
        return self.seen_by(OWNER)

    @property
    def uses_local_model(self) -> bool:
        return any(model.local for route in self.routes.values() for model in route.models)

    def prepare(self) -> None:
        """Starts, in the background, the downloads and the server that the first turn would wait for."""
        if self.uses_local_model:
            self.local.start()
        self.jobs.start("download/matcher", lambda job: embed("ready"))
        self.jobs.start("word-lists", _load_word_lists)
        if self.routes["actor"].model:
            self.jobs.start("download/reader", self._prepare_reader)

    @contextmanager
    def with_temporary_store(self) -> Iterator[Self]:
        """The same models and library, with a store that is thrown away afterwards."""
        with TemporaryDirectory() as folder:
            scratch = copy(self)
            scratch.settings = self.settings.without_alerts()
            scratch.store = TinyStore(Path(folder))
            scratch.meter = Meter(self.settings, scratch.store)
            yield scratch
            scratch.meter.write()

    def close(self) -> None:
        self.closing.set()
        self.local.close()
        self.meter.write()
        self.store.close()

    def _prepare_reader(self, job: Job) -> None:
        """Downloads the built-in reader and, unless a capable model does the reading, loads it."""
        fetch(
            network.REPO,
            network.WEIGHTS,
            lambda done, total: job.show(N_("Downloading the reader"), done / (total or 1)),
        )
        job.show("")
        if not self.routes["reader"].model:
            judge("", "Ready.")

    def _count_lookup(self, found: bool) -> None:
        self.meter.count({key("reply_cache", "hit" if found else "miss"): 1})

    def _keep_trace(self, trace: Trace) -> None:
        try:
            if self._is_erased(trace.owner):  # Perhaps by another server, while the call was under way.
                self.meter.count(counts_of(trace))
                return
            self.meter.record(trace)
            self.store.put(trace)
        except RehearseError as error:  # Failing to save a trace must not lose the reply.
            logging.getLogger(__name__).warning("A trace was not saved: %s", error)

    def _is_erased(self, owner: str) -> bool:
        is_a_learner = owner not in (NOBODY, TRIALS) and not owner.startswith(ROOM)
        return is_a_learner and not (
            self.store.find(Learner, owner, owner) or self.store.groups(Attempt, owner)
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def _load_word_lists(job: Job) -> None:
    """Loads the word lists early, or each learner of a class that starts together would load them at once."""
    check_by_rules("Hola, she go to teh shop and buyed two appel.")
    word_level("ready")
