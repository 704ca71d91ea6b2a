"""What is particular to files."""

from pathlib import Path

import pytest

from tests.storage.diaries import Diary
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
