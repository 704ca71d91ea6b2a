"""The contract of a store. Every test runs on both back ends."""

import json
import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import pytest

from tests.postgres import sql
from tests.storage.diaries import Diary, Page, append, elsewhere, lines
from tutor_core.records import NewerFormat
from tutor_core.settings import load_settings
from tutor_core.storage.opening import open_store
from tutor_core.storage.store import Damaged, NotFound

NEWER = {"format": 99, "id": "d", "new": 1}


@pytest.fixture
def overwrite(store, url, home):
    """Changes Ana's diary behind the store's back, to a document or to any text."""

    def write(content):
        if url:
            body = content if isinstance(content, str) else json.dumps(content)
            sql(url, "UPDATE rehearse_records SET body = %s WHERE id = 'd'", body)
        else:
            text = content if isinstance(content, str) else json.dumps({"_default": {"1": content}})
            (home / "data/diaries/ana/d.json").write_text(text)

    return write


def test_records_are_found_by_owner_and_group(store):
    pages = [Page(id="z", owner="ana", book="a"), Page(owner="ana", book="a"), Page(owner="bo", book="b")]
    for page in (*pages, pages[0]):
        store.put(page)
    assert store.find(Page) == pages
    assert store.find(Page, "ana", "a") == pages[:2]
    assert store.find(Page, group="b") == pages[2:]
    assert store.find(Page, "bo", "a") == []
    assert (store.owners(Page), store.groups(Page, "ana")) == (["ana", "bo"], ["a"])


def test_removing_takes_a_record_and_deleting_a_group_or_an_owner(store):
    pages = [Page(owner=owner, book=book) for owner in ("ana", "bo") for book in "aab"]
    for page in pages:
        store.put(page)
    store.remove(pages[0])
    store.remove(pages[0])
    assert store.find(Page) == pages[1:]
    store.delete(Page, "bo", "a")
    assert store.find(Page, "bo") == pages[5:]
    store.remove(pages[5])
    assert store.owners(Page) == ["ana"]
    store.delete(Page, "ana")
    assert (store.find(Page), store.owners(Diary)) == ([], ["ana"])


@pytest.mark.parametrize(
    ("owner", "id"),
    [("bo", "d"), ("ana", "x"), ("bo", "../ana/d"), ("*", "d"), ("", "d"), ("ana", ""), ("ana", "d\x00")],
)
def test_a_record_is_reached_only_by_its_own_address(store, owner, id):
    with pytest.raises(NotFound):
        store.get(Diary, owner, id)
    with pytest.raises(NotFound):
        store.update(Diary, owner, id, lambda diary: diary)


def test_any_text_comes_back_as_it_was(store):
    odd = ("nul \x00 here", r"\u0000", "你好 🙂", "'; --%s", "\r\n\t\u2028", "x" * 300_000)
    store.put(Diary(id="d", owner="ana", lines=odd))
    assert lines(store) == odd
    store.replace(store.find(Diary))
    assert lines(store) == odd


def test_a_change_that_fails_changes_nothing(store):
    with pytest.raises(ZeroDivisionError):
        store.update(Diary, "ana", "d", lambda diary: 1 / 0)
    assert append(store, "next").lines == ("next",)


def test_thirty_writing_threads_lose_nothing(store):
    written = [f"第{n}行" for n in range(90)]
    with ThreadPoolExecutor(30) as pool:
        list(pool.map(lambda line: append(store, line), written))
    assert sorted(lines(store)) == sorted(written)


def test_forty_threads_hold_nested_locks_at_once_and_still_write(store):
    everyone = threading.Barrier(40, timeout=60)

    def play(name):
        store.put(Diary(id="d", owner=name))
        with store.exclusive(f"reply-{name}"), store.exclusive(f"report-{name}"):
            everyone.wait()
            with store.exclusive("library"), store.exclusive(f"reply-{name}"):
                append(store, name, name)
            everyone.wait()

    names = [f"learner{n}" for n in range(40)]
    with ThreadPoolExecutor(40) as pool:
        list(pool.map(play, names))
    assert [lines(store, name) for name in names] == [(name,) for name in names]


def test_a_lock_keeps_out_other_threads_and_other_servers(store):
    def count(one):  # Not `update`, so only the lock keeps it whole.
        with one.exclusive("count"):
            one.put(Diary(id="d", owner="ana", lines=(*lines(one), "x")))

    with closing(open_store(load_settings())) as other, ThreadPoolExecutor(12) as pool:
        list(pool.map(count, [store, other] * 24))
    assert len(lines(store)) == 48


def test_a_lock_ends_with_its_block_or_with_its_process(store):
    with pytest.raises(ZeroDivisionError), store.exclusive("reply"):
        raise ZeroDivisionError
    taken = threading.Event()

    def take():
        with store.exclusive("reply"):
            taken.set()

    with ExitStack() as stack:
        holder = stack.enter_context(
            elsewhere("with store.exclusive('reply'): print('held', flush=True); input()")
        )
        stack.callback(holder.kill)
        assert holder.stdout.readline() == "held\n"
        threading.Thread(target=take, daemon=True).start()
        assert not taken.wait(0.3)
    assert taken.wait(60)


WRITER = """
for n in itertools.count():
    append(store, f"{sys.argv[1]}-{n} " + "x" * 2000)
    print(f"{sys.argv[1]}-{n}", flush=True)
"""


def test_killing_writers_loses_no_stored_line(store):
    chance, confirmed = random.Random(1), []
    for round_ in range(3):
        writers = [elsewhere(WRITER, f"{round_}{name}") for name in "ab"]
        confirmed.append(writers[0].stdout.readline().strip())
        time.sleep(chance.uniform(0.02, 0.2))
        for writer in writers:
            writer.kill()
        for writer in writers:
            confirmed += writer.communicate()[0].split()
    assert {line.split()[0] for line in lines(store)} >= set(confirmed)
    assert store.damaged() == []


@pytest.mark.parametrize("content", ["", '{"_default": {"1": {"id', "[1]", "null", '{"lines": 5}'])
def test_a_damaged_record_is_set_aside_and_reported(store, overwrite, content):
    store.put(Diary(id="fine", owner="ana"))
    overwrite(content)
    assert [diary.id for diary in store.find(Diary)] == ["fine"]
    with pytest.raises(Damaged):
        store.get(Diary, "ana", "d")
    (aside,) = store.damaged()
    assert "diaries/ana/d" in aside
    assert [one.body for one in store.dump() if one.set_aside] == [content.encode()]


def test_a_write_keeps_the_damaged_copy_and_an_erasure_takes_it(store, overwrite):
    overwrite("first")
    store.put(Diary(id="d", owner="ana"))
    overwrite("second")
    with pytest.raises(Damaged):
        append(store, "more")
    assert sorted(one.body for one in store.dump()) == [b"first", b"second"]
    store.delete(Diary, "ana")
    assert (store.damaged(), list(store.dump())) == ([], [])


def test_a_newer_format_is_refused_and_left_alone(store, overwrite):
    overwrite(NEWER)
    diary = Diary(id="d", owner="ana")
    uses = (lambda: store.find(Diary), lambda: store.put(diary), lambda: store.remove(diary))
    for use in (*uses, lambda: append(store, "more")):
        with pytest.raises(NewerFormat, match="Upgrade"):
            use()
    assert [json.loads(one.body) for one in store.dump()] == [NEWER]


def test_replacing_is_all_or_nothing(store):
    pages = [Page(owner="bo", book=book) for book in "aba"]

    def cut_short():
        yield from pages
        raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        store.replace(cut_short())
    assert [one.collection for one in store.dump()] == ["diaries"]
    store.replace(pages)
    assert (store.find(Diary), store.find(Page, "bo", "a")) == ([], pages[::2])
