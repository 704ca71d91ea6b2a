"""`learner` and `account`."""

import click

from studio.cli.terminal import emit, json_option, opened, say, say_file, tell
from tutor_core.errors import RehearseError
from tutor_core.language.skills import catalogue
from tutor_core.language.words import counted
from tutor_core.learner.can_do import Earned
from tutor_core.scenario.files import as_json as pretty
from tutor_core.use_cases import achievements, learners
from tutor_core.use_cases.classes import privacy, rosters, sign_in


@click.group()
def learner() -> None:
    """Show, export and erase a learner. Where two share a NAME, give the id."""


@learner.command("list")
@json_option
def list_learners(as_json: bool) -> None:
    """Show every learner."""
    with opened() as workspace:
        classes = {one.id: one.name for one in rosters.classes(workspace, archived_too=True)}
        for one in learners.everyone(workspace):
            where = classes.get(one.class_id or "")
            if as_json:
                emit({"id": one.id, "name": one.name, "class": where})
            else:
                say(f"{one.id:16}  {one.name}" + (f" ({where})" if where else ""))


@learner.command()
@click.argument("name")
@json_option
def show(name: str, as_json: bool) -> None:
    """Print a learner's profile."""
    with opened() as workspace:
        profile = learners.profile(workspace, learners.named(workspace, name))
        misspelt, can_do = (
            learners.misspelt(workspace, profile),
            achievements.of(workspace, profile).statements,
        )
    if as_json:
        emit(
            profile.learner.model_dump(include={"id", "name", "stated_level", "first_language"})
            | profile.model_dump(include={"level", "weak_points", "last_lesson"})
            | {"cefr": profile.band, "attempts": len(profile.results), "misspelt": misspelt}
            | {"can_do": [_statement(one) for one in can_do]}
            | {
                "scenarios": {
                    scenario: {
                        "count": played.count,
                        "goals_met": played.best.goals_met,
                        "score": played.best.score,
                    }
                    for scenario, played in profile.scenarios.items()
                }
            }
        )
        return
    played = counted(len(profile.results), "conversation")
    say(f"{profile.learner.name}: {profile.band or 'not rated yet'}, after {played}.")
    for one in can_do:
        say(f"    {one.text}")
    for point in profile.weak_points:
        say(f"    {catalogue()[point.skill].name}: wrong {point.errors} of {point.chances} times")
    if misspelt:
        say(f"Words to spell: {', '.join(misspelt.values())}")
    if profile.last_lesson:
        say(f"Last time: {profile.last_lesson}")


def _statement(earned: Earned) -> dict[str, object]:
    return {
        "text": earned.text,
        "at": earned.at.isoformat(),
        "scenario": earned.result and earned.result.scenario,
        "line": earned.line,
        "granted": not earned.result,
    }


@learner.command()
@click.argument("name")
@json_option
def export(name: str, as_json: bool) -> None:
    """Print every record about a learner."""
    with opened() as workspace:
        everything = privacy.export(workspace, learners.named(workspace, name))
    if as_json:
        emit(everything)
    else:
        say_file(pretty(everything))


@learner.command()
@click.argument("name")
@click.option("--yes", is_flag=True, help="Confirm it.")
@json_option
def erase(name: str, yes: bool, as_json: bool) -> None:
    """Remove everything about a learner."""
    with opened() as workspace:
        found = learners.named(workspace, name)
        if not yes:
            raise RehearseError(f"This erases all of {found.name}'s data for good. Add --yes to go on.")
        privacy.erase(workspace, found)
    tell(as_json, {"erased": found.id}, "Erased.")


@learner.command()
@click.option(
    "--days", type=click.IntRange(1, 36500), help="Also for solo learners. Default: each one's period."
)
@click.option("--sample", is_flag=True, help="Apply --days to the sample class too.")
@json_option
def expire(days: int | None, sample: bool, as_json: bool) -> None:
    """Delete old transcripts, traces and quotations. A running studio does this every hour."""
    if sample and not days:
        raise RehearseError("The sample class has no period of its own. Add --days.")
    with opened() as workspace:
        count = privacy.expire(workspace, days, sample)
    tell(as_json, {"expired": count}, f"{counted(count, 'conversation')} expired.")


@click.group()
def account() -> None:
    """Get back into a school."""


@account.command("password")
@click.argument("name")
@click.password_option()
def set_password(name: str, password: str) -> None:
    """Set a teacher's or an admin's password."""
    with opened() as workspace:
        sign_in.reset_password(workspace, name, password)
    say("The password is set.")
