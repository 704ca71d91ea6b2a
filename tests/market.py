"""A model-written scene with four characters, a part for a classmate, and a small world."""

import json

from tutor_core.scenario.schema import Scenario

SECRETS = {
    "Anna": "The roof of stall nine leaks.",
    "Ben": "The corner stall floods in spring.",
    "Cleo": "My savings end in June.",
    "Dov": "I have bought the whole street.",
}
MARKET = {
    "id": "market",
    "title": "A stall at the market",
    "level": "B1",
    "setting": "The office of a street market.",
    "learner_role": "A baker who wants a stall",
    "cast": [
        {"name": "Anna", "role": "The manager", "facts": ["The deposit is $200."]},
        {"name": "Ben", "role": "The caretaker", "facts": ["The gates open at 6."]},
        {"name": "Cleo", "role": "A florist", "objectives": ["Say what you sell"]},
        {"name": "Dov", "role": "A rival", "offstage": True},
    ],
    "opener": "Good morning. What do you sell?",
    "objectives": ["Describe your bread", "Make an offer"],
    "objective_guides": {"Make an offer": {"action": "offer", "cue": "How much can you pay?"}},
    "glossary": {"deposit": "Money that you pay first and get back later"},
    "max_turns": 12,
    "world": {
        "state": {
            "rent": {"label": "Rent offered", "unit": "$", "max": 500},
            "demand": {"start": 100, "max": 500},
            "stall": {"type": "claim", "label": "Stall", "settle": "highest"},
        },
        "actions": {
            "offer": {"label": "Make an offer", "line": "I offer ${rent}.", "words": ["$"], "sets": "rent"},
            "word": {"label": "Ask Ben", "line": "Any advice?", "words": ["advice"], "private_to": "Ben"},
            "sign": {"label": "Sign", "line": "Let's sign.", "words": ["sign"], "when": ["stall"]},
        },
        "rules": [
            {
                "on": "offer",
                "when": ["rent >= demand"],
                "do": ["claim stall with rent"],
                "by": "Anna",
                "move": "accept",
                "say": "That is enough.",
            },
            {"on": "offer", "by": "Anna", "move": "refuse", "say": "That is too little."},
            {"on": "word", "by": "Ben", "reveal": SECRETS["Ben"]},
            {"when": ["turn >= 4"], "once": True, "by": "Dov", "say": "Rents will double."},
        ],
        "events": {"fair": {"text": "A fair is coming to town.", "do": ["demand += 50"]}},
        "endings": {
            "signed": {"outcome": "good", "when": ["sign"], "text": "{stall} gets the stall."},
            "closed": {"outcome": "bad", "when": ["demand >= 500"], "text": "Nobody can pay that."},
        },
    },
    "reference": {"steps": [{"line": "I can pay $120.", "actions": ["offer"]}], "ending": "signed"},
}
MARKET["cast"] = [one | {"secrets": [SECRETS[one["name"]]]} for one in MARKET["cast"]]


def market():
    return Scenario.model_validate(MARKET)


def publish(home):
    (home / "scenarios").mkdir(exist_ok=True)
    (home / "scenarios/market.json").write_text(json.dumps(MARKET))
