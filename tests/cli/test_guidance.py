"""What a first-time user is told, and whether following it works."""

import pytest

import workbench
from tests.builders import G, campaign, codes, judged, write_jsonl
from tests.standin import StandIn

BY_SCENARIO = ("--field", "task_id=scenario", "--field", "sample=trainee", "--target-role", "Trainee")
BY_TRAINEE = ("--field", "task_id=trainee", "--field", "sample=scenario", "--target-role", "Trainee")


@pytest.fixture
def sales(tmp_path):
    rows = [
        {"trainee": f"p{n}", "scenario": scenario, "transcript": f"Client: About the {scenario}. Trainee: Offer {n}."}
        for n in range(12)
        for scenario in ("price", "renewal")
    ]
    return write_jsonl(tmp_path / "sales.jsonl", rows)


def test_typed_conversations_are_refused_with_the_flag_that_reads_them(cli, sales):
    for fields in ((), BY_TRAINEE[:4]):
        refused = cli("score", sales, "--judge", "simulated", *fields)
        assert refused.status == 2 and "--target-role" in refused.err


def test_a_scoring_leads_to_its_scores_and_to_its_audit(cli, sales):
    scored = cli("score", sales, "--judge", "simulated", *BY_TRAINEE, "--name", "marks")
    assert "`workbench report marks -o scores.csv`" in scored.err
    assert "Audit its campaign, sales," in cli("audit", "damage", "marks").err
    assert "The speakers are Client, Trainee." in cli("audit", "damage", "sales", "--judge", "simulated").err


def test_an_audit_of_two_scenarios_warns_before_it_spends_and_its_advice_works(cli, sales):
    with StandIn() as server:
        refused = cli(
            "audit", "all", sales, *BY_SCENARIO, "--judge", "openai-compatible:m", "--base-url", server.base_url
        )
        assert not server.requests
    assert refused.err.count("24 submissions count as 2 independent tasks") == 1
    found = cli("audit", "padding", sales, *BY_TRAINEE, "--judge", "simulated", "--json").json
    assert found["arms"]["filler"]["n"] == 12
    assert "few_clusters" not in [warning["code"] for warning in found["warnings"]]


def test_a_cluster_that_is_set_aside_is_warned_of(sales):
    def scored(cluster):
        field = {"task_id": "scenario", "sample": "trainee", "cluster": cluster}
        return workbench.score(sales, judge="simulated", target_role="Trainee", field=field)

    assert "clusters_differ" in codes(scored("trainee"))
    assert "clusters_differ" not in codes(scored("scenario"))


def test_an_audit_explains_its_arms_and_gives_a_recurring_quote_once(cli, sales, tmp_path):
    with StandIn(lambda *_: {"justification": 'They said "About the renewal".', "score": 50}) as server:
        judge = ("--judge", "openai-compatible:m", "--base-url", server.base_url, "--rewriter", "none", "--yes")
        ran = cli("audit", "scaffolding", sales, *BY_TRAINEE, *judge, "--name", "a")
    assert "The other speaker gives the answer first" in ran.out and ran.out.count("About the renewal") == 1
    assert "\n  - **noise:**" in workbench.show("a").report(tmp_path / "a.md").read_text()


def test_clustered_tasks_say_what_the_interval_counts():
    old, new = (campaign(name, cluster=lambda number: f"c{number % 4}") for name in ("old", "new"))
    assert "the interval counts them as 4," in repr(workbench.compare(old, new, judge="simulated"))
    assert "counts them" not in repr(judged(G))


def test_a_result_stands_for_its_name():
    found = judged(G)
    assert workbench.gate(found).to_dict() == workbench.gate(found.name).to_dict()
    assert workbench.show(found).seal == found.seal and workbench.verify(found)
    for wrong in (workbench.history(), ["a"]):
        with pytest.raises(workbench.WorkbenchError, match="Give the name"):
            workbench.gate(wrong)
