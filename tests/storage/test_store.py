"""The contract of a store, then what is particular to files."""

import json
import random
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import ClassVar

import pytest

from tutor_core.records import NewerFormat, Record
from tutor_core.storage.store import Damaged, NotFound
from tutor_core.storage.tiny import TinyStore


class Diary(Record):
    collection: ClassVar[str] = "diaries"
    lines: tuple[str, ...] = ()


class Page(Record):
    collection: ClassVar[str] = "pages"
    book: str

    @property
    def group(self):
        return self.book


def append(store, line):
    return store.update(Diary, "ana", "d", lambda d: d.model_copy(update={"lines": (*d.lines, line)}))


@pytest.fixture
def store(home):
    store = TinyStore(home)
    store.put(Diary(id="d", owner="ana"))
    return store


def test_records_are_found_by_owner_and_group(store):
    pages = [Page(owner="ana", book="a"), Page(owner="ana", book="a"), Page(owner="bo", book="b")]
    for page in pages * 2:
        store.put(page)
    assert store.find(Page) == pages
    assert store.find(Page, "ana", "a") == pages[:2]
    assert store.find(Page, "bo", "a") == []


@pytest.mark.parametrize(("owner", "id"), [("bo", "d"), ("ana", "x"), ("bo", "../ana/d"), ("*", "d")])
def test_a_record_is_reached_only_by_its_own_address(store, owner, id):
    with pytest.raises(NotFound):
        store.get(Diary, owner, id)


def test_thirty_writing_threads_lose_nothing(store):
    lines = [f"第{n}行" for n in range(90)]
    with ThreadPoolExecutor(30) as pool:
        list(pool.map(lambda line: append(store, line), lines))
    assert sorted(store.get(Diary, "ana", "d").lines) == sorted(lines)


WRITER = """
import itertools, pathlib, sys
from tests.storage.test_store import TinyStore, append
store = TinyStore(pathlib.Path(sys.argv[1]))
for n in itertools.count():
    append(store, f"{sys.argv[2]}-{n} " + "x" * 2000)
    print(f"{sys.argv[2]}-{n}", flush=True)
"""


def test_killing_writers_loses_no_stored_line(store, home):
    chance, confirmed = random.Random(1), []
    for round_ in range(4):
        writers = [
            subprocess.Popen(
                [sys.executable, "-c", WRITER, home, f"{round_}{name}"],
                cwd=Path(__file__).parents[2],
                stdout=subprocess.PIPE,
                text=True,
            )
            for name in "ab"
        ]
        confirmed.append(writers[0].stdout.readline().strip())
        time.sleep(chance.uniform(0.02, 0.2))
        for writer in writers:
            writer.kill()
        for writer in writers:
            confirmed += writer.communicate()[0].split()
    stored = {line.split()[0] for line in store.get(Diary, "ana", "d").lines}
    assert stored >= set(confirmed)
    assert store.damaged() == []


@pytest.mark.parametrize(
    "content", [b"", b'{"_default": {"1": {"id', b"{}", b"[1]", b"null", b"\xff\x00\x01"]
)
def test_a_damaged_file_is_set_aside_and_reported(store, home, content):
    store.put(Diary(id="fine", owner="ana"))
    (home / "diaries/ana/d.json").write_bytes(content)
    assert [diary.id for diary in store.find(Diary)] == ["fine"]
    with pytest.raises(Damaged):
        append(store, "more")
    (aside,) = store.damaged()
    assert Path(aside).read_bytes() == content


def test_a_newer_format_is_refused_and_left_alone(store, home):
    path = home / "diaries/ana/d.json"
    path.write_text(content := json.dumps({"_default": {"1": {"format": 2, "id": "d", "new": 1}}}))
    for use in (lambda: store.find(Diary), lambda: store.put(Diary(id="d", owner="ana"))):
        with pytest.raises(NewerFormat, match="Upgrade"):
            use()
    assert path.read_text() == content
