"""What is set up, what leaves the machine, and what is missing."""

from collections.abc import Callable
from functools import partial

from tutor_core.assessment.report import Report
from tutor_core.downloads import is_downloaded
from tutor_core.errors import RehearseError
from tutor_core.language import embeddings
from tutor_core.language.encoder import network
from tutor_core.llm import model_files
from tutor_core.llm.prompt import Prompt
from tutor_core.llm.routes import Model
from tutor_core.practice.events import Attempt
from tutor_core.records import Frozen
from tutor_core.settings import Role
from tutor_core.storage.files import write_atomically
from tutor_core.translation import N_
from tutor_core.use_cases import learners
from tutor_core.use_cases.conversations import voice
from tutor_core.use_cases.permissions import require_admin
from tutor_core.use_cases.workspace import Workspace

_ROOM = 5_000_000
"""In bytes. A disk that cannot take this much will not last a lesson."""
_JOBS: dict[Role, tuple[str, str]] = {
    "actor": ("Plays the other person.", "the scenario and the conversation"),
    "reader": (
        "Says what each line means.",
        "the learner's lines, with the scene's goals, facts and actions",
    ),
    "coach": ("Checks lines and gives help.", "the learner's lines, each with the line before it"),
    "assessor": ("Gives a second opinion.", "the finished conversation and any rated examples"),
    "drafter": (
        "Writes new scenarios.",
        "a brief and its source, and learners' errors and interests, without names",
    ),
}


class RoleSummary(Frozen):
    name: str
    job: str
    models: str
    sends: str


class Check(Frozen):
    name: str
    ok: bool
    detail: str


def roles(workspace: Workspace) -> list[RoleSummary]:
    """For each model role: its job, the models that serve it, and what it sends off this machine."""
    summaries = []
    for role, route in workspace.gateway.routes.items():
        job, content = _JOBS[role]
        models = ", ".join(_named(model) for model in route.panel or [route.model] if model) or "No model"
        models += f", then {_named(route.fallback)}" if route.fallback else ""
        if role == "reader" and not route.model:
            models = "The built-in reader"
        hosts = ", ".join(sorted({model.host for model in route.models if model.host}))
        if role == "assessor" and not workspace.gateway.is_capable(role):
            models, hosts = "Off", ""
        sends = f"Sends {content} to {hosts}." if hosts else "Nothing leaves this computer."
        summaries.append(RoleSummary(name=role, job=job, models=models, sends=sends))
    return summaries


def what_leaves(workspace: Workspace) -> str:
    """A paragraph for learners and teachers on what is sent off this machine, and where to."""
    hosts = sorted(
        {model.host for route in workspace.gateway.routes.values() for model in route.models if model.host}
    )
    hearing, speaking = voice.status(workspace)
    if hosts:
        said = [
            N_(
                "Text goes to {host}, without learners' names, phone numbers or e-mail addresses.",
                host=", ".join(hosts),
            )
        ]
    else:
        said = (
            [] if speaking.sends else [N_("Nothing that you write leaves the computer that runs Rehearse.")]
        )
    said.append(speaking.sends)
    if workspace.settings.alert_webhook or workspace.settings.alert_smtp:
        said.append(
            N_("If a message may mean that someone is in danger, the school is told, without its words.")
        )
    if hearing.works:
        said.append(hearing.sends or N_("Recordings are turned into text here."))
        said.append(N_("Rehearse keeps no recording, unless the page says that your teacher will hear it."))
    said.append(
        N_("Levels and scores are worked out here. Model files are downloaded once from huggingface.co.")
    )
    return " ".join(filter(None, said))


def connections(workspace: Workspace) -> list[Check]:
    """Asks each model for a word. It starts no download."""
    require_admin(workspace)
    routes = workspace.gateway.routes
    uses = [(role, model) for role, route in routes.items() for model in route.models]
    uses.sort(key=lambda use: routes[use[0]].deadline(use[1]))  # Each is asked in its most patient role.
    in_use = {id(model.endpoint): (role, model) for role, model in uses}
    checks = [_check(model.name, partial(_ask, workspace, role, model)) for role, model in in_use.values()]
    return checks or [Check(name="Chat model", ok=True, detail="None is set, so chat and drafting are off.")]


def everything(workspace: Workspace) -> list[Check]:
    """Runs every check: the data, the library, the downloads, the models and voice."""
    problems = workspace.library.problems()
    return [
        _check("Data", partial(_read_data, workspace)),
        _check(
            "Library",
            lambda: (
                f"{len(workspace.library.approved())} scenarios, {len(workspace.library.drafts())} drafts."
            ),
        ),
        *(Check(name="Scenario file", ok=False, detail=problem) for problem in problems),
        *(
            Check(name="Damaged file", ok=False, detail=f"Set aside as {path}")
            for path in workspace.store.damaged()
        ),
        _download("Sentence matcher", embeddings.REPO, embeddings.WEIGHTS, "23 MB"),
        _download("Built-in reader", network.REPO, network.WEIGHTS, "0.4 GB"),
        *(
            Check(name=role.name.capitalize(), ok=True, detail=f"{role.models}. {role.sends}")
            for role in roles(workspace)
        ),
        *connections(workspace),
        *(
            Check(
                name=part.name,
                ok=not part.wrong,
                detail=f"{part.detail} {part.sends or 'Nothing leaves this computer.'}"
                if part.works
                else part.detail,
            )
            for part in voice.try_out(workspace)
        ),
    ]


def damaged_records(workspace: Workspace) -> list[str]:
    """Where to find each record that could not be read and was set aside."""
    require_admin(workspace)
    return workspace.store.damaged()


def setup_problems(workspace: Workspace) -> list[str]:
    """What providers last said is wrong with a key, a model's name or an account, in their own words."""
    require_admin(workspace)
    if workspace.settings.mode == "demo":  # Any visitor can be its admin.
        return []
    errors = (model.endpoint.setup_error for route in workspace.routes.values() for model in route.models)
    return [*dict.fromkeys(error.in_full for error in errors if error)]


def _ask(workspace: Workspace, role: Role, model: Model) -> str:
    if model.local and not model_files.on_disk(model.name):
        return "Not downloaded yet. That happens once, when the studio or a command first needs it."
    workspace.gateway.using(role, model).ask(role, Prompt(system="Be brief.", ask="Say hello.", max_tokens=8))
    return "It answers."


def _read_data(workspace: Workspace) -> str:
    with workspace.store.exclusive("checkup"):
        everyone, attempts = learners.everyone(workspace), workspace.store.find(Attempt)
    write_atomically(probe := workspace.settings.home / "data" / ".checkup", bytes(_ROOM))
    probe.unlink()
    reports = len(workspace.store.find(Report))
    place = "PostgreSQL" if workspace.settings.database_url else workspace.settings.home
    return f"{len(everyone)} learners, {len(attempts)} attempts and {reports} reports in {place}."


def _check(name: str, run: Callable[[], str]) -> Check:
    try:
        return Check(name=name, ok=True, detail=run())
    except RehearseError as error:
        return Check(name=name, ok=False, detail=error.in_full)


def _download(name: str, repo: str, file: str, size: str) -> Check:
    detail = "Downloaded." if is_downloaded(repo, file) else f"Downloads on first use ({size})."
    return Check(name=name, ok=True, detail=detail)


def _named(model: Model) -> str:
    return f"{model.name} ({model.tier})"
