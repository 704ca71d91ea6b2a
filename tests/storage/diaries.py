"""Two small kinds of record, and a way to use the store from another process."""

import subprocess
import sys
from typing import ClassVar

from tutor_core.records import Record
from tutor_core.settings import CHECKOUT

_OPEN = """
import itertools, sys
from tests.storage.diaries import append
from tutor_core.settings import load_settings
from tutor_core.storage.opening import open_store
store = open_store(load_settings())
"""


class Diary(Record):
    collection: ClassVar[str] = "diaries"
    lines: tuple[str, ...] = ()


class Page(Record):
    collection: ClassVar[str] = "pages"
    book: str

    @property
    def group(self):
        return self.book


def append(store, line, owner="ana"):
    return store.update(Diary, owner, "d", lambda d: d.model_copy(update={"lines": (*d.lines, line)}))


def lines(store, owner="ana"):
    return store.get(Diary, owner, "d").lines


def elsewhere(script, *arguments):
    """It starts in the test's home, so the checkout's own .env is never read."""
    command = [sys.executable, "-c", f"import sys; sys.path.insert(0, {str(CHECKOUT)!r}){_OPEN}{script}"]
    return subprocess.Popen([*command, *arguments], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
