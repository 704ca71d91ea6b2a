"""Prepares the local model in the background and keeps its server running."""

import json
import os
import secrets
import subprocess
import sys
import threading
from collections import deque
from pathlib import Path
from typing import IO, cast

from pydantic import SecretStr

from tutor_core.errors import RehearseError
from tutor_core.llm import model_files
from tutor_core.llm.convert import CONVERTIBLE
from tutor_core.llm.failures import ModelSetupError
from tutor_core.llm.slots import SLOTS
from tutor_core.records import Frozen
from tutor_core.translation import N_

_STARTING = N_("Starting the language model")


class Progress(Frozen):
    step: str = _STARTING
    done: int = 0
    total: int = 0
    error: str | None = None


class LocalModel:
    """The chat model on this machine, served by a child process."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.key = SecretStr(secrets.token_urlsafe())
        self._progress = Progress()
        self._lock = threading.Lock()
        self._starting: threading.Thread | None = None
        self._child: subprocess.Popen[str] | None = None
        self._url = ""
        self._wanted = False

    @property
    def progress(self) -> Progress | None:
        """How far the model is from being ready, or None once it is."""
        return None if self._serving() else self._progress

    def start(self) -> threading.Thread | None:
        """Starts the model in the background unless it is running, and returns the thread to wait for.

        It also retries after a failure, and restarts a server that died.
        """
        with self._lock:
            self._wanted = True
            if not self._serving() and not (self._starting and self._starting.is_alive()):
                self._progress, self._url = Progress(), ""
                self._starting = threading.Thread(target=self._prepare, daemon=True)
                self._starting.start()
            return self._starting

    def url(self) -> str:
        """The server's URL, after starting the model and waiting until it is ready."""
        if starting := self.start():
            starting.join()
        if not self._url:
            raise ModelSetupError(self._progress.error or "The local model stopped. Try again.")
        return self._url

    def close(self) -> None:
        """Stops the server, or its download."""
        self._wanted = False
        if child := self._child:
            self._child = None
            child.kill()
            child.communicate()

    def _serving(self) -> bool:
        return bool(self._url and self._child and self._child.poll() is None)

    def _prepare(self) -> None:
        try:
            path = model_files.obtain(self.name, self._report)
            self._progress = Progress()
            self._url = self._launch(path)
        except RehearseError as error:
            self._progress = Progress(error=str(error))
        except (OSError, MemoryError) as error:
            advice = "It needs up to 9 GB of free disk space and 3 GB of memory."
            self._progress = Progress(error=f"Could not prepare the local model: {error!r}. {advice}")

    def _report(self, step: str, done: int, total: int) -> None:
        if not self._wanted:
            raise RehearseError("The download was stopped.")
        self._progress = Progress(step=step, done=done, total=total)

    def _launch(self, path: Path) -> str:
        """Starts the server process and returns its URL once it is listening."""
        self._child = subprocess.Popen(
            [sys.executable, "-P", str(Path(__file__).with_name("server.py"))],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            # By default a waiting thread spins so long that any other busy program halves the speed again.
            env={"GOMP_SPINCOUNT": "2000", **os.environ},
            start_new_session=True,  # Ctrl-C is for the parent; the child follows it.
        )
        order = {"path": str(path), "key": self.key.get_secret_value(), "threads": _threads(), "slots": SLOTS}
        # llama.cpp refuses this for some shapes of model, so it is kept to those that we know.
        family = CONVERTIBLE.get(self.name)
        order |= {"8-bit context": bool(family), "template": family and family.template}
        print(json.dumps(order), file=self._child.stdin, flush=True)
        output, log = cast(IO[str], self._child.stdout), deque[str](maxlen=1)
        for line in output:
            if line.startswith("listening "):
                # An unread pipe would fill up and block the server.
                threading.Thread(target=log.extend, args=(output,), daemon=True).start()
                return f"{line.split()[1]}/v1"
            log.append(line.strip())
        raise RehearseError(
            f"The local model could not load {path} ({''.join(log)}). If the file is damaged, delete it and "
            "try again. Or choose another model with REHEARSE_LOCAL_MODEL or REHEARSE_MODEL."
        )


def _threads() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 2
    # Past four, half are usually hyper-threads or slow cores, which hold the others back.
    return usable if usable <= 4 else min(max(usable // 2, 4), 16)
