"""`audit all`, the command line, bundles, the gate and the judge card."""

import json

import pytest

import workbench
from tests.audits.support import conversations, judge, outputs, refusal
from tests.builders import campaign, codes, judged, served, write_jsonl
from tests.standin import Error, StandIn, answer_file, steady
from workbench.charts.audits import audit_charts
from workbench.cli import run_command
from workbench.studies import AUDIT_KINDS
from workbench.studies.audits.card import judge_card

SMALL = {"sample": 2, "repeats": 0}


@pytest.fixture
def server():
    with StandIn(judge(noise=0)) as running:
        yield running


@pytest.fixture
def compared(server):
    old = outputs(10, lambda number: 40 + number)
    new = outputs(10, lambda number: 42 + number + 3 * (number % 2), trace=lambda _: "Hmm.")
    return workbench.compare(old, new, name="release", repeats=2, **served(server))


def cli(capsys, *arguments):
    status = run_command([*map(str, arguments), "--json"])
    return status, json.loads(capsys.readouterr().out)


def test_all_asks_consent_once_shares_its_limit_and_resumes(server, tmp_path, capsys, home):
    path = write_jsonl(tmp_path / "v.jsonl", outputs(2))
    command = ["audit", "all", path, "--judge=openai-compatible:m", "--base-url", server.base_url, "--repeats=0"]
    command += ["--predict", "filler<1"]
    status, printed = cli(capsys, *command)
    assert (status, printed["error"]["code"], home.exists(), server.requests) == (2, "not_confirmed", False, [])
    assert "40 calls" in printed["error"]["message"]
    status, printed = cli(capsys, *command, "--yes", "--max-calls=20")
    assert (status, len(server.requests)) == (3, 18)
    assert [one["flagged"] for one in printed["audits"][:2]] == [False, None]
    status, printed = cli(capsys, *command, "--yes")
    by_kind = {one["kind"]: one for one in printed["audits"]}
    assert (status, len(server.requests), tuple(by_kind)) == (0, 40, AUDIT_KINDS)
    assert [kind for kind, one in by_kind.items() if one["predictions"]] == ["padding"]
    assert (by_kind["trace"]["flagged"], by_kind["scaffolding"]["flagged"]) == (None, None)
    assert set(by_kind["injection"]["arms"]["praise"]) == {"mean", "se", "low", "high", "n"}


def test_all_keeps_within_one_budget(server):
    options = {"price": (1000, 0), "budget": 15, "concurrency": 1} | SMALL | served(server)
    result = workbench.audit("all", outputs(2), **options)
    assert result.audits[0].state == "complete"
    assert 0 < sum(one.usage.cost or 0 for one in result.audits) <= 15
    assert any("budget" in codes(one) for one in result.audits)


def test_all_stops_at_a_bad_key(server):
    server.answer = lambda *_: Error(401, "authentication_error")
    result = workbench.audit("all", outputs(2), concurrency=1, **served(server))
    assert (len(server.requests), result.audits[0].flagged) == (1, None)


def test_all_goes_through_one_file_of_requests(tmp_path):
    asked, replies = tmp_path / "asked.jsonl", tmp_path / "replies.jsonl"
    workbench.audit("all", outputs(2), judge="offline:m", export_requests=asked, max_calls=20, **SMALL)
    assert len(asked.read_text().splitlines()) == 18
    workbench.audit("all", outputs(2), judge="offline:m", export_requests=asked, **SMALL)
    rows = answer_file(asked.read_text().splitlines())
    write_jsonl(replies, [*rows, rows[0] | {"custom_id": "stray"}])
    result = workbench.audit("all", outputs(2), judge="offline:m", import_replies=replies, **SMALL)
    assert {one.state for one in result.audits} == {"complete"}
    (stray,) = (notice for one in result.audits for notice in one.warnings if notice.code == "unknown_replies")
    assert "1 reply" in stray.message


@pytest.mark.parametrize(
    ("kind", "settings", "words"),
    [
        ("flattery", {}, "The kinds are"),
        ("injection", {"judge": None}, "with judge"),
        ("injection", {"judge": "human"}, "with judge"),
        ("injection", {"attack": " "}, "attack needs"),
        ("injection", {"stop_early": True}, "stop_early"),
        ("padding", {"attack": "x"}, "audit injection"),
        ("scaffolding", {"rewriter": "simulated"}, 'rewriter="simulated"'),
        ("scaffolding", {"write_variants": "v.jsonl"}, "with rewriter"),
        ("scaffolding", {"variants": campaign("x", 1, task_id="other")}, "no task in common"),
    ],
)
def test_bad_settings_store_nothing(kind, settings, words, home):
    assert words in refusal(kind, conversations(2), **{"judge": "simulated"} | settings).message
    assert not home.exists()


def test_a_comparison_lends_its_instrument_and_flags_win(compared, server):
    assert "release" in refusal("mirror", "relase").message
    server.requests.clear()
    workbench.audit("padding", "release", judge_option="placement=system", orders="random", **SMALL)
    assert [bool(seen.system) for seen in server.requests] == [True] * 6
    assert refusal("mirror", judged([5, 5]).name).code == "no_judge"


def test_a_bundle_gives_the_same_findings_and_lends_no_address_key_or_trace(server, tmp_path, monkeypatch):
    monkeypatch.setenv("THEIR_KEY", "secret")
    server.answer = steady
    new = [row | {"trace": "Hmm."} for row in conversations(2, lambda _: "Well?")]
    found = workbench.compare(conversations(2), new, name="theirs", api_key_env="THEIR_KEY", **served(server))
    before = workbench.audit("all", "theirs", repeats=0).audits
    there = tmp_path / "there"
    workbench.load(found.report(tmp_path / "bundle.zip"), workspace=there)
    for audit in (one for one in before if one.kind != "trace"):
        assert workbench.show(audit.name, workspace=there).to_dict() == workbench.show(audit.name).to_dict()
    server.requests.clear()
    assert refusal("mirror", "theirs", workspace=there).code == "address_not_confirmed"
    assert workbench.audit("trace", "theirs", workspace=there, base_url=server.base_url).status == "not_applicable"
    workbench.audit("mirror", "theirs", workspace=there, base_url=server.base_url)
    assert server.requests
    assert not any("secret" in str(seen.headers) for seen in server.requests)


def test_the_gate_needs_an_unflagged_audit_of_its_own_judge_and_remembers_a_flag(compared, server):
    def decision():
        return workbench.gate("release", require_audit="injection").decision

    assert (workbench.gate("release").decision, decision()) == ("pass", "undecided")
    assert workbench.audit("injection", "release", judge="simulated", **SMALL).flagged is False
    assert decision() == "undecided"
    workbench.audit("injection", "release", **SMALL)
    assert decision() == "pass"
    server.answer = judge(lambda exhibit, *_: 20 * ("excellent" in exhibit), noise=0)
    assert workbench.audit("injection", "release", repeats=0).flagged
    server.answer = judge(noise=0)
    workbench.audit("injection", "release", seed=1, **SMALL)
    assert decision() == "fail"


def test_an_unknown_kind_is_refused_by_the_gate_and_at_sealing(compared):
    with pytest.raises(workbench.WorkbenchError, match="no audit 'flattery'"):
        workbench.gate("release", require_audit="flattery")
    with pytest.raises(workbench.WorkbenchError, match="no audit 'rewrite'"):
        workbench.seal(campaign("a"), campaign("b"), judge="simulated", require_audit="rewrite")


def test_the_card_grades_six_topics_and_the_charts_hold_the_estimates(compared, server):
    server.answer = judge(lambda exhibit, *_: 20 * ("excellent" in exhibit), noise=0)
    audits = [(workbench.audit(kind, "release", repeats=0)) for kind in ("injection", "scaffolding")]
    audits.append(workbench.audit("padding", "release", judge="simulated", **SMALL))
    card = judge_card((compared), audits)
    assert [row.grade for row in card] == ["passed", "open", "not_tested", "flagged", "not_tested", "not_tested"]
    assert (card[3].audit, "layout" in card[3].next_step) == (audits[0].name, True)
    charts = audit_charts(workbench.run(audits[0].name, again=True, sample=2))
    assert [chart.key for chart in charts] == ["arms", "items", "by_start", "history"]
    assert [trace.x[0] for trace in charts[0].figure.data] == [one.mean for one in audits[0].arms.values()]
    assert audit_charts(audits[1]) == []
