"""Slows down the guessing of passwords and codes. The counts are stored, so they hold across servers."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from typing import ClassVar

from tutor_core.errors import RehearseError
from tutor_core.records import NOBODY, Record, now
from tutor_core.storage.store import Store
from tutor_core.translation import N_

MOST_TRIES, WINDOW = 5, timedelta(minutes=5)
_BUCKETS = 20_000  # Made-up names share these, so that they cannot fill the disk.


class Tries(Record):
    collection: ClassVar[str] = "tries"

    times: tuple[datetime, ...]


@contextmanager
def throttled(store: Store, *targets: str) -> Iterator[None]:
    """Refuses after too many wrong tries. Each counts until it succeeds, so many at once gain nothing."""
    ids, at = {str(zlib.crc32(target.encode(errors="replace")) % _BUCKETS) for target in targets}, now()
    with store.exclusive("tries"):
        recent = {one: _recent(store, one) for one in ids}
        if any(len(times) >= MOST_TRIES for times in recent.values()):
            raise RehearseError(N_("Too many wrong tries. Wait five minutes, then try again."))
        for one, times in recent.items():
            store.put(Tries(id=one, times=(*times, at)))
    yield
    with store.exclusive("tries"):
        for one in ids:
            store.put(Tries(id=one, times=tuple(time for time in _recent(store, one) if time != at)))


def _recent(store: Store, bucket: str) -> list[datetime]:
    return [
        time for tries in store.find(Tries, NOBODY, bucket) for time in tries.times if now() - time < WINDOW
    ]
