"""The optional packages that run speech on this machine."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from importlib.util import find_spec

from tutor_core.errors import RehearseError

INSTALL = 'Install it with pip install "rehearse-studio[voice]", or make run in a checkout, and restart.'
THREADS = min(os.cpu_count() or 1, 4)


def installed(module: str) -> bool:
    """Whether the module is installed. It imports nothing, so a page may ask on every run."""
    try:
        return find_spec(module) is not None
    except (ImportError, ValueError):
        return False


@contextmanager
def importing() -> Iterator[None]:
    """Turns a failed import into a message that says how to install the voice extra."""
    try:
        yield
    except (ImportError, OSError) as error:  # OSError: a native library that does not load.
        raise RehearseError(f"Voice needs the voice extra ({error}). {INSTALL}") from None


def require_package(module: str) -> None:
    with importing():
        import_module(module)
