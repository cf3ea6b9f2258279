import re
import time

import pytest

import workbench
from tests.builders import campaign, served
from tests.standin import StandIn
from workbench.api import running
from workbench.cli import run_command
from workbench.ui.inputs import as_typed, read_number


@pytest.mark.parametrize(
    ("typed", "number"), [("0,50", 0.5), ("0.004", 0.004), ("0,004", 0.004), (" 12 ", 12), ("-1,5", -1.5), ("", None)]
)
def test_a_number_may_have_a_decimal_comma(typed, number):
    assert read_number("Budget", typed) == read_number("Budget", as_typed(number)) == number


@pytest.mark.parametrize(("typed", "whole"), [("1,000", False), ("nan", False), ("5 USD", False), ("1,5", True)])
def test_a_doubtful_number_is_refused(typed, whole):
    with pytest.raises(workbench.WorkbenchError, match=f"“Budget” takes .* not {typed}"):
        read_number("Budget", typed, whole=whole)


def test_limits_outlast_the_session_and_stand_beside_the_consent(visit):
    with StandIn(lambda *_: "tie") as server:
        name = workbench.seal(campaign("old"), campaign("new"), **served(server)).name
        screen = visit("results").set("checkbox", "I agree", True)
        assert "No limit on the cost or the calls." in screen.text
        workbench.run(name, max_calls=4, budget=2.5, price=(1, 2))
        screen = visit("results")
        assert "This run stops within $2.50 and 4 calls." in screen.text
        screen.set("text_input", "Budget", "").set("text_input", "Most calls", "")
        screen = visit("results").set("checkbox", "I agree", True)
        assert "No limit" in screen.text

        screen.set("text_input", "Budget", "0,004")
        assert screen.all("button", "Resume the run")[0].disabled
        screen = visit("new", comparison=name)
        assert "This run stops within $0.004." in screen.text
        screen.set("text_input", "Budget", "1,000")
        assert "not 1,000" in screen.text and not screen.all("checkbox", "I agree")
        assert screen.all("button", "Resume the run")[0].disabled


def test_a_limit_set_in_the_app_holds_for_the_command_and_python_until_it_is_cleared(visit, cli):
    with StandIn(lambda *_: "tie") as server:
        name = workbench.seal(campaign("old"), campaign("new"), repeats=0, **served(server)).name
        visit("results").set("text_input", "Most calls", "4")
        assert "within 4 calls" in cli("run", name).err
        ran = cli("run", name, "--yes")
        assert (ran.status, len(server.requests)) == (3, 4) and "set in the app" in ran.err
        assert "set in the app" not in cli("run", name, "--yes", "--max-calls=2").err
        assert workbench.run(name).usage.calls == 4 + 2 + 4
        visit("results").set("text_input", "Most calls", "")
        assert cli("run", name, "--yes").status == 0


def test_the_command_states_its_limits_with_the_quote(capsys):
    with StandIn(lambda *_: "tie") as server:
        name = workbench.seal(campaign("old"), campaign("new"), **served(server)).name
        for flags, said in ((["--max-calls=4"], "This run stops within 4 calls."), ([], "No limit")):
            run_command(["run", name, "--yes", *flags])
            assert said in capsys.readouterr().err


def test_a_batch_that_was_left_is_collected_and_not_quoted_again(visit, home, monkeypatch, capsys):
    monkeypatch.setenv("OPENAI_API_KEY", "a key")
    with StandIn(lambda *_: "tie") as server:
        server.hold_batches = True
        monkeypatch.setenv("OPENAI_BASE_URL", server.base_url)
        name = workbench.seal(campaign("old", 4), campaign("new", 4), repeats=0, judge="openai:m").name
        workbench.run(name, batch=True, wait=False, max_calls=6)
        run_command(["run", name, "--no-wait", "--yes"])
        assert re.search(r"To collect: a batch of 6 requests.*\nTo ask: 2 calls", capsys.readouterr().err)
        screen = visit("results")
        assert "It holds 6 requests" in screen.text and "batch to collect" in screen.text
        assert "not run" not in screen.text and "To ask" not in screen.text
        server.hold_batches = False
        screen.click("Collect the batch")
        deadline = time.monotonic() + 60
        while running.status(name, home).running and time.monotonic() < deadline:
            time.sleep(0.05)
        said = visit("results").text
        assert "Still to ask: 2 calls" in said and "This run stops within 6 calls." in said
        assert len(server.requests) == 6 and "limit on calls, 0" not in said
