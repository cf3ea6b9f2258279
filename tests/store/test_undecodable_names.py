"""Names with bytes that are not UTF-8, as Python gets them from the command line."""

import sys

import pytest

import workbench
from tests.builders import campaign, judged, write_jsonl

BAD = "caf\udce9"


@pytest.mark.parametrize(
    "words",
    [
        ("compare", "baseline", "candidate", "--judge", "simulated", "--name", BAD),
        ("show", BAD),
        ("rename", "first", BAD),
        ("forget", "baseline", "--task", BAD),
    ],
)
def test_a_name_is_refused_plainly(cli, words):
    judged([5] * 3, name="first")
    refused = cli(*words, "--json")
    assert refused.json["error"]["code"] == "bad_setting" and "not valid UTF-8" in refused.err


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow no such file name")
def test_a_file_with_such_a_name_is_read(tmp_path):
    new = write_jsonl(tmp_path / f"{BAD}.jsonl", campaign("new"))
    labels = write_jsonl(tmp_path / f"{BAD}-labels.jsonl", [{"task_id": "t1", "winner": "tie"}])
    found = workbench.compare(campaign("old"), new, judge="simulated", labels=labels)
    assert (found.candidate, found.human.labelled) == ("caf\ufffd", 1)


def test_a_name_to_save_under_is_refused_before_the_scoring():
    with pytest.raises(workbench.WorkbenchError, match="not valid UTF-8"):
        workbench.score(campaign("old"), judge="simulated", save_as=BAD)
    assert not workbench.listing().scorings


@pytest.mark.parametrize("new", [BAD, "a/b"])
def test_a_bad_new_name_is_not_blamed_on_a_flag(cli, new):
    judged([5] * 3, name="first")
    refused = cli("rename", "first", new)
    assert "The new name cannot be used: " in refused.err and "--name" not in refused.err
