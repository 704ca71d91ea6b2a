"""The store that several servers share: one PostgreSQL row for each record."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager

from tutor_core.records import Record
from tutor_core.storage.connections import Connections, explained_failures
from tutor_core.storage.locks import Locks
from tutor_core.storage.store import Damaged, Dumped, R, Unavailable, checked, not_found, parse

# Tables are made once and never altered. Raise this with any change to them: older databases are then
# refused, and a school moves on by backup and restore, so no change can come before a backup.
LAYOUT = 1
# The body is text because jsonb refuses a NUL character, and a learner can type one.
_TABLES = f"""
CREATE TABLE rehearse_records (
    collection text COLLATE "C" NOT NULL,
    owner text COLLATE "C" NOT NULL,
    grp text COLLATE "C" NOT NULL,
    id text COLLATE "C" NOT NULL,
    body text NOT NULL,
    added bigint GENERATED ALWAYS AS IDENTITY,
    PRIMARY KEY (collection, owner, grp, id)
);
CREATE INDEX rehearse_records_by_group ON rehearse_records (collection, grp);
CREATE TABLE rehearse_damaged (LIKE rehearse_records);
CREATE TABLE rehearse_layout AS SELECT {LAYOUT} AS version;
"""
_COLUMNS = "collection, owner, grp, id, body"
_ONE = "collection = %s AND owner = %s AND grp = %s AND id = %s"
_INSERT = f"INSERT INTO rehearse_records ({_COLUMNS}) VALUES (%s, %s, %s, %s, %s)"
_Address = tuple[str, str, str, str]


class PostgresStore:
    def __init__(self, url: str) -> None:
        self._database = Connections(url)
        self._locks = Locks(self._database)
        try:
            self._prepare()
        except Unavailable:
            self.close()
            raise

    def get(self, kind: type[R], owner: str, id: str) -> R:
        if found := self._select(kind, checked(owner), checked(id)):
            return found[0]
        raise self._missing(kind, owner, id)

    def find(self, kind: type[R], owner: str | None = None, group: str | None = None) -> list[R]:
        return self._select(kind, owner, group)

    def owners(self, kind: type[Record]) -> list[str]:
        return self._distinct("owner", kind)

    def groups(self, kind: type[Record], owner: str) -> list[str]:
        return self._distinct("grp", kind, checked(owner))

    def put(self, record: Record) -> None:
        """Adds the record, or replaces the one with its id."""
        row = (*_address(record), _body(record))
        self._locks.confirm()
        if self._database.run(f"{_INSERT} ON CONFLICT DO NOTHING RETURNING true", *row):
            return
        with self._database.transaction():
            self._lock_and_check(record)
            self._database.run(
                f"{_INSERT} ON CONFLICT (collection, owner, grp, id) DO UPDATE SET body = excluded.body", *row
            )

    def update(self, kind: type[R], owner: str, id: str, change: Callable[[R], R]) -> R:
        """Applies `change` to a record while its row is locked, and returns the result."""
        self._locks.confirm()
        with self._database.transaction():
            for before in self._select(kind, checked(owner), checked(id), "FOR UPDATE"):
                if (after := change(before)) is not before:
                    self._database.run(
                        f"UPDATE rehearse_records SET body = %s WHERE {_ONE}", _body(after), *_address(before)
                    )
                return after
        raise self._missing(kind, owner, id)  # Raising inside would put a damaged row back.

    def remove(self, record: Record) -> None:
        self._locks.confirm()
        with self._database.transaction():
            self._lock_and_check(record)
            self._database.run(f"DELETE FROM rehearse_records WHERE {_ONE}", *_address(record))

    def delete(self, kind: type[Record], owner: str, group: str | None = None) -> None:
        """Deletes a group, or all of the owner's records of this kind, with any damaged copies."""
        match, values = _matching(kind, checked(owner), group)
        self._locks.confirm()
        with self._database.transaction():
            for table in ("rehearse_records", "rehearse_damaged"):
                self._database.run(f"DELETE FROM {table} WHERE {match}", *values)

    def exclusive(self, name: str) -> AbstractContextManager[None]:
        return self._locks.hold(checked(name))

    def close(self) -> None:
        self._locks.close()
        self._database.close()

    def damaged(self) -> list[str]:
        rows = self._database.run("SELECT collection, owner, grp, id FROM rehearse_damaged")
        return sorted(_aside(row) for row in rows)

    def dump(self, last: Sequence[str] = ()) -> Iterator[Dumped]:
        """Yields every record as stored at one moment, with the damaged ones last."""
        # One statement sees one moment. Its own connection leaves the pool to the learners.
        with (
            explained_failures(),
            self._database.connect() as own,
            own.transaction(),
            own.cursor("dump") as rows,
        ):
            rows.execute(
                "SELECT collection, owner, grp, added, body, false AS aside FROM rehearse_records UNION ALL "
                "SELECT collection, owner, grp, added, body, true FROM rehearse_damaged "
                "ORDER BY aside, collection, owner, grp, added"
            )
            for collection, owner, group, _, body, aside in rows:
                yield Dumped(collection, f"{owner}/{group}", body.encode(), aside)

    def replace(self, records: Iterable[Record]) -> None:
        """Replaces everything in the store with these records, in one transaction."""
        with self._database.transaction() as connection:
            # Not TRUNCATE: with this lock, readers go on and see the old school until the commit.
            connection.execute("LOCK rehearse_records, rehearse_damaged IN EXCLUSIVE MODE")
            connection.execute("DELETE FROM rehearse_records; DELETE FROM rehearse_damaged")
            with connection.cursor().copy(f"COPY rehearse_records ({_COLUMNS}) FROM STDIN") as copy:
                for record in records:
                    copy.write_row((*_address(record), _body(record)))

    def _prepare(self) -> None:
        """Creates the tables in a new database, and refuses one with another layout."""
        with self._locks.hold("layout"), self._database.transaction() as connection:
            if self._database.run("SELECT to_regclass('rehearse_layout')") == [(None,)]:
                connection.execute(_TABLES)
            if self._database.run("SELECT version FROM rehearse_layout") != [(LAYOUT,)]:
                raise Unavailable(
                    "This database was set up by another version of Rehearse, and was not changed. Run "
                    "rehearse backup with that version, then rehearse restore with this one on an empty database."
                )

    def _select(self, kind: type[R], owner: str | None, group: str | None, lock: str = "") -> list[R]:
        match, values = _matching(kind, owner, group)
        statement = f"SELECT {_COLUMNS} FROM rehearse_records WHERE {match} ORDER BY owner, grp, added {lock}"
        return self._read(kind, self._database.run(statement, *values))

    def _lock_and_check(self, record: Record) -> None:
        """Locks and reads the record's row, so that a damaged or a newer one is never written over."""
        statement = f"SELECT {_COLUMNS} FROM rehearse_records WHERE {_ONE} FOR UPDATE"
        self._read(type(record), self._database.run(statement, *_address(record)))

    def _read(self, kind: type[R], rows: list[tuple[str, ...]]) -> list[R]:
        """Parses the rows, and moves any damaged one to the table rehearse_damaged."""
        found = []
        for *address, body in rows:
            if record := parse(kind, body, f"The record {'/'.join(address)}"):
                found.append(record)
            else:  # Matching the body too spares a good record that has just replaced it.
                self._database.run(
                    f"WITH gone AS (DELETE FROM rehearse_records WHERE {_ONE} AND body = %s RETURNING *) "
                    "INSERT INTO rehearse_damaged SELECT * FROM gone",
                    *address,
                    body,
                )
        return found

    def _distinct(self, column: str, kind: type[Record], owner: str | None = None) -> list[str]:
        match, values = _matching(kind, owner, None)
        statement = f"SELECT DISTINCT {column} FROM rehearse_records WHERE {match} ORDER BY 1"
        return [name for (name,) in self._database.run(statement, *values)]

    def _missing(self, kind: type[Record], owner: str, id: str) -> Exception:
        """The error for a record that is not there: Damaged if it was set aside, or else NotFound."""
        match, values = _matching(kind, owner, id)
        statement = f"SELECT collection, owner, grp, id FROM rehearse_damaged WHERE {match}"
        for address in self._database.run(statement, *values):
            return Damaged(f"This record was damaged, so it was set aside as {_aside(address)}.")
        return not_found()


def _matching(kind: type[Record], owner: str | None, group: str | None) -> tuple[str, list[str]]:
    given = {column: checked(name) for column, name in (("owner", owner), ("grp", group)) if name}
    wanted = {"collection": kind.collection, **given}
    return " AND ".join(f"{column} = %s" for column in wanted), list(wanted.values())


def _address(record: Record) -> _Address:
    return record.collection, checked(record.owner), checked(record.group), record.id


def _body(record: Record) -> str:
    """The record as JSON in ASCII, so that it fits a database of any encoding."""
    return json.dumps(record.as_stored())


def _aside(address: _Address) -> str:
    return f"{'/'.join(address)} in the table rehearse_damaged"
