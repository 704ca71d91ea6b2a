"""A real studio process and a real browser, both on 127.0.0.1."""

import random
import shutil
import socket
import subprocess
import sys
import time
from contextlib import closing, suppress

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.speech.sound import COAT, recording
from tutor_core.settings import CHECKOUT

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--disable-gpu",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


def answers(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def is_free(port):
    with socket.socket() as probe, suppress(OSError):
        probe.bind(("127.0.0.1", port))
        return True
    return False


class Studio:
    def __init__(self):
        # Below the range that the system hands out, where another test's server could take it meanwhile.
        self.port = next(filter(is_free, random.SystemRandom().sample(range(20000, 32000), 50)))
        self.url, self._process = f"http://127.0.0.1:{self.port}", None

    def start(self, hosted=False):
        """With the `rehearse` command, or the way a hosting service does."""
        command = [
            "-c",
            "from studio.cli import main; main()",
            "serve",
            "--no-browser",
            f"--port={self.port}",
        ]
        if hosted:
            command = [
                "-m",
                "streamlit",
                "run",
                CHECKOUT / "studio/app.py",
                "--server.headless=true",
                f"--server.port={self.port}",
            ]
        self._process = subprocess.Popen([sys.executable, *command])
        while self._process.poll() is None:
            if answers(self.port):
                return
            time.sleep(0.1)
        pytest.fail("The studio did not start.")

    def kill(self):
        if self._process:
            self._process.kill()
            self._process.wait()


@pytest.fixture
def studio(talkative, monkeypatch):
    monkeypatch.setenv("REHEARSE_PRESET", "openai")  # At an unknown server, the first reply is held back.
    studio = Studio()
    yield studio
    studio.kill()


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, BROWSERS)), None)
    if path is None:
        pytest.skip("Chromium is not on the PATH.")
    expect.set_options(timeout=45_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


def strays(context, studio):
    """Collects what is asked of anyone but the studio. It only listens: routing would turn the cache off."""
    found, own = [], (studio.url, "blob:", "data:")
    context.on("request", lambda request: request.url.startswith(own) or found.append(request.url))
    return found


def watched_page(browser, studio):
    """Fails the test if the page asks for anything that the studio does not serve."""
    context = browser.new_context(viewport={"width": 1280, "height": 900})
    context.set_default_timeout(45_000)
    outside = strays(context, studio)
    yield context.new_page()
    context.close()
    assert outside == []


@pytest.fixture
def page(browser, studio):
    yield from watched_page(browser, studio)


@pytest.fixture
def microphone(request, browser, studio, tmp_path):
    """A page of a browser whose microphone says one line each time that it is opened."""
    (tmp_path / "line.wav").write_bytes(recording(0.8, getattr(request, "param", COAT)))
    flags = [
        "--use-fake-ui-for-media-stream",
        "--use-fake-device-for-media-stream",
        f"--use-file-for-fake-audio-capture={tmp_path / 'line.wav'}%noloop",
    ]
    path = next(filter(None, map(shutil.which, BROWSERS)))
    with closing(browser.browser_type.launch(executable_path=path, args=[*QUIET, *flags])) as own:
        yield from watched_page(own, studio)
