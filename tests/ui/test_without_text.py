"""The pages on a workspace that came in a bundle without text."""

import pytest

import workbench
from tests.builders import campaign
from tests.ui.test_duels_and_review import review, sheets
from workbench.absent_text import NOT_HERE
from workbench.api.reporting import report_bytes
from workbench.importers import Upload


@pytest.fixture(autouse=True)
def loaded(tmp_path):
    sender = {"judge": "simulated", "workspace": tmp_path / "sender"}
    workbench.compare(campaign("old", 4), campaign("new", 4), name="r", redact=["Acme"], **sender)
    workbench.audit("padding", "r", **sender)
    workbench.score(campaign("new", 4), name="s", **sender)
    workbench.load(Upload("history.zip", report_bytes(sender["workspace"], None, ".zip", text=False)))


@pytest.mark.parametrize("path", ["overview", "results", "audits", "report"])
def test_a_page_of_figures_needs_no_text(visit, path):
    screen = visit(path, comparison="r")
    assert screen.text and "bundle without text" not in screen.text


def test_the_pages_that_need_text_say_so(visit):
    assert NOT_HERE in sheets(visit("duels", comparison="r", duel="t0"))
    for screen in (visit("drift", comparison="r"), review(visit, comparison="r")):
        assert "load a bundle that has the text" in screen.text


def test_restored_text_shows_at_once(visit):
    assert "Question 0?" not in sheets(visit("duels", comparison="r"))
    workbench.seal(campaign("old", 4), campaign("new", 4), name="r", redact=["Acme"], judge="simulated")
    assert "Question 0?" in sheets(visit("duels", comparison="r"))
