import pytest

from tutor_core.llm.local import LocalModel
from tutor_core.llm.routes import plan_routes
from tutor_core.settings import load_settings

OWN = '[models.own]\nmodel = "m"\nbase_url = "http://127.0.0.1:9/v1"\n'


@pytest.mark.parametrize(
    ("settings", "toml", "actor", "fallback", "reads"),
    [
        ({"MODEL": "local"}, "", "small", None, False),
        ({"MODEL": "local", "TIER": "capable"}, "", "capable", None, True),
        ({"MODEL": "local"}, 'roles.actor.stages = ["improvise"]', "capable", None, False),
        ({"MODEL": "m"}, 'roles.actor.fallback = "local"', "capable", "small", True),
        ({"MODEL": "m", "TIER": "small"}, "", "small", None, False),
        (
            {"MODEL": "m", "LOCAL_TIER": "capable"},
            'roles.actor.fallback = "local"',
            "capable",
            "capable",
            True,
        ),
        ({"MODEL": "m"}, 'roles.actor = {stages = [], fallback = "n"}', "small", "small", False),
        (
            {"MODEL": "m"},
            'roles.actor = {stages = ["improvise"], fallback = "local"}',
            "capable",
            "small",
            True,
        ),
        ({"MODEL": "own", "TIER": "small"}, OWN, "small", None, False),
        ({"MODEL": "own"}, f'{OWN}tier = "small"', "small", None, False),
    ],
)
def test_each_model_has_its_tier(home, monkeypatch, settings, toml, actor, fallback, reads):
    for name, value in settings.items():
        monkeypatch.setenv(f"REHEARSE_{name}", value)
    (home / "rehearse.toml").write_text(toml)
    routes = plan_routes(load_settings(), LocalModel("unused"))
    route = routes["actor"]
    assert (route.model.tier, route.fallback and route.fallback.tier) == (actor, fallback)
    assert (routes["reader"].model is not None) == reads
