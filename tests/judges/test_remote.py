"""Both SDKs over HTTP, against the stand-in."""

import asyncio
import json

import pytest

from tests.standin import DROP, HANG, HTML, KEY, Error, Reply, StandIn, response_body
from workbench.errors import WorkbenchError
from workbench.judges.credentials import find_access
from workbench.judges.dialects import to_json, write_body
from workbench.judges.prices import price_of
from workbench.judges.remote import Connection
from workbench.judges.reply import Tokens
from workbench.protocol import Judge, JudgeOptions
from workbench.question import Request

REQUEST = Request("Be fair.", "Which is better, é or 字?", "margin")
both_sdks = pytest.mark.parametrize("provider", ["openai", "anthropic"])


def judge_of(provider, server=None, model="m", **settings):
    address = server.base_url if provider == "openai-compatible" else None
    return Judge(**{"label": provider, "provider": provider, "model": model, "base_url": address} | settings)


def ask_each(server, judge, answers, timeout=5):
    async def talk():
        connection, replies = Connection(judge, find_access(judge), timeout), []
        for answer in answers:
            server.answer = lambda *_, answer=answer: answer
            body = to_json(write_body(judge, connection.dialect, REQUEST, without=connection.without))
            replies.append(await connection.ask(body, "margin", (0, 100)))
        await connection.close()
        return replies

    return asyncio.run(talk())


def ask(server, judge, answer="A_clear", **settings):
    return ask_each(server, judge, [answer], **settings)[0]


@pytest.mark.parametrize("provider", ["anthropic", "openai", "azure", "openai-compatible"])
def test_each_sdk_client_gives_a_verdict(server, provider):
    reply = ask(server, judge_of(provider, server), Reply("A_clear", model="m-2026"))
    assert (reply.verdict.value, reply.served_model) == ("A_clear", "m-2026")
    assert reply.tokens.input > 0
    (seen,) = server.requests
    assert (seen.system, seen.user, seen.form) == REQUEST
    assert seen.headers["content-type"] == "application/json"
    assert (KEY in str(seen.headers)) == (provider in ("openai", "anthropic", "azure"))
    assert not {"temperature", "top_p", "n", "stop", "thinking"} & set(seen.body)


def test_requests_and_the_stand_ins_replies_fit_the_sdks_own_types(server):
    from anthropic.types import Message, message_create_params
    from openai.types.chat import ChatCompletion, completion_create_params

    options = JudgeOptions(effort="low", temperature=0, max_tokens=2000)
    ask(server, judge_of("openai", model="gpt-6-luna", options=options))
    ask(server, judge_of("anthropic", options=options))
    chat, messages = server.requests
    assert set(chat.body) <= set(completion_create_params.CompletionCreateParamsBase.__annotations__)
    assert set(messages.body) <= set(message_create_params.MessageCreateParamsBase.__annotations__)
    assert chat.body | {"store": False, "temperature": 0, "max_completion_tokens": 2000} == chat.body
    assert chat.body["reasoning_effort"] == messages.body["output_config"]["effort"] == "low"
    assert list(messages.body["output_config"]["format"]["schema"]["properties"]) == ["justification", "verdict"]
    ChatCompletion.model_validate(response_body(chat, "tie"))
    Message.model_validate(response_body(messages, "tie"))


@both_sdks
def test_each_failure_is_told_apart_and_costs_one_call(server, provider):
    cases = [
        (Error(401), "key"),
        (Error(403), "key"),
        (Error(404), "model"),
        (Error(402), "balance"),
        (Error(429, "insufficient_quota"), "balance"),
        (Error(429, "enforced_spend_limit_reached"), "balance"),
        (Error(429, "contract_spend_limit_reached"), "balance"),
        (Error(400, message="Your credit balance is too low"), "balance"),
        (Error(429, "rate_limit_error"), "throttled"),
        (Error(529), "throttled"),
        *((Error(status), "passing") for status in (408, 409, 500, 503)),
        (Error(400, message="bad temperature"), "setting"),
        (Error(400, message="'max_tokens' is too large: the maximum context length is 2048"), "setting"),
        (Error(400, message="bad field in " + "words " * 200 + "my credit balance, your context window"), "rejected"),
        (HTML, "passing"),
        (DROP, "lost"),
    ]
    replies = ask_each(server, judge_of(provider), [answer for answer, _ in cases])
    assert [reply.trouble for reply in replies] == [trouble for _, trouble in cases]
    assert {(reply.verdict.status, reply.verdict.value) for reply in replies} == {("fault", None)}
    assert len(server.requests) == len(cases)


@both_sdks
def test_refusals_and_overlong_requests_are_final_and_a_used_up_cap_is_not(server, provider):
    final = [Error(413), Error(400, "exceed_context_size_error"), Error(400, message="prompt is too long: 9 > 8")]
    if provider == "openai":
        final += [Reply("tie", stop="content_filter"), Reply(refusal="No.")]
        again = [Reply(stop="length"), Reply("tie", stop="length"), Reply()]
    else:
        final += [Reply("tie", stop="refusal"), Reply(stop="model_context_window_exceeded")]
        again = [Reply(stop="max_tokens"), Reply("tie", stop="schema_enforcement_failed"), Reply()]
    verdicts = [reply.verdict for reply in ask_each(server, judge_of(provider), again + final)]
    assert [verdict.status for verdict in verdicts] == ["invalid"] * len(again) + ["declined"] * len(final)
    assert "output cap was used up" in verdicts[0].reason
    assert "max_tokens" in verdicts[0].reason


@both_sdks
def test_a_hang_ends_at_the_timeout(server, provider):
    assert "--timeout" in ask(server, judge_of(provider), HANG, timeout=0.2).verdict.reason


def test_a_closed_port_is_a_passing_fault():
    with StandIn() as server:
        judge = judge_of("openai-compatible", server)
    assert "could not be reached" in ask(server, judge).verdict.reason


def test_retry_after_is_read_in_every_form(server):
    headers = [{"retry-after": "7"}, {"retry-after-ms": "250"}, {"retry-after": "Mon, 01 Jan 2001 00:00:00 GMT"}]
    headers += [{"retry-after": "soon"}, {"retry-after": "nan"}]
    replies = ask_each(server, judge_of("openai"), [Error(429, headers=one) for one in headers])
    assert [reply.retry_after for reply in replies] == [7, 0.25, 0, None, None]


def test_tokens_include_the_cache_and_may_be_unknown(server):
    usage = {"input_tokens": 5, "output_tokens": 2, "cache_read_input_tokens": 90, "cache_creation_input_tokens": 10}
    assert ask(server, judge_of("anthropic"), Reply("tie", usage=usage)).tokens == Tokens(105, 2, 90, 10)
    usage = {"prompt_tokens": 5, "completion_tokens": 2, "prompt_tokens_details": None}
    replies = ask_each(server, judge_of("openai"), [Reply("tie", usage=usage), Reply("tie", usage={})])
    assert [reply.tokens for reply in replies] == [Tokens(5, 2), None]


@pytest.mark.parametrize(
    ("part", "message"),
    [
        ("response_format", "response_format is not supported"),
        ("store", 'Unknown name "store": Cannot find field.'),
        ("max_completion_tokens", "Unrecognized request argument supplied: max_completion_tokens"),
    ],
)
def test_a_part_that_the_server_refuses_is_left_out_from_then_on(server, part, message):
    server.refuse[part] = Error(400, message=message)
    replies = ask_each(server, judge_of("openai-compatible", server), ["tie", "tie"])
    assert [reply.verdict.value for reply in replies] == [None, "tie"]
    assert set(server.requests[0].body) - set(server.requests[1].body) == {part}


@pytest.mark.parametrize("provider", ["openai-compatible", "azure"])
def test_openais_credentials_reach_no_other_server(server, provider, monkeypatch):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "only-for-openai")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Gate: only-for-openai\nauthorization: Bearer only-for-openai")
    assert ask(server, judge_of(provider, server)).verdict.status == "valid"
    assert "only-for-openai" not in str(server.requests[0])
    assert "authorization" not in server.requests[0].headers


def test_a_named_key_is_sent_and_scrubbed_from_what_comes_back(server, monkeypatch):
    monkeypatch.setenv("MY_KEY", " my-own-secret\n")
    judge = judge_of("openai-compatible", server, api_key_env="MY_KEY")
    echoes = [Error(401, message="Bad key my-own-secret"), {"justification": "my-own-secret", "verdict": "tie"}]
    assert "my-own-secret" not in repr((ask_each(server, judge, echoes), find_access(judge)))
    assert server.requests[0].headers["authorization"] == "Bearer my-own-secret"


@both_sdks
def test_redirects_are_not_followed(server, provider):
    with StandIn() as other:
        reply = ask(server, judge_of(provider), Error(307, headers={"location": other.url + "/v1/messages"}))
    assert (reply.trouble, other.requests) == ("address", [])


def test_azure_uses_the_deployment_path_with_a_dated_version(server, monkeypatch):
    ask(server, judge_of("azure"))
    monkeypatch.setenv("OPENAI_API_VERSION", "2024-10-21")
    ask(server, judge_of("azure"))
    assert [seen.path for seen in server.requests] == [
        "/openai/v1/chat/completions?api-version=v1",
        "/openai/deployments/m/chat/completions?api-version=2024-10-21",
    ]


@pytest.mark.parametrize(
    ("settings", "fix"),
    [
        ({"provider": "anthropic"}, "ANTHROPIC_API_KEY"),
        ({"provider": "azure"}, "AZURE_OPENAI_ENDPOINT"),
        ({"provider": "openai-compatible"}, "give base_url"),
        ({"provider": "openai-compatible", "base_url": "127.0.0.1:8000"}, "must be a web address"),
        ({"provider": "openai-compatible", "base_url": "http://127.0.0.1", "api_key_env": "UNSET_KEY"}, "UNSET_KEY"),
        ({"provider": "openai", "base_url": "http://127.0.0.1"}, "api_key_env"),
    ],
)
def test_a_missing_key_or_address_names_the_fix(settings, fix, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with pytest.raises(WorkbenchError, match=fix):
        find_access(Judge(label="j", model="m", **settings))


@pytest.mark.parametrize(
    ("provider", "model", "shared", "marker"),
    [
        ("anthropic", "m", 5000, "cache_control"),
        ("anthropic", "m", 100, None),
        ("openai", "gpt-6-luna", 5000, "prompt_cache_breakpoint"),
        ("openai", "gpt-6-luna", 100, None),
        ("openai", "gpt-5.5", 5000, None),
        ("openrouter", "gpt-6-luna", 5000, None),
    ],
)
def test_only_a_long_shared_opening_is_cached(provider, model, shared, marker):
    judge, text = judge_of(provider, model=model), "r" * shared + "material"
    body = write_body(judge, judge.traits.dialect, Request(None, text, "margin"), shared)
    content = body["messages"][0]["content"]
    if marker:
        assert [(block["text"], marker in block) for block in content] == [("r" * shared, True), ("material", False)]
    else:
        assert content == text
    assert ("prompt_cache_options" in json.dumps(body)) == ((provider, model) == ("openai", "gpt-6-luna"))


def test_prices_are_listed_overridden_or_unknown(server):
    from genai_prices import Usage, calc_price

    listed = calc_price(Usage(input_tokens=900, output_tokens=70), "claude-haiku-5-5", provider_id="anthropic")
    price = price_of(judge_of("anthropic", model="claude-haiku-5-5"))
    assert price(Tokens(900, 70)) == pytest.approx(float(listed.total_price))
    assert price(Tokens(900, 70, cache_read=800)) < price(Tokens(900, 70)) < price(Tokens(900, 70, cache_write=800))
    assert price_of(judge_of("openai", model="no-such-model")) is None
    assert price_of(judge_of("openai-compatible", server, model="gpt-6-luna")) is None
    assert price_of(judge_of("openai"), (2, 10))(Tokens(1000, 100)) == pytest.approx(0.003)
    assert price_of(judge_of("ollama"), (2, 10))(Tokens(1000, 100)) == 0
