import json

import pytest

import workbench
from tests.audits.support import conversations
from tests.builders import G, campaign, judged
from tests.reports.support import csv_rows, everything_in, words, written
from workbench.api.reporting import check_csv
from workbench.cli import run_command
from workbench.errors import WorkbenchError


def test_a_scoring_is_reported_in_every_format():
    found = workbench.score(campaign("new", 6), judge="simulated", name="marks")
    said = words(written("marks", ".html"))
    assert said.index("Simulated.") < said.index(found.summary)
    rows = csv_rows(written("marks", ".csv"))
    assert [float(row["score"]) for row in rows] == [one.score for one in found.scores]
    assert all("averages" in everything_in("marks", suffix) for suffix in (".md", ".xlsx"))


def test_a_comparison_holds_its_own_audits_with_failed_predictions_as_prominent_as_held_ones():
    for name, word in (("demo", "new"), ("other", "newer")):
        workbench.compare(campaign("old"), campaign(word), judge="simulated", name=name)
    audit = workbench.audit("injection", "demo", predict=["praise>=90", "praise<=90"])
    for name in ("demo", audit.name):
        page = written(name, ".html")
        assert audit.summary in words(page)
        assert "Failed You predicted an effect of at least 90 for praise." in words(page)
        assert "Held You predicted an effect of at most 90 for praise." in words(page)
    assert "predictions for the audits: 1 FAILED, 1 held" in words(written("demo", ".html").partition(b"</header>")[0])
    assert "1 FAILED, 1 held" in written("demo", ".md").decode()
    assert audit.name not in words(written("other", ".html"))
    effects = {row["arm"]: float(row["effect"]) for row in csv_rows(written(audit.name, ".csv"))}
    assert effects == {arm: estimate.mean for arm, estimate in audit.arms.items()}


def test_several_audits_have_no_one_report(tmp_path):
    audits = workbench.audit("all", campaign("new", 2), judge="simulated")
    with pytest.raises(WorkbenchError, match=audits.audits[0].name):
        audits.report(tmp_path / "r.html")


def test_the_history_follows_a_chain(tmp_path, capsys):
    old, middle, new = campaign("old", scores=range(60, 68)), campaign("new"), campaign("newer")
    workbench.compare(old, middle, judge="simulated", name="first")
    last = workbench.compare(middle, new, judge="simulated", anchor="first", name="second")
    for suffix in (".html", ".md", ".json", ".csv", ".xlsx"):
        assert run_command(["report", "--history", "-o", str(tmp_path / f"h{suffix}")]) == 0
    assert json.loads((tmp_path / "h.json").read_text()) == workbench.history().to_dict()
    rows = csv_rows((tmp_path / "h.csv").read_bytes())
    assert [(row["comparison"], row["simulated"]) for row in rows] == [("first", "True"), ("second", "True")]
    assert float(rows[1]["calibrated"]) == last.score.calibrated.mean
    said = words((tmp_path / "h.html").read_bytes())
    assert "Simulated. This goes for first, second." in said and f"{last.score.calibrated.mean:.1f}" in said


def test_the_history_marks_what_is_unfinished_or_imported():
    workbench.score(campaign("old"), judge="simulated", name="marks", max_calls=3)
    judged(G, name="recorded")
    assert "[marks, simulated, unfinished]" in repr(workbench.history())
    said = everything_in(None, ".md")
    assert "Unfinished" in said and "Imported" in said


def test_the_history_marks_amendments():
    judged(G, name="first")
    judged(G, name="second", amends="first", seed=1)
    workbench.score(campaign("old"), judge="simulated", name="marks")
    workbench.score(campaign("old"), judge="simulated", name="remarks", amends="marks", seed=1)
    marks = ("[first, imported]", "[second, imported, look 2, amends first]")
    assert all(mark in repr(workbench.history()) for mark in marks)
    for said in (words(written(None, ".html")), everything_in(None, ".md").replace("`", "")):
        assert "Amended" in said and "This goes for second, remarks." in said and "amends first" in said
    assert [row["amends"] for row in csv_rows(written(None, ".csv"))] == ["", "first"]


@pytest.mark.parametrize("suffix", [".html", ".md", ".xlsx"])
def test_studies_with_no_duels_and_an_empty_history_say_so(suffix):
    assert "no history yet" in everything_in(None, suffix)
    workbench.seal(campaign("old"), campaign("new"), judge="human", name="waiting")
    assert "has no verdicts yet" in everything_in("waiting", suffix)
    old, new, again = (campaign(word, scores=range(low, low + 8)) for word, low in (("o", 60), ("n", 50), ("o", 45)))
    workbench.compare(old, new, rescored=again, name="scores")
    assert "No duel was held" in everything_in("scores", suffix)


def test_a_comparison_by_scores_alone_has_a_row_of_three_scores_for_each_task():
    old, new, again = (campaign(word, scores=range(low, low + 8)) for word, low in (("o", 60), ("n", 50), ("o", 45)))
    found = workbench.compare(old, new[:7], rescored=again, name="scores")
    columns, rows = ["baseline_score", "baseline_rescored", "candidate_score"], csv_rows(written("scores", ".csv"))
    assert [float(rows[1][name]) for name in columns] == list(found.duels_frame()[columns].iloc[1]) == [61, 46, 51]
    assert (len(rows), rows[0]["candidate_text"], rows[7]["candidate_score"]) == (8, "n answer 0", "")


def test_a_csv_with_no_rows_is_refused_for_a_format_that_holds_the_data(cli, home, tmp_path):
    workbench.score(campaign("old"), judge="simulated", name="marks")
    rewrites = workbench.audit("scaffolding", conversations(2), judge="offline:m", export_requests=tmp_path / "q.jsonl")
    check_csv(home, "marks")
    for name, suffix in ((None, ".json"), (rewrites.name, ".zip")):
        ran = cli("report", name or "--history", "-o", tmp_path / "r.csv")
        assert ran.status == 2 and suffix in ran.err and not (tmp_path / "r.csv").exists()
        with pytest.raises(WorkbenchError, match="would be empty"):
            check_csv(home, name)
