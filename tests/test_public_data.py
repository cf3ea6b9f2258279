"""Recorded verdicts from public data sets, against figures that were computed apart from this code."""

import json
from dataclasses import replace
from functools import reduce
from random import Random

import pytest

import workbench
from workbench.store import Store
from workbench.studies.comparison.people import people_findings
from workbench.studies.comparison.review import votes_by_item
from workbench.studies.comparison.sitting import tally_sitting


@pytest.mark.parametrize("name", ["guanaco", "mt-bench-repeats", "wildbench", "llmbar", "pandalm", "arena-hard"])
def test_expected_figures(name, shared_data, cli, monkeypatch):
    folder = shared_data / name
    monkeypatch.chdir(folder)
    files = [next(folder.glob(f"{side}.*")) for side in ("baseline", "candidate")]
    for flags, expected in json.loads((folder / "expected.json").read_text()).items():
        ran = cli("compare", *files, *flags.split(), "--json")
        assert (ran.status, ran.json["state"]) == (0, "complete")
        found = {path: reduce(dict.get, path.split("."), ran.json) for path in expected}
        assert found == pytest.approx(expected, abs=1e-4)
        if name == "guanaco":  # one jury scored both campaigns
            assert ran.json["drift"]["judge_status"] != "moved"
        if name == "llmbar":
            assert ran.json["judge"]["picks_seat"] == ("falcon" in flags)


def test_corrected_gains_from_samples_of_fifty_cover_pandalm_s_full_human_figure(shared_data, home):
    files = (
        shared_data / "pandalm" / name for name in ("baseline.jsonl", "candidate.jsonl", "verdicts.jsonl", "labels.csv")
    )
    old, new, verdicts, labels = files
    whole = workbench.compare(old, new, verdicts=verdicts, labels=labels)
    with Store(home) as store:
        sealed = store.sealed(whole.name)
        log = store.log(sealed)
    tallied, votes = tally_sitting(sealed, *log.sittings[0], {}), votes_by_item(log.labels)
    covered = 0
    for seed in range(300):
        sample = [
            replace(vote, source="imported_random")
            for key in Random(seed).sample(sorted(votes), 50)
            for vote in votes[key]
        ]
        corrected = people_findings(tallied, sample, [])[0].corrected_gain
        covered += corrected.low <= whole.human.corrected_gain.mean <= corrected.high
    assert covered / 300 >= 0.94
