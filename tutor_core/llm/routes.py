"""Which model serves each role, with what settings."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import get_args

from pydantic import SecretStr

from tutor_core.errors import RehearseError
from tutor_core.llm.endpoint import Endpoint, is_loopback
from tutor_core.llm.local import LocalModel
from tutor_core.llm.presets import LOCAL_PRESET, PRESETS, preset_for
from tutor_core.llm.provider import Provider
from tutor_core.llm.slots import Slots
from tutor_core.settings import LOCAL, NO_MODEL, ModelEntry, Role, RoleEntry, Settings, Stage, Tier, secret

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
_CHOSEN = "chosen in Settings"


@dataclass(frozen=True)
class Model:
    endpoint: Endpoint
    local: bool
    tier: Tier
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

    def deadline(self, model: Model) -> float:
        return self.entry.deadline or _DEADLINE[self.role] * (_LOCAL_PATIENCE if model.local else 1)

    def sampling(self, model: Model) -> dict[str, float]:
        defaults = {"temperature": _TEMPERATURE[self.role]} if model.endpoint.preset.takes_temperature else {}
        return defaults | self.entry.model_dump(include={"temperature", "top_p"}, exclude_none=True)


def plan_routes(settings: Settings, local: LocalModel, provider: Provider | None = None) -> dict[Role, Route]:
    """Chooses the models for every role, from the settings and rehearse.toml. A provider replaces the default."""
    file = settings.models_file()
    # Roles that name the same model share its endpoint, and so its queue.
    is_local = settings.model == LOCAL
    local_tier = settings.local_tier or (settings.tier if is_local else None) or "small"
    served = Endpoint(local.name, local.url, local.key, LOCAL_PRESET, "")
    known = {NO_MODEL: None, LOCAL: Model(served, local=True, tier=local_tier, host=None, slots=Slots())}
    for name, entry in file.models.items():
        key = secret(entry.api_key_env) if entry.api_key_env else None
        if name == settings.model and settings.tier:
            entry = entry.model_copy(update={"tier": settings.tier})
        known[name] = _remote(entry, key, entry.api_key_env or "api_key_env")

    if provider:
        prices = settings.model_dump(include={"input_price", "output_price"})
        entry = ModelEntry(model=provider.model, base_url=provider.address, **prices)
        known[_CHOSEN] = _remote(entry, provider.key or None, "the key in Settings")
        settings = settings.model_copy(update={"model": _CHOSEN})

    def named(name: str) -> Model | None:
        if name not in known:
            shared = settings.model_dump(include={"base_url", "preset", "input_price", "output_price"})
            tier = (settings.tier if name == settings.model else None) or "capable"
            entry = ModelEntry(model=name, tier=tier, **shared)
            known[name] = _remote(entry, settings.api_key, "OPENAI_API_KEY")
        return known[name]

    routes: dict[Role, Route] = {}
    for role in ROLES:
        chosen = file.roles.get(role, RoleEntry())
        panel = tuple(model for name in chosen.panel if (model := named(name)))
        second = named(chosen.fallback or NO_MODEL)
        first, light = named(chosen.model or settings.model), named(settings.light_model)
        if role == "reader":
            actor = named(routes["actor"].entry.model or settings.model)
            first = first if chosen.model else actor if _capable(routes["actor"].model) else None
            first, second = _capable(first), _capable(second)  # The built-in reader beats a small model.
        elif role == "assessor":
            second = _capable(second)  # A small model's opinion is worse than none.
        cast = {name: model for name in file.models if role == "actor" and (model := known[name])}
        routes[role] = _staged(Route(role, chosen, first, second, panel, cast, light))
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
    return Model(
        endpoint, local=False, tier=entry.tier, host=host, prices=(entry.input_price, entry.output_price)
    )


def _capable(model: Model | None) -> Model | None:
    return model if model and model.tier == "capable" else None


def _staged(route: Route) -> Route:
    """The route with the tiers that its `stages` setting implies. A panel turns the examiner on.

    With its stage on, the role's own models count as capable. With it off, the stand-ins count as small too.
    """
    stages = route.entry.stages
    if not route.model or route.role not in STAGES or (stages is None and not route.panel):
        return route
    tier: Tier = "capable" if stages is None or STAGES[route.role] in stages else "small"

    def stand_in(model: Model | None) -> Model | None:
        return replace(model, tier=tier) if model and tier == "small" else model

    return replace(
        route,
        model=replace(route.model, tier=tier),
        named={name: replace(model, tier=tier) for name, model in route.named.items()},
        fallback=stand_in(route.fallback),
        light=stand_in(route.light),
    )
