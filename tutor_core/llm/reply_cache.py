"""Remembers answers, so that the same request needs no second call."""

import hashlib
import threading
from collections.abc import Callable
from typing import TypeVar, cast

from cachetools import TTLCache

T = TypeVar("T")
_MOST_ANSWERS, _KEPT_SECONDS = 5000, 24 * 3600


class ReplyCache:
    """Answers in this process's memory. A request is kept only as a hash."""

    def __init__(self, on_lookup: Callable[[bool], None]) -> None:
        """`on_lookup` is told whether each request was found."""
        self._answers: TTLCache[bytes, object] = TTLCache(_MOST_ANSWERS, _KEPT_SECONDS)
        self._on_lookup, self._lock = on_lookup, threading.Lock()

    def get(self, request: str, ask: Callable[[], T]) -> T:
        """The answer that this request got before, or else the result of `ask`. A failure is not kept."""
        key = hashlib.sha256(request.encode()).digest()
        with self._lock:
            answer = self._answers.get(key)
        self._on_lookup(answer is not None)
        if answer is None:
            answer = ask()
            with self._lock:
                self._answers[key] = answer
        return cast(T, answer)

    def clear(self) -> None:
        with self._lock:
            self._answers.clear()
