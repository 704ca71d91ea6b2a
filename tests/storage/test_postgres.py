"""What is particular to a database: its connections, its restarts and its URL."""

import sys
import threading
import traceback
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import pytest

from tests.postgres import PASSWORD, sql
from tests.storage.diaries import Diary, Page, append, lines
from tutor_core.settings import Settings
from tutor_core.storage.connections import POOL_SIZE
from tutor_core.storage.opening import open_store
from tutor_core.storage.postgres import PostgresStore
from tutor_core.storage.store import Unavailable

CONNECTIONS = "FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'rehearse'"


@pytest.fixture
def store(database):
    with closing(PostgresStore(database)) as opened:
        opened.put(Diary(id="d", owner="ana"))
        yield opened


def fill_the_pool(store):
    """Each connection is taken by a change that then uses the store itself."""
    together = threading.Barrier(POOL_SIZE, timeout=60)

    def change(diary):
        together.wait()
        return diary.model_copy(update={"lines": tuple(store.owners(Diary))})

    def work(owner):
        store.put(Diary(id="d", owner=owner))
        return store.update(Diary, owner, "d", change)

    with ThreadPoolExecutor(POOL_SIZE) as pool:
        return list(pool.map(work, map(str, range(POOL_SIZE))))


def refusal(url):
    with pytest.raises(Unavailable) as caught:
        open_store(Settings(database_url=url))
    shown = "".join(traceback.format_exception(caught.value))
    assert not any(part in shown for part in ("sesame", "open@", "open%"))
    return str(caught.value)


def test_a_full_pool_and_sixty_locks_take_eleven_connections(store, database):
    with ExitStack() as held:
        for number in range(60):
            held.enter_context(store.exclusive(f"reply-{number}"))
        assert all("ana" in diary.lines for diary in fill_the_pool(store))
        assert sql(database, f"SELECT count(*) {CONNECTIONS}") == [(POOL_SIZE + 1,)]
    assert sql(database, "SELECT count(*) FROM pg_locks WHERE locktype = 'advisory'") == [(0,)]


def test_servers_that_start_together_make_the_tables_once(database):
    with ThreadPoolExecutor(4) as pool:
        for number, opened in enumerate(pool.map(PostgresStore, [database] * 4)):
            with closing(opened):
                opened.put(Diary())
                assert len(opened.find(Diary)) == number + 1


def test_a_restart_goes_unnoticed_and_held_locks_are_taken_again(store, postgres, database):
    fill_the_pool(store)
    with store.exclusive("reply"):
        postgres.stop()
        postgres.start()
        assert append(store, "after").lines == ("after",)
        assert sql(database, "SELECT count(*) FROM pg_locks WHERE locktype = 'advisory'") == [(1,)]


def test_while_the_server_is_down_every_use_says_so_and_then_works_again(store, postgres, database):
    postgres.stop()
    try:
        assert "does not answer" in refusal(database)
        uses = (lambda: lines(store), lambda: append(store, "lost"), store.exclusive("reply").__enter__)
        for use in (*uses, lambda: list(store.dump())):
            with pytest.raises(Unavailable, match="does not answer"):
                use()
    finally:
        postgres.start()
    with store.exclusive("reply"):
        assert append(store, "kept").lines == ("kept",)


def test_a_lock_that_another_server_took_after_a_restart_stops_the_write(store, database):
    with closing(PostgresStore(database)) as other, store.exclusive("reply"):
        sql(database, f"SELECT pg_terminate_backend(pid, 60000) {CONNECTIONS}")
        with other.exclusive("reply"):
            with pytest.raises(Unavailable, match="another server"):
                append(store, "twice")
            append(other, "once")
    with store.exclusive("reply"):
        assert append(store, "later").lines == ("once", "later")


def test_a_change_cut_off_midway_is_an_error_and_is_not_stored(store, database):
    def change(diary):
        sql(database, f"SELECT pg_terminate_backend(pid, 60000) {CONNECTIONS}")
        return diary.model_copy(update={"lines": ("half",)})

    with pytest.raises(Unavailable):
        store.update(Diary, "ana", "d", change)
    assert lines(store) == ()


def test_lookups_use_the_indexes(store, database):
    store.replace(Page(owner=f"learner{n % 300}", book=f"book{n}") for n in range(3000))
    sql(database, "ANALYZE")
    for match in ("owner = 'learner7'", "grp = 'book7'", "owner = 'learner7' AND grp = 'book7'"):
        plan = sql(
            database, f"EXPLAIN SELECT body FROM rehearse_records WHERE collection = 'pages' AND {match}"
        )
        assert "Index Cond" in str(plan)


def test_a_wrong_url_is_explained_without_its_password(postgres):
    here = f"127.0.0.1:{postgres.port}"
    assert "user or the password" in refusal(postgres.url(password="wrong-sesame"))
    assert "does not exist" in refusal(postgres.url("elsewhere"))
    assert "sslmode" in refusal(f"{postgres.url()}?sslmode=require")
    for malformed in (
        f"postgresql://school:{PASSWORD}@{here}/postgres",
        f"postgresql://school:open/sesame@{here}/postgres",
        f"postgresql://school:open%sesame@{here}/postgres",
        f"mysql://school:sesame@{here}/postgres",
        f"{postgres.url()}?sesame=1",
        f"{postgres.url()}?sslmode=sesame",
        "sesame",
    ):
        assert "should look like" in refusal(malformed)


def test_a_missing_driver_is_explained(database, monkeypatch):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    for module in ("postgres", "connections", "locks"):
        monkeypatch.delitem(sys.modules, f"tutor_core.storage.{module}")
    assert "[postgres]" in refusal(database)


def test_a_database_that_refuses_writes_says_why(database):
    assert "read-only" in refusal(f"{database}?options=-cdefault_transaction_read_only%3Don")


def test_tables_of_another_version_are_refused_and_left_alone(store, database):
    sql(database, "UPDATE rehearse_layout SET version = version + 1")
    assert "rehearse backup" in refusal(database)
    assert lines(store) == ()
