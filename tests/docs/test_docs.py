"""The manual is run, not only read."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import workbench
from tests.builders import campaign
from tests.docs.reference import PAGE, reference

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "data" / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, *languages):
    return re.findall(
        rf"^```({'|'.join(languages)})\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE
    )


def named(page):
    return str(page.relative_to(ROOT))


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "sh", "python")], ids=named)
def test_the_commands_and_python_run(page, tmp_path, monkeypatch):
    if page.name == "probes.md" and not shutil.which("bwrap") and not os.environ.get("CI"):
        pytest.skip("bubblewrap is not installed")
    shutil.copytree(ROOT / "data", tmp_path / "data")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    for language, code in blocks(page, "sh", "python"):
        command = ["bash", "-euo", "pipefail", "-c"] if language == "sh" else [sys.executable, "-c"]
        ran = subprocess.run([*command, code], stdin=subprocess.DEVNULL, capture_output=True, text=True)
        assert ran.returncode == 0, f"{code}\n{ran.stdout}\n{ran.stderr}"


@pytest.mark.parametrize("page", PAGES, ids=named)
def test_links_lead_somewhere_and_flags_exist(page):
    text = page.read_text(encoding="utf-8")
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
    commands = " ".join(re.findall(r"\bworkbench [a-z]+\b[^`\n|]*", text))
    assert set(re.findall(r" (--[a-z-]+)", commands)) <= set(re.findall(r"--[a-z-]+", reference()))


def test_the_command_reference_is_current():
    assert PAGE.read_text(encoding="utf-8") == reference(), "Run `make reference`."


def test_the_readme_lists_every_page():
    assert all(f"docs/{page.name}" in PAGES[0].read_text(encoding="utf-8") for page in PAGES[2:])


def test_the_protocol_page_s_file_seals_and_its_json_keys_are_all_there(tmp_path):
    page = ROOT / "docs" / "protocol.md"
    (tmp_path / "protocol.toml").write_text(blocks(page, "toml")[0][1])
    (tmp_path / "rubric.md").write_text("Be right.")
    found = workbench.seal(campaign("old"), campaign("new"), protocol=tmp_path / "protocol.toml")
    assert len(found.jury.judges) == 2
    assert {*found.to_dict(), *workbench.__all__} - set(re.findall(r"\w+", page.read_text(encoding="utf-8"))) == {
        "Result"
    }
