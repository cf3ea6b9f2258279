import json
import os
import zipfile

import pandas
import pytest

import workbench
from tests.builders import campaign, write_jsonl
from tests.reports.support import plain_comparison
from tests.standin import StandIn
from workbench.api.sealing import write_seal_file
from workbench.cli import run_command
from workbench.errors import WorkbenchError
from workbench.reports import markdown
from workbench.store import Store


def refusal(capsys, *arguments):
    assert run_command(["report", *map(str, arguments), "--json"]) == 2
    return json.loads(capsys.readouterr().out)["error"]


def test_the_json_is_what_show_prints_and_missing_folders_are_made(tmp_path, capsys):
    plain_comparison()
    path = tmp_path / "new" / "deeper" / "out.JSON"
    assert run_command(["report", "demo", "-o", str(path), "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == {"path": str(path), "bytes": path.stat().st_size}
    run_command(["show", "demo", "--json"])
    assert path.read_text() == capsys.readouterr().out


def test_a_zip_is_a_bundle_that_verifies(tmp_path):
    path = plain_comparison().report(tmp_path / "out.zip")
    assert zipfile.is_zipfile(path)
    assert run_command(["verify", str(path)]) == 0


@pytest.mark.parametrize(
    ("arguments", "code", "said"),
    [
        (["demo", "-o", "out/r.docx"], "unknown_format", ".html, .pdf, .md, .json, .csv, .xlsx, .zip"),
        (["demo", "-o", "out/r"], "unknown_format", "no suffix"),
        (["nope", "-o", "out/r.md"], "unknown_name", "demo"),
        (["demo", "-o", "out/r.zip", "--no-text", "--include-withheld"], "bad_setting", "cannot hold the traces"),
        (["demo", "-o", "out/r.html", "--include-withheld"], "bad_setting", "only for a bundle"),
        (["-o", "out/r.md"], "usage", "NAME or --history"),
        (["demo", "--history", "-o", "out/r.md"], "usage", "NAME or --history"),
        (["--history", "-o", "out/r.md", "--require", "better"], "usage", "no gate"),
    ],
)
def test_a_bad_request_says_why_and_writes_nothing(tmp_path, monkeypatch, capsys, arguments, code, said):
    plain_comparison()
    monkeypatch.chdir(tmp_path)
    error = refusal(capsys, *arguments)
    assert error["code"] == code and said in error["message"]
    assert not (tmp_path / "out").exists()


def test_a_failed_write_keeps_the_earlier_file_and_leaves_no_other(tmp_path, monkeypatch):
    found = plain_comparison()
    path = found.report(tmp_path / "out" / "r.md")
    earlier = path.read_bytes()

    def fail(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(markdown, "as_markdown", fail)
    with pytest.raises(WorkbenchError, match="No space left"):
        found.report(path)
    assert path.read_bytes() == earlier and list(path.parent.iterdir()) == [path]


def test_a_folder_or_a_file_in_the_way_is_named(tmp_path, capsys):
    plain_comparison()
    (tmp_path / "taken.md").mkdir()
    (tmp_path / "file").write_text("mine")
    for path in (tmp_path / "taken.md", tmp_path / "file" / "r.md"):
        error = refusal(capsys, "demo", "-o", path)
        assert error["code"] == "cannot_write" and str(path) in error["message"]
    assert not list(tmp_path.glob(".report*"))


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX modes")
def test_a_private_report_stays_private_when_written_again(tmp_path):
    found = plain_comparison()
    path = found.report(tmp_path / "r.md")
    path.chmod(0o600)
    assert found.report(path).stat().st_mode & 0o777 == 0o600


def test_the_report_uses_the_sealed_rule_as_the_gate_does(tmp_path):
    rule = {"require": "better", "require_audit": ["archive"]}
    old, new = campaign("old", reference="new"), campaign("new", reference="new")
    found = workbench.compare(old, new, judge="reference", name="demo", **rule)
    for _ in ("before the audit", "after it"):
        gate, said = workbench.gate("demo"), found.report(tmp_path / "r.md").read_text()
        assert "by the sealed rule" in said and "(better)" in said and gate.summary in said
        assert all(check.finding in said and (check.advice or "") in said for check in gate.checks)
        audit = workbench.audit("archive", "demo")
    assert audit.summary in said


def test_the_report_states_the_gate_that_was_asked_for(tmp_path):
    plain_comparison()
    run_command(["report", "demo", "-o", str(tmp_path / "cli.md"), "--min-self-agreement", "0.99"])
    gate = workbench.gate("demo", min_self_agreement=0.99)
    assert gate.decision == "fail"
    assert "**Failed (not-worse): the judge disagrees with itself" in (tmp_path / "cli.md").read_text()
    assert gate.report(tmp_path / "api.md").read_bytes() == (tmp_path / "cli.md").read_bytes()


def test_a_report_never_replaces_the_users_own_data(home, tmp_path, capsys):
    found, frame = plain_comparison(), pandas.DataFrame(campaign("new"))
    frame.to_csv(tmp_path / "v2.csv", index=False, encoding="utf-8-sig")
    frame.to_json(tmp_path / "v2.json", orient="records")
    frame.to_excel(tmp_path / "v2.xlsx")
    frame.to_csv(tmp_path / "v2.zip")
    (tmp_path / "no-zip.xlsx").write_text("mine")
    report = found.report(tmp_path / "out" / "r.md").read_text()
    (tmp_path / "README.md").write_text(f"# Our project\n\n{report}")
    (tmp_path / "annotated.md").write_text(f"{report}\nWe shipped it.\n")
    (tmp_path / "rubric.md").write_text("### Rubric\n\n- Be exact.\n")
    (tmp_path / "index.html").write_text("<!doctype html><title>Our site</title>Made with Duel Workbench")
    (tmp_path / "paper.pdf").write_text("%PDF-1.4")
    with Store(home) as store:
        write_seal_file(store.sealed(found.name), tmp_path / "seal.json")
    for path in tmp_path.glob("*.*"):
        mine, error = path.read_bytes(), refusal(capsys, "demo", "-o", path)
        assert error["code"] == "cannot_write" and "would overwrite" in error["message"]
        assert path.read_bytes() == mine


@pytest.mark.parametrize("suffix", [".csv", ".json", ".xlsx", ".zip", ".md", ".html"])
def test_any_report_replaces_an_empty_file_or_another_report(tmp_path, suffix):
    old, new = campaign("old", scores=[50] * 8), campaign("new", scores=[60] * 8)
    results = [
        plain_comparison(name='"\N{GRINNING FACE}' * 80),
        workbench.compare(old, new, rescored=old),
        workbench.score(new, judge="simulated"),
        workbench.audit("injection", new, judge="simulated"),
        workbench.rank(old, new, campaign("newer"), judge="simulated"),
        *([] if suffix == ".zip" else [workbench.history()]),
    ]
    (path := tmp_path / f"r{suffix}").touch()
    for result in (*results, results[0]):
        assert result.report(path).stat().st_size


@pytest.mark.parametrize(
    ("flags", "mine"),
    [
        ("seal old.jsonl new.jsonl --judge=simulated --seal-file", '{"task_id": "t0", "output": "seal"}'),
        ("compare old.jsonl new.jsonl --judge=offline:m --export-requests", '{"custom_id": "1", "url": "/v1"}'),
        ("audit scaffolding old.jsonl --judge=openai-compatible:m --yes --write-variants", '{"task_id": "t0"}'),
    ],
)
def test_other_outputs_replace_only_their_own_kind(tmp_path, monkeypatch, capsys, flags, mine):
    monkeypatch.chdir(tmp_path)
    turns = [{"role": "user", "content": "Hint: try four."}, {"role": "assistant", "content": "Four."}] * 2
    write_jsonl(tmp_path / "old.jsonl", [{"task_id": f"t{n}", "messages": turns} for n in range(2)])
    write_jsonl(tmp_path / "new.jsonl", [{"task_id": f"t{n}", "messages": turns[:2]} for n in range(2)])
    (tmp_path / "mine.json").write_text(mine)
    with StandIn(lambda *_: "Go on.") as server:
        words = flags.replace("--yes", f"--yes --base-url={server.base_url}").split()
        assert run_command([*words, "mine.json"]) == 2
        assert "would overwrite" in capsys.readouterr().err and (tmp_path / "mine.json").read_text() == mine
        assert not server.requests
        for _ in range(2):
            assert run_command([*words, "out.json"]) != 2
            assert (tmp_path / "out.json").stat().st_size
