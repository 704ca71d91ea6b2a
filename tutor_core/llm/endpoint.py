"""One streamed request to one OpenAI-compatible server, under a total deadline."""

import asyncio
import ipaddress
import queue
import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

import httpx2
import openai
from openai.types.chat import ChatCompletionChunk
from pydantic import SecretStr

from tutor_core.llm.failures import ModelOutage, ModelSetupError, TimedOut
from tutor_core.llm.gate import Gate
from tutor_core.llm.presets import Preset
from tutor_core.llm.trace import Tokens

_MAX_ANSWER = 100_000


@dataclass
class Received:
    """The answer so far. It is filled in as it arrives, so that a failed call can still be traced."""

    text: str = ""
    finish: str | None = None
    tokens: Tokens | None = None


class GaveWay(Exception):
    """A background call stopped so that the actor could have its slot."""


class Endpoint:
    """One model at one OpenAI-compatible server."""

    def __init__(
        self, model: str, url: Callable[[], str], key: SecretStr | None, preset: Preset, key_name: str
    ) -> None:
        self.model, self.url, self.preset = model, url, preset
        self.gate = Gate(preset.slots)
        self._key = key.get_secret_value().strip() if key else ""
        self._key_name = key_name
        self._client = cache(self._connect)

    @property
    def has_key(self) -> bool:
        return bool(self._key)

    def stream(
        self,
        body: dict[str, Any],
        into: Received,
        *,
        request_id: str,
        seconds: float,
        urgent: bool,
        enough: Callable[[str], bool],
    ) -> None:
        """Sends a chat request and collects the answer in `into`, until it ends or `enough` says to stop.

        A call that is not urgent raises GaveWay when an urgent one needs its slot.
        """
        # The request runs as a task because only a task can be stopped in the middle of a silent read.
        chunks: queue.SimpleQueue[ChatCompletionChunk | None] = queue.SimpleQueue()
        pump = self._pump(self._client(self.url()), body, request_id, chunks.put)
        task = asyncio.run_coroutine_threadsafe(asyncio.wait_for(pump, seconds), _loop())
        task.add_done_callback(lambda _: chunks.put(None))
        try:
            while True:
                if not urgent and self.gate.wanted():
                    raise GaveWay
                try:
                    chunk = chunks.get(timeout=None if urgent else 0.05)
                except queue.Empty:
                    continue
                if chunk is None:
                    break
                if self._add_chunk(chunk, into) and enough(into.text):
                    return
            task.result()
        except (openai.OpenAIError, httpx2.HTTPError, TimeoutError, ValueError) as error:
            raise self._failure(error) from None
        finally:
            task.cancel()
        if into.finish is None:
            raise ModelOutage(f"The answer from {self.model} was cut off.")
        if into.finish == "content_filter":
            raise ModelOutage(f"The content filter of {self.model} stopped the answer.")

    def _connect(self, url: str) -> openai.AsyncOpenAI:
        if not self._key.isascii():
            raise ModelSetupError(
                f"The key in {self._key_name} has characters that no key has. Copy it again."
            )
        # A proxy named in the environment must not see, or break, calls that stay on this machine.
        http = openai.DefaultAsyncHttpxClient(trust_env=not is_loopback(httpx2.URL(url).host))
        return openai.AsyncOpenAI(base_url=url, api_key=self._key or "none", max_retries=1, http_client=http)

    async def _pump(
        self,
        client: openai.AsyncOpenAI,
        body: dict[str, Any],
        request_id: str,
        put: Callable[[ChatCompletionChunk], None],
    ) -> None:
        # `completions.create` would first check every field's type, which a whole class has to wait for.
        async with await client.post(
            "/chat/completions",
            body={"model": self.model, "stream": True, "stream_options": {"include_usage": True}, **body},
            options={"headers": {"X-Request-ID": request_id}, "security": {"bearer_auth": True}},
            cast_to=ChatCompletionChunk,
            stream=True,
            stream_cls=openai.AsyncStream[ChatCompletionChunk],
        ) as stream:
            async for chunk in stream:
                put(chunk)

    def _add_chunk(self, chunk: ChatCompletionChunk, into: Received) -> bool:
        """Adds a chunk's text and token counts to `into`, and returns whether there was new text.

        The SDK does not validate chunks, so any part may be missing.
        """
        before = len(into.text)
        try:
            if usage := chunk.usage:
                cached = getattr(usage.prompt_tokens_details, "cached_tokens", 0) or 0
                into.tokens = Tokens(
                    prompt=usage.prompt_tokens or 0, cached=cached, reply=usage.completion_tokens or 0
                )
            elif timings := getattr(chunk, "timings", None):
                cached = timings.get("cache_n", 0)
                into.tokens = Tokens(
                    prompt=cached + timings["prompt_n"], cached=cached, reply=timings["predicted_n"]
                )
            for choice in (chunk.choices or [])[:1]:
                into.text += getattr(choice.delta, "content", None) or ""
                into.finish = choice.finish_reason or into.finish
        except (AttributeError, KeyError, TypeError):
            raise ModelOutage(f"{self.model} sent something that is not a chat answer.") from None
        if len(into.text) > _MAX_ANSWER:
            raise ModelOutage(f"The answer from {self.model} did not end.")
        return len(into.text) > before

    def _failure(self, error: Exception) -> ModelSetupError | ModelOutage:
        """Turns a client error into one whose message says what to do."""
        if isinstance(error, TimeoutError | openai.APITimeoutError):
            return TimedOut(f"{self.model} did not answer in time.")
        if isinstance(error, openai.APIConnectionError):
            return ModelOutage(
                f"Could not reach {self.model}. Check the connection and the endpoint's address."
            )
        if not isinstance(error, openai.APIStatusError):
            return ModelOutage(f"The answer from {self.model} was cut off.")
        status = error.status_code
        if status in (401, 403):
            # The server's own words are left out: they often quote part of the key.
            problem = "refused the API key" if self._key else "needs an API key"
            return ModelSetupError(
                f"The endpoint of {self.model} {problem} (HTTP {status}). Check {self._key_name}."
            )
        said = str(error.body.get("message", "") if isinstance(error.body, dict) else "")
        said = (said.replace(self._key, "[key]") if self._key else said)[:200]
        unknown = "model" in said.lower() and any(
            w in said.lower() for w in ("not exist", "not found", "invalid model")
        )
        if status == 404 or (status == 400 and unknown):
            return ModelSetupError(
                f"The endpoint does not know the model {self.model} (HTTP {status}). "
                "Check the model name, and that the address is complete: most end in /v1."
            )
        trouble = "is busy or out of credit" if status in (402, 429) else "failed"
        return ModelOutage(f"{self.model} {trouble} (HTTP {status}). {said}".strip())


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower() == "localhost"


_LOOP_LOCK = threading.Lock()


def _loop() -> asyncio.AbstractEventLoop:
    with _LOOP_LOCK:
        return _start_loop()


@cache
def _start_loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="model-calls", daemon=True).start()
    return loop
