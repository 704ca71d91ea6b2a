"""Which model serves each role, with what settings."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import get_args

from pydantic import SecretStr

from tutor_core.errors import RehearseError
from tutor_core.llm.endpoint import Endpoint, is_loopback
from tutor_core.llm.local import LocalModel
from tutor_core.llm.presets import LOCAL_PRESET, PRESETS, preset_for
from tutor_core.llm.slots import Slots
from tutor_core.settings import LOCAL, NO_MODEL, ModelEntry, Role, RoleEntry, Settings, Stage, secret

ROLES: tuple[Role, ...] = get_args(Role)
STAGES: dict[Role, Stage] = {
    "actor": "improvise",
    "coach": "style",
    "assessor": "examiner",
    "drafter": "full_draft",
}
_TEMPERATURE: dict[Role, float] = {"actor": 0.4, "coach": 0.0, "assessor": 0.0, "drafter": 0.5, "reader": 0.0}
_DEADLINE: dict[Role, float] = {"actor": 20, "coach": 30, "assessor": 90, "drafter": 90, "reader": 10}
_LOCAL_PATIENCE = 4


@dataclass(frozen=True)
class Model:
    endpoint: Endpoint
    local: bool
    host: str | None
    """Where prompts go, or None if they stay on this machine."""
    slots: Slots | None = None
    prices: tuple[float, float] = (0, 0)
    """For a million tokens read, and a million written."""

    @property
    def name(self) -> str:
        return self.endpoint.model


@dataclass(frozen=True)
class Route:
    """The models and settings for one role."""

    role: Role
    entry: RoleEntry
    model: Model | None
    fallback: Model | None = None
    panel: tuple[Model, ...] = ()
    named: Mapping[str, Model] = field(default_factory=dict)
    """For the actor, the models that a character can ask for."""
    light: Model | None = None

    @property
    def models(self) -> list[Model]:
        """Every model that this role may call."""
        return [
            model
            for model in (self.model, self.fallback, self.light, *self.panel, *self.named.values())
            if model
        ]

    def has_stage(self, stage: Stage) -> bool:
        """Whether this optional stage is on.

        Stages need a strong model, so the local one runs them only when told to.
        """
        if self.entry.stages is not None:
            return self.model is not None and stage in self.entry.stages
        return self.model is not None and (bool(self.panel) or not self.model.local)

    def deadline(self, model: Model) -> float:
        return self.entry.deadline or _DEADLINE[self.role] * (_LOCAL_PATIENCE if model.local else 1)

    def sampling(self, model: Model) -> dict[str, float]:
        defaults = {"temperature": _TEMPERATURE[self.role]} if model.endpoint.preset.takes_temperature else {}
        return defaults | self.entry.model_dump(include={"temperature", "top_p"}, exclude_none=True)


def plan_routes(settings: Settings, local: LocalModel) -> dict[Role, Route]:
    """Chooses the models for every role, from the settings and rehearse.toml."""
    file = settings.models_file()
    # Roles that name the same model share its endpoint, and so its queue.
    known = {
        NO_MODEL: None,
        LOCAL: Model(Endpoint(local.name, local.url, local.key, LOCAL_PRESET, ""), True, None, Slots()),
    }
    for name, entry in file.models.items():
        key = secret(entry.api_key_env) if entry.api_key_env else None
        known[name] = _remote(entry, key, entry.api_key_env or "api_key_env")

    def named(name: str) -> Model | None:
        if name not in known:
            shared = settings.model_dump(include={"base_url", "preset", "input_price", "output_price"})
            known[name] = _remote(ModelEntry(model=name, **shared), settings.api_key, "OPENAI_API_KEY")
        return known[name]

    routes: dict[Role, Route] = {}
    for role in ROLES:
        chosen = file.roles.get(role, RoleEntry())
        panel = tuple(model for name in chosen.panel if (model := named(name)))
        second = named(chosen.fallback or NO_MODEL)
        if role == "reader":
            first = _unless_local(named(chosen.model) if chosen.model else _default_reader(routes["actor"]))
            second = _unless_local(second)
        else:
            first = named(chosen.model or settings.model)
        cast = {name: model for name in file.models if role == "actor" and (model := known[name])}
        routes[role] = Route(role, chosen, first, second, panel, cast, named(settings.light_model))
    unpriced = [one.name for one in known.values() if one and one.host and not any(one.prices)]
    if settings.daily_cost and unpriced:
        raise RehearseError(
            f"REHEARSE_DAILY_COST needs the prices of {unpriced[0]}. Set REHEARSE_INPUT_PRICE and "
            "REHEARSE_OUTPUT_PRICE, or input_price and output_price in rehearse.toml."
        )
    return routes


def _remote(entry: ModelEntry, key: SecretStr | None, key_name: str) -> Model:
    url = entry.base_url
    endpoint = Endpoint(
        entry.model, lambda: str(url), key, PRESETS[entry.preset or preset_for(url)], key_name
    )
    host = None if is_loopback(url.host or "") else url.host
    return Model(endpoint, local=False, host=host, prices=(entry.input_price, entry.output_price))


def _default_reader(actor: Route) -> Model | None:
    """The actor's model if it is strong enough to improvise. It gets the learner's lines anyway."""
    return actor.model if actor.has_stage("improvise") else None


def _unless_local(model: Model | None) -> Model | None:
    """The model, or None if it is the local one: the built-in reader does better than that."""
    return None if model and model.local else model
