"""The example that ships with the product."""

from pathlib import Path

import workbench
from tests.builders import codes
from workbench.api.browsing import listing, preview

DATA = Path(__file__).parent.parent / "data"


def test_the_example_verifies_loads_whole_and_says_what_it_is(cli):
    assert cli("verify", DATA / "example.zip").status == 0
    found, held = workbench.example(), listing()
    studies = [*held.comparisons, *held.scorings, *held.audits]
    assert {study.kind for study in studies} == {"duel", "score", "injection", "scaffolding", "rewrite"}
    assert {(study.state, study.simulated) for study in studies} == {("complete", False)}
    assert found.preregistered and "example" in codes(found)
    assert (found.drift.judge_status, len(found.sittings)) == ("moved", 2)

    # The files beside the bundle are the campaigns that were judged.
    judged = {campaign["digest"] for campaign in held.campaigns}
    assert all(preview(DATA / "support" / name).campaigns[0]["digest"] in judged for name in ("v1.jsonl", "v2.jsonl"))
    assert (workbench.example().seal, listing()) == (found.seal, held)
