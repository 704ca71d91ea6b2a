"""Finds the GGUF file that `REHEARSE_LOCAL_MODEL` names, downloading it once if need be."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

import huggingface_hub as hub
from filelock import FileLock

from tutor_core.downloads import (
    HUB_FAILURES,
    STAGING,
    DownloadFailed,
    fetch,
    hub_access,
    is_downloaded,
    model_folder,
)
from tutor_core.errors import RehearseError
from tutor_core.llm.convert import CONVERTIBLE, convert
from tutor_core.translation import N_

OnBytes = Callable[[str, int, int], None]
DOWNLOADING = N_("Downloading the language model")
CONVERTED = "model-q4_0.gguf"
_ON_HUB = re.compile(r"(?P<repo>\w[\w.-]*/\w[\w.-]*)(?:/(?P<file>(?:\w[\w.-]*/)*\w[\w.-]*\.gguf))?")
_FORMS = "Set REHEARSE_LOCAL_MODEL to a .gguf file, a folder with one, or owner/repo/file.gguf on the hub."


def on_disk(name: str) -> Path | None:
    """The model's file, or None if it has not been downloaded."""
    path = Path(name).expanduser()
    if path.is_file():
        return path
    if path.is_dir():
        return path / _choose(name, [file.name for file in path.iterdir()])
    repo, file = _on_hub(name)
    found = [path for path in model_folder(repo).glob(file or "**/*.gguf") if STAGING not in path.parts]
    ready = None if file or repo not in CONVERTIBLE else CONVERTIBLE[repo].ready
    return min(found, default=model_folder(ready[0]) / ready[1] if ready and is_downloaded(*ready) else None)


def obtain(name: str, on_step: OnBytes) -> Path:
    """The path of the model's GGUF file, downloading and converting it first if needed."""
    if found := on_disk(name):
        return found
    repo, file = _on_hub(name)
    if not file and repo in CONVERTIBLE:
        return _build(repo, on_step)
    try:
        file = file or _choose(name, hub.HfApi(**hub_access()).list_repo_files(repo))
    except HUB_FAILURES as error:
        raise DownloadFailed(repo, error) from error
    return fetch(repo, file, partial(on_step, DOWNLOADING))


def _on_hub(name: str) -> tuple[str, str | None]:
    match = _ON_HUB.fullmatch(name)
    if not match or match["repo"].endswith(".gguf"):
        raise RehearseError(f"There is no model at {name}. {_FORMS}")
    return match["repo"], match["file"]


def _choose(name: str, files: list[str]) -> str:
    """The only GGUF file among these. Raises RehearseError if there is not exactly one."""
    found = sorted(file for file in files if file.lower().endswith(".gguf"))
    if len(found) != 1:
        holds = f"several GGUF files ({', '.join(found[:6])})" if found else "no GGUF file"
        raise RehearseError(f"{name} holds {holds}. {_FORMS}")
    return found[0]


def _build(repo: str, on_step: OnBytes) -> Path:
    """Fetches the ready 4-bit build or, from a mirror that lacks it, the full weights to convert."""
    folder, family = model_folder(repo), CONVERTIBLE[repo]
    if family.ready:
        try:
            return fetch(*family.ready, partial(on_step, DOWNLOADING))
        except DownloadFailed as error:
            if not error.is_refusal:
                raise
    folder.mkdir(parents=True, exist_ok=True)
    target = folder / CONVERTED
    with FileLock(f"{target}.lock"):
        if not target.exists():
            for name in family.files:
                fetch(repo, name, partial(on_step, DOWNLOADING))
            convert(family, folder, target, partial(on_step, N_("Making the language model smaller")))
            for shard in family.shards:
                (folder / shard).unlink()
    return target
