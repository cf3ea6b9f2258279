import json

from tests.importers.samples import imported, read, refusal, submissions, upload


def annotations(*preferences):
    pair = {"output_1": "old", "generator_1": "m1", "output_2": "new", "generator_2": "m2", "annotator": "j1"}
    rows = [{"instruction": f"Q{n}", "dataset": "koala", **pair, "preference": p} for n, p in enumerate(preferences)]
    return upload(json.dumps(rows), "annotations.json")


def test_outputs():
    (found,) = submissions([{"instruction": "Q", "output": "A", "generator": "m1", "dataset": "koala"}])
    assert (found.prompt, found.output, found.model, found.category) == ("Q", "A", "m1", "koala")


def test_annotations_hold_both_campaigns_and_verdicts_without_seats():
    source = annotations(1, 1.02, 1.5, 0, 1.97, 2.0, None)
    baseline, candidate = (found := imported(source)).campaigns
    assert [(c.name, {s.output for s in c.submissions.values()}) for c in found.campaigns] == [
        ("m1", {"old"}),
        ("m2", {"new"}),
    ]
    margins = {baseline.submissions[verdict.task_id].prompt: verdict.margin for verdict in found.verdicts}
    assert [margins[f"Q{n}"] for n in range(7)] == ["A_clear", "A_clear", "tie", "tie", "B_clear", "B_clear", None]
    assert {(verdict.first, verdict.judge) for verdict in found.verdicts} == {(None, "j1")}
    assert baseline.submissions.keys() == candidate.submissions.keys()
    assert read("verdicts", source) == found.verdicts


def test_a_preference_out_of_range_is_refused():
    assert "record 2, field 'preference'" in refusal(annotations(1, 3)).message
