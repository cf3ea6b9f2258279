import json
import subprocess
import sys
import zipfile

import numpy
import pandas
import pytest

from tests.importers.samples import imported, notices, only, refusal, submissions, upload
from workbench.errors import WorkbenchError
from workbench.importers import ReadOptions, check_fields, describe, read_campaigns

NESTED = [{"key": "a", "run": {"replies": [{"text": "Hi"}], "marks": {"helpful": "7"}}}]


def test_the_name_is_the_stem_unless_given(tmp_path):
    path = tmp_path / "release-1.2.csv"
    path.write_text("id,output\n1,x\n")
    assert imported(path).campaigns[0].name == "release-1.2"
    assert read_campaigns(str(path), ReadOptions(), name="old").campaigns[0].name == "old"


def test_ids_are_the_same_as_numbers_and_text_but_not_with_a_leading_zero():
    ids = [only({"task_id": given, "output": "x"}).task_id for given in (1, 1.0, "1", "1.0", "01", "1.10", "NA")]
    assert ids == ["1", "1", "1", "1", "01", "1.10", "NA"]


def test_duplicate_ids_name_both_lines():
    error = refusal(upload('id,output\n1,"two\nlines"\n2,y\n1,z\n'))
    assert error.code == "duplicate_id"
    assert "v1.csv: line 2 and line 5" in error.message


def test_samples_tell_submissions_apart():
    found = submissions([{"id": 1, "epoch": epoch, "output": "x"} for epoch in (1, 2)])
    assert [(s.task_id, s.sample) for s in found] == [("1", "1"), ("1", "2")]


def test_without_ids_the_trimmed_prompt_is_the_id():
    first = imported([{"prompt": "One", "output": "a"}, {"prompt": "Two", "output": "b"}]).campaigns[0]
    second = imported([{"prompt": "Two ", "output": "c"}, {"prompt": "One\n", "output": "d"}]).campaigns[0]
    assert first.derived_ids
    assert {s.task_id: s.prompt.strip() for s in second.submissions.values()} == {
        s.task_id: s.prompt for s in first.submissions.values()
    }
    assert "same prompt" in refusal([{"prompt": "One", "output": "a"}, {"prompt": "One ", "output": "b"}]).message


def test_conversations_without_ids_that_open_alike_are_told_apart():
    def talk(question, answer):
        turns = [("user", "Hi"), ("assistant", "Hello"), ("user", question), ("assistant", answer)]
        return {"messages": [{"role": role, "content": text} for role, text in turns]}

    first, second = (imported([talk("Why?", answer), talk("How?", answer)]).campaigns[0] for answer in "ab")
    assert len(first.submissions) == 2
    assert first.submissions.keys() == second.submissions.keys()


def test_an_instruction_is_joined_to_its_input():
    assert only({"instruction": "Translate.", "input": "Bonjour", "output": "Hello"}).prompt == "Translate.\n\nBonjour"


def test_a_failed_row_has_no_score_but_an_empty_output_keeps_its_own():
    failed = only({"output": None, "error": "timed out", "score": 0})
    assert (failed.failed, failed.score, failed.output) == (True, None, None)
    assert "timed out" in failed.trace
    empty = only({"output": "", "error": "None", "score": 0})
    assert (empty.failed, empty.score, empty.output) == (False, 0, "")
    assert not only({"output": "x", "error": "assertion failed", "failed": "FALSE"}).failed
    assert "failed_rows" in notices([{"id": 1, "output": "half", "failed": True}])


def test_other_fields_are_kept_as_plain_json():
    frame = pandas.DataFrame(
        {
            "id": [1.0],
            "output": ["cut \ud83d"],
            "when": [pandas.Timestamp("2026-03-01")],
            "never": [pandas.NaT],
            "vector": [numpy.array([0.5, numpy.nan])],
            "version": ["1.2"],
        },
        dtype=object,
    )
    (found,) = submissions(frame)
    assert (found.task_id, found.output) == ("1", "cut \ufffd")
    assert found.extra == {"when": "2026-03-01T00:00:00", "vector": [0.5, None], "version": "1.2"}


def test_dotted_paths_reach_into_records_and_into_json_in_cells():
    fields = {"task_id": "key", "output": "run.replies.0.text", "score": "run.marks.helpful"}
    in_cells = [{"key": "a", "run": json.dumps(NESTED[0]["run"])}]
    for source in (NESTED, in_cells):
        (found,) = submissions(source, fields=fields)
        assert (found.task_id, found.output, found.score) == ("a", "Hi", 7)


def test_the_standard_name_beats_the_others_and_rivals_are_refused():
    assert only({"answer": "gold", "output": "mine"}).output == "mine"
    assert "'answer'" in notices([{"id": 1, "answer": "gold", "response": "mine"}])["column_chosen"]
    assert 'field={"output": "COLUMN"}' in refusal([{"id": 1, "response": "a", "completion": "b"}]).message


def test_a_row_without_its_output_never_borrows_another_field():
    error = refusal([{"id": 1, "output": "mine", "answer": "gold"}, {"id": 2, "answer": "gold"}])
    assert "record 2, field 'output'" in error.message


def test_two_spellings_of_a_key_are_one_field():
    assert [
        s.score for s in submissions([{"id": 1, "output": "", "score": 1}, {"id": 2, "Output": "", "Score": 2}])
    ] == [
        1,
        2,
    ]


def test_a_file_without_the_named_column_uses_the_standard_one_and_says_so():
    rows, fields = [{"task_id": 1, "output": "x"}], {"task_id": "ticket", "output": "bot_text"}
    assert submissions(rows, fields=fields)[0].output == "x"
    assert "'output' was read instead" in notices(rows, fields=fields)["field_not_found"]


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"ouptut": "x"}, "task_id, prompt, output"),
        ({"score": "helpfulnes"}, "id, output, score, helpfulness"),
        ({"task_id": "ticket"}, "no column 'ticket'"),
    ],
)
def test_a_typo_is_refused_with_the_valid_names(fields, words):
    assert words in refusal([{"id": 1, "output": "x", "score": 1, "helpfulness": 2}], fields=fields).message


def test_fields_are_checked_across_the_files_of_a_command():
    scored, unscored = [{"id": 1, "output": "x", "mark": 3}], [{"id": 1, "output": "y"}]
    options = check_fields([unscored, scored], ReadOptions(fields={"score": "mark"}))
    assert [read_campaigns(rows, options).campaigns[0].submissions["1"].score for rows in (scored, unscored)] == [
        3,
        None,
    ]
    with pytest.raises(WorkbenchError, match=r"no file has a column 'theme'.*id, output, mark"):
        check_fields([scored, unscored], ReadOptions(fields={"category": "theme"}))


def test_an_empty_column_name_switches_a_field_off():
    found = only({"output": "x", "grade": "B+"}, fields={"score": ""})
    assert (found.score, found.extra) == (None, {"grade": "B+"})


def test_a_file_is_described_even_where_it_would_be_refused():
    assert refusal(NESTED).code == "missing_column"
    found = describe(NESTED, ReadOptions(fields={"task_id": "key", "score": "nowhere", "baseline": "run"}))
    assert "run.replies.0.text" in found.columns
    assert (found.format, found.mapping, found.rows) == ("records", {"task_id": "key", "baseline": "run"}, NESTED)
    assert describe([{"id": 1, "output_a": "", "output_b": ""}], ReadOptions()).mapping["candidate"] == "output_b"


def test_tasks_fill_in_what_the_campaign_lacks():
    tasks = [{"id": n, "question": f"Q{n}", "expected": f"R{n}", "category": "c", "cluster": 9.0} for n in (1, 2)]
    rows = [{"id": 1, "output": "x"}, {"id": 2, "prompt": "Mine", "output": "x"}, {"id": 3, "output": "x"}]
    assert [(s.prompt, s.reference, s.cluster) for s in submissions(rows, tasks=tasks)] == [
        ("Q1", "R1", "9"),
        ("Mine", "R2", "9"),
        (None, None, None),
    ]
    assert {"tasks_not_found", "briefs_differ"} <= notices(rows, tasks=tasks).keys()
    assert submissions([{"prompt": "Q2 ", "output": "x"}], tasks=tasks)[0].reference == "R2"
    assert refusal(rows[2:], tasks=tasks).code == "no_common_tasks"
    assert refusal(rows, tasks=[*tasks, {"id": 1, "question": "Other"}]).code == "duplicate_id"


def test_a_folder_or_its_zip_is_merged_with_its_table_and_the_tasks(tmp_path):
    files = {
        "t1/main.py": b"print(1)",
        "t1/logo.png": b"\x89PNG\0\0",
        "campaign.csv": b"task_id,score,failed\nt1,7,\nt2,,true\nt3,5,\n",
    }
    with zipfile.ZipFile(tmp_path / "v1.2.zip", "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
        archive.extractall(tmp_path / "v1.2")
    tasks = [{"id": "t1", "prompt": "Print one"}]
    for source in (tmp_path / "v1.2", tmp_path / "v1.2.zip"):
        built, failed = submissions(source, tasks=tasks)
        assert (built.prompt, built.score, [file.path for file in built.files]) == ("Print one", 7, ["main.py"])
        assert "logo.png" in str(built.extra["left_out"])
        assert failed.failed
        assert "t3" in notices(source)["tasks_without_folder"]
        assert imported(source).campaigns[0].name == "v1.2"
        assert describe(source, ReadOptions()).format == "folder"


def test_plain_files_load_no_heavy_library():
    script = (
        "import sys; from workbench.importers import *;"
        "read_campaigns(Upload('a.csv', b'id,output\\n1,x'), ReadOptions());"
        "print({'pandas', 'numpy', 'pyarrow', 'python_calamine', 'charset_normalizer'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
