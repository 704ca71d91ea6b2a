"""Keeps the day's counters, and holds model calls to the budgets."""

import logging
import threading

from tutor_core.errors import RehearseError
from tutor_core.learner.profile import Learner
from tutor_core.llm.routes import Model
from tutor_core.llm.trace import Trace
from tutor_core.llm.usage import PAID_TOKENS, Counts, Usage, added, counts_of, total
from tutor_core.records import NOBODY, TRIALS, now
from tutor_core.settings import Settings
from tutor_core.storage.store import Store
from tutor_core.translation import N_

_WRITE_AFTER = 2.0
_OWN_KEY = " You can also give your own key, in the side bar."


class OverBudget(RehearseError):
    pass


class Meter:
    """Counts usage and enforces budgets. A whole class adds to one record, so counts are saved in batches."""

    def __init__(self, settings: Settings, store: Store, above: "Meter | None" = None) -> None:
        """`above` is the host's meter, where this one is a demo visitor's."""
        self._settings, self._store, self._above = settings, store, above
        self._unwritten: Counts = {}
        self._spent: dict[str, Counts] = {}
        self._lock, self._writing = threading.Lock(), threading.Lock()

    def count(self, counts: Counts) -> None:
        """Adds to today's counters. They are saved a moment later."""
        with self._lock:
            if not self._unwritten:
                timer = threading.Timer(_WRITE_AFTER, self.write)
                timer.daemon = True
                timer.start()
            self._unwritten = added(self._unwritten, counts)
        if self._above:
            self._above.count(counts)

    def record(self, trace: Trace) -> None:
        if trace.owner not in (NOBODY, TRIALS):
            spent = {"tokens": trace.tokens.prompt + trace.tokens.reply, "cost": trace.cost}
            with self._lock:
                self._spent[trace.owner] = added(self._spent.get(trace.owner, {}), spent)
        self.count(counts_of(trace))
        if self._limits_calls(trace.owner) and trace.outcome in ("ok", "invalid") and trace.role != "warm_up":
            self._add(trace.owner, {"calls": 1})

    def write(self) -> None:
        """Saves the counts that are waiting. A failure is logged, not raised."""
        with self._writing:
            with self._lock:
                counts, spent, self._unwritten, self._spent = self._unwritten, self._spent, {}, {}
            try:
                if counts:
                    self._add(NOBODY, counts)
                for owner, own in spent.items():
                    with self._store.exclusive(f"usage-{owner}"):  # An erasure holds it.
                        if self._store.groups(Learner, owner):
                            self._add(owner, own)
            except RehearseError as error:
                logging.getLogger(__name__).warning("Some counts were not saved: %s", error)

    def share_spent(self) -> float:
        """The share that is spent of whichever daily budget is nearest its limit."""
        tokens, cost = self._settings.token_budget, self._settings.daily_cost
        shares = [self._above.share_spent() if self._above else 0.0]
        if tokens or cost:
            with self._writing:
                today = added(self._today(NOBODY), self._unwritten)
            shares += [
                total(today, name) / limit for name, limit in ((PAID_TOKENS, tokens), ("cost", cost)) if limit
            ]
        return max(shares)

    def admit(self, owner: str, model: Model) -> None:
        """Raises OverBudget if the call is over a limit.

        For the local model, only a learner's own applies.
        """
        if not model.local and self.share_spent() >= 1:
            advice = _OWN_KEY if self._settings.mode == "demo" else ""
            raise OverBudget(N_("Today's budget for the model is used up. You can go on tomorrow.") + advice)
        if self._limits_calls(owner) and total(self._today(owner), "calls") >= (
            self._settings.learner_calls or 0
        ):
            raise OverBudget(N_("You have used today's share of the model. You can go on tomorrow."))

    def _limits_calls(self, owner: str) -> bool:
        return bool(self._settings.learner_calls) and owner not in (NOBODY, TRIALS)

    def _today(self, owner: str) -> Counts:
        return added(*(one.counts for one in self._store.find(Usage, owner, _day())))

    def _add(self, owner: str, counts: Counts) -> None:
        with self._store.exclusive(f"usage-{owner}"):
            self._store.put(Usage(id=_day(), owner=owner, counts=added(self._today(owner), counts)))


def _day() -> str:
    return now().date().isoformat()
