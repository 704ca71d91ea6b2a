"""Settings, from the environment or `.env`, and each role's model, from `rehearse.toml`."""

import os
import tomllib
from pathlib import Path
from typing import Annotated, Literal, Self

from dotenv import dotenv_values
from platformdirs import user_data_path
from pydantic import (
    AfterValidator,
    AnyHttpUrl,
    AnyUrl,
    BeforeValidator,
    Field,
    NonNegativeFloat,
    PositiveFloat,
    PositiveInt,
    Secret,
    SecretStr,
    UrlConstraints,
    ValidationError,
    model_validator,
)
from pydantic_settings import BaseSettings, SettingsConfigDict

from tutor_core.errors import RehearseError, explain
from tutor_core.records import Frozen

LOCAL = "local"
NO_MODEL = "none"
_ROOT = Path(__file__).resolve().parent.parent
CHECKOUT = _ROOT if (_ROOT / "pyproject.toml").exists() and (_ROOT / "pages").is_dir() else None

Role = Literal["actor", "coach", "assessor", "drafter", "reader"]
Tier = Literal["small", "capable"]
Stage = Literal["improvise", "style", "examiner", "full_draft"]
PresetName = Literal["compatible", "openai", "deepseek", "dashscope", "ollama", "vllm", "llamacpp"]


class ModelEntry(Frozen):
    model: str
    base_url: AnyHttpUrl
    api_key_env: str | None = None
    preset: PresetName | None = None
    tier: Tier = "capable"
    input_price: NonNegativeFloat = 0
    output_price: NonNegativeFloat = 0


class RoleEntry(Frozen):
    model: str | None = None
    fallback: str | None = None
    panel: tuple[str, ...] = ()
    temperature: float | None = Field(None, ge=0, le=2)
    top_p: float | None = Field(None, gt=0, le=1)
    deadline: float | None = Field(None, gt=0)
    stages: tuple[Stage, ...] | None = None


class ModelsFile(Frozen):
    models: dict[str, ModelEntry] = {}
    roles: dict[Role, RoleEntry] = {}


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="REHEARSE_",
        env_file=".env",
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        extra="ignore",
        frozen=True,
    )

    home: Annotated[Path, AfterValidator(lambda path: path.expanduser().resolve())] = Field(
        default_factory=lambda: CHECKOUT or user_data_path("rehearse")
    )
    mode: Annotated[
        Literal["solo", "school", "demo"], BeforeValidator(lambda text: str(text).strip().lower())
    ] = "solo"
    keep_days: int | None = Field(None, ge=1, le=36500)
    keep_samples: bool = False
    model: str = LOCAL
    local_model: str = "HuggingFaceTB/SmolLM3-3B"
    tier: Tier | None = None
    local_tier: Tier | None = None
    reply_cache: bool = False
    preset: PresetName | None = None
    input_price: NonNegativeFloat = 0
    output_price: NonNegativeFloat = 0
    daily_tokens: PositiveInt | None = None
    daily_cost: PositiveFloat | None = None
    learner_calls: PositiveInt | None = None
    visitor_tokens: PositiveInt = 60_000
    light_model: str = NO_MODEL
    light_after: float = Field(0.8, ge=0, le=1)
    trusted_adult: str | None = Field(None, max_length=200)
    alert_webhook: Secret[AnyHttpUrl] | None = None
    alert_smtp: (
        Secret[Annotated[AnyUrl, UrlConstraints(allowed_schemes=["smtp", "smtps"], host_required=True)]]
        | None
    ) = None
    alert_to: str | None = Field(None, pattern=r"^[^@\s,]+@[^@\s,]+$")
    metrics_port: int | None = Field(None, ge=1, le=65535)
    metrics_host: str = "127.0.0.1"
    whisper_model: str = "openai/whisper-small"
    transcription_model: str | None = None
    voice_model: str | None = None
    audio_base_url: AnyHttpUrl | None = None
    audio_api_key: SecretStr | None = None
    database_url: SecretStr | None = None
    api_key: SecretStr | None = Field(None, validation_alias="OPENAI_API_KEY")
    base_url: AnyHttpUrl = Field(AnyHttpUrl("https://api.openai.com/v1"), validation_alias="OPENAI_BASE_URL")

    @model_validator(mode="after")
    def _mail_has_an_address(self) -> Self:
        if bool(self.alert_smtp) != bool(self.alert_to):
            raise ValueError("REHEARSE_ALERT_SMTP and REHEARSE_ALERT_TO go together. Set both, or neither")
        return self

    def without_alerts(self) -> Self:
        """A copy with alerts turned off, for play that is not a real learner's."""
        return self.model_copy(update=dict.fromkeys(("alert_webhook", "alert_smtp", "alert_to")))

    @property
    def token_budget(self) -> int | None:
        """The daily token limit, or None. A demo is open to anyone, so it always has one."""
        return self.daily_tokens or (1_000_000 if self.mode == "demo" else None)

    @property
    def backups(self) -> Path:
        """The folder for the backups that are made before a restore or an upgrade."""
        return self.home / "data" / "backups"

    @property
    def models_path(self) -> Path:
        return self.home / "rehearse.toml"

    def models_file(self) -> ModelsFile:
        """Reads and validates rehearse.toml. A missing file gives the defaults."""
        try:
            return ModelsFile(**tomllib.loads(self.models_path.read_text("utf-8-sig")))
        except FileNotFoundError:
            return ModelsFile()
        except ValidationError as error:
            raise RehearseError(f"Fix {self.models_path}: {explain(error)}.") from None
        except ValueError as error:
            raise RehearseError(f"{self.models_path} is not valid UTF-8 TOML: {error}.") from None


def load_settings() -> Settings:
    """Reads the settings from the environment and `.env`. Raises RehearseError if one is wrong."""
    try:
        return Settings()
    except ValidationError as error:
        raise RehearseError(f"A setting is wrong in the environment or .env: {explain(error)}.") from None
    except UnicodeDecodeError:
        raise RehearseError("The .env file is not UTF-8. Save it again as UTF-8.") from None


def secret(name: str) -> SecretStr | None:
    """The value of this variable in the environment or `.env`, or None if it is not set."""
    value = os.environ.get(name) or dotenv_values(".env", encoding="utf-8-sig").get(name)
    return SecretStr(value) if value else None
