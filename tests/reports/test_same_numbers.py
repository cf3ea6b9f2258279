import json

from tests.reports.support import plain_comparison, words, written
from tests.ui.conftest import Screen
from workbench.cli import run_command


def test_the_terminal_the_page_the_html_and_the_json_give_the_same_numbers(capsys):
    plain_comparison()
    found = json.loads(written("demo", ".json"))
    gain, score, duels = found["gain"], found["score"]["calibrated"], found["duels"]
    figures = [
        f"by {gain['mean']:.1f} points (95% confidence interval {gain['low']:+.1f} to {gain['high']:+.1f}".replace(
            "-", "−"
        ),
        f"Calibrated score {score['mean']:.1f}",
        f"{score['low']:.1f} to {score['high']:.1f}",
        f"alpha {found['judge']['order_alpha']:.2f}",
        f"the same winner {found['judge']['order_agreement']:.0%} of the time",
    ]
    assert (duels["wins"], duels["ties"], duels["losses"]) == (8, 1, 2)
    run_command(["show", "demo"])
    places = {
        "terminal": " ".join(capsys.readouterr().out.split()),
        "page": Screen("results", {"comparison": "demo"}, None).text,
        "html": words(written("demo", ".html")),
        "markdown": written("demo", ".md").decode().replace(":**", ""),
    }
    assert {place: [one for one in figures if one not in text] for place, text in places.items()} == {
        place: [] for place in places
    }
    assert all("won 8, tied 1 and lost 2" in places[place] for place in ("page", "html", "markdown"))


def test_the_report_page_offers_each_subject_and_says_why_a_format_cannot_be_had(monkeypatch, tmp_path):
    assert "no comparison yet" in Screen("report", {}, None).text
    found = plain_comparison()
    monkeypatch.setenv("WORKBENCH_BROWSER", str(tmp_path / "absent"))
    screen = Screen("report", {"comparison": "demo"}, None)
    buttons = {one.proto.label: one.proto.disabled for one in screen.app.get("download_button")}
    assert [label for label, disabled in buttons.items() if disabled] == ["PDF"] and len(buttons) == 7
    assert "WORKBENCH_BROWSER" in screen.text
    assert found.summary in screen.app.get("iframe")[0].proto.srcdoc
    history = Screen("report", {"of": "history"}, None)
    assert "1 comparison in 1 chain" in history.app.get("iframe")[0].proto.srcdoc
