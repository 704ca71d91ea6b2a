"""Work that goes on in threads, so that no click or refresh of a page can cut it short."""

import atexit
import logging
import threading
from collections.abc import Callable, Collection
from dataclasses import dataclass, field

from tutor_core.errors import RehearseError
from tutor_core.translation import N_

OnStep = Callable[[str, float], None]
"""Takes what is being done, and the share of the work that is done."""
UNEXPECTED = N_("Something went wrong. Your work is saved; the terminal has the details.")


def no_progress(step: str, share: float) -> None:
    pass


def runtime_lock() -> threading.Lock:
    """A lock to hold while calling a native runtime.

    Python waits for it at exit, because it aborts if a thread is still inside one.
    """
    lock = threading.Lock()
    atexit.register(lock.acquire)
    return lock


class Cancelled(Exception):
    pass


@dataclass
class Job:
    """The progress and outcome of one piece of background work."""

    text: str = ""
    """The text that the job has produced so far."""
    label: str = ""
    """The name of the speaker of `text`."""
    share: float = 0.0
    error: str | None = None
    cancelled: bool = False
    again: bool = False
    done: threading.Event = field(default_factory=threading.Event)

    @property
    def running(self) -> bool:
        return not self.done.is_set()

    def show(self, text: str, share: float = 0.0) -> None:
        """Updates the job's progress, or raises Cancelled if the job was cancelled."""
        if self.cancelled:
            raise Cancelled
        self.text, self.share = text, share


class Jobs:
    """Runs background jobs, at most one under each key. A failed job is kept, so that a page can say why."""

    def __init__(self) -> None:
        self._jobs: dict[str, Job] = {}
        self._lock = threading.Lock()

    def get(self, key: str) -> Job | None:
        return self._jobs.get(key)

    def under(self, prefix: str) -> dict[str, Job]:
        """The jobs whose keys start with the prefix."""
        with self._lock:
            return {key: job for key, job in self._jobs.items() if key.startswith(prefix)}

    def start(self, key: str, work: Callable[[Job], object]) -> Job:
        """Starts the work in a thread and returns its job.

        If the job is already running, it runs once more afterwards, since it may have just missed new work.
        """
        with self._lock:
            job = self._jobs.get(key)
            if job and job.running:
                job.again = True
            else:
                job = self._jobs[key] = Job()
                threading.Thread(target=self._run, args=(key, job, work), daemon=True).start()
            return job

    def ensure(self, key: str, work: Callable[[Job], object]) -> Job:
        """Starts the job unless it is running or has failed. A failure is retried only when someone asks."""
        return self.get(key) or self.start(key, work)

    def dismiss(self, key: str) -> None:
        """Cancels the job if it is running, or forgets it if it has failed."""
        with self._lock:
            if job := self._jobs.get(key):
                job.cancelled = True
                if not job.running:
                    del self._jobs[key]

    def stop(self, ids: Collection[str]) -> None:
        """Cancels every job with one of these ids in its key, and waits for it to end."""
        while found := {key: job for key, job in self.under("").items() if {*key.split("/")} & {*ids}}:
            for key, job in found.items():
                self.dismiss(key)
                job.done.wait()

    def wait(self) -> None:
        """Waits until no job is running, including any that other jobs start meanwhile."""
        while running := [job for job in self.under("").values() if job.running]:
            running[0].done.wait()

    def _run(self, key: str, job: Job, work: Callable[[Job], object]) -> None:
        while job.running:
            error = None
            try:
                work(job)
            except Cancelled:
                pass
            except RehearseError as failure:
                error = str(failure)
            except Exception:
                logging.getLogger(__name__).exception("Job %s failed", key)
                error = UNEXPECTED
            with self._lock:
                if job.again and not (error or job.cancelled):
                    job.again = False
                    continue
                job.error = error
                if not error or job.cancelled:
                    del self._jobs[key]
                job.done.set()
