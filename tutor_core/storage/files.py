"""Writing a file so that a crash leaves either the old content or the new."""

import os
from contextlib import suppress
from pathlib import Path

from tutor_core.errors import RehearseError
from tutor_core.records import new_id


def write_atomically(path: Path, text: str) -> None:
    scratch = path.with_name(f".{path.name}.{new_id()}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with scratch.open("w", encoding="utf-8", newline="\n") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        scratch.replace(path)
    except OSError as error:
        with suppress(OSError):
            scratch.unlink()
        raise RehearseError(f"Could not write {path}: {error.strerror}.") from None
