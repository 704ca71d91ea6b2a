"""How OpenAI-compatible servers differ from each other."""

from typing import Any, Literal

from pydantic import AnyHttpUrl

from tutor_core.records import Frozen
from tutor_core.settings import PresetName


class Preset(Frozen):
    json_mode: Literal["json_schema", "json_object"] = "json_schema"
    token_limit: Literal["max_tokens", "max_completion_tokens"] = "max_tokens"
    takes_temperature: bool = True
    """If False, a temperature is sent only when the user has set one."""
    continues: bool = False
    """Whether it goes on from an unfinished last assistant turn."""
    thinking_room: int = 1500
    """Added to the token limit, which a reasoning model also spends on thinking."""
    starts_with_answer: bool | None = None
    """True if its text never starts with reasoning that only a closing tag marks. None if that is unknown."""
    bills: bool = True
    """If so, a stream that we no longer need is still read to its end, for the token count."""
    slots: int = 64
    extra: dict[str, Any] = {}


PRESETS: dict[PresetName, Preset] = {
    "compatible": Preset(),
    "openai": Preset(
        token_limit="max_completion_tokens",
        takes_temperature=False,
        starts_with_answer=True,
        extra={"store": False},
    ),
    "deepseek": Preset(
        json_mode="json_object", starts_with_answer=True, extra={"thinking": {"type": "disabled"}}
    ),
    "dashscope": Preset(json_mode="json_object", extra={"enable_thinking": False}),
    "ollama": Preset(slots=1, bills=False, extra={"reasoning_effort": "none"}),
    "vllm": Preset(thinking_room=0, extra={"chat_template_kwargs": {"enable_thinking": False}}),
    "llamacpp": Preset(
        continues=True,
        starts_with_answer=True,
        bills=False,
        thinking_room=0,
        extra={"timings_per_token": True, "chat_template_kwargs": {"enable_thinking": False}},
    ),
}
# On a CPU, two calls at once make both slow, and the learner is waiting for only one of them.
LOCAL_PRESET = PRESETS["llamacpp"].model_copy(update={"slots": 1})


def preset_for(url: AnyHttpUrl) -> PresetName:
    """Guesses the kind of server from its host or port."""
    host = url.host or ""
    if host == "api.openai.com":
        return "openai"
    if host == "api.deepseek.com":
        return "deepseek"
    if host.startswith("dashscope") or host.endswith(".maas.aliyuncs.com"):
        return "dashscope"
    return "ollama" if url.port == 11434 else "compatible"
