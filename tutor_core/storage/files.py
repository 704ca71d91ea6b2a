"""Writing a file so that a crash leaves either the old content or the new."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from tutor_core.errors import RehearseError
from tutor_core.records import new_id

_ABANDONED = 600


def write_atomically(path: Path, content: str | bytes) -> None:
    with replacing(path) as file:
        file.write(content.encode() if isinstance(content, str) else content)


@contextmanager
def replacing(path: Path, mode: int = 0o666) -> Iterator[BinaryIO]:
    """Opens a new file, which replaces `path` only if the block ends without an error."""
    scratch = path.with_name(f".{path.name}.{new_id()}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with open(scratch, "x+b", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        _replace(scratch, path)
    except OSError as error:
        raise RehearseError(f"Could not write {path}: {error.strerror}.") from None
    finally:
        with suppress(OSError):
            scratch.unlink()


def clear_leftovers(folder: Path, pattern: str) -> None:
    """Deletes scratch files that a killed process left. One that is being written was changed a moment ago."""
    for path in folder.glob(pattern):
        with suppress(OSError):
            if time.time() - path.stat().st_mtime > _ABANDONED:
                path.unlink()


def _replace(scratch: Path, path: Path) -> None:
    for pause in (0.02, 0.05, 0.1, 0.2, 0.5, 1):
        with suppress(PermissionError):  # On Windows, a virus scanner holds a new file for a moment.
            scratch.replace(path)
            return
        time.sleep(pause)
    scratch.replace(path)
