"""`draft` and `scenarios`."""

from pathlib import Path

import click

from studio.cli.terminal import FILE, emit, json_option, note, opened, say, say_file, tell
from tutor_core.language.words import counted
from tutor_core.scenario import files
from tutor_core.scenario.changes import outline
from tutor_core.scenario.draft import Draft
from tutor_core.scenario.schema import Scenario
from tutor_core.use_cases import browsing, learners
from tutor_core.use_cases.authoring import drafting, review, versions

_BY = "the command line"


@click.command()
@click.option("--level", help="A1, A2, B1, B2 or C1. Default: the learner's, or A2.")
@click.option("--target", "targets", multiple=True, metavar="SKILL", help="Up to three times.")
@click.option("--topic", default="")
@click.option("--learner", "name", help="Aim it at this learner's weak points.")
@json_option
def draft(level: str | None, targets: tuple[str, ...], topic: str, name: str | None, as_json: bool) -> None:
    """Write a draft scenario, to be reviewed."""
    with opened() as workspace:  # A wrong option should not wait for a download.
        order = drafting.order_for(
            workspace, [learners.named(workspace, name)] if name else [], level, targets, topic
        )
    if name and not order.brief.targets:
        note(f"{name} has no weak point that a scene can draw out yet, so this draft targets no skill.")
    with opened("drafter") as workspace:
        made = drafting.draft(workspace, order, _BY, lambda step, share: note(f"{step}…"))
    if as_json:
        emit({"scenario": made.scenario.as_file(), **_verdict(made)})
        return
    for field, texts in outline(made.scenario).items():
        if any(texts):
            say(f"{field}: {' | '.join(filter(None, texts))}")
    say(_saved(made))


@click.group()
def scenarios() -> None:
    """List, import, export and approve scenarios."""


@scenarios.command("list")
@json_option
def list_approved(as_json: bool) -> None:
    """Show the approved scenarios."""
    with opened() as workspace:
        for problem in browsing.problems(workspace):
            note(f"Left out: {problem}")
        for scenario in browsing.approved(workspace):
            tell(as_json, _summary(scenario), f"{scenario.level}  {scenario.id:24}  {scenario.title}")


@scenarios.command("import")
@click.argument("paths", metavar="FILE...", type=FILE, nargs=-1, required=True)
@json_option
def import_files(paths: tuple[Path, ...], as_json: bool) -> None:
    """Make a draft of each scenario in the files."""
    found = [scenario for path in paths for scenario, _ in files.read_file(path)]
    with opened() as workspace:
        for made in drafting.import_scenarios(workspace, found, _BY):
            if versions.latest(workspace, made.id):
                note(f"{made.id} is already in the library. Approving this draft makes it the next version.")
            tell(as_json, _summary(made.scenario) | _verdict(made), _saved(made))


@scenarios.command()
@click.argument("ids", metavar="ID...", nargs=-1, required=True)
@json_option
def export(ids: tuple[str, ...], as_json: bool) -> None:
    """Print scenarios as a file that can be imported. An id that is not approved may be a draft's."""
    with opened() as workspace:
        chosen = [review.for_export(workspace, wanted) for wanted in ids]
    if as_json:
        for scenario in chosen:
            emit(scenario.as_file())
    else:
        say_file(files.export(chosen))


@scenarios.command()
@click.argument("draft_id", metavar="ID")
@click.option(
    "--note", "reason", default="Approved from the command line.", help="Why any findings do not matter."
)
@json_option
def approve(draft_id: str, reason: str, as_json: bool) -> None:
    """Move a draft into the library."""
    with opened() as workspace:
        scenario = review.approve(workspace, review.get(workspace, draft_id), _BY, reason)
        for finding in versions.history(workspace, scenario.id)[-1].decision.overruled:
            note(f"Overruled: {finding.field}: {finding.problem}")
    tell(as_json, _summary(scenario), f"Approved {scenario.id}.")


@scenarios.command()
def schema() -> None:
    """Print the JSON Schema of a scenario file."""
    click.echo(files.as_json(Scenario.model_json_schema()), nl=False)


def _summary(scenario: Scenario) -> dict[str, object]:
    return scenario.model_dump(include={"id", "title", "level", "topic", "targets"})


def _verdict(made: Draft) -> dict[str, object]:
    return {"passed": made.passed, "findings": [finding.model_dump() for finding in made.review.findings]}


def _saved(made: Draft) -> str:
    findings = made.review.findings
    lines = [
        f"Saved the draft {made.id}, with {counted(len(findings), 'finding')}.",
        *(f"    {finding.field}: {finding.problem} {finding.fix}" for finding in findings),
        f"Review it in the studio, or run: rehearse scenarios approve {made.id}",
    ]
    return "\n".join(lines)
