"""The record of one request to a model."""

from datetime import datetime
from typing import ClassVar, Literal

from pydantic import Field

from tutor_core.records import Frozen, Record, now


class Tokens(Frozen):
    prompt: int
    cached: int = 0
    reply: int
    estimated: bool = False
    """The server gave no count, so this one is taken from the length of the text."""


class Trace(Record):
    """One request to a model and its outcome. Its id is also sent to the server, as X-Request-ID."""

    collection: ClassVar[str] = "traces"

    at: datetime = Field(default_factory=now)
    attempt: str | None = None
    role: str
    model: str
    prompt: tuple[dict[str, str], ...]
    reply: str
    structured: bool
    tokens: Tokens
    cost: float = 0
    local: bool = False
    seconds: float
    outcome: Literal["ok", "invalid", "failed", "timed_out", "gave_way"]
    error: str | None = None

    @property
    def group(self) -> str:
        # By the minute, so that a long batch job never grows one large file.
        return self.attempt or f"{self.at:%Y%m%d-%H%M}"
