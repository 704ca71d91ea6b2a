"""Speech to text and text to speech at an OpenAI-compatible audio endpoint."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from statistics import fmean
from typing import Any

import httpx2
import openai
from pydantic import AnyHttpUrl, BaseModel, SecretStr, ValidationError

from tutor_core.errors import RehearseError
from tutor_core.llm.endpoint import address, is_loopback
from tutor_core.settings import Settings
from tutor_core.speech.audio import Samples, is_wav, wav_of
from tutor_core.speech.hearing import Recognised
from tutor_core.speech.voices import Voice

_PATIENCE = 60


class _Word(BaseModel):
    word: str
    probability: float | None = None


class _Segment(BaseModel):
    avg_logprob: float | None = None
    words: list[_Word] | None = None


class _Token(BaseModel):
    token: str
    logprob: float


class _Transcript(BaseModel):
    """A server's answer to a transcription request. Servers differ in what they add to the text."""

    text: str
    segments: list[_Segment] | None = None
    words: list[_Word] | None = None
    logprobs: list[_Token] | None = None


class AudioEndpoint:
    def __init__(self, url: AnyHttpUrl, key: SecretStr | None, key_name: str) -> None:
        self._key_name = key_name
        self._key = key.get_secret_value().strip() if key else ""
        if not (self._key.isascii() and self._key.isprintable()):
            raise RehearseError(f"The key in {self._key_name} has characters that no key has. Copy it again.")
        self.host = None if is_loopback(url.host or "") else url.host
        """Where sound and text go, or None if they stay on this machine."""
        self._client = openai.OpenAI(
            **address(str(url)),
            api_key=self._key or "none",
            max_retries=1,
            timeout=_PATIENCE,
            http_client=openai.DefaultHttpxClient(trust_env=self.host is not None),
        )

    def recognise(self, model: str, samples: Samples) -> Recognised:
        """Has the endpoint transcribe the samples, with word probabilities if it gives them."""
        # Only Whisper models know the verbose form, and only OpenAI's newer ones give log probabilities.
        detail: dict[str, Any] = (
            {"response_format": "json", "include": ["logprobs"]}
            if model.startswith("gpt-")
            else {"response_format": "verbose_json", "timestamp_granularities": ["word", "segment"]}
        )

        english: dict[str, Any] = (
            {"languages": ["en"]} if model.startswith("gpt-transcribe") else {"language": "en"}
        )

        def ask(**options: Any) -> bytes:
            return self._client.audio.transcriptions.with_raw_response.create(
                model=model, file=("line.wav", wav_of(samples), "audio/wav"), **english, **options
            ).content

        with self._explained(model):
            try:
                body = ask(**detail)
            except (openai.BadRequestError, openai.UnprocessableEntityError):
                body = ask(response_format="json")
        try:
            return _recognised(_Transcript.model_validate_json(body))
        except ValidationError:
            raise RehearseError(f"{model} sent something that is not a transcript.") from None

    def speak(self, model: str, sentence: str, voice: Voice) -> bytes:
        """Has the endpoint read a sentence aloud, and returns the WAV bytes."""
        manner = f"Speak clearly, with a standard {voice.accent.capitalize()} accent."
        with self._explained(model):
            wav = self._client.audio.speech.create(
                model=model,
                voice=voice.remote,
                input=sentence,
                speed=voice.pace,
                response_format="wav",
                instructions=openai.omit if model.startswith("tts-1") else manner,
            ).content
        if not is_wav(wav):
            raise RehearseError(f"{model} sent something that is not WAV sound.")
        return wav

    @contextmanager
    def _explained(self, model: str) -> Iterator[None]:
        """Turns a failed request into a message that says what to do.

        The server's own words are left out: they often quote part of the key.
        """
        try:
            yield
        except openai.APITimeoutError:
            raise RehearseError(f"{model} did not answer in time.") from None
        except openai.APIStatusError as error:
            status = error.status_code
            if status in (401, 403):
                problem = f"{'refused the' if self._key else 'needs an'} API key. Check {self._key_name}."
            elif status in (400, 404, 410, 422):
                problem = (
                    f"does not serve {model}, or has retired it. Check that name and REHEARSE_AUDIO_BASE_URL."
                )
            else:
                problem = "is busy or out of credit." if status in (402, 429) else "failed. Try again."
            raise RehearseError(f"The audio endpoint (HTTP {status}) {problem}") from None
        except (openai.OpenAIError, httpx2.HTTPError):
            raise RehearseError(
                f"Could not reach {model}. Check the connection and REHEARSE_AUDIO_BASE_URL."
            ) from None


_kept = lru_cache(maxsize=4)(AudioEndpoint)  # Or each sentence would open a connection of its own.


def endpoint_for(settings: Settings) -> AudioEndpoint:
    """The audio endpoint in the settings, or the chat endpoint if none is set."""
    url, chat = settings.audio_base_url or settings.base_url, settings.base_url
    # The chat endpoint's key must not go to another server.
    if not settings.audio_api_key and (url.scheme, url.host, url.port) == (chat.scheme, chat.host, chat.port):
        return _kept(url, settings.api_key, "OPENAI_API_KEY")
    return _kept(url, settings.audio_api_key, "REHEARSE_AUDIO_API_KEY")


def _recognised(found: _Transcript) -> Recognised:
    segments, tokens = found.segments or [], found.logprobs or []
    scores = [one.avg_logprob for one in segments if one.avg_logprob is not None]
    scores = scores or [one.logprob for one in tokens]
    told = [*(found.words or []), *(word for segment in segments for word in segment.words or [])]
    chances = [(one.word, one.probability) for one in told if one.probability is not None]
    return Recognised(
        text=found.text,
        confidence=fmean(scores) if scores else None,
        chances=tuple(chances or _by_word(tokens)),
    )


def _by_word(tokens: list[_Token]) -> list[tuple[str, float]]:
    """Joins tokens into words, each with the mean probability of its tokens."""
    groups: list[list[_Token]] = []
    for token in tokens:
        if token.token.startswith(" ") or not groups:
            groups.append([])
        if any(map(str.isalnum, token.token)):
            groups[-1].append(token)
    return [
        ("".join(one.token for one in group), fmean(math.exp(min(one.logprob, 0)) for one in group))
        for group in groups
        if group
    ]
