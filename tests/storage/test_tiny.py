"""What is particular to files."""

import random
from pathlib import Path

import pytest

from tests.storage.diaries import Diary, Page
from tutor_core.errors import RehearseError
from tutor_core.storage.tiny import TinyStore


@pytest.mark.parametrize("content", [b"{}", b"\xff\x00\x01"])
def test_a_damaged_file_is_kept_byte_for_byte(home, content):
    store = TinyStore(home)
    store.put(Diary(id="d", owner="ana"))
    (home / "diaries/ana/d.json").write_bytes(content)
    assert [one.body for one in store.dump()] == [content]
    assert store.find(Diary) == []
    assert [Path(aside).read_bytes() for aside in store.damaged()] == [content]


def test_a_folder_that_cannot_be_written_is_named(home):
    (home / "data").write_text("A file is in the way.")
    with pytest.raises(RehearseError, match="data folder"):
        TinyStore(home / "data").put(Diary())


def test_adding_to_a_group_sees_what_another_server_wrote_meanwhile(home):
    stores, chance, expected = [TinyStore(home), TinyStore(home)], random.Random(1), {}
    for _ in range(150):
        store, page = (
            chance.choice(stores[:1] * 3 + stores),
            Page(id=str(chance.randrange(25)), owner="ana", book="a"),
        )
        if chance.random() < 0.2:
            store.remove(page)
            expected.pop(page.id, None)
        else:
            store.put(expected.setdefault(page.id, page))
        assert chance.choice(stores).find(Page, "ana", "a") == [*expected.values()]
