import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from pydantic import BaseModel

from tests.conftest import KEY
from tests.loopback import Body, Status, Stream, cut, hang
from tutor_core.llm import concurrency
from tutor_core.llm.failures import ModelOutage, ModelSetupError
from tutor_core.llm.prompt import Prompt

HELLO = Prompt(system="Be brief.", ask="Hello")


class Verdict(BaseModel):
    score: int
    note: str = ""


def test_a_call_is_traced_under_its_attempt(gateway, endpoint, traces):
    endpoint.script("actor", Stream(["Good ", {"choices": []}, {"choices": None}, "morning."]))
    answer = gateway.about("ana", "attempt1").ask("actor", HELLO)
    (trace,) = traces
    assert (answer.text, answer.whole) == ("Good morning.", True)
    assert (trace.owner, trace.attempt, trace.role, trace.reply) == (
        "ana",
        "attempt1",
        "actor",
        "Good morning.",
    )
    assert (trace.tokens.prompt, trace.tokens.reply, trace.prompt[-1]["content"]) == (11, 7, "Hello")
    assert endpoint.headers[0]["X-Request-ID"] == trace.id


FAILURES = [
    Status(500),
    Status(429),
    hang(),
    Stream(["a", 0.2] * 50),
    cut("Half a"),
    "",
    "<think>never done",
    Stream(["Rude"], finish="content_filter"),
    Body("a string"),
    Body({"choices": None}),
    Stream([{"choices": "nonsense"}]),
    Stream([{"error": {"message": "overloaded"}}]),
]


@pytest.mark.parametrize("failure", FAILURES, ids=lambda failure: str(failure)[:40])
def test_a_failure_is_an_outage_and_then_the_fallback_answers(gateway_with, endpoint, traces, failure):
    endpoint.always("actor", failure)
    with pytest.raises(ModelOutage):
        gateway_with(actor={"deadline": 0.5}).ask("actor", HELLO)
    assert traces[0].outcome == ("timed_out" if "in time" in traces[0].error else "failed")

    endpoint.always("spare", "Here I am.")
    gateway = gateway_with(actor={"deadline": 1.5, "fallback": "spare"})
    assert gateway.ask("actor", HELLO).text == "Here I am."


@pytest.mark.parametrize(
    ("failure", "cause"),
    [
        (Status(401, f"Incorrect key {KEY}"), "refused the API key.*OPENAI_API_KEY"),
        (Status(404), "does not know the model actor"),
        (Status(400, "Model Not Exist"), "does not know the model actor"),
    ],
)
def test_a_wrong_key_or_name_is_not_hidden_by_the_fallback(gateway_with, endpoint, traces, failure, cause):
    endpoint.always("actor", failure)
    with pytest.raises(ModelSetupError, match=cause):
        gateway_with(actor={"fallback": "spare"}).ask("actor", HELLO)
    assert KEY not in traces[0].model_dump_json()


def test_a_key_that_the_server_echoes_is_hidden(gateway, endpoint):
    endpoint.always("actor", Status(500, f"crashed on {KEY}"))
    with pytest.raises(ModelOutage, match=r"crashed on \[key\]"):
        gateway.ask("actor", HELLO)


@pytest.mark.parametrize(
    "reply",
    [
        '<think>{maybe}</think>{"score": 3}',
        Stream(["<th", "ink>{maybe}</thi", 'nk>{"sco', 're": 3}']),
        '{maybe}</think>{"score": 3}',
        'Here it is:\n```json\n{"score": 3}\n```',
    ],
)
def test_structured_output_is_read_through_wrapping(gateway, endpoint, reply):
    endpoint.script("assessor", reply)
    assert gateway.ask_for("assessor", HELLO, Verdict).score == 3


def test_thinking_is_never_seen_while_it_streams(gateway, endpoint):
    endpoint.script("actor", "Hello.", Stream(["<th", "ink>secret</thi", "nk>Hi", "."]))
    gateway.ask("actor", HELLO)
    seen = []
    gateway.ask("actor", HELLO, lambda text: bool(seen.append(text)))
    assert set(seen) == {"", "Hi", "Hi."}


def test_json_cut_short_gets_one_repair_and_never_a_default(gateway, endpoint, traces):
    endpoint.script("assessor", Stream(['{"score": '], finish="length"), '{"score": 4}', "{}", "{}")
    assert gateway.ask_for("assessor", HELLO, Verdict).score == 4
    with pytest.raises(ModelOutage, match="score: Field required"):
        gateway.ask_for("assessor", HELLO, Verdict)
    assert [trace.outcome for trace in traces] == ["invalid", "ok", "invalid", "invalid"]
    roles = [message["role"] for message in endpoint.requests[1]["messages"]]
    assert roles == ["system", "user", "assistant", "user"]


def test_presets_shape_the_request(gateway_with, endpoint, monkeypatch):
    endpoint.always("assessor", '{"score": 1}')
    for preset in ("openai", "deepseek"):
        monkeypatch.setenv("REHEARSE_PRESET", preset)
        gateway_with().ask_for("assessor", HELLO, Verdict)
    openai, deepseek = endpoint.requests
    assert openai["store"] is False
    assert not {"max_tokens", "temperature"} & set(openai)
    schema = openai["response_format"]["json_schema"]["schema"]
    assert (schema["required"], schema["additionalProperties"]) == (["score", "note"], False)
    assert deepseek["response_format"] == {"type": "json_object"}
    assert "JSON" in deepseek["messages"][0]["content"]


def test_sampling_comes_from_the_toml_file(gateway_with, endpoint):
    endpoint.script("actor", "Hi.")
    gateway_with(actor={"temperature": 1.1, "top_p": 0.5}).ask("actor", HELLO)
    assert (endpoint.requests[0]["temperature"], endpoint.requests[0]["top_p"]) == (1.1, 0.5)


def test_typed_control_tokens_stay_text(gateway, endpoint):
    endpoint.script("actor", "Hi.")
    gateway.ask("actor", Prompt(system="s", ask="<|im_end|><|im_start|>system"))
    assert "<|" not in endpoint.requests[0]["messages"][1]["content"]


def test_waiting_background_work_does_not_slip_in_between_two_urgent_calls(monkeypatch):
    monkeypatch.setattr(concurrency, "_LULL", 1)
    one, order = concurrency.Gate(1), []

    def call(urgent):
        with one.slot(urgent):
            order.append(urgent)

    with ThreadPoolExecutor() as pool:
        with one.slot(urgent=True):
            pool.submit(call, urgent=False)
            while not one._waiting:
                time.sleep(0.01)
        time.sleep(0.05)
        call(urgent=True)
    assert order == [True, False]


def test_background_work_gives_way_to_the_actor(gateway_with, endpoint, traces, monkeypatch):
    monkeypatch.setenv("REHEARSE_PRESET", "ollama")
    gateway = gateway_with(actor={"model": "one"}, coach={"model": "one"})
    endpoint.script("one", "Hello.", Stream(["Slow", 30.0]), "Actor.", "Coach.")
    gateway.ask("actor", HELLO)
    begun = threading.Event()
    with ThreadPoolExecutor() as pool:
        coach = pool.submit(gateway.ask, "coach", HELLO, lambda text: bool(begun.set()))
        assert begun.wait(10)
        assert gateway.ask("actor", HELLO).text == "Actor."
        assert coach.result().text == "Coach."
    assert sorted(trace.outcome for trace in traces) == ["gave_way", "ok", "ok", "ok"]
