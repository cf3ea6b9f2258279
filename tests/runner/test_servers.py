"""Each provider through its real SDK, against stand-ins that fail as the real servers do."""

import json
import os
import sys
import time
from types import SimpleNamespace

import pytest

import workbench
from tests import servers
from tests.runner.conftest import codes, judge, new_wins, task_of
from tests.servers import Proxy, Servers
from tests.standin import KEY, Error, Reply, StandIn, answer_file
from workbench import runner
from workbench.errors import WorkbenchError
from workbench.judges.credentials import find_access
from workbench.judges.failures import read_error
from workbench.protocol import JudgeOptions
from workbench.providers import PROVIDERS
from workbench.runner import retry
from workbench.settings import run_options
from workbench.trial import unseat

LONG = "Be right, and be clear about it. " * 2000
ELSEWHERE = "judge.invalid"
"""A name that is only ever given to a proxy of the test's own."""


@pytest.fixture
def server(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    token = SimpleNamespace(token=KEY, expired=False, refresh=lambda request: None)
    monkeypatch.setattr("google.auth.default", lambda *_, **__: (token, "ours"))
    with Servers(new_wins) as standin:
        for name, value in standin.environment.items():
            monkeypatch.setenv(name, value)
        yield standin


@pytest.fixture
def compare(tmp_path):
    for name in ("old", "new"):
        row = {"id": "1", "prompt": "Task 1.", "output": f"{name} 1"}
        (tmp_path / f"{name}.jsonl").write_text(json.dumps(row))
    return lambda **settings: workbench.compare(tmp_path / "old.jsonl", tmp_path / "new.jsonl", repeats=0, **settings)


def stored_anywhere(home, secret):
    return any(secret.encode() in path.read_bytes() for path in home.rglob("*") if path.is_file())


# Providers


@pytest.mark.parametrize(
    "provider", [name for name, row in PROVIDERS.items() if row.answers == "server" and not row.needs_address]
)
def test_every_provider_works_from_its_usual_variables(study, server, provider, monkeypatch):
    if provider != "openai":
        monkeypatch.setenv("OPENAI_API_KEY", "only-for-openai")
    if provider != "anthropic":
        monkeypatch.setenv("ANTHROPIC_API_KEY", "only-for-anthropic")
    made = study(f"{provider}:vendor/m-v1:0" if provider in ("bedrock", "openrouter") else f"{provider}:m@1", tasks=1)
    result = made.run()
    assert (result.finished, result.calls, result.notices) == (True, 2, [])
    assert [unseat(outcome.value, outcome.first) for outcome in made.outcomes] == [2, 2]
    assert (KEY in str(server.requests[0].headers)) == (provider != "ollama")
    assert "only-for" not in str(server.requests)


def test_bedrock_signs_with_aws_credentials_and_says_when_there_are_none(study, server, monkeypatch):
    monkeypatch.delenv("AWS_BEARER_TOKEN_BEDROCK")
    made = study("bedrock:m", tasks=1)
    (notice,) = made.run(concurrency=1).notices
    assert (notice.code, "AWS_PROFILE" in notice.message, server.requests) == ("judge_key", True, [])
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", "FAKEID")
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "fake-secret")
    assert made.run().finished
    assert server.requests[0].headers["authorization"].startswith("AWS4-HMAC-SHA256 Credential=FAKEID/")


def test_vertex_says_when_there_are_no_credentials(study, server, monkeypatch):
    from google.auth.exceptions import DefaultCredentialsError

    def none(*_, **__):
        raise DefaultCredentialsError("Your default credentials were not found.")

    monkeypatch.setattr("google.auth.default", none)
    (notice,) = study("vertex:m").run(concurrency=1).notices
    assert (notice.code, "were not found" in notice.message, server.requests) == ("judge_key", True, [])


@pytest.mark.parametrize(("cloud", "library"), [("bedrock", "boto3"), ("vertex", "google.auth")])
def test_a_missing_extra_prints_the_install_line(study, server, monkeypatch, cloud, library):
    monkeypatch.delenv("AWS_BEARER_TOKEN_BEDROCK")
    monkeypatch.setitem(sys.modules, library, None)
    with pytest.raises(WorkbenchError, match=rf'pip install "anthropic\[{cloud}\]"'):
        study(f"{cloud}:m").run()


@pytest.mark.parametrize("region", ["global", "eu", "us-east5"])
def test_a_clouds_address_is_the_one_that_its_sdk_would_use(server, monkeypatch, region):
    import anthropic

    for cloud, variable in (("BEDROCK", "AWS_REGION"), ("VERTEX", "CLOUD_ML_REGION")):
        monkeypatch.delenv(f"ANTHROPIC_{cloud}_BASE_URL")
        monkeypatch.setenv(variable, region)
        with getattr(anthropic, f"Anthropic{cloud.title()}")() as client:
            assert find_access(judge(f"{cloud.lower()}:m")).base_url == str(client.base_url).rstrip("/")
        monkeypatch.delenv(variable)
        with pytest.raises(WorkbenchError, match=variable):
            find_access(judge(f"{cloud.lower()}:m"))


def test_a_route_without_output_config_gets_plain_json_unless_effort_needs_it(study, server):
    server.refuse["output_config"] = servers.NO_OUTPUT_CONFIG
    result = study("bedrock:m").run(concurrency=1)
    assert (result.finished, codes(result)) == (True, ["schema_refused"])
    result = study(judge("bedrock:m", options=JudgeOptions(effort="low"))).run(concurrency=1)
    assert (codes(result)[-1], result.calls <= 3) == ("judge_setting", True)


# Ollama


@pytest.mark.parametrize(("chars_a_token", "knows_truncate"), [(4, True), (1, True), (1, False)])
def test_ollamas_context_is_sized_so_that_no_cut_prompt_counts(study, server, chars_a_token, knows_truncate):
    server.chars_a_token, server.knows_truncate = chars_a_token, knows_truncate
    made = study("ollama:m", rubric=LONG)
    result = made.run()
    assert (result.finished, result.notices) == (True, [])
    assert all(call.input_tokens > len(LONG) / chars_a_token for call in made.calls if call.verdict.value)
    assert (server.cut > 0) == (not knows_truncate)
    assert [json.loads(call.request) for call in made.calls] == [seen.body for seen in server.requests]
    lengths = [seen.body["options"]["num_ctx"] for seen in server.requests]
    assert lengths == sorted(lengths)
    assert len(set(lengths)) == (1 if chars_a_token == 4 else 3)


def test_a_prompt_beyond_the_models_own_context_is_too_long_and_one_beyond_the_users_stops_the_run(study, server):
    server.model_context = 8192
    made = study("ollama:m", rubric=LONG, tasks=1)
    assert (made.run().finished, [outcome.value for outcome in made.outcomes]) == (True, [None, None])
    made = study(judge("ollama:m", options=JudgeOptions(extra={"options": {"num_ctx": 4096}})), rubric=LONG)
    assert (codes(made.run()), made.outcomes, server.cut) == (["judge_setting"], [], 0)


@pytest.mark.parametrize(("options", "most"), [({}, 1), ({"concurrency": 4}, 4)])
def test_no_call_waits_in_ollamas_queue_unless_the_user_asks_for_more_at_once(study, server, options, most):
    server.latency = 0.05
    assert (study("ollama:m").run(**options).finished, server.most_in_flight) == (True, most)


def test_a_study_begun_on_ollamas_openai_api_resumes_with_the_same_sampling_and_verifies(compare, server, monkeypatch):
    with monkeypatch.context() as released:
        released.setitem(PROVIDERS, "ollama", PROVIDERS["ollama"]._replace(dialect="chat"))
        begun = compare(judge="ollama:m", max_calls=0)
        answers = iter(["tie", Error(401)])
        server.answer = lambda *_: next(answers)
        workbench.run(begun.name)
    server.answer = new_wins
    assert workbench.run(begun.name).state == "complete"
    assert [seen.path for seen in server.requests] == ["/v1/chat/completions"] * 2 + ["/api/chat"]
    assert server.requests[-1].body["options"].items() >= {"temperature": 1, "top_p": 1}.items()
    assert workbench.verify(begun.name).problems == []


def test_a_model_that_ollama_lacks_is_named_with_the_command(study, server):
    server.answer = lambda *_: servers.raw(404, {"error": "model 'm' not found"})
    assert "ollama pull m" in study("ollama:m").run().notices[0].message


def test_a_gateway_with_only_ollamas_openai_api_still_works_and_is_warned_of(study):
    with StandIn() as gateway:
        result = study(judge("ollama:m", base_url=gateway.base_url)).run(concurrency=3)
    assert (result.finished, codes(result)) == (True, ["context_not_set"])


@pytest.mark.parametrize(
    ("host", "address"),
    [
        ("0.0.0.0", "http://127.0.0.1:11434"),
        ("0.0.0.0:8", "http://127.0.0.1:8"),
        ("http://0.0.0.0:8/", "http://127.0.0.1:8"),
        (":8", "http://127.0.0.1:8"),
        ("[::]", "http://[::1]:11434"),
        ("localhost", "http://localhost:11434"),
        ("https://localhost/ollama/v1", "https://localhost/ollama"),
    ],
)
def test_ollama_host_becomes_an_address_that_can_be_dialled(monkeypatch, host, address):
    monkeypatch.setenv("OLLAMA_HOST", host)
    assert find_access(judge("ollama:m")).base_url == address + "/v1"


@pytest.mark.parametrize(
    ("read", "rubric", "cut"),
    [(1000, LONG, True), (8192, LONG, True), (8191, LONG, False), (1000, "=" * 60_000, False), (0, LONG, False)],
    ids=["too few", "a full context", "enough", "a run of one character", "not counted"],
)
@pytest.mark.parametrize("batch", [False, True])
def test_too_few_prompt_tokens_are_no_verdict_on_any_server(study, server, read, rubric, cut, batch):
    server.answer, made = servers.reads_at_most(read), study("openai:m", rubric=rubric, tasks=1)
    result = made.run(batch=batch)
    assert (len(made.outcomes), codes(result)[:1]) == ((0, ["judge_setting"]) if cut else (2, []))
    assert {call.input_tokens for call in made.calls} == {read}


# Errors

LASTING = [
    (servers.GROQ_OVER_MINUTE, "judge_setting", "Limit 4000", "max_tokens=N"),
    (servers.vllm_overflow(4096, "at least 1"), "judge_setting", "4096 output tokens", "max_tokens=N"),
    (servers.openrouter_upstream(servers.vllm_overflow(4096, 600)), "judge_setting", "600 input", "max_tokens=N"),
    (servers.NO_TEMPERATURE, "judge_setting", "'temperature'", "--judge-option"),
    (servers.GEMINI_BAD_KEY, "judge_key", "400: API key not valid", "OPENAI_API_KEY"),
    (servers.LITELLM_SPENT, "judge_balance", "Max budget: 5.0", "spending limit"),
    (servers.gemini_quota("Day"), "judge_balance", "exceeded your current quota", "for the day"),
    (servers.openrouter_failed_choice(402, "Out of credits"), "judge_balance", "Out of credits", "Add credit"),
]


@pytest.mark.parametrize("batch", [False, True])
@pytest.mark.parametrize(("error", "code", "words", "fix"), LASTING)
def test_a_fault_of_the_settings_or_the_account_stops_the_run_and_is_not_final(
    study, server, error, code, words, fix, batch
):
    server.answer, made = lambda *_: error, study("openai:m", tasks=2)
    result = made.run(concurrency=1, batch=batch)
    assert (codes(result)[0], result.calls, made.outcomes) == (code, 4 if batch else 1, [])
    assert words in result.notices[0].message
    assert fix in result.notices[0].message


@pytest.mark.parametrize("error", [servers.vllm_overflow(4096, 600), servers.GROQ_OVER_MINUTE])
def test_imported_rows_that_blame_the_cap_stay_unanswered(study, tmp_path, error):
    made, path = study("offline:m"), tmp_path / "rows.jsonl"
    made.run(export_requests=path)
    rows = answer_file(path.read_text().splitlines(), lambda s, user, f: error if task_of(user) else "tie")
    (tmp_path / "replies.jsonl").write_text("\n".join(map(json.dumps, rows)))
    result = made.run(import_replies=tmp_path / "replies.jsonl")
    assert (result.finished, len(made.outcomes), codes(result)[0]) == (False, 2, "judge_setting")
    assert "max_tokens=N" in result.notices[0].message


@pytest.mark.parametrize(("prompt", "rubric"), [(9000, "Be right."), ("at least 4097", LONG)], ids=["counted", "not"])
def test_a_prompt_that_no_cap_would_let_fit_is_too_long(study, server, prompt, rubric):
    server.answer, made = lambda *_: servers.vllm_overflow(8192, prompt), study("openai:m", rubric=rubric, tasks=1)
    assert (made.run().finished, [outcome.value for outcome in made.outcomes]) == (True, [None, None])


@pytest.mark.parametrize(
    ("spec", "refusal"), [("openrouter:m", servers.OPENROUTER_FLAGGED), ("gemini:m", servers.GEMINI_BLOCKED)]
)
def test_a_moderated_task_costs_only_itself(study, server, spec, refusal):
    server.answer, made = lambda s, user, f: refusal if task_of(user) == 1 else "tie", study(spec)
    result = made.run()
    assert (result.finished, result.calls) == (True, 8)
    assert [outcome.item for outcome in made.outcomes if outcome.value is None] == ["1", "1"]


def test_a_limit_of_15_a_minute_is_waited_out(study, server, monkeypatch):
    minute = 0.5
    monkeypatch.setattr(retry, "FIRST_WAIT", 0.5 * minute / 60)
    server.answer, made = servers.so_many_a_window(15, minute), study("gemini:m", tasks=20)
    result = made.run()
    assert (result.finished, result.notices, len(made.outcomes)) == (True, [], 40)
    assert result.calls < 3 * 40


def test_a_limit_that_never_passes_stops_the_run_with_the_servers_words(study, server, monkeypatch):
    monkeypatch.setattr(retry, "FIRST_WAIT", 0.0001)
    server.answer, made = lambda *_: Error(429, message="Slow down"), study("openai:m", tasks=50)
    result = made.run(concurrency=2)
    assert (codes(result)[0], made.outcomes, "Slow down" in result.notices[0].message) == ("judge_limit", [], True)


@pytest.mark.parametrize("words", ['"Please try again in 4.5s."', '[{"error": {"details": [{"retryDelay": "4.5s"}]}}]'])
def test_a_wait_that_only_the_body_states_is_read(words):
    assert read_error(429, words).retry_after == 4.5


def test_only_judges_with_calls_to_make_need_a_key(study, server, monkeypatch):
    made = study("openai:m", "anthropic:m", tasks=1)
    server.refuse["output_config"] = Error(400)
    assert not made.run().finished
    server.refuse.clear()
    monkeypatch.delenv("OPENAI_API_KEY")
    assert made.run().finished


def test_a_judge_added_by_amendment_does_not_need_the_first_judges_key(compare, server, monkeypatch):
    first = compare(judge="openai:m")
    monkeypatch.delenv("OPENAI_API_KEY")
    assert compare(judge=["openai:m", "ollama:m"], amends=first.name).state == "complete"
    assert [seen.path for seen in server.requests[2:]] == ["/api/chat"] * 2


# Proxies and certificates


def test_an_untrusted_certificate_names_the_variable_that_then_works(study, server, tmp_path, monkeypatch):
    import trustme

    authority = trustme.CA()
    with Servers(certificate=authority.issue_cert("127.0.0.1")) as secure:
        made = study(judge("openai-compatible:m", base_url=secure.base_url), tasks=1)
        (notice,) = made.run().notices
        assert (notice.code, "SSL_CERT_FILE" in notice.message) == ("judge_address", True)
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "root.pem"))
        with pytest.raises(WorkbenchError, match="not a readable PEM file"):
            made.run()
        authority.cert_pem.write_to_path(tmp_path / "root.pem")
        assert made.run().finished
    made = study(judge("openai-compatible:m", base_url=server.base_url.replace("http", "https")), tasks=1)
    assert "http:// instead" in made.run().notices[0].message


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_a_proxys_407_asks_for_its_password_and_never_stores_one(study, server, home, monkeypatch, scheme):
    remote = judge("openai-compatible:m", base_url=f"{scheme}://{ELSEWHERE}/v1")
    with Proxy() as proxy:
        monkeypatch.setenv(f"{scheme.upper()}_PROXY", address := f"http://me:proxy-secret@127.0.0.1:{proxy.port}")
        monkeypatch.setenv("ALL_PROXY", "socks://127.0.0.1")
        assert find_access(remote).proxy == address
        (notice,) = study(remote).run(concurrency=1).notices
    assert (notice.code, "USER:PASSWORD" in notice.message) == ("judge_address", True)
    assert [login.split()[0] for login in proxy.logins] == ["Basic"]
    assert not stored_anywhere(home, "proxy-secret")


def test_loopback_goes_direct_and_a_socks_proxy_is_refused_for_the_rest(study, server, monkeypatch):
    with Proxy() as proxy:
        monkeypatch.setenv("HTTP_PROXY", proxy.url)
        monkeypatch.setenv("ALL_PROXY", f"socks://me:proxy-secret@127.0.0.1:{proxy.port}")
        assert (study("ollama:m", "anthropic:m").run().finished, proxy.logins) == (True, [])
    remote = judge("openai-compatible:m", base_url=f"https://{ELSEWHERE}/v1")
    with pytest.raises(WorkbenchError, match="ALL_PROXY names a SOCKS proxy") as caught:
        find_access(remote)
    assert "proxy-secret" not in str(caught.value)
    monkeypatch.setenv("NO_PROXY", "192.0.2.0/24, .invalid")
    assert find_access(remote).proxy is None
    assert find_access(judge("openai-compatible:m", base_url="https://192.0.2.7/v1")).proxy is None


# Gateways


def test_extra_fields_are_sent_sealed_and_verified(compare, server):
    options = ["extra.options.seed=7", 'extra.tags=["a"]', "extra.x-Team=evals", "extra.none=null", "temperature=0"]
    found = compare(judge="ollama:m", judge_option=options)
    body = server.requests[0].body
    assert (body["tags"], body["x-Team"], body["none"]) == (["a"], "evals", None)
    assert body["options"] == {"num_predict": 4096, "temperature": 0, "top_p": 1, "seed": 7, "num_ctx": 8192}
    assert workbench.verify(found.name).problems == []
    assert compare(judge="ollama:m", judge_option=options[::-1]).seal == found.seal
    assert compare(judge="ollama:m", judge_option=options[1:]).seal != found.seal


@pytest.mark.parametrize(
    "option", ["extra.messages=[]", "extra.options.num_predict=9", "extra.options=3", "extra.=1", "extra.k=1e999"]
)
def test_extra_fields_cannot_replace_the_question_or_the_cap(compare, server, option):
    with pytest.raises(WorkbenchError, match="judge_option"):
        compare(judge="ollama:m", judge_option=option)


def test_an_extra_field_that_is_refused_stops_the_run(study, server):
    server.refuse["top_k"] = Error(400, message="top_k must be at least 1")
    result = study(judge("openai:m", options=JudgeOptions(extra={"top_k": 0}))).run(concurrency=1)
    assert (codes(result), result.calls) == (["judge_setting"], 1)


@pytest.mark.parametrize(
    ("spec", "name"), [("anthropic:m", "X-Gate"), ("openai:m", "X-Gate"), ("ollama:m", "authorization")]
)
def test_a_header_is_sent_and_never_stored(study, server, home, monkeypatch, spec, name):
    monkeypatch.setenv("GATE", "Bearer gate-secret")
    server.answer = lambda *_: Reply({"justification": "I saw gate-secret.", "verdict": "tie"})
    assert study(spec, tasks=1).run(header=f"{name}=GATE").finished
    assert server.requests[0].headers[name.lower()] == "Bearer gate-secret"
    assert not stored_anywhere(home, "gate-secret")


def test_a_header_reaches_a_run_in_the_background(study, server, monkeypatch):
    monkeypatch.setenv("GATE", "gate-secret")
    made, deadline = study("ollama:m", tasks=1), time.monotonic() + 60
    runner.start_detached(made.store, made.sealed, run_options({"header": {"X-Gate": "GATE"}}))
    while runner.status(made.store, made.sealed).running and time.monotonic() < deadline:
        time.sleep(0.05)
    assert [seen.headers["x-gate"] for seen in server.requests] == ["gate-secret"] * 2


def test_a_header_that_is_unset_a_secret_or_for_no_one_server_is_refused(study, server):
    for given in ("Authorization: Bearer sk-secret", "X-Gate=sk-secret"):
        with pytest.raises(WorkbenchError, match="NAME=VARIABLE") as caught:
            run_options({"header": given})
        assert "sk-secret" not in str(caught.value)
    with pytest.raises(WorkbenchError, match="GATE is not set"):
        study("openai:m").run(header="X-Gate=GATE")
    with StandIn() as other, pytest.raises(WorkbenchError, match="several servers"):
        study("openai:m", judge("openai-compatible:m", base_url=other.base_url)).run(header="X-Gate=PATH")
    assert server.requests == []
