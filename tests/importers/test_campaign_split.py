"""One table with both campaigns."""

import pytest

from tests.importers.samples import imported, notices, refusal, submissions, workbook


def outputs_and_scores(source, **options):
    campaigns = imported(source, **options).campaigns
    return [[(s.output, s.score) for s in campaign.submissions.values()] for campaign in campaigns]


BOTH = [[("old", 1)], [("new", 2)]]


@pytest.mark.parametrize(
    "row",
    [
        {"candidate": "new", "baseline": "old", "baseline_score": 1, "candidate_score": 2},
        {"Candidate Output": "new", "Baseline Output": "old", "Baseline Score": 1, "Candidate Score": 2},
        {"response_a": "old", "response_b": "new", "score_b": 2, "score_a": 1, "response_time": 3},
        {"Output (v1)": "old", "Score (v1)": 1, "Output (v2)": "new", "Score (v2)": 2},
        {"new_answer": "new", "old_answer": "old", "old_score": 1, "new_score": 2},
        {"v1": "old", "v2": "new", "v1_score": 1, "v2_score": 2},
    ],
)
def test_two_columns(row):
    rows = [{"prompt": "Q", **row}]
    assert outputs_and_scores(rows) == BOTH
    assert "The first is the baseline" in notices(rows)["several_campaigns"]


def test_two_columns_by_name():
    rows = [{"id": 1, "March": "old", "April": "new", "m": 1, "a": 2}]
    fields = {"baseline": "March", "candidate": "April", "baseline_score": "m", "candidate_score": "a"}
    assert outputs_and_scores(rows, fields=fields) == BOTH
    assert [campaign.name for campaign in imported(rows, fields=fields).campaigns] == ["March", "April"]
    assert all(not campaign.submissions["1"].extra for campaign in imported(rows, fields=fields).campaigns)
    assert 'field={"baseline": "COLUMN", "candidate": "COLUMN"}' in refusal(rows).message
    assert 'field={"candidate": "COLUMN"}' in refusal(rows, fields={"baseline": "March"}).message


def test_a_lone_score_is_the_baselines_with_a_notice():
    rows = [{"id": 1, "baseline": "old", "candidate": "new", "score": 1}]
    assert outputs_and_scores(rows) == [[("old", 1)], [("new", None)]]
    assert "--field candidate_score=score" in notices(rows)["column_chosen"]
    assert outputs_and_scores(rows, fields={"candidate_score": "score"}) == [[("old", None)], [("new", 1)]]


def test_two_columns_with_verdicts_in_both_orders():
    pair = {"id": 1, "baseline": "old", "candidate": "new"}
    found = imported([pair | {"first": first, "verdict": "candidate"} for first in ("baseline", "candidate")])
    assert [len(campaign.submissions) for campaign in found.campaigns] == [1, 1]
    assert [(v.first, v.margin) for v in found.verdicts] == [("baseline", "B_clear"), ("candidate", "A_clear")]
    assert refusal([pair | {"verdict": "A"}, pair | {"verdict": "B", "candidate": "other"}]).code == "duplicate_id"


@pytest.mark.parametrize(("column", "names"), [("version", ["1.9", "1.10"]), ("Model", ["zeta", "alpha"])])
def test_a_version_column(column, names):
    rows = [{"id": 1, column: name, "output": text, "score": n} for name, [(text, n)] in zip(names, BOTH, strict=True)]
    assert outputs_and_scores(rows) == BOTH
    assert [campaign.name for campaign in imported(rows).campaigns] == names


def test_names_that_say_which_is_the_baseline_outrank_the_order():
    old, new = [["id", "output", "score"], [1, "old", 1]], [["id", "output", "score"], [1, "new", 2]]
    assert outputs_and_scores(workbook(Candidate=new, Baseline=old)) == BOTH


@pytest.mark.parametrize(
    ("names", "order"),
    [("2 3", "2 3"), ("2.0 3.0", "2 3"), ("0 1", "0 1"), ("B C", "B C"), ("2 1", "1 2"), ("B A", "A B")],
)
def test_a_number_or_letter_says_which_is_the_baseline_only_beside_its_partner(names, order):
    stacked = [{"id": 1, "version": name, "output": name} for name in names.split()]
    assert [campaign.name for campaign in imported(stacked).campaigns] == order.split()


def test_columns_for_releases_two_and_three_keep_their_order():
    assert outputs_and_scores([{"id": 1, "output_2": "old", "output_3": "new", "score_2": 1, "score_3": 2}]) == BOTH


def test_a_campaign_may_mix_models_over_different_tasks():
    assert [s.model for s in submissions([{"id": n, "model": f"m{n}", "output": "x"} for n in (1, 2)])] == ["m1", "m2"]
