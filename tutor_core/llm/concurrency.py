"""Limits the calls in flight at one endpoint, and lets the actor go first."""

import itertools
import threading
from collections.abc import Iterator
from contextlib import contextmanager

# Seconds that a background call waits before it takes a server's only slot. One urgent call often follows
# another, and would have to wait while the server read the cancelled background call's prompt.
_LULL = 0.2


class Gate:
    def __init__(self, slots: int) -> None:
        self._free = slots
        self._lull = _LULL if slots == 1 else 0
        self._waiting: set[tuple[bool, int]] = set()
        self._tickets = itertools.count()
        self._changed = threading.Condition()

    @contextmanager
    def slot(self, urgent: bool) -> Iterator[None]:
        """Waits for a free slot and holds it for the block. Urgent calls go first, then the oldest."""

        def its_turn() -> bool:
            return self._free > 0 and ticket == min(self._waiting)

        with self._changed:
            ticket = (not urgent, next(self._tickets))
            self._waiting.add(ticket)
            try:
                while not its_turn():
                    self._changed.wait_for(its_turn)
                    if not urgent:
                        self._changed.wait_for(lambda: not its_turn(), self._lull)
                self._free -= 1
            finally:
                self._waiting.remove(ticket)
                self._changed.notify_all()
        try:
            yield
        finally:
            with self._changed:
                self._free += 1
                self._changed.notify_all()

    def queue_length(self) -> int:
        """How many urgent calls are waiting for a slot."""
        with self._changed:
            return sum(not patient for patient, _ in self._waiting)

    def wanted(self) -> bool:
        """Whether an urgent call is waiting, so that a background one should give up its slot."""
        with self._changed:
            return self._free == 0 and any(not patient for patient, _ in self._waiting)
