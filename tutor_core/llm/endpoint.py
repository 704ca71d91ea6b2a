"""One streamed request to one OpenAI-compatible server, under a total deadline."""

import asyncio
import ipaddress
import queue
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Any

import httpx2
import openai
from openai.types.chat import ChatCompletionChunk
from pydantic import SecretStr

from tutor_core.llm.concurrency import Gate
from tutor_core.llm.failures import ModelOutage, ModelSetupError, TimedOut
from tutor_core.llm.presets import Preset
from tutor_core.llm.reasoning import has_unopened_reasoning
from tutor_core.llm.refusals import Refusal
from tutor_core.llm.trace import Tokens

_MAX_ANSWER = 100_000
_WAIT_FOR_USAGE = 3.0
_FAILED = ("insufficient_system_resource", "error", "abort")


@dataclass
class Received:
    """The answer so far. It is filled in as it arrives, so that a failed call can still be traced."""

    text: str = ""
    reasoning: int = 0
    """The characters of reasoning that came in a field of their own."""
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
        self._refused: set[str] = set()
        self.starts_with_answer = preset.starts_with_answer
        """Whether its text never starts with unmarked reasoning. None until an answer has shown."""
        self.setup_error: ModelSetupError | None = None
        """What the latest call said is wrong with the key, the name or the account."""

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
                self.setup_error = None
                if self._add_chunk(chunk, into) and enough(into.text):
                    if self.preset.bills:
                        into.tokens = self._usage_at_end(chunks)
                    return
            task.result()
        except (openai.OpenAIError, httpx2.HTTPError, TimeoutError, ValueError) as error:
            failure = self._failure(error)
            if isinstance(failure, ModelSetupError):
                self.setup_error = failure
            raise failure from None
        finally:
            task.cancel()
        if into.finish is None or into.finish in _FAILED:
            raise ModelOutage(f"The answer from {self.model} was cut off.")
        if into.finish == "content_filter":
            raise ModelOutage(f"The content filter of {self.model} stopped the answer.")

    def learn_from(self, answer: str) -> None:
        """Notes from a whole answer whether this model's text can start with unmarked reasoning."""
        if self.preset.starts_with_answer is None and self.starts_with_answer is not False:
            self.starts_with_answer = not has_unopened_reasoning(answer)

    def _connect(self, url: str) -> openai.AsyncOpenAI:
        if not self._key.isascii():
            raise ModelSetupError(
                f"The key in {self._key_name} has characters that no key has. Copy it again."
            )
        # A proxy named in the environment must not see, or break, calls that stay on this machine.
        http = openai.DefaultAsyncHttpxClient(trust_env=not is_loopback(httpx2.URL(url).host))
        # The SDK's own retries would sleep through the deadline whenever a server asks for a long wait.
        return openai.AsyncOpenAI(
            **address(url), api_key=self._key or "none", max_retries=0, http_client=http
        )

    async def _pump(
        self,
        client: openai.AsyncOpenAI,
        body: dict[str, Any],
        request_id: str,
        put: Callable[[ChatCompletionChunk], None],
    ) -> None:
        async with await self._open(client, body, request_id) as stream:
            async for chunk in stream:
                put(chunk)

    async def _open(
        self, client: openai.AsyncOpenAI, body: dict[str, Any], request_id: str
    ) -> openai.AsyncStream[ChatCompletionChunk]:
        """Starts the stream. It asks again without a refused parameter, and once after a passing failure."""
        whole = {"model": self.model, "stream": True, "stream_options": {"include_usage": True}, **body}
        refused, waited = {*self._refused}, False
        while True:
            sent = _without(refused, whole)
            try:
                # `completions.create` would first check every field's type, which a whole class has to wait for.
                stream = await client.post(
                    "/chat/completions",
                    body=sent,
                    options={"headers": {"X-Request-ID": request_id}, "security": {"bearer_auth": True}},
                    cast_to=ChatCompletionChunk,
                    stream=True,
                    stream_cls=openai.AsyncStream[ChatCompletionChunk],
                )
            except openai.APIStatusError as error:
                refusal = Refusal.of(error, self._key)
                if (parameter := refusal.parameter(sent)) and parameter not in refused:
                    refused.add(parameter)
                elif refusal.retry_after is not None and not waited:
                    waited = await asyncio.sleep(refusal.retry_after, True)
                else:
                    raise
            except openai.APIConnectionError:  # A connection that was kept open may have been closed.
                if waited:
                    raise
                waited = True
            else:
                self._refused |= refused  # Only now is it known that leaving them out helps.
                return stream

    def _usage_at_end(self, chunks: queue.SimpleQueue[ChatCompletionChunk | None]) -> Tokens | None:
        """Waits briefly for the count in the last chunk, which alone includes hidden reasoning."""
        rest, until = Received(), time.monotonic() + _WAIT_FOR_USAGE
        with suppress(queue.Empty, ModelOutage):
            while (left := until - time.monotonic()) > 0 and (chunk := chunks.get(timeout=left)):
                self._add_chunk(chunk, rest)
        return rest.tokens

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
                delta = vars(choice.delta) | (choice.delta.model_extra or {}) if choice.delta else {}
                # Half of a surrogate pair cannot be stored.
                into.text += (delta.get("content") or "").encode(errors="ignore").decode()
                into.reasoning += len(delta.get("reasoning_content") or delta.get("reasoning") or "")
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
        if isinstance(error, openai.APIError):
            return Refusal.of(error, self._key).failure(self.model, self._key_name, self.has_key)
        return ModelOutage(f"The answer from {self.model} was cut off.")


def address(url: str) -> dict[str, Any]:
    """The SDK's arguments for a base URL. It would put the path after a query, such as Azure's."""
    parsed = httpx2.URL(url)
    return {"base_url": parsed.copy_with(query=None), "default_query": dict(parsed.params)}


def _without(refused: set[str], body: dict[str, Any]) -> dict[str, Any]:
    """The request without these parameters. The token limit and the JSON format each have a second form."""
    other_forms = {}
    if "max_tokens" in refused & {*body} and "max_completion_tokens" not in refused:
        other_forms["max_completion_tokens"] = body["max_tokens"]
    if "response_format" in refused & {*body} and body["response_format"]["type"] == "json_schema":
        other_forms["response_format"] = {"type": "json_object"}
    return {name: value for name, value in body.items() if name not in refused} | other_forms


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
