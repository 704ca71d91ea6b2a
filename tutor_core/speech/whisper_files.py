"""Finds the model that `REHEARSE_WHISPER_MODEL` names, downloading and converting it once if need be."""

import re
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from tutor_core.downloads import DownloadFailed, fetch, model_folder
from tutor_core.errors import RehearseError
from tutor_core.jobs import OnStep
from tutor_core.speech.convert import SOURCES, convert
from tutor_core.translation import N_

_SIZE = re.compile(r"(?:tiny|base|small|medium)(?:\.en)?|large-v[23]|large-v3-turbo")
_ON_HUB = re.compile(r"\w[\w.-]*/\w[\w.-]*")
_CONVERTED = "ctranslate2-int8"
_FORMS = (
    "Set REHEARSE_WHISPER_MODEL to openai/whisper-small, -base or -tiny, "
    "or to a folder or hub repository with a CTranslate2 Whisper model."
)


def on_disk(name: str) -> Path | None:
    """The model's folder, if nothing has to be downloaded to use it."""
    if not _SIZE.fullmatch(name) and (path := Path(name).expanduser()).is_dir():
        # Without a tokenizer of its own, faster-whisper would quietly fetch one.
        if missing := [file for file in ("model.bin", "tokenizer.json") if not (path / file).is_file()]:
            raise RehearseError(f"{name} holds no {missing[0]}. {_FORMS}")
        return path
    folder = model_folder(_repo(name))
    return next((one for one in (folder / _CONVERTED, folder) if (one / "model.bin").exists()), None)


def obtain(name: str, on_step: OnStep) -> Path:
    """The folder of the Whisper model, downloading and converting it first if needed."""
    if found := on_disk(name):
        return found
    repo = _repo(name)

    def get(file: str) -> Path:
        return fetch(
            repo,
            file,
            lambda done, total: on_step(N_("Downloading the speech recogniser"), done / (total or 1)),
        )

    folder = model_folder(repo)
    if repo.startswith("openai/whisper-"):
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / "convert.lock"):
            if not (folder / _CONVERTED).exists():
                sources = {file: get(file) for file in SOURCES}
                on_step(N_("Making the speech recogniser smaller"), 1.0)
                try:
                    convert(sources, folder / _CONVERTED)
                except OSError as error:
                    raise RehearseError(
                        f"Could not save {repo}: {error}. Check the free disk space."
                    ) from None
                (folder / "model.safetensors").unlink(missing_ok=True)
        return folder / _CONVERTED
    get("config.json")
    get("tokenizer.json")
    try:
        get("vocabulary.json")
    except DownloadFailed:
        get("vocabulary.txt")
    with suppress(DownloadFailed):  # Only models with an unusual number of mel bins have it.
        get("preprocessor_config.json")
    return get("model.bin").parent  # Last, since it marks the folder as complete.


def _repo(name: str) -> str:
    if _SIZE.fullmatch(name):
        return f"openai/whisper-{name}"
    if not _ON_HUB.fullmatch(name):
        raise RehearseError(f"There is no speech model at {name}. {_FORMS}")
    return name
