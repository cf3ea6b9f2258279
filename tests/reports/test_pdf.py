import os

import pytest

from tests.reports.support import plain_comparison
from workbench.errors import WorkbenchError
from workbench.reports import pdf

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the stand-in browsers are shell scripts")


def program(path, script):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    return str(path)


def test_a_browser_is_found_by_the_setting_then_the_path_then_the_usual_places(tmp_path, monkeypatch):
    monkeypatch.setattr(pdf, "_MAC", ())
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setenv("LOCALAPPDATA", str(tmp_path))
    with pytest.raises(WorkbenchError, match=r"none was found.*WORKBENCH_BROWSER.*\.html"):
        pdf.find_browser()
    assert program(tmp_path / "Google/Chrome/Application/chrome.exe", "") == pdf.find_browser()
    assert program(tmp_path / "bin" / "google-chrome", "") == pdf.find_browser()
    monkeypatch.setenv("WORKBENCH_BROWSER", str(tmp_path / "mine"))
    with pytest.raises(WorkbenchError, match="no program"):
        pdf.find_browser()
    assert program(tmp_path / "mine", "") == pdf.find_browser()


def test_a_browser_that_fails_is_quoted_and_leaves_no_file(tmp_path, monkeypatch):
    monkeypatch.setenv("WORKBENCH_BROWSER", program(tmp_path / "broken", "echo no display >&2; exit 1"))
    with pytest.raises(WorkbenchError, match="could not print the report: no display"):
        plain_comparison().report(tmp_path / "out" / "r.pdf")
    assert not list((tmp_path / "out").iterdir())


@pytest.mark.parametrize(("user", "unsandboxed"), [(0, True), (1000, False)])
def test_only_root_turns_the_sandbox_off(tmp_path, monkeypatch, user, unsandboxed):
    monkeypatch.setattr(os, "geteuid", lambda: user)
    with pytest.raises(WorkbenchError):
        pdf.print_pdf(program(tmp_path / "browser", f'echo "$@" > "{tmp_path}/flags"'), b"")
    assert ("--no-sandbox" in (tmp_path / "flags").read_text().split()) == unsandboxed
