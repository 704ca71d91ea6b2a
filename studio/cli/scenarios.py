"""`draft` and `scenarios`."""

from functools import cache
from pathlib import Path

import click

from studio.cli.terminal import BY, FILE, emit, json_option, note, opened, say, say_file, tell
from tutor_core.errors import RehearseError
from tutor_core.language.skills import skill_name
from tutor_core.language.words import counted
from tutor_core.scenario import files, source_file
from tutor_core.scenario.changes import outline
from tutor_core.scenario.draft import Draft
from tutor_core.scenario.schema import Scenario
from tutor_core.use_cases import browsing, learners
from tutor_core.use_cases.authoring import briefs, drafting, review, trials, versions


@click.command()
@click.option("--level", help="A1, A2, B1, B2 or C1. Default: the learner's, or A2.")
@click.option("--target", "targets", multiple=True, metavar="SKILL", help="Up to three times.")
@click.option("--topic", default="")
@click.option("--learner", "name", help="Aim it at this learner's weak points.")
@click.option(
    "--phrase", "phrases", multiple=True, help="A word or phrase that must be practised. Repeatable."
)
@click.option("--source", type=FILE, help="Material to base it on: PDF, docx or text.")
@click.option("--audience", type=click.Choice(["all", "adult"]), default="all")
@click.option("--long-turn", is_flag=True, help="A talk from a cue card, with questions after it.")
@click.option("--no-trial", is_flag=True, help="Do not have a simulated learner play it.")
@json_option
def draft(
    level: str | None,
    targets: tuple[str, ...],
    topic: str,
    name: str | None,
    phrases: tuple[str, ...],
    source: Path | None,
    audience: str,
    long_turn: bool,
    no_trial: bool,
    as_json: bool,
) -> None:
    """Write a draft scenario, to be reviewed."""
    details = {
        "phrases": phrases,
        "source": _source_text(source) if source else "",
        "audience": audience,
        "long_turn": long_turn,
    }
    with opened() as workspace:  # A wrong option should not wait for a download.
        group = [learners.named(workspace, name)] if name else []
        order = briefs.order_for(workspace, group, level, targets, topic, **details)
    if name and not order.brief.targets:
        note(f"{name} has no weak point that a scene can draw out yet, so this draft targets no skill.")
    with opened("drafter") as workspace:
        show = cache(lambda step: note(f"{step}…"))
        (made,) = drafting.draft(workspace, order, BY, lambda step, share: show(step))
        note(f"The draft {made.id} can be read now.")
        if not no_trial and trials.can_try(workspace):
            try:
                made = trials.try_out(workspace, made.id, lambda step, share: show(step))
            except RehearseError as failure:
                note(f"It has not been tried. {failure.in_full}")
    for caveat in made.review.origin.caveats:
        note(caveat)
    trial = made.review.trial
    if as_json:
        extra = {
            "caveats": made.review.origin.caveats,
            "trial": trial and trial.model_dump(exclude={"played"}),
        }
        emit({"scenario": made.scenario.as_file(), **_verdict(made), **extra})
        return
    for field, texts in outline(made.scenario).items():
        if any(texts):
            say(f"{field}: {' | '.join(filter(None, texts))}")
    if trial:
        chances = [
            f"{skill_name(skill)}: {counted(count, 'chance')}." for skill, count in trial.chances.items()
        ]
        say(
            " ".join(
                [
                    f"A simulated learner met {sum(trial.goals.values())} of {len(trial.goals)} goals.",
                    *chances,
                ]
            )
        )
    say(_saved(made))


def _source_text(path: Path) -> str:
    with path.open("rb") as file:
        return source_file.read_source(file.read(source_file.MAX_BYTES + 1), path.name)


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
        drafts = drafting.import_scenarios(workspace, found, BY)
        for skipped in sorted({one.id for one in found} - {one.id for one in drafts}):
            note(f"Skipped {skipped}: it is here already, word for word.")
        for made in drafts:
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
        replaced = versions.latest(workspace, draft_id)
        scenario = review.approve(workspace, review.get(workspace, draft_id), BY, reason)
        for finding in versions.history(workspace, scenario.id)[-1].decision.overruled:
            note(f"Overruled: {finding.field}: {finding.problem}")
    if replaced:
        note(f"It replaces “{replaced.title}”, which the Library page can bring back.")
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
