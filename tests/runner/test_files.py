import json
import re

import pytest

from tests.runner.conftest import codes, new_wins, task_of
from tests.standin import DROP, Error, answer_file
from workbench.errors import WorkbenchError
from workbench.trial import unseat


@pytest.fixture
def exported(tmp_path):
    def export(made, **options):
        made.run(export_requests=tmp_path / "new" / "requests.jsonl", **options)
        return (tmp_path / "new" / "requests.jsonl").read_text().splitlines()

    return export


@pytest.fixture
def replies(tmp_path):
    def write(rows):
        (tmp_path / "replies.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
        return tmp_path / "replies.jsonl"

    return write


def test_an_offline_judge_says_what_to_do(study):
    result = study("offline:m").run()
    assert (result.finished, codes(result)) == (False, ["replies_needed"])
    assert "--export-requests" in result.notices[0].message


@pytest.mark.parametrize("spec", ["offline:m", "anthropic:m"])
def test_exported_requests_need_no_key_are_shuffled_and_have_opaque_ids(study, exported, spec):
    rows = [json.loads(line) for line in exported(study(spec, tasks=20))]
    assert len({row["custom_id"] for row in rows}) == 40
    assert all(re.fullmatch("[0-9a-f]{40}", row["custom_id"]) for row in rows)
    assert {(row["method"], row["url"], row["body"]["model"]) for row in rows} == {
        ("POST", "/v1/chat/completions", "m")
    }
    order = [task_of(row["body"]["messages"][0]["content"]) for row in rows]
    assert order != sorted(order)


def test_replies_come_in_parts_and_twice_without_harm(study, exported, replies):
    made, first = study("offline:m"), [DROP, Error(500), "junk"]
    rows = answer_file(exported(made), lambda *request: first.pop() if first else new_wins(*request))
    assert not made.run(import_replies=replies(rows[:2] * 2)).finished
    assert [made.run(import_replies=replies(rows)).calls for _ in range(2)] == [6, 0]
    rest = exported(made)
    assert len(rest) == 3
    result = made.run(import_replies=replies(rows + answer_file(rest, new_wins)))
    assert (result.finished, result.notices, len(made.calls)) == (True, [], 11)
    assert [unseat(outcome.value, outcome.first) for outcome in made.outcomes] == [2] * 8


def test_replies_for_another_comparison_are_reported_and_left_out(study, exported, replies):
    one, other = study("offline:m"), study("offline:m")
    result = other.run(import_replies=replies(answer_file(exported(one))))
    assert (codes(result)[0], other.calls) == ("unknown_replies", [])
    assert "8 replies" in result.notices[0].message


def test_vllms_error_rows_are_read(study, exported, replies):
    made = study("offline:m", tasks=1)
    long, broken = (json.loads(line)["custom_id"] for line in exported(made))
    response = {"status_code": 400, "request_id": "vllm-batch-1", "body": None}
    rows = [
        {"custom_id": long, "response": response, "error": {"error": {"message": "maximum context length is 8"}}},
        {"custom_id": broken, "response": response, "error": "Out of memory"},
    ]
    assert "Out of memory" in made.run(import_replies=replies(rows)).notices[-1].message
    assert [call.verdict.status for call in made.calls] == ["declined", "fault"]


def test_max_calls_bounds_an_export(study, exported):
    assert len(exported(study("offline:m"), max_calls=5)) == 4


@pytest.mark.parametrize(
    ("line", "said"),
    [('{"custom_id": "a", "resp', "line 9 is not JSON"), ("[]", "no custom_id"), ('{"custom_id": "a"}', "no response")],
)
def test_a_bad_file_stores_nothing(study, exported, replies, line, said):
    made = study("offline:m")
    path = replies(answer_file(exported(made)))
    path.write_text(path.read_text() + line)
    with pytest.raises(WorkbenchError, match=said):
        made.run(import_replies=path)
    assert made.calls == []


def test_paths_that_cannot_work_are_refused(study, tmp_path, replies):
    made, path = study("offline:m"), replies([{"custom_id": "a", "error": "x"}])
    for options, said in [
        ({"import_replies": tmp_path / "absent"}, "Cannot read"),
        ({"export_requests": tmp_path}, "is a folder"),
        ({"export_requests": path / "under-a-file"}, "Cannot write"),
        ({"export_requests": path, "import_replies": path}, "overwrite"),
    ]:
        with pytest.raises(WorkbenchError, match=said):
            made.run(**options)
