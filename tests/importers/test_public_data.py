"""Files that other tools really wrote."""

import json

from tests.importers.samples import imported, read, submissions


def test_every_export_reads_as_listed(shared_data):
    folder = shared_data / "exports"
    for name, rows in json.loads((folder / "expected.json").read_text(encoding="utf-8")).items():
        fields = {"score": "scores.detail"} if name.startswith("inspect") else {}
        found = [s for c in imported(folder / name, fields=fields).campaigns for s in c.submissions.values()]
        expected = [
            (
                row["task_id"],
                row["version"],
                row["output"] if "output" in row else row["output_cell"].removeprefix("'"),
                None if row.get("error") else row["scores"]["detail"] if fields else row["score"],
            )
            for row in rows
        ]
        read_as = [(s.task_id, s.model, s.messages[-1].content if s.messages else s.output, s.score) for s in found]
        assert sorted(read_as, key=lambda row: str(row[:3])) == sorted(expected, key=lambda row: str(row[:3])), name
        assert "PRIVATE-REASONING" not in json.dumps([s.to_record(withheld=False) for s in found])


def test_arena_hard(shared_data):
    folder = shared_data / "arena-hard"
    answers = submissions(folder / "candidate.jsonl", tasks=folder / "question.jsonl")
    verdicts = read("verdicts", folder / "judgments.jsonl")
    assert all(s.prompt and s.output and s.category and s.cluster is None for s in answers)
    assert [v.task_id for v in verdicts if v.first == "candidate"] == [s.task_id for s in answers]
    assert len(answers) == 500


def test_wildbench(shared_data):
    fields = {"task_id": "session_id", "output": "model_output"}
    scores = [s.score for s in submissions(shared_data / "wildbench" / "candidate.json", fields=fields)]
    assert round(sum(scores) / len(scores), 4) == 5.4990
