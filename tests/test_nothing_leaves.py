"""With the models cached, nothing goes beyond this computer or outside our folders. Native code is watched too."""

import os
import re
import shutil
import subprocess
import sys

import pytest

from tests.samples import LONG_LINES
from tests.speech.sound import COAT, recording
from tutor_core.downloads import user_cache_path

RUN = """
from studio.cli import main
for command in ("play lost_bag --script lines.txt --learner Ana", "transcribe coat.wav"):
    main(command.split(), standalone_mode=False)
"""
WATCHED = "connect,sendto,sendmsg,sendmmsg,openat,?open,?creat,?mkdir,mkdirat"


@pytest.mark.needs_models
@pytest.mark.skipif(not shutil.which("strace"), reason="It needs strace.")
def test_playing_reporting_and_transcribing_stay_here(talkative, home, tmp_path):
    (home / "lines.txt").write_text("\n".join(LONG_LINES))
    (home / "coat.wav").write_bytes(recording(COAT))
    (user := tmp_path / "user").mkdir()
    cache = user_cache_path("rehearse")
    # Whatever this machine has switched off must be switched off by us.
    own = {name: value for name, value in os.environ.items() if name.startswith(("REHEARSE_", "OPENAI_"))}
    environment = own | {
        "HOME": str(user),
        "XDG_CACHE_HOME": str(cache.parent),
        "PYTHONDONTWRITEBYTECODE": "1",
    }
    command = [sys.executable, "-c", RUN]
    exec(RUN, {})  # It fetches whichever model no earlier test has needed.

    log = tmp_path / "calls"
    trace = [shutil.which("strace"), "--seccomp-bpf", "-f", "-y", "-o", log, "-e", f"trace={WATCHED}"]
    printed = subprocess.check_output([*trace, *command], env=environment, text=True)

    assert "long and blue" in printed
    calls = log.read_text()
    assert {*re.findall(r'inet_(?:addr|pton)\([^"]*"([^"]+)"', calls)} == {"127.0.0.1"}
    opened = re.findall(r"O_(?:WRONLY|RDWR)[^\n]*= \d+<([^<>]+)", calls)
    assert any(path.startswith(str(home)) for path in opened)
    assert [path for path in opened if not path.startswith((str(home), str(cache), "/dev/"))] == []
    assert [*user.iterdir()] == []
