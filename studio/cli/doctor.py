"""`doctor`."""

import click

from studio.cli.terminal import emit, json_option, opened, say
from tutor_core import checkup


@click.command()
@json_option
def doctor(as_json: bool) -> None:
    """Say what is set up and what is missing."""
    with opened() as workspace:
        checks = checkup.everything(workspace)
    for check in checks:
        emit(check.model_dump()) if as_json else say(
            f"{'ok ' if check.ok else 'FIX'}  {check.name}: {check.detail}"
        )
    if failed := [check for check in checks if not check.ok]:
        raise click.ClickException(f"{failed[0].name}: {failed[0].detail}")
