"""A scripted capable coach."""

import json


def proofread(corrected=None, *changes, **others):
    """A reply for the coach's model. A change is wrong words, right words and a skill. By default, none."""

    def reply(body):
        line = json.loads(body["messages"][-1]["content"])["line"]
        listed = [
            {
                "wrong": wrong,
                "right": right,
                "skill": skill,
                "explanation": f"Say {{{right}}}.",
                "translations": ["Cámbialo.", "改。"],
            }
            for wrong, right, skill in changes
        ]
        plain = {
            "corrected": corrected or line,
            "changes": listed,
            "uses": [],
            "tone": "neutral",
            "better": None,
        }
        return json.dumps(plain | others)

    return reply


def by_line(replies):
    """A coach that knows these lines, and finds nothing in any other."""
    return lambda body: replies.get(json.loads(body["messages"][-1]["content"])["line"], proofread())(body)
