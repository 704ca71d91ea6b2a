"""What real providers send, replayed by a server on 127.0.0.1."""

import pytest
from pydantic import AnyHttpUrl

from tests.conftest import KEY
from tests.llm.test_gateway import HELLO, Verdict
from tests.loopback import Status, Stream
from tutor_core.llm.endpoint import Endpoint
from tutor_core.llm.failures import ModelOutage, ModelSetupError
from tutor_core.llm.presets import PRESETS, preset_for


def refusing(*parameters):
    def reply(body):
        sent = [name for name in parameters if name in body]
        return Status(400, f"Unsupported parameter: '{sent[0]}'.") if sent else "Hi."

    return reply


def test_a_refused_parameter_is_left_out_from_then_on(gateway, endpoint):
    endpoint.always("actor", refusing("max_tokens", "temperature"))
    assert [gateway.ask("actor", HELLO).text for _ in range(2)] == ["Hi.", "Hi."]
    assert len(endpoint.requests) == 4
    assert endpoint.requests[-1]["max_completion_tokens"] == endpoint.requests[0]["max_tokens"]


def test_a_model_that_takes_no_token_limit_at_all_still_answers(gateway, endpoint):
    endpoint.always("actor", refusing("max_tokens", "max_completion_tokens", "stream_options"))
    assert gateway.ask("actor", HELLO).text == "Hi."


def test_a_parameter_that_was_not_the_trouble_is_sent_again(gateway, endpoint):
    endpoint.script("actor", *[Status(400, "The prompt about temperature is too long.")] * 2, "Hi.")
    with pytest.raises(ModelOutage, match="too long"):
        gateway.ask("actor", HELLO)
    gateway.ask("actor", HELLO)
    assert "temperature" in endpoint.requests[-1]


def test_a_server_without_json_schemas_gets_plain_json_mode(gateway, endpoint):
    endpoint.script("assessor", Status(400, "json_schema is not supported by this model"), '{"score": 2}')
    assert gateway.ask_for("assessor", HELLO, Verdict).score == 2
    assert endpoint.requests[-1]["response_format"] == {"type": "json_object"}


@pytest.mark.parametrize(
    ("failure", "advice", "words"),
    [
        (Status(400, "The model `actor` has been decommissioned."), "has retired it", "decommissioned"),
        (Status(404, "No endpoints found for actor."), "does not know the model", "No endpoints"),
        (Status(402, "Insufficient Balance"), "no credit", "Insufficient Balance"),
        (
            Status(429, body={"error": {"message": "Check your plan.", "code": "insufficient_quota"}}),
            "no credit",
            "Check your plan",
        ),
        (
            Status(400, body=[{"error": {"code": 400, "message": "API key not valid. Pass a valid one."}}]),
            "refused the API key",
            "Pass a valid one",
        ),
        (Status(401, f"Incorrect API key: {KEY[:8]}****{KEY[-4:]}."), "refused the API key", "key: [key]"),
        (Stream([{"error": {"code": 402, "message": "Add more credits."}}]), "no credit", "Add more credits"),
    ],
)
def test_what_someone_must_fix_is_told_apart_from_an_outage(gateway_with, endpoint, failure, advice, words):
    endpoint.always("actor", failure)
    with pytest.raises(ModelSetupError, match=advice) as caught:
        gateway_with(actor={"fallback": "spare"}).ask("actor", HELLO)
    assert words in caught.value.in_full
    assert words not in str(caught.value)
    assert len(endpoint.requests) == 1


@pytest.mark.parametrize(
    ("failure", "message"),
    [
        (Status(403, "Your chosen model requires moderation and your input was flagged"), "content filter"),
        (Stream(["Good", {"error": {"message": "Upstream is overloaded"}}]), "Upstream is overloaded"),
        (Stream(["Half a"], finish="insufficient_system_resource"), "cut off"),
        (Status(503, body=[{"error": {"message": "The model is overloaded."}}]), "The model is overloaded"),
        (Status(402, "Too much in flight", headers={"Retry-After": "5"}), "is busy"),
        (Stream(["Let me think about what the clerk"], finish="length"), "cut off"),
    ],
)
def test_an_outage_says_why_and_the_fallback_answers(gateway_with, endpoint, traces, failure, message):
    endpoint.always("actor", failure)
    endpoint.always("spare", "Here I am.")
    assert gateway_with(actor={"fallback": "spare"}).ask("actor", HELLO).text == "Here I am."
    assert message in traces[0].error


def test_a_long_retry_after_is_a_rate_limit_and_costs_nothing(gateway, endpoint, traces):
    endpoint.always("actor", Status(429, "Rate limit reached", headers={"Retry-After": "60"}))
    with pytest.raises(ModelOutage, match=r"is busy\.$"):
        gateway.ask("actor", HELLO)
    assert "Rate limit reached" in traces[0].error
    assert (len(endpoint.requests), traces[0].outcome, traces[0].tokens.prompt) == (1, "failed", 0)


def test_a_stream_that_we_stop_early_is_still_counted_in_full(gateway, endpoint, traces):
    usage = {"choices": [], "usage": {"prompt_tokens": 10, "completion_tokens": 900}}
    endpoint.script("actor", "Hello.", Stream(["One.", " Two.", usage], finish=None))
    gateway.ask("actor", HELLO)
    assert gateway.ask("actor", HELLO, lambda text: True).text == "One."
    assert (traces[-1].tokens.reply, traces[-1].tokens.estimated) == (900, False)


@pytest.mark.parametrize(
    "pieces",
    [
        [{"choices": [{"delta": {"reasoning_content": "A secret plan. "}}]}, "Hi."],
        [{"choices": [{"delta": {"reasoning": "A secret plan. "}}]}, "Hi."],
        ["<thinking>A secret plan. ", "More. </think", "ing>Hi."],
        ["[THINK]A secret plan. [/THINK]", "Hi."],
        ["A secret plan. ", "It has two steps. ", "</thi", "nk>", "Hi."],
    ],
)
def test_reasoning_is_never_seen_in_any_form(gateway, endpoint, pieces):
    endpoint.always("actor", Stream(pieces))
    seen = []
    for _ in range(2):
        assert gateway.ask("actor", HELLO, lambda text: bool(seen.append(text))).text == "Hi."
    assert set(seen) - {""} == {"Hi."}


def test_half_of_a_surrogate_pair_is_dropped(gateway, endpoint, traces):
    endpoint.script("actor", "Hi \ud83d there.")
    assert gateway.ask("actor", HELLO).text == "Hi  there."
    assert traces[0].model_dump_json()


def test_ollama_is_told_not_to_think_and_vllm_gets_no_room_for_it(gateway_with, endpoint, monkeypatch):
    endpoint.always("actor", "Hi.")
    for preset in ("ollama", "vllm"):
        monkeypatch.setenv("REHEARSE_PRESET", preset)
        gateway_with().ask("actor", HELLO)
    ollama, vllm = endpoint.requests
    assert (ollama["reasoning_effort"], vllm["max_tokens"]) == ("none", HELLO.max_tokens)


def test_dashscopes_newer_hosts_get_its_preset():
    assert preset_for(AnyHttpUrl("https://team.cn-beijing.maas.aliyuncs.com/v1")) == "dashscope"


def test_the_query_of_a_base_url_comes_after_the_path(gateway_with, endpoint, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", f"{endpoint.url}?api-version=preview")
    endpoint.script("actor", "Hi.")
    gateway_with().ask("actor", HELLO)
    assert endpoint.paths == ["/v1/chat/completions?api-version=preview"]


def test_a_client_can_be_made_behind_a_socks_proxy(monkeypatch):
    monkeypatch.setenv("ALL_PROXY", "socks5://127.0.0.1:9")
    url = "https://llm.school.example/v1"
    client = Endpoint("m", lambda: url, None, PRESETS["compatible"], "")._connect(url)  # Nothing is sent.
    assert client.base_url.host == "llm.school.example"


def test_a_closing_tag_that_a_learner_typed_does_not_stop_streaming(gateway, endpoint):
    endpoint.script("actor", "Hello.", "I like </think> tea", "Hi.")
    gateway.ask("actor", HELLO)
    gateway.ask("actor", HELLO.model_copy(update={"ask": "I like </think> tea"}))
    assert not gateway.ask("actor", HELLO, lambda text: True).whole
