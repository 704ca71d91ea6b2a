"""A scripted capable reader, for tests of what follows from a reading."""

import json


def meaning(kind="answer", objectives=(), actions=(), **others):
    """A reply for the reader's model. An action is a name, or a name and an amount. It quotes the whole line."""

    def reply(body):
        asked = json.loads(body["messages"][-1]["content"])
        numbers = {text: int(number) for number, text in asked["objectives"].items()}
        taken = [(one, None) if isinstance(one, str) else one for one in actions]
        plain = {"mood": "fine", "says": "neither", "concern": False, "rude": False, "facts": [], "word": ""}
        found = {
            "kind": kind,
            "objectives": [{"number": numbers[one], "quote": asked["line"]} for one in objectives],
            "actions": [{"name": name, "amount": amount, "quote": asked["line"]} for name, amount in taken],
        }
        return json.dumps(plain | found | others)

    return reply


def by_line(meanings):
    """A reader that knows these lines, and takes any other for an ordinary answer."""
    return lambda body: meanings.get(json.loads(body["messages"][-1]["content"])["line"], meaning())(body)
