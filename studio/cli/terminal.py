"""What the commands share: opening the workspace, reading input files, and printing."""

import json
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, tzinfo
from pathlib import Path
from typing import TypeVar

import click
from pydantic import BaseModel

from tutor_core.downloads import is_downloaded
from tutor_core.errors import RehearseError, explained
from tutor_core.language.encoder import network
from tutor_core.language.transcript import MAX_LINE, refuse_long
from tutor_core.settings import Role, load_settings
from tutor_core.use_cases.admin.migrations import open_workspace
from tutor_core.use_cases.workspace import Workspace

Row = TypeVar("Row", bound=BaseModel)
MAX_INPUT_BYTES = 50_000_000
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
DAY, BY = click.DateTime(["%Y-%m-%d"]), "the command line"
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON Lines.")
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


@contextmanager
def opened(*roles: Role) -> Iterator[Workspace]:
    """If the local model serves one of `roles`, this waits for it and shows its download."""
    with open_workspace(load_settings()) as workspace:
        if any((model := workspace.gateway.routes[role].model) and model.local for role in roles):
            workspace.local.start()
            shown = ""
            while progress := workspace.local.progress:
                if progress.error:
                    raise RehearseError(progress.error)
                percent = f" {progress.done * 20 // progress.total * 5}%" if progress.total > 100 else ""
                if shown != (shown := f"{progress.step}…{percent}"):
                    note(shown)
                time.sleep(0.1)
        uses_encoder = ("actor" in roles and not workspace.routes["reader"].model) or (
            "coach" in roles and workspace.routes["coach"].model and not workspace.gateway.is_capable("coach")
        )
        if uses_encoder and not is_downloaded(network.REPO, network.WEIGHTS):
            note("The encoder (0.4 GB) is downloaded once, when the first line is read.")
        yield workspace


def say(text: str = "") -> None:
    """Prints a line without its control characters, which could otherwise drive the terminal."""
    click.echo(_CONTROLS.sub("", text))


def say_file(text: str) -> None:
    """As bytes, so that a redirect is UTF-8 on any system."""
    click.echo(text.encode(), nl=False)


def note(text: str) -> None:
    click.echo(_CONTROLS.sub("", text), err=True)


def emit(value: object) -> None:
    click.echo(json.dumps(value))


def tell(as_json: bool, value: object, text: str) -> None:
    """One result, for a program or for a person."""
    if as_json:
        emit(value)
    else:
        say(text)


def read_lines(path: Path) -> dict[int, str]:
    """The lines that are not blank, by their number."""
    if path.stat().st_size > MAX_INPUT_BYTES:
        raise RehearseError(f"{path} is larger than 50 MB. Split it into smaller files.")
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise RehearseError(f"{path} is not UTF-8. Save it again as UTF-8.") from None
    if "\x00" in text:
        raise RehearseError(f"{path} is not UTF-8 text. Save it again as UTF-8.")
    return {number: line for number, line in enumerate(text.split("\n"), 1) if line.strip()}


def parse_rows(path: Path, lines: dict[int, str], shape: type[Row]) -> dict[int, Row]:
    rows = {}
    for number, line in lines.items():
        with explained(f"{path} should have one JSON object on each line. Line {number}: "):
            rows[number] = shape.model_validate_json(line)
    return rows


def refuse_long_line(path: Path, number: int, text: str, most: int = MAX_LINE) -> None:
    try:
        refuse_long(text, most)
    except RehearseError as error:
        raise RehearseError(f"{path}, line {number}: {error}") from None


def local_zone(day: datetime) -> tzinfo:
    """This machine's time zone on that day."""
    return day.astimezone().tzinfo or UTC
