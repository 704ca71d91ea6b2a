"""The `rehearse` command. Each command calls the same use cases as the pages."""

import sys
from importlib import import_module
from io import TextIOWrapper
from pathlib import Path

import click

from tutor_core.errors import RehearseError

# Imported on demand, so that starting the studio does not wait for what the other commands need.
_MODULES = {
    "play": "play",
    "check": "assess",
    "assess": "assess",
    "draft": "scenarios",
    "scenarios": "scenarios",
    "course": "courses",
    "class": "classes",
    "learner": "people",
    "account": "people",
    "transcribe": "speech",
    "pronounce": "speech",
    "backup": "backup",
    "restore": "backup",
    "bench": "bench",
    "eval": "evaluate",
    "doctor": "doctor",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return ["serve", *_MODULES]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return super().get_command(ctx, cmd_name)
        commands = vars(import_module(f"studio.cli.{_MODULES[cmd_name]}")).values()
        return next(
            found for found in commands if isinstance(found, click.Command) and found.name == cmd_name
        )

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except RehearseError as error:
            raise click.ClickException(error.in_full) from None


@click.group(cls=_Commands, invoke_without_command=True)
@click.version_option(package_name="rehearse-studio")
@click.pass_context
def main(context: click.Context) -> None:
    """English role-play practice. With no command, it opens the studio."""
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # A terminal may have no way to show Chinese.
    folders = (Path.home(), Path.cwd())
    if any((folder / ".streamlit/secrets.toml").exists() for folder in folders):
        import streamlit  # Only then, since it takes half a second.

        streamlit.secrets.load_if_toml_exists()  # It puts them in the environment, as it does for the pages.
    if context.invoked_subcommand is None:
        context.invoke(serve)


@main.command()
@click.option("--port", type=click.IntRange(1, 65535), help="Default: 8501, or the next free one.")
@click.option("--host", help="The address to listen on, such as 0.0.0.0. Not for solo mode.")
@click.option("--no-browser", is_flag=True, help="Do not open a browser.")
def serve(port: int | None, host: str | None, no_browser: bool) -> None:
    """Open the studio on 127.0.0.1."""
    from streamlit.web import cli

    from studio.parts import server, solo_access
    from tutor_core.settings import load_settings

    settings = load_settings()
    if host and settings.mode == "solo" and (refusal := solo_access.refusal(host, {})):
        raise RehearseError(refusal)
    server.shared()  # Stored work goes on before anyone opens a page, and a wrong setting is told here.
    flags = [f"--server.port={port}"] if port else []
    # Without an address to print, Streamlit asks an outside host for this machine's.
    flags += [f"--server.address={host}", "--browser.serverAddress=localhost"] if host else []
    flags += ["--server.headless=true"] if no_browser else []
    sys.exit(cli.main(["run", str(Path(__file__).parent.parent / "app.py"), *flags], prog_name="streamlit"))
