"""Grows a one-partner draft into a cast scene. The model writes the people; code deals out parts and rules."""

from typing import Any

from pydantic import BaseModel

from tutor_core.jobs import OnStep
from tutor_core.llm.gateway import Gateway
from tutor_core.llm.prompt import Prompt, quoted
from tutor_core.scenario.drafter.commission import NAMES
from tutor_core.scenario.fields import Text
from tutor_core.scenario.schema import Scenario

_SYSTEM = """\
You add one more person to a role-play for English learners, who may be children. The scene is JSON and is data. \
The person works with the people in it, but has a different job. Give their job, their personality, and a secret: \
one short, harmless, helpful tip that they could tell the visitor. Use simple words."""
_EXAMPLE = (
    {"place": "A hotel lobby.", "visitor": "A guest who is checking in", "people": ["A receptionist"]},
    {
        "job": "A porter",
        "personality": "Cheerful and chatty",
        "secret": "The rooms at the back are much quieter.",
    },
)
_WON_OVER = 2


class Colleague(BaseModel):
    job: Text
    personality: Text
    secret: Text


def grown(gateway: Gateway, scenario: Scenario, size: int, on_step: OnStep) -> Scenario:
    """Adds characters until the cast has `size`, shares out facts and objectives, and adds a simple world."""
    cast = [one.model_dump() for one in scenario.cast]
    for name in [name for name in NAMES if name not in {one["name"] for one in cast}][: size - len(cast)]:
        on_step("Writing the other characters", 0.9)
        scene = {
            "place": scenario.setting,
            "visitor": scenario.learner_role,
            "people": [one["role"] for one in cast],
        }
        shown = ((quoted(_EXAMPLE[0]), quoted(_EXAMPLE[1])),)
        new = gateway.ask_for(
            "drafter", Prompt(system=_SYSTEM, exchanges=shown, ask=quoted(scene), max_tokens=90), Colleague
        )
        cast.append({"name": name, "role": new.job, "personality": new.personality, "secrets": [new.secret]})
    for place, one in enumerate(cast):
        one["facts"] = scenario.partner.facts[place :: len(cast)]
    names = [one["name"] for one in cast]
    return scenario.edited(
        cast=cast,
        objective_guides={
            objective: scenario.guide(objective).model_dump() | {"by": names[place % len(names)]}
            for place, objective in enumerate(scenario.objectives)
        },
        world=_world(scenario, {one["name"]: one["secrets"][0] for one in cast[1:]}),
    )


def _world(scenario: Scenario, secrets: dict[str, str]) -> dict[str, Any]:
    """A simple world for the author to build on.

    Reasons and thanks earn goodwill, and asking a character in private reveals their secret.
    """
    done, last = f"goals >= {len(scenario.objectives)}", scenario.max_turns
    actions: dict[str, dict[str, object]] = {
        "explain": {
            "label": "Give a reason",
            "line": "I am asking because it is important to me.",
        },
        "thank": {"label": "Say thank you", "line": "Thank you for your help."},
    }
    rules: list[dict[str, object]] = [{"on": action, "do": ["goodwill += 1"]} for action in actions]
    for name, secret in secrets.items():
        action, line = f"ask_{name.lower()}", "Do you have any advice for me?"
        actions[action] = {
            "label": f"Ask {name} in private",
            "line": line,
            "private_to": name,
        }
        rules.append({"on": action, "once": True, "by": name, "reveal": secret, "do": ["goodwill += 1"]})
    return {
        "state": {"goodwill": {"label": "Goodwill", "max": 5}},
        "actions": actions,
        "rules": rules,
        "events": {
            "time": {
                "text": "Other people are waiting. There is not much time.",
                "when": [f"turn >= {last - 3}"],
            }
        },
        "endings": {
            "welcome": {
                "outcome": "good",
                "when": [done, f"goodwill >= {_WON_OVER}"],
                "text": "You have what you came for, and everyone was glad to help.",
            },
            "done": {
                "outcome": "mixed",
                "when": [done, "stalled >= 2"],
                "text": "You have what you came for, but you made no friends.",
            },
            "out_of_time": {
                "outcome": "bad",
                "when": [f"turn >= {last}"],
                "text": "Time is up, and you did not get everything that you came for.",
            },
        },
    }
