import pytest

from tests.runner.conftest import judge
from tests.standin import Error, StandIn
from workbench import runner
from workbench.errors import WorkbenchError
from workbench.runner import RunOptions
from workbench.settings import run_options


@pytest.mark.parametrize(
    "options",
    [
        {"concurrency": 0},
        {"concurrency": 2.5},
        {"max_calls": -1},
        {"budget": float("nan")},
        {"budget": "5"},
        {"timeout": 0},
        {"price": (1,)},
        {"price": (1, -1)},
        {"base_url": "127.0.0.1:8000"},
        {"api_key_env": "sk-secret"},
        {"export_requests": "out.jsonl", "batch": True},
    ],
)
def test_a_bad_option_names_its_flag(options):
    with pytest.raises(WorkbenchError, match=next(iter(options)).replace("_", ".")) as caught:
        run_options(options)
    assert "--" + next(iter(options)).replace("_", "-") in caught.value.text
    assert "sk-secret" not in str(caught.value)


def test_a_typed_key_stands_in_for_the_variable_and_is_never_shown(study, server, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    made, keys = study("anthropic:m", tasks=1), {"anthropic:m": "typed-secret"}
    with pytest.raises(WorkbenchError, match="ANTHROPIC_API_KEY"):
        runner.check_ready(made.sealed, RunOptions())
    assert made.run(keys=keys).finished
    assert "typed-secret" in str(server.requests[0].headers)
    assert "typed-secret" not in repr(RunOptions(keys=keys))


@pytest.fixture
def keyed(server, monkeypatch):
    monkeypatch.setenv("SEALED_KEY", "sealed-secret")
    return judge("openai-compatible:m", base_url=server.base_url, api_key_env="SEALED_KEY")


def test_a_loaded_study_uses_neither_its_address_nor_its_key_variable_unasked(study, server, keyed):
    made = study(keyed, tasks=2, loaded=True)
    with pytest.raises(WorkbenchError, match="base_url"):
        made.run(api_key_env="SEALED_KEY")
    assert server.requests == []
    made.run(base_url=server.base_url, max_calls=2)
    made.run(base_url=server.base_url, api_key_env="SEALED_KEY")
    assert ["sealed-secret" in str(seen.headers) for seen in server.requests] == [False, False, True, True]


def test_a_new_address_gets_neither_the_sealed_key_nor_the_vendors_judge(study, server, keyed):
    with StandIn() as moved:
        assert study(keyed, "openai:m", tasks=1).run(base_url=moved.base_url).finished
    assert (len(moved.requests), len(server.requests)) == (2, 2)
    assert all("authorization" not in seen.headers for seen in moved.requests)


def test_an_address_or_key_that_has_no_one_server_to_go_to_is_refused(study, server, keyed):
    other = judge("openai-compatible:other", base_url=server.url + "/other")
    for made, said in ((study(keyed, other), "several servers"), (study("openai:m"), "not for openai:m")):
        with pytest.raises(WorkbenchError, match=said):
            made.run(api_key_env="SEALED_KEY")
    assert server.requests == []


def test_trying_a_connection_takes_one_call(server):
    assert runner.test_connection(judge("openai:m"), RunOptions()) == f"m answered at {server.base_url}."
    assert len(server.requests) == 1
    server.answer = lambda *_: Error(401)
    with pytest.raises(WorkbenchError, match="OPENAI_API_KEY"):
        runner.test_connection(judge("openai:m"), RunOptions())
