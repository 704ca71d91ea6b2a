"""`transcribe`."""

from pathlib import Path

import click

from studio.cli.terminal import FILE, MAX_INPUT_BYTES, emit, json_option, note, opened, say
from tutor_core.errors import RehearseError
from tutor_core.speech.audio import samples_of
from tutor_core.use_cases.conversations import voice

_REMARKS = {
    "silence": "nothing was said",
    "unclear": "hard to recognise; the studio would ask for another try",
}


@click.command()
@click.argument("files", metavar="WAV...", nargs=-1, required=True, type=FILE)
@json_option
def transcribe(files: tuple[Path, ...], as_json: bool) -> None:
    """Turn English speech into text. Each recording may last two minutes."""
    for path in files:  # A bad file is told of before any download, and before any output.
        _read(path)
    shown = ""

    def progress(step: str, share: float) -> None:
        nonlocal shown
        if shown != (shown := f"{step}… {int(share * 20) * 5}%" if share < 1 else f"{step}…"):
            note(shown)

    with opened() as workspace:
        for path in files:
            heard = voice.transcribe(workspace, _read(path), progress)
            if as_json:
                emit({"file": str(path), **heard.model_dump()})
                continue
            say(f"{path}: {heard.text}" if len(files) > 1 else heard.text)
            if heard.trouble:
                note(f"{path}: {_REMARKS[heard.trouble]}.")


def _read(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_INPUT_BYTES:
            raise RehearseError("It is larger than 50 MB. Split it into parts of two minutes at most.")
        samples_of(wav := path.read_bytes())
    except (RehearseError, OSError) as error:
        raise RehearseError(f"{path}: {error}") from None
    return wav
