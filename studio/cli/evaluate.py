"""`eval`."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import click

from studio.cli.play import find_scenario
from studio.cli.terminal import emit, json_option, note, opened, say, tell
from tutor_core.evaluation import behaviour, cases, drafts
from tutor_core.evaluation.behaviour import PlainTable, Table, Talk
from tutor_core.evaluation.players import PLAYERS, Player
from tutor_core.evaluation.repertoire import Question, improvised, suite
from tutor_core.llm.failures import ModelOutage
from tutor_core.llm.gateway import Gateway
from tutor_core.llm.trace import Trace
from tutor_core.practice import help
from tutor_core.practice.events import Attempt
from tutor_core.practice.scene import replay
from tutor_core.records import TRIALS
from tutor_core.scenario import files
from tutor_core.scenario.schema import Scenario
from tutor_core.storage.files import write_atomically
from tutor_core.use_cases import browsing
from tutor_core.use_cases.workspace import Workspace


@click.command("eval")
@click.argument("wanted", metavar="[ID_OR_FILE]...", nargs=-1)
@click.option("--player", "players", multiple=True, type=click.Choice(PLAYERS), help="Default: all five.")
@click.option("--no-baseline", is_flag=True, help="Leave out the plain prompt.")
@click.option(
    "--drafts", "count", type=click.IntRange(1, len(drafts.BRIEFS)), help="Measure this many drafts instead."
)
@click.option(
    "--out", type=click.Path(dir_okay=False, path_type=Path), help="Write every talk or draft to a JSON file."
)
@click.option("--keep", metavar="ID", help="Save a trace, or a whole attempt, as a regression case.")
@json_option
def evaluate(
    wanted: tuple[str, ...],
    players: tuple[Player, ...],
    no_baseline: bool,
    count: int | None,
    out: Path | None,
    keep: str | None,
    as_json: bool,
) -> None:
    """Measure the configured model as a partner, or as a drafter."""
    if keep:
        with opened() as workspace:
            path = cases.keep(workspace, keep)
        tell(
            as_json, {"case": str(path)}, f"Saved {path}. It holds a learner's words: read it before sharing."
        )
        return
    traces: list[Trace] = []
    with opened("actor", "coach", "drafter") as workspace:
        gateway = replace(workspace.gateway, record=traces.append)
        if count:
            columns, details = _drafter(workspace, gateway, count)
        else:
            columns, details = _partner(workspace, gateway, wanted, players or PLAYERS, not no_baseline)
    valid = behaviour.mean([trace.outcome == "ok" for trace in traces if trace.structured])
    columns["rehearse"]["valid_structured_output"] = valid
    if out:
        write_atomically(out, files.as_json(details))
    if as_json:
        emit(columns)
    else:
        _print_table(columns)


Columns = dict[str, dict[str, object]]


def _partner(
    workspace: Workspace, gateway: Gateway, wanted: Sequence[str], players: Sequence[Player], baseline: bool
) -> tuple[Columns, object]:
    ready = {
        entry.scenario if isinstance(entry.scenario, str) else entry.scenario.id: entry for entry in suite()
    }
    talks: dict[str, list[Talk]] = {"rehearse": [], "plain": [], "cases": []}
    for name in wanted or ready:
        entry = ready.get(name)
        scenario = (
            entry.scenario
            if entry and isinstance(entry.scenario, Scenario)
            else find_scenario(workspace, name)
        )
        repertoire = entry.repertoire if entry else improvised(gateway, scenario)
        _try_structured(gateway, scenario)
        heard = {}
        for player in players:
            note(f"{scenario.id}: {player}")
            talk, heard[player] = behaviour.play(gateway, scenario, repertoire, player)
            talks["rehearse"].append(talk)
        if baseline:
            note(f"{scenario.id}: the plain prompt")
            talks["plain"] += [
                PlainTable(gateway, scenario).play(player, said) for player, said in heard.items()
            ]
    for name, case in ({} if wanted else cases.kept(workspace)).items():
        last = {len(case.lines): Question(text="", answer=case.answer)} if case.answer else {}
        talks["cases"].append(
            Table(gateway, case.scenario).play(name, ((t, last.get(n)) for n, t in enumerate(case.lines, 1)))
        )
    columns = {name: behaviour.figures(played).model_dump() for name, played in talks.items() if played}
    return columns, {name: [talk.model_dump() for talk in played] for name, played in talks.items()}


def _try_structured(gateway: Gateway, scenario: Scenario) -> None:
    """A scene needs no JSON, so a hint is asked for. Its trace says whether the answer was valid."""
    try:
        help.model_line(gateway, replay(Attempt.open(scenario, TRIALS)))
    except ModelOutage as outage:
        note(str(outage))


def _drafter(workspace: Workspace, gateway: Gateway, count: int) -> tuple[Columns, object]:
    outcomes = []
    for outcome in drafts.run(gateway, browsing.approved(workspace), count):
        outcomes.append(outcome)
        note(f"Draft {len(outcomes)} of {count}: {outcome.seconds} s")
    return {"rehearse": drafts.summary(outcomes).model_dump()}, [outcome.model_dump() for outcome in outcomes]


def _print_table(columns: Columns) -> None:
    say(" " * 26 + "".join(f"{name:>10}" for name in columns))
    for figure in columns["rehearse"]:
        values = (column.get(figure) for column in columns.values())
        say(
            f"{figure.replace('_', ' '):26}"
            + "".join(f"{'-' if value is None else value!s:>10}" for value in values)
        )
