"""`doctor`."""

import click

from studio.cli.terminal import json_option, opened, tell
from tutor_core.use_cases.admin import doctor


@click.command("doctor")
@json_option
def check_setup(as_json: bool) -> None:
    """Say what is set up and what is missing."""
    with opened() as workspace:
        checks = doctor.everything(workspace)
    for check in checks:
        tell(as_json, check.model_dump(), f"{'ok ' if check.ok else 'FIX'}  {check.name}: {check.detail}")
    if failed := [check for check in checks if not check.ok]:
        raise click.ClickException(f"{failed[0].name}: {failed[0].detail}")
