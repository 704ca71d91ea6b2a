"""Keeps a model's reasoning out of its answer."""

import re

_TAGS = {f"<{name}>": f"</{name}>" for name in ("think", "thinking", "thought", "reasoning")}
_TAGS["[THINK]"] = "[/THINK]"
_OPENING, _CLOSING = ("|".join(map(re.escape, tags)) for tags in (_TAGS, _TAGS.values()))
_CUT_TAG = "|".join({re.escape(tag[:end]) for tag in _TAGS for end in range(1, len(tag))})
_BLOCK = re.compile(rf"(?:{_OPENING}).*?(?:{_CLOSING}|\Z)|(?:{_CUT_TAG})\Z", re.DOTALL)
_UNOPENED = re.compile(rf"\A.*(?:{_CLOSING})", re.DOTALL)


def without_reasoning(text: str) -> str:
    """The text without reasoning in tags, or before a closing tag alone. A tag may be open, or cut in two."""
    return _UNOPENED.sub("", _BLOCK.sub("", text)).lstrip()


def has_unopened_reasoning(text: str) -> bool:
    """Whether reasoning ends with a tag that nothing opened, as when the chat template opens it."""
    return bool(_UNOPENED.match(_BLOCK.sub("", text)))
