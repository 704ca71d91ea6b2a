"""`play`."""

import sys
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path

import click

from studio.cli import reports
from studio.cli.terminal import FILE, emit, json_option, note, opened, read_lines, refuse_long_line, say
from tutor_core.errors import RehearseError
from tutor_core.language.transcript import MAX_TALK, NARRATOR
from tutor_core.language.words import counted
from tutor_core.learner.profile import Learner
from tutor_core.llm.failures import ModelOutage
from tutor_core.practice.events import Attempt, Line
from tutor_core.practice.scene import replay
from tutor_core.scenario.files import read_file
from tutor_core.scenario.schema import Scenario
from tutor_core.use_cases import alerts, browsing, homework, learners
from tutor_core.use_cases.authoring import review
from tutor_core.use_cases.conversations import help, turns
from tutor_core.use_cases.reports import building
from tutor_core.use_cases.workspace import Workspace


@click.command()
@click.argument("scenario", metavar="ID_OR_FILE")
@click.option("--script", type=FILE, help="A text file with one learner line on each line.")
@click.option("--learner", "name", help="Store the attempt for this learner, who is created if new.")
@json_option
def play(scenario: str, script: Path | None, name: str | None, as_json: bool) -> None:
    """Play a scenario in the terminal, then report. Type /hint for help and /end to stop."""
    lines = read_lines(script) if script else {}
    for number, line in lines.items():  # Before any download. The scenario may allow less.
        refuse_long_line(script or Path(), number, line, MAX_TALK)
    with (
        opened("actor", "coach") as home,
        nullcontext(home) if name else home.with_temporary_store() as workspace,
    ):
        # A learner is made only once the scenario is known to be there.
        known = learners.find(workspace, name) if name else None
        chosen = find_scenario(workspace, scenario, known, drafts_too=not name)
        for number, line in () if chosen.long_turn else lines.items():
            refuse_long_line(script or Path(), number, line)
        workspace.gateway.require("actor")
        attempt = turns.start_with(workspace, learners.named(workspace, name or "Guest", create=True), chosen)
        show = note if as_json else say
        show(
            f"{chosen.title}\n{chosen.setting}\nYou: {chosen.learner_role}\nGoals: {'; '.join(chosen.objectives)}\n"
        )
        show(f"{chosen.partner.name}: {chosen.opener}")
        if card := chosen.long_turn:
            show(f"Your talk, on one line, for about {card.speak_seconds} seconds: {'; '.join(card.prompts)}")
        for text in lines.values() if script else _typed(workspace, attempt):
            try:
                attempt = turns.say(workspace, attempt, text)
            except RehearseError as refusal:
                if script:
                    raise
                note(str(refusal))
                continue
            scene = replay(attempt := turns.answer(workspace, attempt))
            if script:
                show(f"You: {text}")
            for reply in scene.lines[len(scene.before(scene.learner_lines[-1])) + 1 :]:
                show(_printed(reply))
            if scene.ended:
                if unused := max(len(lines) - len(scene.learner_lines), 0):
                    note(f"The scene ended with {counted(unused, 'line')} of the script left.")
                break
        _report(workspace, turns.end(workspace, attempt), as_json)


def find_scenario(
    workspace: Workspace, wanted: str, learner: Learner | None = None, drafts_too: bool = True
) -> Scenario:
    path = Path(wanted)
    if not path.is_file() and path.suffix.lower() != ".json":
        return homework.playable(workspace, learner, wanted) if learner else browsing.get(workspace, wanted)
    (scenario, as_draft), *more = read_file(path)
    if more:
        raise RehearseError(f"{path} holds several scenarios. Import it, or give a file with one.")
    if not drafts_too and (as_draft or review.is_unapproved(workspace, scenario)):
        raise RehearseError("That is an unapproved draft. Approve it first, or try it without --learner.")
    return scenario


def _printed(line: Line) -> str:
    channel = {"private": " (in private)", "board": " (on the board)"}.get(line.channel, "")
    stock = f" (a stock line. {line.trouble or 'The reply broke a rule.'})" if line.fallback else ""
    return f"{'Narrator' if line.speaker == NARRATOR else line.speaker}{channel}: {line.text}{stock}"


def _typed(workspace: Workspace, attempt: Attempt) -> Iterator[str]:
    while True:
        click.echo("You: ", nl=False, err=True)
        line = sys.stdin.readline()
        if not line or line.strip() == "/end":
            return
        if line.strip() == "/hint":
            note(replay(help.hint(workspace, attempt)).help[None][-1].text)
        elif line.strip():
            yield line


def _report(workspace: Workspace, attempt: Attempt, as_json: bool) -> None:
    try:
        if workspace.gateway.routes["coach"].model:
            building.finish(workspace, attempt)
    except ModelOutage as outage:
        note(f"The report is not complete. {outage} If it is stored, opening it in the studio finishes it.")
    try:
        alerts.send_waiting(workspace)  # The command would otherwise end before an alert has gone out.
    except RehearseError as failure:
        note(f"{failure} A running studio will try again.")
    assessment = building.report_on(workspace, attempt).assessment
    if as_json:
        emit(
            {
                "turns": _turns_json(attempt),
                "report": {"id": attempt.id} | reports.assessment_json(assessment),
            }
        )
    else:
        say(f"\n{reports.assessment_text(assessment)}")


def _turns_json(attempt: Attempt) -> list[dict[str, object]]:
    scene = replay(attempt)
    return [
        line.model_dump(include={"speaker", "text", "fallback"})
        | ({"reading": scene.reading(line).model_dump()} if line.by_learner else {})
        for line in scene.lines
    ]
