"""Fetches model files from the Hugging Face hub into the user's cache, resuming where it stopped."""

import hashlib
import io
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import httpx2
import huggingface_hub as hub
from filelock import FileLock
from huggingface_hub.file_download import http_get
from huggingface_hub.utils.tqdm import disable_progress_bars
from platformdirs import user_cache_path

from tutor_core.errors import RehearseError

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

OnBytes = Callable[[int, int], None]
HUB_FAILURES = (OSError, ValueError, httpx2.HTTPError)


class DownloadFailed(RehearseError):
    def __init__(self, name: str, cause: Exception) -> None:
        status = getattr(getattr(cause, "response", None), "status_code", None)
        advice = (
            "Check the name; a private or gated model also needs HF_TOKEN."
            if status in (401, 403, 404)
            else "Check the internet connection and the free disk space, then try again: the download "
            "goes on from where it stopped. If huggingface.co is blocked, set HF_ENDPOINT to a mirror."
        )
        reason = f"HTTP {status}" if status else type(cause).__name__
        super().__init__(f"Could not download {name} ({reason}). {advice}")


def model_folder(repo: str) -> Path:
    return user_cache_path("rehearse") / "models" / repo.replace("/", "--")


def cached(repo: str, filename: str) -> Path | None:
    """Our own copy, or one that another program left in the hub's cache."""
    ours = model_folder(repo) / filename
    if ours.exists():
        return ours
    theirs = hub.try_to_load_from_cache(repo, filename)
    return Path(theirs) if isinstance(theirs, str) else None


def fetch(repo: str, filename: str, on_bytes: OnBytes = lambda done, total: None) -> Path:
    if found := cached(repo, filename):
        return found
    target = model_folder(repo) / filename
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{target}.lock"):
            if not target.exists():
                _download(hub.hf_hub_url(repo, filename), target, on_bytes)
    except HUB_FAILURES as error:
        raise DownloadFailed(f"{repo}/{filename}", error) from error
    return target


def _download(url: str, target: Path, on_bytes: OnBytes) -> None:
    # hf_hub_download starts again from nothing after a restart, so we keep the partial file ourselves.
    remote = hub.get_hf_file_metadata(url)
    etag = remote.etag or ""
    partial = target.with_name(f"{target.name}.{hashlib.sha256(etag.encode()).hexdigest()[:12]}.part")
    token = hub.get_token()
    headers = {"Accept-Encoding": "identity"} | ({"Authorization": f"Bearer {token}"} if token else {})

    class Counting(io.BufferedWriter):
        def write(self, chunk: "ReadableBuffer", /) -> int:
            written = super().write(chunk)
            on_bytes(self.tell(), remote.size or 0)
            return written

    with Counting(io.FileIO(partial, "ab")) as file, disable_progress_bars():
        http_get(url, file, resume_size=file.tell(), headers=headers, expected_size=remote.size)
    if len(etag) == 64:  # Large files are tagged with their SHA-256.
        with partial.open("rb") as whole:
            intact = hashlib.file_digest(whole, "sha256").hexdigest() == etag
        if not intact:
            partial.unlink()
            raise OSError("checksum mismatch")
    partial.replace(target)
