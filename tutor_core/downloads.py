"""Fetches model files from the Hugging Face hub into the user's cache."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import httpx2
import huggingface_hub as hub
from filelock import FileLock
from platformdirs import user_cache_path
from tqdm import tqdm

from tutor_core.errors import RehearseError
from tutor_core.settings import secret

OnBytes = Callable[[int, int], None]
HUB_FAILURES = (OSError, ValueError, httpx2.HTTPError)


STAGING = ".incoming"


class WrongHash(ValueError):
    pass


class DownloadFailed(RehearseError):
    def __init__(self, name: str, cause: Exception) -> None:
        status = getattr(getattr(cause, "response", None), "status_code", None)
        advice = (
            "Check the name; a private or gated model also needs HF_TOKEN."
            if status in (401, 403, 404)
            else "Check the internet connection and the free disk space, then try again. "
            "If huggingface.co is blocked, set HF_ENDPOINT to a mirror."
        )
        reason = f"HTTP {status}" if status else type(cause).__name__
        self.is_refusal = status in (401, 403, 404)
        super().__init__(f"Could not download {name} ({reason}). {advice}")


def model_folder(repo: str) -> Path:
    """The folder in the user's cache that holds this repository's files."""
    return user_cache_path("rehearse") / "models" / repo.replace("/", "--")


def hub_access() -> dict[str, Any]:
    """The mirror and the token for a call to the hub. Its client reads the environment, but not `.env`."""
    found = {"endpoint": secret("HF_ENDPOINT"), "token": secret("HF_TOKEN")}
    return {name: value.get_secret_value().rstrip("/") for name, value in found.items() if value}


def is_downloaded(repo: str, filename: str) -> bool:
    return (model_folder(repo) / filename).exists()


def fetch(repo: str, filename: str, on_bytes: OnBytes = lambda done, total: None) -> Path:
    """Returns the file's path, downloading it first if it is not there. The hub is not asked about updates."""

    class Progress(tqdm):  # type: ignore[misc]
        """The hub's progress bar, reporting to `on_bytes` and drawing nothing."""

        def __init__(self, **options: Any) -> None:
            super().__init__(total=options.get("total"), initial=options.get("initial", 0), disable=True)

        def update(self, n: float = 1) -> None:
            self.n: int = self.n + int(n)
            on_bytes(self.n, self.total or 0)

    target, staging = model_folder(repo) / filename, model_folder(repo) / STAGING
    if not target.exists():
        try:
            staging.mkdir(parents=True, exist_ok=True)
            with FileLock(staging / f"{target.name}.lock"):
                if not target.exists():
                    hub.hf_hub_download(
                        repo, filename, local_dir=staging, tqdm_class=Progress, **hub_access()
                    )
                    _check(staging, filename)
                    target.parent.mkdir(parents=True, exist_ok=True)
                    (staging / filename).replace(target)
        except HUB_FAILURES as error:
            raise DownloadFailed(f"{repo}/{filename}", error) from error
    return target


def _check(folder: Path, filename: str) -> None:
    """Deletes the file and raises, unless it has the hash that the hub gave for it."""
    path = folder / filename
    # The hub's client notes the commit, the hash and the time. A small file's hash is git's own.
    expected = (folder / ".cache/huggingface/download" / f"{filename}.metadata").read_text().split()[1]
    start = hashlib.sha1(b"blob %d\0" % path.stat().st_size) if len(expected) == 40 else hashlib.sha256()
    with path.open("rb") as file:
        found = hashlib.file_digest(file, lambda: start).hexdigest()
    if found != expected:
        path.unlink()
        raise WrongHash
