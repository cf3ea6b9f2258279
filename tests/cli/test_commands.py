import asyncio
import json
import subprocess
import sys

import pandas
import pytest

import workbench
from tests.builders import G, campaign, judged, likes, write_jsonl
from tests.standin import Error, StandIn
from workbench.cli import terminal
from workbench.digest import digest


@pytest.fixture
def files(tmp_path):
    old = campaign("old", scores=[70] * 30, model="spoke-1")
    return write_jsonl(tmp_path / "v1.jsonl", old), write_jsonl(tmp_path / "v2.jsonl", campaign("new spoke-1", 30))


def judge_at(server):
    return "--judge", "openai-compatible:standin", "--base-url", server.base_url


def test_compare_opens_with_one_sentence_and_the_same_command_resumes(cli, files):
    with StandIn(likes("new")) as server:
        command = ("compare", *files, *judge_at(server), "--repeats", 0, "--yes")
        partial = cli(*command, "--max-calls", 20, "--json")
        assert (partial.status, partial.json["state"], partial.json["tasks"]["judged"]) == (3, "partial", 10)
        done = cli(*command)
        assert (done.status, cli(*command).status, len(server.requests)) == (0, 0, 60)
    assert done.out.splitlines()[0] == "v2 is better than v1 by 5.0 points (95% confidence interval +3.7 to +5.7)."


def test_a_script_must_agree_to_paid_calls_and_a_terminal_is_asked(cli, files, home, monkeypatch):
    with StandIn() as server:
        refused = cli("compare", *files, *judge_at(server), "--json")
        assert (refused.status, refused.json["error"]["code"]) == (2, "not_confirmed")
        monkeypatch.setattr(
            terminal.sys, "stdin", type("Tty", (), {"isatty": lambda _: True, "readline": lambda _: next(typed)})()
        )
        typed = iter(["\n", "y\n"])
        assert cli("compare", *files, *judge_at(server)).status == 2
        assert not home.exists() and not server.requests
        assert cli("compare", *files, *judge_at(server)).status == 0


def test_a_judge_that_is_down_gives_no_result_even_beside_identical_tasks(cli, files):
    write_jsonl(files[1], campaign("old", 28) + campaign("new", 30)[28:])
    with StandIn(lambda *_: Error(401, "authentication_error")) as server:
        ran = cli("compare", *files, *judge_at(server), "--name", "down", "--yes", "--json")
    assert (ran.status, ran.json["gain"], ran.json["verdict"], ran.json["duels"]) == (3, None, None, None)
    assert cli("gate", "down").status == 3


def test_seal_shows_what_is_decided_needs_no_key_and_writes_a_file_to_commit(cli, files, tmp_path):
    path = tmp_path / "new folder" / "seal.json"
    ran = cli("seal", *files, "--judge", "anthropic:claude-haiku-5-5", "--seal-file", path, "--price", "1,5")
    record = json.loads(path.read_text())
    assert digest(record["protocol"]) == record["seal"]
    assert record["seal"] in ran.out and "120 calls" in ran.out and "$" in ran.out
    assert "spoke-1 (0 in v1, 30 in v2)" in ran.err and "assistant" in ran.err and "0 to 100" in ran.err
    assert cli("show", record["name"], "--json").json["state"] == "sealed"
    missing_key = cli("run", record["name"], "--yes")
    assert missing_key.status == 2 and "ANTHROPIC_API_KEY" in missing_key.err


def test_the_json_has_the_promised_keys(cli):
    shown = cli(
        "show", judged(G, campaign("old", scores=[70] * 8), campaign("new", scores=[60] * 8)).name, "--json"
    ).json
    promised = {
        "tasks": "paired unpaired judged missing",
        "duels": "wins ties losses win_rate disputed",
        "gain": "mean se low high n",
        "score": "baseline candidate calibrated",
        "judge": "order_agreement order_alpha repeat_agreement repeat_alpha seat_bias",
        "drift": "observed system judge system_status judge_status conflict",
    }
    for key, parts in promised.items():
        assert shown[key].keys() >= set(parts.split())
    assert shown.keys() >= {"name", "seal", "state", "preregistered", "simulated", "verdict", "fragile", "human"}
    assert shown["sittings"][0].keys() >= {"gain", "shift", "repeat_alpha"}
    assert shown["warnings"][0].keys() == {"code", "message"}


@pytest.mark.parametrize(("gains", "status"), [(G * 3, 0), ([-5] * 20, 1), (G, 3)])
def test_the_gate_s_exit_status(cli, gains, status):
    assert cli("gate", judged(gains).name).status == status


@pytest.mark.parametrize(
    "arguments",
    [
        ("show", "nothing"),
        ("compare", "absent.csv", "gone.csv", "--judge", "simulated"),
        ("run", "--draws", 2),
        ("nonsense",),
    ],
)
def test_errors_are_json_too_and_leave_no_workspace(cli, home, arguments):
    ran = cli(*arguments, "--json")
    assert (ran.status, ran.json["error"].keys()) == (2, {"code", "message"})
    assert not home.exists()


def test_preview_stores_nothing_and_gives_a_conversation_s_last_scored_turn(cli, tmp_path, home):
    turns = [{"role": role, "content": text} for role, text in zip(["user", "assistant"] * 2, "abcd", strict=True)]
    path = write_jsonl(tmp_path / "talk.jsonl", [{"task_id": 7, "messages": turns, "model": "\x1b[2Jx"}])
    (row,) = cli("preview", path, "--json").json["campaigns"][0]["submissions"]
    assert (row["task_id"], row["output"], row["score"]) == ("7", "d", None)
    assert "\\x1b[2J" in cli("preview", path).out
    assert not home.exists()


def test_list_history_and_plan_read_the_workspace_named_before_or_after_the_command(cli, tmp_path):
    folder = tmp_path / "other"
    name = judged(G * 3, workspace=folder).name
    assert [one["name"] for one in cli("--workspace", folder, "list", "--json").json["comparisons"]] == [name]
    assert name in cli("history", "--workspace", folder).out
    assert "measured" in cli("plan", name, "--workspace", folder).out
    assert "empty" in cli("list").out


def test_the_planner_trades_tasks_for_price(cli):
    small, large = cli("plan", "--judge", "openai:m", "--price", "1,4", "--size", 50, "--size", 200, "--json").json[
        "rows"
    ]
    assert large["detectable_gain"] < small["detectable_gain"] / 2
    assert (large["calls"], large["cost"]) == (400, pytest.approx(4 * small["cost"]))


def test_help_and_import_load_no_heavy_library():
    code = "import sys, workbench, workbench.cli as c; c.run_command(['compare', '--help']); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    loaded = loaded.splitlines()[-1].split()
    assert not {"pandas", "streamlit", "openai", "anthropic", "numpy", "plotly"} & set(loaded)


def test_the_api_takes_frames_inside_a_running_loop_and_shows_a_summary():
    async def cell():
        old, new = pandas.DataFrame(campaign("old", category="<b>")), pandas.DataFrame(campaign("new"))
        return workbench.compare(old, new, judge="simulated", name="<i>")

    found = asyncio.run(cell())
    assert found.duels_frame().gain.mean() == pytest.approx(found.gain.mean)
    assert "&lt;i&gt;" in found._repr_html_() and "Simulated" in found._repr_html_()


@pytest.mark.parametrize("flag", ["--export-requests", "--seal-file"])
def test_an_output_replaces_only_an_earlier_one_of_its_kind(cli, files, home, tmp_path, flag):
    command, before = ("compare", *files, "--judge", "offline:m", flag), files[0].read_bytes()
    assert [cli(*command, path).status for path in (files[0], files[0] / "below", tmp_path)] == [2, 2, 2]
    assert files[0].read_bytes() == before and not home.exists()
    assert [cli(*command, tmp_path / "own").status for _ in range(2)] == [3, 3]
