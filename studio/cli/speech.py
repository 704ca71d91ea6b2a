"""`transcribe` and `pronounce`."""

from collections.abc import Callable
from pathlib import Path

import click
from pydantic import BaseModel

from studio.cli.terminal import (
    FILE,
    MAX_INPUT_BYTES,
    emit,
    json_option,
    note,
    opened,
    parse_rows,
    read_lines,
    refuse_long_line,
    say,
    tell,
)
from tutor_core.errors import RehearseError
from tutor_core.jobs import OnStep
from tutor_core.speech.audio import Samples, samples_of, samples_of_file
from tutor_core.use_cases.conversations import pronunciation, voice

_REMARKS = {
    "silence": "nothing was said",
    "unclear": "hard to recognise; the studio would ask for another try",
}


class _Clip(BaseModel):
    id: str | int | None = None
    file: Path
    text: str


@click.command()
@click.argument("files", metavar="WAV...", nargs=-1, required=True, type=FILE)
@json_option
def transcribe(files: tuple[Path, ...], as_json: bool) -> None:
    """Turn English speech into text. Each recording may last two minutes."""
    for path in files:  # A bad file is told of before any download, and before any output.
        _read(path)
    progress = _progress()
    with opened() as workspace:
        for path in files:
            heard = voice.transcribe(workspace, _read(path), progress)
            if as_json:
                emit({"file": str(path), **heard.model_dump()})
                continue
            say(f"{path}: {heard.text}" if len(files) > 1 else heard.text)
            if heard.trouble:
                note(f"{path}: {_REMARKS[heard.trouble]}.")


@click.command()
@click.argument("file", type=FILE)
@json_option
def pronounce(file: Path, as_json: bool) -> None:
    """Score from 0 to 10 how clearly texts were said, from JSON Lines of {id, file, text}."""
    rows, progress = parse_rows(file, read_lines(file), _Clip), _progress()
    # A name that is not in the current folder is beside the list.
    paths = {
        number: row.file if row.file.exists() else file.parent / row.file for number, row in rows.items()
    }
    for number, row in rows.items():
        refuse_long_line(file, number, row.text)
        _read(paths[number], samples_of_file)
    with opened() as workspace:
        for number, row in rows.items():
            samples = samples_of_file(paths[number].read_bytes())
            name = number if row.id is None else row.id
            if found := pronunciation.score(workspace, samples, row.text, progress):
                unclear = f" Least clear: {', '.join(found.unclear)}" * bool(found.unclear)
                tell(as_json, {"id": name, **found.model_dump()}, f"{name}: {found.score} of 10.{unclear}")
            else:
                words = [{"word": word, "score": None} for word in row.text.split()]
                said = f"{name}: no score. It is silence, noise or another sentence."
                tell(as_json, {"id": name, "score": None, "words": words}, said)


def _progress() -> OnStep:
    shown = ""

    def progress(step: str, share: float) -> None:
        nonlocal shown
        if shown != (shown := f"{step}… {int(share * 20) * 5}%" if share < 1 else f"{step}…"):
            note(shown)

    return progress


def _read(path: Path, decode: Callable[[bytes], Samples] = samples_of) -> bytes:
    """The file's bytes, once they are known to decode."""
    try:
        if path.stat().st_size > MAX_INPUT_BYTES:
            raise RehearseError("It is larger than 50 MB. Split it into parts of two minutes at most.")
        decode(sound := path.read_bytes())
    except (RehearseError, OSError) as error:
        raise RehearseError(f"{path}: {error}") from None
    return sound
