"""The manual is run, not only read."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import typer

import workbench
from tests.builders import campaign
from workbench.cli import build_app
from workbench.corrections import CORRECTIONS

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "data" / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
WORKFLOWS = sorted((ROOT / "workflows").glob("*.yml"))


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
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.fixture(scope="module")
def flags():
    commands = typer.main.get_command(build_app()).commands
    return {name: {flag for one in command.params for flag in one.opts} for name, command in commands.items()}


@pytest.mark.parametrize("page", [*PAGES, *WORKFLOWS], ids=named)
def test_commands_and_their_flags_exist(page, flags):
    text = page.read_text(encoding="utf-8").replace("\\\n", " ")
    for command, rest in re.findall(r"(?:^ *|`|run: )workbench ([a-z]+)([^`\n|]*)", text, re.MULTILINE):
        assert set(re.findall(r" (--[a-z-]+)", rest)) <= flags[command], command + rest
    assert set(re.findall(r"`(--[a-z-]+)", text)) <= {"--help"}.union(*flags.values())


def test_the_readme_lists_every_page():
    assert all(f"docs/{page.name}" in PAGES[0].read_text(encoding="utf-8") for page in PAGES[2:])


def names_in(page):
    """Lists the words that a page of the docs sets as code."""
    text = re.sub(r"```.*?```", "", (ROOT / "docs" / page).read_text(encoding="utf-8"), flags=re.DOTALL)
    return set(re.findall(r"\w+", " ".join(re.findall(r"`([^`]*)`", text))))


def test_the_python_reference_names_every_public_function_and_result():
    assert set(workbench.__all__) - names_in("python.md") == set()


def test_the_protocol_page_s_file_seals_and_its_json_keys_are_all_documented(tmp_path):
    (tmp_path / "protocol.toml").write_text(blocks(ROOT / "docs" / "protocol.md", "toml")[0][1])
    (tmp_path / "rubric.md").write_text("Be right.")
    found = workbench.seal(campaign("old"), campaign("new"), protocol=tmp_path / "protocol.toml")
    assert len(found.jury.judges) == 2
    assert set(found.to_dict()) - names_in("python.md") == set()


def test_the_upgrade_note_names_every_correction():
    assert set(CORRECTIONS) - names_in("workspace.md") == set()


def test_the_architecture_page_names_every_part_of_the_package():
    parts = {path.stem for path in (ROOT / "workbench").glob("[a-z]*.py")}
    parts |= {path.parent.name for path in (ROOT / "workbench").glob("*/__init__.py")}
    assert parts - names_in("architecture.md") == set()


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not installed")
@pytest.mark.parametrize("workflow", WORKFLOWS, ids=named)
def test_actionlint_accepts(workflow):
    ran = subprocess.run(["actionlint", workflow], capture_output=True, text=True)
    assert ran.returncode == 0, ran.stdout + ran.stderr
