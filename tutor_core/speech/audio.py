"""WAV bytes to samples and back. Sound is only ever held in memory."""

import io
import wave
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from tutor_core.errors import RehearseError
from tutor_core.language.transcript import LONGEST_TALK
from tutor_core.speech.extra import importing
from tutor_core.translation import N_

Samples = NDArray[np.float32]
RATE = 16_000
LONGEST, LONGEST_OF_A_TALK = 120, LONGEST_TALK + 120
"""In seconds. A talk may run over its time."""
_NOT_WAV = "This is not a WAV recording, or it is damaged."
_NOT_SOUND = "This is not a WAV, Ogg, MP3, M4A, FLAC or WebM recording, or it is damaged."
# Some other formats are playlists, which would have FFmpeg open more files.
_FILE_FORMATS = "ogg,mp3,mov,flac,matroska"


class TooLong(RehearseError):
    def __init__(self, longest: int) -> None:
        super().__init__(
            N_("This recording is longer than two minutes. Record it again in shorter parts.")
            if longest == LONGEST
            else N_(
                "This recording is longer than {count} minutes. Record a shorter talk.", count=longest // 60
            )
        )


def is_wav(data: bytes) -> bool:
    return data[:4] == b"RIFF" and data[8:12] == b"WAVE"


def samples_of(wav: bytes, longest: int = LONGEST) -> Samples:
    """Decodes a WAV recording to one channel at `RATE`. Raises if it is damaged or too long."""
    if not is_wav(wav):
        raise RehearseError(_NOT_WAV)
    # What the chat box records needs no decoder, so an endpoint can serve it without the extra.
    pcm = _plain(wav, longest)
    return _samples(_decoded(wav, "wav", _NOT_WAV, longest) if pcm is None else pcm, longest)


def samples_of_file(data: bytes) -> Samples:
    """As `samples_of`, for a file in any of the usual formats."""
    return (
        samples_of(data)
        if is_wav(data)
        else _samples(_decoded(data, _FILE_FORMATS, _NOT_SOUND, LONGEST), LONGEST)
    )


def _samples(pcm: bytes, longest: int) -> Samples:
    if len(pcm) > 2 * RATE * longest:
        raise TooLong(longest)
    return np.frombuffer(pcm, "<i2", len(pcm) // 2).astype(np.float32) / np.float32(32768)


def wav_of(samples: Samples, rate: int = RATE) -> bytes:
    """Encodes the samples as a 16-bit mono WAV file."""
    buffer = io.BytesIO()
    with wave.open(buffer, "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes((samples.clip(-1, 1) * 32767).astype("<i2").tobytes())
    return buffer.getvalue()


def _plain(wav: bytes, longest: int) -> bytes | None:
    """The sound's bytes if it is already 16-bit mono at `RATE`, or else None."""
    with suppress(wave.Error, EOFError, RuntimeError), wave.open(io.BytesIO(wav)) as file:
        if file.getparams()[:3] == (1, 2, RATE):
            return bytes(file.readframes(RATE * longest + 1))
    return None


def _decoded(data: bytes, formats: str, refusal: str, longest: int) -> bytes:
    with importing():
        import av

    pcm, resampler = bytearray(), av.AudioResampler("s16", "mono", RATE)
    try:
        with av.open(
            io.BytesIO(data), "r", container_options={"format_whitelist": formats}, metadata_errors="ignore"
        ) as container:
            for frame in container.decode(audio=0):
                pcm += b"".join(part.to_ndarray().tobytes() for part in resampler.resample(frame))
                if len(pcm) > 2 * RATE * longest:
                    raise TooLong(longest)
            pcm += b"".join(part.to_ndarray().tobytes() for part in resampler.resample(None))
    except (av.FFmpegError, ValueError, IndexError):
        raise RehearseError(refusal) from None
    return bytes(pcm)
