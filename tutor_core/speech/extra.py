"""The optional packages that run speech on this machine, and the lock that they run under."""

import atexit
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from importlib.util import find_spec

from tutor_core.errors import RehearseError

OnStep = Callable[[str, float], None]
"""Takes what is being done before the first use, and the share of it that is done."""
INSTALL = 'Install it with pip install "rehearse-studio[voice]", or make run in a checkout, and restart.'
THREADS = min(os.cpu_count() or 1, 4)


def no_progress(step: str, share: float) -> None:
    pass


def installed(module: str) -> bool:
    """It imports nothing, so a page may ask on every run."""
    try:
        return find_spec(module) is not None
    except (ImportError, ValueError):
        return False


@contextmanager
def importing() -> Iterator[None]:
    try:
        yield
    except (ImportError, OSError) as error:  # OSError: a native library that does not load.
        raise RehearseError(f"Voice needs the voice extra ({error}). {INSTALL}") from None


def require_package(module: str) -> None:
    with importing():
        import_module(module)


def runtime_lock() -> threading.Lock:
    """Python aborts if it exits while a thread is inside a native runtime, so exit waits for this lock."""
    lock = threading.Lock()
    atexit.register(lock.acquire)
    return lock
