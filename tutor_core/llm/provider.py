"""The provider and key that were chosen in Settings.

They are kept in the user's own configuration folder. That is outside the home folder, so no backup or export has them.
"""

import json
import os
import tempfile
from hashlib import sha256
from pathlib import Path

from platformdirs import user_config_path
from pydantic import AnyHttpUrl, Field, SecretStr, ValidationError

from tutor_core.errors import RehearseError
from tutor_core.records import Frozen
from tutor_core.settings import Settings

ADDRESSES = {
    "OpenAI": "https://api.openai.com/v1",
    "DeepSeek": "https://api.deepseek.com/v1",
    "Qwen (DashScope)": "https://dashscope.aliyuncs.com/compatible-mode/v1",
    "Gemini": "https://generativelanguage.googleapis.com/v1beta/openai",
    "OpenRouter": "https://openrouter.ai/api/v1",
    "Ollama": "http://localhost:11434/v1",
}


class Provider(Frozen):
    address: AnyHttpUrl
    model: str = Field(min_length=1, max_length=200)
    key: SecretStr
    replaces: str
    """REHEARSE_MODEL as it was when this was chosen. If that is changed later, it wins."""


def saved(settings: Settings) -> Provider | None:
    """The choice that holds under these settings, if there is one. A demo never uses one."""
    if settings.mode == "demo" or not (path := _path(settings)).exists():
        return None
    try:
        found = Provider.model_validate_json(path.read_bytes())
    except (OSError, ValidationError):
        raise RehearseError(
            f"{path} cannot be read. Delete it, then choose the provider again in Settings."
        ) from None
    return found if found.replaces == settings.model else None


def save(settings: Settings, provider: Provider) -> None:
    path, fields = (
        _path(settings),
        provider.model_dump(mode="json") | {"key": provider.key.get_secret_value()},
    )
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        handle, name = tempfile.mkstemp(dir=path.parent)  # Only this user can read it.
        with os.fdopen(handle, "w") as file:
            json.dump(fields, file)
        Path(name).replace(path)
    except OSError as error:
        raise RehearseError(f"The key could not be saved in {path.parent}: {error.strerror}.") from None


def forget(settings: Settings) -> None:
    _path(settings).unlink(missing_ok=True)


def _path(settings: Settings) -> Path:
    """Each home folder has its own, so that a key for one's own studio does not serve a school's."""
    return user_config_path("rehearse") / f"provider-{sha256(bytes(settings.home)).hexdigest()[:12]}.json"
