"""Connections to PostgreSQL: a pool that outlives a restart, and errors that never quote the URL."""

import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, TypeVar

import psycopg
from psycopg import Connection
from psycopg.conninfo import conninfo_to_dict, make_conninfo
from psycopg_pool import ConnectionPool, PoolTimeout

from tutor_core.storage.store import Unavailable

T = TypeVar("T")
POOL_SIZE = 10
_BUSY_SECONDS = 20
# The URL may override these. Without keepalives, a machine that lost power would hold us up for hours.
_DEFAULTS = {
    "application_name": "rehearse",
    "client_encoding": "utf8",
    "connect_timeout": "5",
    "keepalives_idle": "15",
    "keepalives_interval": "5",
    "keepalives_count": "3",
    "tcp_user_timeout": "30000",
}
# The database must notice that too, or it would keep that server's locks. Nor may it end an idle holder.
_SESSION = """
SET tcp_keepalives_idle = 15; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3;
SET idle_session_timeout = 0
"""
_FORM = (
    "REHEARSE_DATABASE_URL should look like postgresql://USER:PASSWORD@HOST:5432/NAME. "
    "In the password, write @ as %40, / as %2F and % as %25."
)
# libpq's own messages quote parts of the URL, and a mistyped URL has its password in any of them.
_CAUSES = {
    "password": "PostgreSQL refused the user or the password in REHEARSE_DATABASE_URL.",
    'role "': "PostgreSQL does not let the user in REHEARSE_DATABASE_URL sign in.",
    "pg_hba.conf": "PostgreSQL's pg_hba.conf does not let this computer connect.",
    "does not exist": "The database in REHEARSE_DATABASE_URL does not exist. Create it first.",
    "too many": "PostgreSQL has no connection to spare. Raise its max_connections.",
    "connection slots": "PostgreSQL has no connection to spare. Raise its max_connections.",
    "SSL": "No secure connection to PostgreSQL could be made. Check sslmode in REHEARSE_DATABASE_URL.",
    "invalid": _FORM,
}
_NO_ANSWER = (
    "The database does not answer. Try again in a moment. If this goes on, check that PostgreSQL is "
    "running, and the host and port in REHEARSE_DATABASE_URL."
)


class Connections:
    def __init__(self, url: str) -> None:
        self._conninfo = _parsed(url)
        self._pool: ConnectionPool[Connection[Any]] | None = None
        self._guard = threading.Lock()
        self._thread = threading.local()

    def connect(self) -> Connection[Any]:
        """Opens a connection outside the pool, which the caller must close."""
        try:
            connection = psycopg.connect(self._conninfo, autocommit=True)
        except (psycopg.Error, UnicodeError) as error:
            causes = (cause for sign, cause in _CAUSES.items() if sign in str(error))
            raise Unavailable(next(causes, _NO_ANSWER)) from None
        _configure(connection)
        return connection

    def run(self, statement: str, *values: object) -> list[Any]:
        """Runs a statement and returns its rows.

        The statement must be safe to repeat, since a lost connection makes it run again.
        """

        def rows(connection: Connection[Any]) -> list[Any]:
            cursor = connection.execute(statement, values)
            return cursor.fetchall() if cursor.description else []

        with explained_failures(), ExitStack() as held:
            return self._borrow(held, rows)

    @contextmanager
    def transaction(self) -> Iterator[Connection[Any]]:
        """Runs the block in a transaction.

        Every statement from this thread joins it meanwhile, so no thread ever waits for a second connection.
        """
        with explained_failures(), ExitStack() as held:
            connection = self._borrow(held, lambda one: held.enter_context(one.transaction())).connection
            held.callback(setattr, self._thread, "connection", getattr(self._thread, "connection", None))
            self._thread.connection = connection
            yield connection

    def close(self) -> None:
        if pool := self._pool:
            self._discard(pool)

    def _borrow(self, held: ExitStack, first: Callable[[Connection[Any]], T], again: bool = True) -> T:
        """Borrows a connection until `held` closes, and runs `first` on it.

        If the connection is dead, it tries once more with a new pool.
        """
        if own := getattr(self._thread, "connection", None):
            return first(own)
        pool, connection = self._open_pool(), None
        try:
            connection = pool.getconn()
            held.callback(pool.putconn, connection)
            return first(connection)
        except PoolTimeout:
            self.connect().close()  # If the server is down and not busy, this says so.
            raise
        except psycopg.Error:
            if connection and not connection.closed:
                raise
            # After a restart they are all dead. The pool's own check would sleep after finding each.
            self._discard(pool)
            if not again:
                raise
        return self._borrow(held, first, again=False)

    def _open_pool(self) -> ConnectionPool[Connection[Any]]:
        if pool := self._pool:
            return pool
        self.connect().close()  # This fails at once and with the cause. A pool would only time out.
        with self._guard:
            self._pool = self._pool or ConnectionPool(
                self._conninfo,
                kwargs={"autocommit": True},
                configure=_configure,
                min_size=1,
                max_size=POOL_SIZE,
                timeout=_BUSY_SECONDS,
                reconnect_timeout=5,
                open=True,
            )
            return self._pool

    def _discard(self, pool: ConnectionPool[Connection[Any]]) -> None:
        with self._guard:
            if self._pool is pool:
                self._pool = None
        pool.close()


@contextmanager
def explained_failures() -> Iterator[None]:
    """Turns a database error into Unavailable, with a message that quotes no record."""
    try:
        yield
    except PoolTimeout:
        raise Unavailable("The database is too busy. Try again in a moment.") from None
    except psycopg.Error as error:
        # Only the headline, since the server's details can quote a record.
        said = error.diag.message_primary
        lost = not said or (error.sqlstate or "").startswith(("08", "57P"))
        raise Unavailable(_NO_ANSWER if lost else f"The database refused this: {said}.") from None


def _configure(connection: Connection[Any]) -> None:
    with explained_failures():
        connection.execute(_SESSION)


def _parsed(url: str) -> str:
    """Checks the URL, and returns it as a connection string with our defaults."""
    try:
        parts = conninfo_to_dict(url)
    except (psycopg.Error, UnicodeError):
        raise Unavailable(_FORM) from None
    # A bare @ or / in a password moves the rest of it there, and a host's name is sent out to be looked up.
    misread = any("@" in str(parts.get(key, "")) for key in ("host", "port", "dbname"))
    if misread or not url.startswith(("postgresql://", "postgres://")):
        raise Unavailable(_FORM)
    return make_conninfo("", **{**_DEFAULTS, **parts})
