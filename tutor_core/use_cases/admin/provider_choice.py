"""Use cases for choosing a model's provider while the studio runs."""

from dataclasses import replace

from pydantic import SecretStr

from tutor_core.errors import RehearseError, explained
from tutor_core.llm import provider
from tutor_core.llm.prompt import Prompt
from tutor_core.llm.provider import Provider
from tutor_core.llm.routes import Route, plan_routes
from tutor_core.settings import Role
from tutor_core.use_cases.permissions import require
from tutor_core.use_cases.workspace import Workspace


def may_choose(workspace: Workspace) -> bool:
    """Any visitor can be a demo's admin, and must not send its server to an address of their own."""
    return workspace.viewer.is_admin and workspace.settings.mode != "demo"


def chosen(workspace: Workspace) -> tuple[str, str] | None:
    """The model and the host that were chosen. The key is never given back."""
    require(may_choose(workspace))
    found = provider.saved(workspace.settings)
    return (found.model, found.address.host or "") if found else None


def choose(workspace: Workspace, address: str, model: str, key: str) -> None:
    """Asks the model for a word and, only if it answers, saves the choice and puts it to use."""
    require(may_choose(workspace))
    if not (address.strip() and model.strip()):
        raise RehearseError("Fill in the address and the model's name.")
    with explained():
        fields = {"address": address.strip(), "model": model.strip(), "key": SecretStr(key.strip())}
        wanted = Provider.model_validate(fields | {"replaces": workspace.settings.model})
    routes = plan_routes(workspace.settings, workspace.local, wanted)
    role = next((role for role, route in routes.items() if route.model and not route.entry.model), None)
    if role is None:
        raise RehearseError("rehearse.toml names a model for every role, so this one would not be used.")
    gateway = replace(workspace.gateway, routes=routes)
    try:
        gateway.using(role, gateway.require(role)).ask(
            role, Prompt(system="Be brief.", ask="Say hello.", max_tokens=8)
        )
    except RehearseError as error:
        raise RehearseError(f"Nothing was changed. {error.in_full}") from None
    provider.save(workspace.settings, wanted)
    _switch(workspace, routes)


def forget(workspace: Workspace) -> None:
    """Deletes the key, and goes back to the model of the settings."""
    require(may_choose(workspace))
    provider.forget(workspace.settings)
    _switch(workspace, plan_routes(workspace.settings, workspace.local))


def _switch(workspace: Workspace, routes: dict[Role, Route]) -> None:
    workspace.routes.update(routes)  # In place, since every visitor's view of the workspace shares it.
    if not workspace.uses_local_model:
        workspace.local.close()
    workspace.prepare()
