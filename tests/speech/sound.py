"""Test recordings, made with Piper, and a scripted audio endpoint on 127.0.0.1."""

import json
import threading
from email import message_from_bytes
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np

from tutor_core.speech import synthesiser, voices
from tutor_core.speech.audio import RATE, samples_of, wav_of

WHISPER = "openai/whisper-tiny"
COAT = "My coat is long and blue."


@cache
def said(text):
    """Without Piper's randomness, so that it is heard the same every time."""
    from piper import SynthesisConfig

    voice = synthesiser.load(voices.LJSPEECH)
    chunks = voice.synthesize(text, SynthesisConfig(noise_scale=0, noise_w_scale=0))
    return samples_of(
        wav_of(np.concatenate([one.audio_float_array for one in chunks]), voice.config.sample_rate)
    )


def quiet(seconds):
    return np.zeros(round(seconds * RATE), np.float32)


def noise(seconds):
    return np.random.default_rng(1).normal(0, 0.1, round(seconds * RATE)).astype(np.float32)


def recording(*parts):
    """Each part is text to say, or seconds of silence."""
    return wav_of(np.concatenate([said(p) if isinstance(p, str) else quiet(p) for p in (0.3, *parts, 0.3)]))


class AudioServer:
    """`script` holds (status, body) pairs. After them it hears `COAT`, and answers text with a short WAV."""

    def __init__(self):
        self.script, self.recordings, self.spoken, self.keys = [], [], [], []
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.audio = self
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    @property
    def texts(self):
        return [body["input"] for body in self.spoken]

    def close(self):
        self._server.shutdown()
        self._server.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        audio, sent = self.server.audio, self.rfile.read(int(self.headers["Content-Length"]))
        audio.keys.append(self.headers["Authorization"])
        if self.path == "/v1/audio/speech":
            audio.spoken.append(json.loads(sent))
            usual = wav_of(quiet(0.1))
        else:
            form = message_from_bytes(f"Content-Type: {self.headers['Content-Type']}\r\n\r\n".encode() + sent)
            audio.recordings.append(
                {
                    part.get_param("name", header="content-disposition"): part.get_payload(decode=True)
                    for part in form.get_payload()
                }
            )
            usual = {"text": COAT}
        status, body = audio.script.pop(0) if audio.script else (200, usual)
        self.send_response(status)
        self.send_header("Retry-After-Ms", "1")
        self.end_headers()
        self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

    def log_message(self, *arguments):
        pass
