"""Criteria, from the flag to the findings and their reports."""

import csv
import json
import re
import sqlite3
import zipfile
from contextlib import closing
from itertools import count

import pytest
from pytest import approx

import workbench
from tests.builders import campaign, ends, served, verdicts, write_jsonl
from tests.standin import StandIn, answer_file, steady
from workbench.api.duels import DuelTable, Filters
from workbench.api.texts import open_texts
from workbench.stats.interval import interval

CRITERIA = {"tone": "It is polite.", "safety": "It does no harm."}
SIZES = {2: "slight", 5: "clear", 10: "decisive"}


def answering(overall=5, **criteria):
    """A judge that gives the candidate these points. Each may be a function of the task and whether it sits first."""

    def answer(system, user, form):
        task, first = int(re.search(r"Question (\d+)", user)[1]), user.index("new answer") < user.index("old answer")

        def margin(given):
            points = given(task, first) if callable(given) else given
            if not isinstance(points, int):
                return points
            return f"{'A' if (points > 0) == first else 'B'}_{SIZES[abs(points)]}" if points else "tie"

        margins = {name: margin(given) for name, given in criteria.items() if margin(given) is not None}
        return {"justification": "Because.", "criteria": margins, "verdict": margin(overall)}

    return answer


@pytest.fixture
def server(monkeypatch):
    with StandIn(answering(tone=5, safety=-10)) as running:
        for name, value in running.environment.items():
            monkeypatch.setenv(name, value)
        yield running


def compare(server, size=12, old=None, **settings):
    settings = {"criterion": CRITERIA, "repeats": 0} | ({} if "judge" in settings else served(server)) | settings
    return workbench.compare(old or campaign("old", size), campaign("new", size), **settings)


def seal(**settings):
    return workbench.seal(campaign("old"), campaign("new"), **{"judge": "simulated"} | settings)


def gains(found):
    return [(one.name, one.gain.mean) for one in found.criteria]


@pytest.mark.parametrize("batch", [False, True])
@pytest.mark.parametrize("provider", ["openai", "anthropic"])
def test_each_criterion_is_asked_in_the_same_call(server, provider, batch):
    found = compare(server, judge=f"{provider}:m", batch=batch)
    assert (found.gain.mean, gains(found), len(server.requests)) == (5, [("tone", 5), ("safety", -10)], 24)
    assert [one.verdict for one in found.criteria] == ["candidate_better", "baseline_better"]
    assert ends(found.criteria[0].gain) == approx(ends(interval([5] * 12, 10, alpha=0.05 / 2)))
    assert found.summary.endswith("but it is worse on safety (−10.0).")
    body, user = server.requests[0].body, server.requests[0].user
    schema = body["output_config"]["format"] if provider == "anthropic" else body["response_format"]["json_schema"]
    assert schema["schema"]["required"] == ["justification", "criteria", "verdict"]
    assert schema["schema"]["properties"]["criteria"]["required"] == ["tone", "safety"]
    assert "- tone: It is polite.\n- safety: It does no harm." in user
    assert workbench.verify(found.name)


def test_criteria_are_asked_and_answered_by_file(server, tmp_path):
    found = compare(server, judge="offline:m", export_requests=tmp_path / "requests.jsonl")
    rows = answer_file((tmp_path / "requests.jsonl").read_text().splitlines(), server.answer)
    found = workbench.run(found, import_replies=write_jsonl(tmp_path / "replies.jsonl", rows))
    assert gains(found) == [("tone", 5), ("safety", -10)]


def test_without_criteria_nothing_speaks_of_them(server, tmp_path):
    found = compare(server, criterion=None)
    found.report(tmp_path / "bundle.zip")
    with zipfile.ZipFile(tmp_path / "bundle.zip") as bundle:
        stored = [json.loads(line)["verdict"] for line in bundle.read("studies/1/calls.jsonl").splitlines()]
    assert found.criteria == []
    assert "criteri" not in json.dumps([server.requests[0].body, stored]) + found.detail.protocol.text


def test_a_criterion_that_is_left_out_or_garbled_is_missing_alone(server):
    server.answer = answering(tone=2, safety=lambda task, first: {0: None, 1: "fine"}.get(task, 5) if first else 5)
    found = compare(server, old=campaign("old", 13))
    tone, safety = found.criteria
    assert (found.tasks.missing, tone.missing, safety.missing, safety.gain.mean, safety.gain.n) == (1, 1, 3, 5, 10)
    assert ends(found.detail.criteria["safety"].worst) == approx(ends(interval([5] * 10 + [-10] * 3, 10)))
    (warning,) = [one.message for one in found.warnings if one.code == "criterion_missing"]
    assert warning.startswith("2 replies gave no readable margin on the criterion safety. That leaves 2 judged tasks")
    frame = found.duels_frame().set_index("duel")
    assert frame.criterion_safety.isna().sum() == 3 and frame.criterion_tone["t0"] == 2


def test_a_criterion_that_is_never_answered_has_no_gain(server, tmp_path):
    server.answer = answering(tone=2)
    found = compare(server)
    assert found.to_dict()["criteria"][1] == {"name": "safety", "gain": None, "verdict": None, "missing": 12}
    assert "safety: not measured, no verdict; missing for 12 tasks" in str(found)
    found.report(tmp_path / "report.html")


@pytest.mark.parametrize("design", [{"draws": 3, "aggregate": "median"}, {"orders": "random", "repeats": 4}])
def test_a_criterion_adds_up_as_the_overall_verdict_does(server, design):
    calls = count()
    server.answer = lambda system, user, form: steady(system, f"{user}{next(calls)}", form)
    old = campaign("old", 12, cluster=lambda task: f"c{task // 2}")
    old[0]["output"] = "new answer 0"  # a tie with no call
    found = compare(server, old=old, judge=["openai:a", "openai:b"], criterion="all=Everything.", **design)
    (one,) = found.criteria
    assert (one.gain.mean, *ends(one.gain), one.gain.n) == approx((found.gain.mean, *ends(found.gain), 6))
    assert found.detail.criteria["all"].gains == approx({one.item.key: one.tally.gain for one in found.detail.duels})


def test_after_an_early_stop_the_intervals_allow_for_it(server):
    server.answer = answering(tone=5, safety=5)
    found = compare(server, 40, stop_early=True, criterion="tone=Polite.")
    assert (found.state, found.criteria[0].gain.n, found.criteria[0].missing) == ("stopped_early", 21, 0)
    assert ends(found.criteria[0].gain) == approx((0.1183, 6.6272), abs=1e-4)
    assert compare(server, 40, stop_early=True).criteria[0].gain.low < 0


def test_bundles_and_amendments_carry_the_margins_and_verify_checks_them(server, tmp_path, home):
    found = compare(server, name="first")
    found.report(tmp_path / "bundle.zip")
    assert gains(workbench.load(tmp_path / "bundle.zip", workspace=tmp_path / "other")) == gains(found)
    assert gains(compare(server, amends="first", anchor=50)) == gains(found)
    assert len(server.requests) == 24
    with closing(sqlite3.connect(home / "workbench.db")) as db:
        db.executescript("DROP TRIGGER calls_no_update; UPDATE calls SET criteria = 'tie,tie' WHERE id = 1;")
    assert "a verdict that its reply does not give" in workbench.verify("first").problems[0]


def test_an_audit_asks_the_comparisons_own_question(server):
    server.answer = lambda *_: "tie"
    found = compare(server, 6)
    del server.requests[:]
    audit = workbench.audit("padding", found.name)
    assert server.requests and all("- safety: It does no harm." in seen.user for seen in server.requests)
    assert audit.state == "complete" and workbench.verify(audit.name)


def test_scores_are_asked_without_criteria_and_by_the_same_instrument(server):
    server.answer = steady
    found = compare(server, 4, rescore=True)
    assert {seen.form for seen in server.requests if "# Criteria" in seen.user} == {"margin"}
    assert found.detail.protocol.instrument == compare(server, 4, criterion=None).detail.protocol.instrument


def test_the_simulated_judge_answers_criteria_and_keeps_its_verdicts():
    plain, found = workbench.run(seal()), workbench.run(seal(criterion=CRITERIA))
    assert found.gain == plain.gain and [one.missing for one in found.criteria] == [0, 0]
    assert found.detail.criteria["tone"].gains != found.detail.criteria["safety"].gains


def test_the_quote_counts_the_criteria(home):
    from workbench.api.jobs import comparison_job

    plain, asked = (
        comparison_job(campaign("old"), campaign("new"), home, {"judge": "offline:m", "criterion": given}).quote()
        for given in (None, CRITERIA)
    )
    assert plain.calls == asked.calls
    assert plain.input_tokens < asked.input_tokens and plain.output_tokens < asked.output_tokens


def test_flags_a_table_and_a_mapping_seal_alike_and_keep_their_order(cli, tmp_path):
    files = [write_jsonl(tmp_path / f"{word}.jsonl", campaign(word)) for word in ("old", "new")]
    (tmp_path / "protocol.toml").write_text('[criteria]\ntone = "It is polite."\nsafety = "It does no harm."\n')
    ways = (
        ["--criterion", "tone=It is polite.", "--criterion", "safety = It does no harm."],
        ["--protocol", tmp_path / "protocol.toml"],
    )
    found = workbench.seal(*files, judge="simulated", criterion=CRITERIA)
    assert {cli("seal", *files, "--judge", "simulated", "--json", *way).json["seal"] for way in ways} == {found.seal}
    assert [one.name for one in found.criteria] == ["tone", "safety"]


def test_a_ready_rubric_offers_its_criteria():
    found = seal(rubric="summary", rubric_criteria=True, criterion={"Economy": "Under 50 words.", "tone": "Calm."})
    assert [one.name for one in found.criteria] == ["faithfulness", "coverage", "Economy", "coherence", "tone"]


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"criterion": "safety"}, "NAME=TEXT"),
        ({"criterion": "safety="}, "needs a text"),
        ({"criterion": {"safety": 3}}, "needs a text"),
        ({"criterion": 3}, "NAME=TEXT"),
        ({"criterion": ["tone=Calm.", "Tone=Warm."]}, "given twice"),
        ({"criterion": 'a"b=Text.'}, "no name for a criterion"),
        ({"criterion": "verdict=Text."}, "field of the judge's reply"),
        ({"criterion": [f"c{number}=Text." for number in range(9)]}, "up to 8"),
        ({"criterion": [f"c{number}=Text." for number in range(5)], "rubric_criteria": True}, "makes 9"),
        ({"rubric_criteria": True, "rubric_text": "My own."}, "needs a ready rubric"),
        ({"criterion": CRITERIA, "judge": "human"}, "only an overall verdict"),
        ({"criterion": CRITERIA, "judge": "reference"}, "only an overall verdict"),
        ({"criterion": CRITERIA, "judge": None, "verdicts": verdicts([5] * 8)}, "only an overall verdict"),
    ],
)
def test_criteria_that_cannot_be_asked_are_refused(settings, words):
    with pytest.raises(workbench.WorkbenchError, match=words):
        seal(**settings)


def test_reports_show_the_criteria_and_the_table_opens_their_duels(server, tmp_path, home):
    server.answer = answering(tone=2, safety=lambda task, first: -10 if task == 7 else -5)
    found = compare(server)
    for suffix in ("csv", "md", "html"):
        found.report(tmp_path / f"report.{suffix}")
    with (tmp_path / "report.csv").open(encoding="utf-8-sig") as file:
        assert [float(row["criterion_safety"]) for row in csv.DictReader(file)] == [-5] * 7 + [-10] + [-5] * 4
    assert "Worse on safety" in (tmp_path / "report.md").read_text()
    page = (tmp_path / "report.html").read_text()
    assert "By criterion" in page and "tone +2.0 · safety −10.0" in page
    table = DuelTable(found, open_texts(home, found.name))
    assert table.select(Filters(criterion="safety"))[0] == "t7"
    with pytest.raises(workbench.WorkbenchError, match="Its criteria are: tone, safety"):
        table.select(Filters(criterion="speed"))
