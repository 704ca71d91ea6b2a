"""The one way to call a model: routed by role, bounded in time, validated and traced."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self, TypeVar

from pydantic import BaseModel, ValidationError

from tutor_core.errors import RehearseError, explain
from tutor_core.llm.endpoint import GaveWay, Received
from tutor_core.llm.failures import EmptyAnswer, InvalidAnswer, ModelOutage, ModelSetupError, TimedOut
from tutor_core.llm.mask import Mask
from tutor_core.llm.prompt import Prompt, quoted, read_json, strict_schema
from tutor_core.llm.reasoning import has_unopened_reasoning, without_reasoning
from tutor_core.llm.reply_cache import ReplyCache
from tutor_core.llm.routes import Model, Route
from tutor_core.llm.trace import Tokens, Trace
from tutor_core.records import NOBODY, new_id
from tutor_core.settings import Role

T = TypeVar("T")
Shape = TypeVar("Shape", bound=BaseModel)
NO_CHAT_MODEL = (
    "This needs a chat model. Choose one in Settings, or unset REHEARSE_MODEL to use the local one."
)

_PROBE = 8
"""A call for so few tokens only shows that the model answers."""


@dataclass(frozen=True)
class Answer:
    text: str
    whole: bool
    """False when the token limit or the caller stopped it."""


@dataclass(frozen=True)
class Gateway:
    """Sends prompts to the model that serves each role, and records a trace of every call."""

    routes: Mapping[Role, Route]
    record: Callable[[Trace], None]
    owner: str = NOBODY
    attempt: str | None = None
    names: tuple[str, ...] = ()
    """Patterns for the names that no model may read."""
    others_in: Callable[[str], Sequence[str]] = lambda text: ()
    """Gives patterns for other people's names in a text. They are hidden from an outside model."""
    warming: bool = False
    """Its calls only fill the cache, so they are traced and counted apart."""
    admit: Callable[[str, Model], None] = lambda owner, model: None
    """Raises if the owner may not call this model now."""
    cache: ReplyCache | None = None

    def about(self, owner: str, attempt: str, names: Sequence[str] = ()) -> Self:
        """The same gateway, filing its traces under one attempt, and hiding these names too."""
        return replace(self, owner=owner, attempt=attempt, names=(*self.names, *names))

    def using(self, role: Role, model: Model) -> Self:
        """The same gateway, with one model alone in a role."""
        route = replace(self.routes[role], model=model, fallback=None)
        return replace(self, routes={**self.routes, role: route})

    def lightened(self) -> Self:
        """The same gateway, with the light model alone in every role that has a model."""
        routes = {
            role: replace(route, model=route.light, fallback=None, panel=(), named={})
            if route.model and route.light
            else route
            for role, route in self.routes.items()
        }
        return replace(self, routes=routes)

    def playing(self, name: str | None) -> Self:
        """The same gateway, with a character's own model as the actor if rehearse.toml has it."""
        route = self.routes["actor"]
        own = replace(route, model=route.named.get(name or "", route.model))
        return replace(self, routes={**self.routes, "actor": own})

    def require(self, role: Role) -> Model:
        """The role's model. Raises ModelSetupError if it has none."""
        if model := self.routes[role].model:
            return model
        raise ModelSetupError(NO_CHAT_MODEL)

    def is_capable(self, role: Role) -> bool:
        """Whether the role's first model is capable. Inside `with_fallback`, that is the one that answers."""
        model = self.routes[role].model
        return bool(model and model.tier == "capable")

    def queue_length(self, role: Role) -> int:
        return model.endpoint.gate.queue_length() if (model := self.routes[role].model) else 0

    def ask(self, role: Role, prompt: Prompt, enough: Callable[[str], bool] = lambda text: False) -> Answer:
        """Asks the role's model for text, and tries its fallback model after an outage.

        `enough` sees the text so far and may stop the answer there. On a fallback the text starts again.
        """

        def once(gateway: Gateway) -> Answer:
            model = gateway.require(role)
            seconds = self.routes[role].deadline(model)
            return self._request(role, model, prompt, seconds, lambda answer: answer, enough)

        return self.with_fallback(role, once)

    def ask_for(self, role: Role, prompt: Prompt, shape: type[Shape]) -> Shape:
        """Asks the role's model for JSON that fits `shape`.

        An invalid answer is sent back once for repair.
        """
        schema = strict_schema(shape)

        def with_repair(gateway: Gateway) -> Shape:
            model = gateway.require(role)
            seconds = self.routes[role].deadline(model)

            def request(asked: Prompt, left: float) -> Shape:
                return self._request(
                    role, model, asked, left, lambda a: read_json(a.text, shape), schema=schema
                )

            # The local server enforces the schema as it writes, so reading it would only cost time.
            told = "" if model.local else f" Its schema: {quoted(schema)}"
            first = prompt.model_copy(
                update={"system": f"{prompt.system}\nAnswer with one JSON object.{told}"}
            )
            started = time.monotonic()
            try:
                return request(first, seconds)
            except InvalidAnswer as invalid:
                repair = {
                    "exchanges": (*first.exchanges, (first.ask, invalid.answer)),
                    "ask": f"That was not valid ({invalid.problem}). Send the whole corrected JSON object.",
                    "max_tokens": first.max_tokens * 2,
                }
                return request(first.model_copy(update=repair), seconds - (time.monotonic() - started))

        return self.with_fallback(role, with_repair)

    def reusing(self, role: Role, prompt: Prompt, for_anyone: bool, make: Callable[[], T]) -> T:
        """What `make` gave for this prompt before, if the reply cache is on. Else it calls `make`.

        Unless it is `for_anyone`, only the same owner gets it: the prompt may hold a learner's words.
        """
        if not self.cache:
            return make()
        request = [self.require(role).name, None if for_anyone else self.owner, prompt.model_dump()]
        return self.cache.get(quoted(request), make)

    def with_fallback(self, role: Role, call: Callable[["Gateway"], T]) -> T:
        """Runs `call` with the role's model alone and, after an outage, with its fallback alone.

        So `call` can fit its prompt and its checks to the model that answers.
        """
        try:
            return call(self.using(role, self.require(role)))
        except ModelOutage:
            if (fallback := self.routes[role].fallback) is None:
                raise
            return call(self.using(role, fallback))

    def _request(
        self,
        role: Role,
        model: Model,
        prompt: Prompt,
        seconds: float,
        read: Callable[[Answer], T],
        enough: Callable[[str], bool] = lambda text: False,
        schema: dict[str, Any] | None = None,
    ) -> T:
        """Makes one traced call, with private details masked.

        It starts again if it gave way to an urgent call.
        """
        endpoint, urgent = model.endpoint, role in ("actor", "reader")
        body = self._body(role, model, prompt, schema)
        messages = body["messages"]
        texts = [message["content"] for message in messages]
        others = () if model.local else self.others_in(" ".join(texts))
        mask = Mask([*self.names, *others], not model.local, texts)
        body["messages"] = [message | {"content": mask.hide(message["content"])} for message in messages]
        start = mask.hide(prompt.start) if endpoint.preset.continues else ""

        def visible(text: str) -> str:
            # Some versions of llama.cpp repeat the words they were given to start from, and some do not.
            return mask.show(without_reasoning(start + text.removeprefix(start)))

        def is_answer(text: str) -> bool:
            """Whether the text so far cannot turn out to be reasoning, which a lone closing tag would show."""
            return bool(endpoint.starts_with_answer or schema) or has_unopened_reasoning(text)

        endpoint.url()  # The local model's start does not count against the deadline.
        while True:
            self.admit(self.owner, model)
            received, request_id, started = Received(), new_id(), time.monotonic()
            outcome, problem = "failed", None
            try:
                with endpoint.gate.slot(urgent):
                    endpoint.stream(
                        body,
                        received,
                        request_id=request_id,
                        seconds=seconds,
                        urgent=urgent,
                        enough=lambda text: is_answer(text) and enough(visible(text)),
                    )
                text = visible(received.text).strip()
                if not without_reasoning(received.text):
                    raise EmptyAnswer(f"{model.name} gave an empty answer.")
                whole = received.finish not in (None, "length")
                if not (whole or is_answer(received.text) or prompt.max_tokens <= _PROBE):
                    raise ModelOutage(f"The answer from {model.name} was cut off.")
                # A tag that is in the prompt may only have been copied.
                if whole and not (schema or has_unopened_reasoning(quoted(messages))):
                    endpoint.learn_from(received.text)
                result = read(Answer(text, whole))
                outcome = "ok"
                return result
            except GaveWay:
                outcome = "gave_way"
            except ValidationError as error:
                outcome, problem = "invalid", explain(error)
                raise InvalidAnswer(model.name, text, problem) from None
            except RehearseError as error:
                outcome, problem = "timed_out" if isinstance(error, TimedOut) else "failed", error.in_full
                raise
            finally:
                refused = outcome == "failed" and not (
                    received.text or received.reasoning
                )  # It must not spend the budget.
                size = 0 if refused else sum(len(message["content"]) for message in body["messages"])
                tokens = received.tokens or Tokens(
                    prompt=size // 4, reply=(len(received.text) + received.reasoning) // 4, estimated=True
                )
                self.record(
                    Trace(
                        id=request_id,
                        owner=self.owner,
                        attempt=self.attempt,
                        role="warm_up" if self.warming else role,
                        model=model.name,
                        prompt=body["messages"],
                        reply=received.text,
                        structured=schema is not None,
                        tokens=tokens,
                        cost=(tokens.prompt * model.prices[0] + tokens.reply * model.prices[1]) / 1e6,
                        local=model.local,
                        seconds=round(time.monotonic() - started, 3),
                        outcome=outcome,
                        error=problem,
                    )
                )

    def _body(
        self, role: Role, model: Model, prompt: Prompt, schema: dict[str, Any] | None
    ) -> dict[str, Any]:
        preset = model.endpoint.preset
        body = {
            "messages": prompt.messages(preset.continues),
            preset.token_limit: prompt.max_tokens + preset.thinking_room,
            **self.routes[role].sampling(model),
            **preset.extra,
        }
        if model.slots:
            body["id_slot"] = model.slots.for_prompt(prompt.system)
        if schema:
            body["response_format"] = {"type": preset.json_mode}
            if preset.json_mode == "json_schema":
                body["response_format"]["json_schema"] = {
                    "name": schema["title"],
                    "strict": True,
                    "schema": schema,
                }
        return body
