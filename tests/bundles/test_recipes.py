"""The GitHub Actions workflows in the manual."""

import shutil
import subprocess

import pytest

from tests.docs.test_docs import PAGES, blocks

WORKFLOWS = [code for page in PAGES for _, code in blocks(page, "yaml") if "runs-on" in code]


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not installed")
@pytest.mark.parametrize("workflow", WORKFLOWS, ids=lambda code: code.splitlines()[0])
def test_actionlint_accepts(workflow):
    ran = subprocess.run(["actionlint", "-"], input=workflow, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stdout + ran.stderr
