"""The pages on a workspace that came in a bundle without text."""

import pytest

import workbench
from tests.builders import campaign
from workbench.api.reporting import report_bytes
from workbench.importers import Upload


@pytest.fixture(autouse=True)
def loaded(tmp_path):
    sender = {"judge": "simulated", "workspace": tmp_path / "sender"}
    workbench.compare(campaign("old", 4), campaign("new", 4), name="r", redact=["Acme"], **sender)
    workbench.audit("padding", "r", **sender)
    workbench.score(campaign("new", 4), name="s", **sender)
    workbench.load(Upload("history.zip", report_bytes(sender["workspace"], None, ".zip", text=False)))


@pytest.mark.parametrize("path", ["overview", "results", "drift", "audits", "report"])
def test_a_page_of_figures_needs_no_text(visit, path):
    screen = visit(path, comparison="r")
    assert screen.text and "bundle without text" not in screen.text


def test_the_pages_that_need_text_say_so(visit):
    assert "left out with the text" in visit("duels", comparison="r", duel="t0").text
    assert "load a bundle that has the text" in visit("review", comparison="r", reviewer="ann").text
