"""Named locks across servers, as PostgreSQL's advisory locks.

One connection holds all of a process's locks and never waits for one. So thirty locks that each last a whole
model call cost one connection, take none from the pool, and end when the process does.
"""

import hashlib
import random
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any
from weakref import WeakValueDictionary

import psycopg

from tutor_core.storage.connections import Connections, explained_failures
from tutor_core.storage.store import Unavailable

_FIRST_PAUSE, _LONGEST_PAUSE = 0.002, 0.05
_TRY = "SELECT pg_try_advisory_lock(%s::bigint)"


class _Own(threading.local):
    keys: frozenset[int] = frozenset()


class Locks:
    def __init__(self, connections: Connections) -> None:
        self._connections = connections
        self._connection: psycopg.Connection[Any] | None = None
        self._held: set[int] = set()
        self._guard = threading.Lock()
        # The server lets one connection take a lock twice, so this process's threads queue here first.
        self._queues: WeakValueDictionary[int, threading.Lock] = WeakValueDictionary()
        self._own = _Own()

    @contextmanager
    def hold(self, name: str) -> Iterator[None]:
        """Waits for the named lock and holds it for the block.

        A thread may take a lock that it already holds.
        """
        key = int.from_bytes(hashlib.sha256(f"rehearse/{name}".encode()).digest()[:8], signed=True)
        if key in self._own.keys:
            yield
            return
        with self._guard:
            queue = self._queues.setdefault(key, threading.Lock())
        with queue:
            pause = _FIRST_PAUSE
            while not self._try_lock(key):
                time.sleep(random.uniform(0, pause))
                pause = min(2 * pause, _LONGEST_PAUSE)
            self._own.keys |= {key}
            try:
                yield
            finally:
                self._own.keys -= {key}
                self._release(key)

    def confirm(self) -> None:
        """Raises Unavailable if this thread has lost one of its locks.

        Call it before a write. A database restart frees every lock, and another server may then take it
        first.
        """
        if not self._own.keys:
            return
        with self._guard:
            self._ask("SELECT true")
            if not self._own.keys <= self._held:
                raise Unavailable("The database was restarted, and another server took this over. Try again.")

    def close(self) -> None:
        with self._guard:
            if self._connection:
                self._connection.close()

    def _try_lock(self, key: int) -> bool:
        with self._guard:
            if taken := self._ask(_TRY, key):
                self._held.add(key)
            return taken

    def _release(self, key: int) -> None:
        with self._guard:
            if key in self._held and self._connection:
                self._held.remove(key)
                try:
                    self._connection.execute("SELECT pg_advisory_unlock(%s::bigint)", [key])
                except psycopg.Error:
                    self._connection.close()  # That frees it too. The next use takes the others again.

    def _ask(self, statement: str, *values: object) -> bool:
        """Runs a true-or-false query. If the connection was lost, it reconnects and takes the locks again."""
        if self._connection:
            with suppress(psycopg.Error):
                return _answer(self._connection, statement, *values)
            self._connection.close()
        with explained_failures():
            connection = self._connections.connect()
            try:
                self._held = {key for key in self._held if _answer(connection, _TRY, key)}
                self._connection = connection
                return _answer(connection, statement, *values)
            except BaseException:
                connection.close()
                raise


def _answer(connection: psycopg.Connection[Any], statement: str, *values: object) -> bool:
    return connection.execute(statement, values).fetchone() == (True,)
