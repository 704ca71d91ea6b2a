"""Reads a server's error: what caused it, and whether asking in another way would help."""

import re
from typing import Any, NamedTuple

import openai

from tutor_core.llm.failures import ModelOutage, ModelSetupError

# Providers agree on few status codes, so these are parts of their own codes and messages.
_BAD_KEY = ("api_key_invalid", "invalid_api_key", "api key not valid", "api key expired", "incorrect api key")
_NO_CREDIT = ("insufficient_quota", "arrearage", "credit balance", "insufficient balance")
_MODERATED = ("moderation", "flagged", "guardrail", "content_filter", "content_policy")
_NO_MODEL = ("not exist", "not found", "not_found", "invalid model", "not a valid model", "unknown model")
_RETIRED = ("decommissioned", "deprecated", "retired", "discontinued", "no longer")
_NEEDED = ("model", "messages", "stream")
_LONGEST_MESSAGE, _LONGEST_WAIT, _USUAL_WAIT = 300, 2.0, 0.5


class Refusal(NamedTuple):
    status: int
    """The HTTP status, or the code of an error inside a stream."""
    message: str
    """The server's own words, without the key."""
    everything: str
    """The whole error in lower case, with its codes."""
    wait: float | None
    """The seconds that the server asks us to wait."""

    @classmethod
    def of(cls, error: openai.APIError, key: str) -> "Refusal":
        """Reads an error from the SDK, whichever shape the provider gave it."""
        body = error.body[0] if isinstance(error.body, list) and error.body else error.body
        body = body.get("error", body) if isinstance(body, dict) else body
        fields = body if isinstance(body, dict) else {"message": body or ""}
        message = str(fields.get("message") or fields.get("detail") or "")
        message = "" if message.lstrip().startswith("<") else message  # A proxy's web page.
        status, wait = fields.get("code"), None
        if isinstance(error, openai.APIStatusError):
            status, asked = error.status_code, error.response.headers.get("retry-after")
            # It can also be a date, which is never soon.
            wait = asked and (float(asked) if asked.replace(".", "", 1).isdecimal() else float("inf"))
        return cls(
            status if isinstance(status, int) else 200,
            _without_key(message, key)[:_LONGEST_MESSAGE],
            str(body).lower(),
            wait if wait != "" else None,
        )

    @property
    def retry_after(self) -> float | None:
        """Seconds to wait before one more try, or None if the trouble will not pass so soon."""
        passing = self.status in (408, 409, 429) or self.status >= 500
        wait = _USUAL_WAIT if self.wait is None else self.wait
        return wait if passing and wait <= _LONGEST_WAIT and not self._has(_NO_CREDIT) else None

    def parameter(self, body: dict[str, Any]) -> str | None:
        """The optional parameter of the request that the server objects to, if it names one."""
        named = [name for name in body if name not in _NEEDED and name in self.everything]
        if "response_format" in body and "json_schema" in self.everything:
            named.append("response_format")
        return next(iter(named), None) if self.status in (400, 422) else None

    def failure(self, model: str, key_name: str, has_key: bool) -> ModelSetupError | ModelOutage:
        """The error to raise, with a message that says what to do."""
        status, said = self.status, self.message
        if self._has(_MODERATED):  # It is about this one prompt.
            return ModelOutage(f"The content filter of {model} refused the request.")
        if self._has(_NO_CREDIT) or (status == 402 and self.wait is None):
            return ModelSetupError(f"The account for {model} has no credit left. Add some there.", said)
        unknown = "model" in self.everything and self._has(_NO_MODEL + _RETIRED)
        if status in (404, 410) or (unknown and status in (200, 400, 403, 422)):
            return ModelSetupError(
                f"The endpoint does not know the model {model}, or has retired it. "
                "Check the model name, and that the address is complete: most end in /v1.",
                said,
            )
        if status in (401, 403) or self._has(_BAD_KEY):
            problem = "refused the API key" if has_key else "needs an API key"
            return ModelSetupError(f"The endpoint of {model} {problem}. Check {key_name}.", said)
        if status in (402, 429):
            return ModelOutage(f"{model} is busy.", said)
        return ModelOutage(f"{model} failed. {said}".strip())

    def _has(self, signs: tuple[str, ...]) -> bool:
        return any(sign in self.everything for sign in signs)


def _without_key(message: str, key: str) -> str:
    """Hides the key, also where the server quotes only its ends, as in "sk-ab***yz"."""

    def hidden(word: re.Match[str]) -> str:
        ends = len(key) > 12 and (key[:6] in word[0] or word[0].rstrip(".").endswith(key[-4:]))
        return "[key]" if ends or "***" in word[0] else word[0]

    return re.sub(r"[\w*.-]+", hidden, message.replace(key, "[key]")) if key else message
