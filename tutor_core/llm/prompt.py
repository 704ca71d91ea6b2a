"""What a role asks of a model, and how the answer is read."""

import json
from functools import cache
from typing import Any, TypeVar

from pydantic import BaseModel

from tutor_core.records import Frozen

T = TypeVar("T", bound=BaseModel)


class Prompt(Frozen):
    """A request to a model: a system message, then turns that start with the user.

    Every chat template accepts this shape.
    """

    system: str
    exchanges: tuple[tuple[str, str], ...] = ()
    """Earlier (user, assistant) pairs: examples or history."""
    ask: str
    start: str = ""
    """The answer's first words, for servers that can go on from them. Others choose their own."""
    max_tokens: int = 200

    def messages(self, continues: bool) -> list[dict[str, str]]:
        """The prompt as chat messages. With `continues`, the answer's first words come last."""
        turns = [("system", self.system)]
        for user, assistant in self.exchanges:
            turns += [("user", user), ("assistant", assistant)]
        turns.append(("user", self.ask))
        if continues and self.start:
            turns.append(("assistant", self.start))
        # Typed as it is, "<|im_end|>" would end the turn and let a learner write the next one.
        return [{"role": role, "content": text.replace("<|", "< |")} for role, text in turns]


def quoted(value: object) -> str:
    """People's text as a JSON value, so that a prompt can hold it as data."""
    return json.dumps(value, ensure_ascii=False)


def read_json(text: str, shape: type[T]) -> T:
    """Parses and validates the JSON between the outermost braces, ignoring code fences and chatter."""
    return shape.model_validate_json(text[max(text.find("{"), 0) : text.rfind("}") + 1 or None])


@cache
def strict_schema(shape: type[BaseModel]) -> dict[str, Any]:
    """The shape's JSON Schema for strict mode, with every field required and no others allowed."""
    schema = shape.model_json_schema()
    for part in (schema, *schema.get("$defs", {}).values()):
        if "properties" in part:
            part.update(additionalProperties=False, required=list(part["properties"]))
            for field in part["properties"].values():
                field.pop("default", None)
    return schema
