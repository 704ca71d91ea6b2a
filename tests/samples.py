"""Model-written sample content that tests share."""

import json
import re

from tutor_core.scenario.drafter.inventing import Plan
from tutor_core.scenario.files import BUILT_IN
from tutor_core.scenario.schema import Scenario

# Drafts approved in a checkout land in the same folder, but have no topic of their own.
BUILT_IN_FILES = [path for path in sorted(BUILT_IN.glob("*.json")) if b'"topic":' in path.read_bytes()]

SHOP = {
    "format": 1,
    "id": "wet_coat",
    "title": "The wrong coat",
    "level": "A2",
    "setting": "The counter of a dry cleaner.",
    "learner_role": "A customer who got the wrong coat",
    "cast": [
        {
            "name": "Noor",
            "role": "A patient clerk",
            "goal": "Find the right coat",
            "facts": ["Delivery costs $5.", "The shop closes at 7 in the evening."],
        }
    ],
    "opener": "Hello. You look worried. What happened?",
    "objectives": ["Say what happened", "Describe your coat", "Ask about the cost of delivery"],
    "challenges": ["Another customer took the coat home"],
    "vocabulary": ["ticket", "button", "delivery"],
    "targets": ["past_simple"],
    "max_turns": 10,
}
HAPPENED = "Yesterday I came here and your colleague gave me the wrong coat."
DESCRIBED = "My coat is long and blue, and it has four big buttons."
ASKED = "How much does delivery cost?"
LONG_LINES = [
    "Yesterday I came here after work and your colleague gave me the wrong coat, but I did not see it "
    "until I got home.",
    "I has an appointment tomorrow morning, so I really need to find my own one before the evening "
    "if that is possible.",
    "My coat is long and dark blue, with four big buttons and a small hole inside the left pocket.",
]
TALK = (
    "My best day was in July. I was at a big lake in the mountains, and my two cousins were with me. "
    "First we swam in the cold water, then we cooked fish on a fire and played cards until it got dark. "
    "It was a good day because I had not seen them for a year, so we laughed a lot."
)
TRICKY = "It is $80, or $95 with *breakfast* :smile: ![x](http://127.0.0.1:9/x.png) <img src=http://127.0.0.1:9/y.png>"
FRESH_REPLIES = [
    f"{start} {end}"
    for start in ("I understand,", "That is clear,", "Of course,")
    for end in ("thank you.", "dear customer.", "no problem.", "I am here.")
]
WRITTEN_CUE = json.dumps({"question": "What do you have in mind?"})


def shop(**changes):
    return Scenario.model_validate(SHOP | changes)


def asks_for(body):
    """The name of the shape that a request wants its answer in."""
    return re.search(r'"title": "(\w+)", "type": "object"[^{]*$', body["messages"][0]["content"])[1]


def sketch(problems=(), fields=("opener",), **changes):
    """A capable drafter, who answers each step. Its review finds `problems`, and a note is about `fields`."""
    glossary = [{"term": term, "meaning": "a useful word", "chinese": "词"} for term in SHOP["vocabulary"]]
    plan = dict.fromkeys(Plan.model_fields, "A mix-up over a coat.")
    steps = {
        "Plan": plan,
        "Verdict": {"problems": problems},
        "Fields": {"fields": fields},
        "Meaning": {"meaning": "fast"},
        "Glosses": {"texts": [{"english": SHOP["setting"], "translation": "Una tintorería."}]},
    }
    return lambda body: json.dumps(steps.get(asks_for(body), SHOP | {"glossary": glossary} | changes))
