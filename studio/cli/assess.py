"""`check` and `assess`."""

from pathlib import Path

import click
from pydantic import BaseModel

from studio.cli import reports
from studio.cli.terminal import (
    FILE,
    json_option,
    note,
    opened,
    parse_rows,
    read_lines,
    refuse_long_line,
    tell,
)
from tutor_core.assessment.evidence import tick
from tutor_core.assessment.level import estimate_level, own_english, words_needed
from tutor_core.downloads import is_downloaded
from tutor_core.language.encoder import network
from tutor_core.language.transcript import Turn
from tutor_core.use_cases.reports import transcripts


class _Line(BaseModel):
    id: str | int | None = None
    text: str


class _Turn(BaseModel):
    speaker: str
    text: str


class _Transcript(BaseModel):
    id: str | int | None = None
    turns: list[_Turn]
    objectives: list[str] | None = None

    def as_turns(self) -> list[Turn]:
        return [transcripts.turn(turn.speaker, turn.text) for turn in self.turns]


@click.command()
@click.argument("file", type=FILE)
@json_option
def check(file: Path, as_json: bool) -> None:
    """Correct each line of a text file, or of JSON Lines of {id, text}."""
    lines = read_lines(file)
    is_json = file.suffix.lower() == ".jsonl" or next(iter(lines.values()), "").lstrip().startswith('{"')
    rows = (
        parse_rows(file, lines, _Line)
        if is_json
        else {number: _Line(text=text) for number, text in lines.items()}
    )
    for number, row in rows.items():
        refuse_long_line(file, number, row.text)
    with opened("coach") as workspace, workspace.with_temporary_store() as scratch:
        if not scratch.routes["coach"].model:
            note("There is no chat model, so only the rules were used.")
        for number, row in rows.items():
            found = transcripts.check(scratch.gateway, row.text)
            errors = [correction.model_dump() for correction in found.corrections]
            value = {"id": number if row.id is None else row.id, "errors": errors, "style": found.style}
            value |= found.model_dump(include={"unfixed", "partial"})
            tell(as_json, value, reports.corrections_text(row.text, found))


@click.command()
@click.argument("file", type=FILE)
@click.option(
    "--only", type=click.Choice(["level", "objectives"]), help="That part alone, with no chat model."
)
@json_option
def assess(file: Path, only: str | None, as_json: bool) -> None:
    """Report on transcripts: JSON Lines of {id, turns: [{speaker, text}], objectives}."""
    rows = parse_rows(file, read_lines(file), _Transcript)
    for number, row in rows.items():
        for turn in row.as_turns():
            if turn.by_learner:
                refuse_long_line(file, number, turn.text)
    if not is_downloaded(network.REPO, network.WEIGHTS):
        note("The encoder (0.4 GB) is downloaded once, when the first transcript is read.")
    with opened(*(() if only else ("coach",))) as workspace, workspace.with_temporary_store() as scratch:
        for number, row in rows.items():
            name, turns = number if row.id is None else row.id, row.as_turns()
            if only == "level":
                own = own_english(turns)
                level = estimate_level(own), words_needed(own)
                value, text = reports.level_json(*level), reports.level_text(*level)
            elif only == "objectives":
                ticked = tick(row.objectives or [], turns)
                value, text = reports.objectives_json(ticked), reports.objectives_text(ticked)
            else:
                found, outage = transcripts.assess_transcript(scratch.gateway, turns, row.objectives or [])
                if outage:
                    note(f"{name} is not fully checked. {outage}")
                value, text = reports.assessment_json(found), reports.assessment_text(found)
            tell(as_json, {"id": name} | value, f"== {name}\n{text}")
