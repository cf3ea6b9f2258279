import socket

import pytest

import workbench
from tests.builders import campaign, judged
from workbench.errors import WorkbenchError
from workbench.ui import server, sharing

OPERATOR, REVIEWER = "for the operator", "für Prüfer"


@pytest.fixture
def shared(monkeypatch):
    monkeypatch.setenv("WORKBENCH_OPERATOR_PASSWORD", OPERATOR)
    monkeypatch.setenv("WORKBENCH_REVIEWER_PASSWORD", REVIEWER)


def refusal(call, *arguments):
    with pytest.raises(WorkbenchError) as caught:
        call(*arguments)
    return caught.value


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "192.0.2.7", "localhost.example.com", "127.0.0.1.example.com"])
def test_any_host_but_loopback_needs_both_passwords(host, monkeypatch):
    assert refusal(sharing.check_host, host).code == "passwords_needed"
    monkeypatch.setenv("WORKBENCH_OPERATOR_PASSWORD", OPERATOR)
    assert refusal(sharing.check_host, host).message.endswith("Set WORKBENCH_REVIEWER_PASSWORD.")
    monkeypatch.setenv("WORKBENCH_REVIEWER_PASSWORD", OPERATOR)
    assert "are the same" in refusal(sharing.check_host, host).message
    monkeypatch.setenv("WORKBENCH_REVIEWER_PASSWORD", REVIEWER)
    sharing.check_host(host)


def test_the_command_refuses_before_it_opens_a_socket(cli, monkeypatch):
    monkeypatch.setattr(socket, "create_server", lambda *_, **__: pytest.fail("a socket was opened"))
    ran = cli("app", "--host", "0.0.0.0", "--json")
    assert (ran.status, ran.json["error"]["code"]) == (2, "passwords_needed")


def test_the_command_refuses_a_port_in_use_and_probes_that_were_not_confirmed(cli, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert cli("app", "--port", taken.getsockname()[1], "--json").json["error"]["code"] == "cannot_listen"
    (tmp_path / "p.toml").write_text('probe = ["test=make test"]')
    ran = cli("app", "--port", 0, "--protocol", tmp_path / "p.toml", "--json")
    assert ran.json["error"]["code"] == "probes_not_confirmed"


def test_an_app_without_passwords_answers_to_loopback_names_alone():
    assert server.streamlit_options("127.0.0.1", 1)["server.allowedHosts"] == ["127.0.0.1", "localhost"]


def test_wrong_passwords_cost_more_and_more_time_and_a_pass_expires(shared):
    now = [0.0]
    door = sharing.LoginThrottle(lambda: now[0])
    for delay in (1, 2, 4):
        assert refusal(door.admit, "guess", "here").code == "wrong_password"
        now[0] += delay - 0.25
        assert refusal(door.admit, OPERATOR, "here").code == "too_soon"
        assert door.holder_of(door.admit(OPERATOR, "elsewhere")) == "operator"
        now[0] += 0.25
        token = door.admit(REVIEWER, "here")
    assert [door.holder_of(one) for one in (token, "made up", "", None)] == ["reviewer", None, None, None]
    now[0] += 13 * 3600
    assert door.holder_of(token) is None


def test_a_password_that_is_not_set_admits_nobody(monkeypatch):
    monkeypatch.setenv("WORKBENCH_OPERATOR_PASSWORD", OPERATOR)
    monkeypatch.setenv("WORKBENCH_REVIEWER_PASSWORD", "")
    assert [sharing.role_of(one) for one in ("", OPERATOR, OPERATOR + " ")] == [None, "operator", None]


def test_a_shared_form_offers_only_the_operators_servers(shared, visit, configure, tmp_path):
    def free_text(screen):
        return [one.label for one in screen.app.text_input if one.label.startswith(("Address", "Environment", "Path"))]

    theirs = {"judge": "openai-compatible:m", "base_url": "http://127.0.0.1:9/other", "api_key_env": "OTHER_KEY"}
    parent = workbench.seal(campaign("old"), campaign("new"), **theirs)
    screen = visit("new", OPERATOR)
    assert not any("compatible" in option for option in screen.all("selectbox", "Judge")[0].options)
    assert "A path" not in screen.all("segmented_control", "Where the baseline")[0].options
    assert free_text(screen.set("selectbox", "Judge", "ollama")) == []

    (tmp_path / "p.toml").write_text('judge = "openai-compatible:m"\nbase_url = "http://127.0.0.1:9/ours"')
    configure(protocol=tmp_path / "p.toml")
    screen = visit("new", OPERATOR, amends=parent.name)
    assert screen.all("selectbox", "Server")[0].options == ["http://127.0.0.1:9/ours"]
    assert free_text(screen) == []


def test_an_error_shown_to_a_reviewer_holds_no_name(shared, visit, monkeypatch):
    judged([5, 5], name="falcon-vs-heron")

    def broken(*_):
        raise WorkbenchError("seal_broken", "The items of falcon-vs-heron no longer match.")

    monkeypatch.setattr("workbench.ui.session.analysed", broken)
    text = visit("review", REVIEWER).text
    assert "This cannot be shown (seal_broken). Please tell the operator." in text
    assert "falcon" not in text
