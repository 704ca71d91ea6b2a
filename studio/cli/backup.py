"""`backup` and `restore`."""

from pathlib import Path

import click

from studio.cli.terminal import FILE, emit, json_option, note, opened, say
from tutor_core.errors import RehearseError
from tutor_core.language.words import counted
from tutor_core.settings import load_settings
from tutor_core.use_cases.admin import backup, migrations
from tutor_core.use_cases.workspace import Workspace


@click.command("backup")
@click.argument("path", metavar="FILE", type=click.Path(dir_okay=False, path_type=Path))
@json_option
def save(path: Path, as_json: bool) -> None:
    """Save all records, scenarios, drafts and cases in one zip. It holds no keys."""
    with opened() as workspace:
        contents = backup.save(workspace, path)
    if contents.damaged:
        note(f"{counted(contents.damaged, 'record')} could not be read. Look under damaged/ in the zip.")
    if as_json:
        emit({"file": str(path), **contents.model_dump(mode="json")})
    else:
        say(f"Saved {_listed(contents)} in {path}.")


@click.command()
@click.argument("path", metavar="FILE", type=FILE)
@click.option("--yes", is_flag=True, help="Confirm it.")
@json_option
def restore(path: Path, yes: bool, as_json: bool) -> None:
    """Replace everything with what a backup holds. Stop the studio first."""
    if not yes:
        raise RehearseError(
            f"This replaces all records, scenarios and drafts with those in {path}. Add --yes to go on."
        )
    with Workspace(load_settings()) as workspace:  # What is there may be too new to open in the usual way.
        done = migrations.restore(workspace, path)
    for problem in done.left_out:
        note(f"Left in the zip: {problem}")
    if as_json:
        emit(done.contents.model_dump(mode="json") | done.model_dump(mode="json", exclude={"contents"}))
        return
    say(f"Restored {_listed(done.contents)}, as of {done.contents.made:%Y-%m-%d %H:%M} UTC.")
    say("Anyone who was erased after that is back, and must be erased again.")
    say(f"What was there before is in {done.before}. Delete it once you are sure of the restore.")


def _listed(contents: backup.Contents) -> str:
    return (
        f"{counted(contents.records, 'record')}, {counted(contents.scenarios, 'scenario')}, "
        f"{counted(contents.drafts, 'draft')} and {counted(contents.cases, 'case')}"
    )
