import json
import re

import pytest

import workbench
from tests.builders import served
from tests.explain.support import PLANTED, by_files, campaigns, imported, justifications, model
from tests.standin import StandIn
from workbench.api.browsing import listing
from workbench.api.duels import DuelTable, Filters
from workbench.api.explaining import explain_job
from workbench.api.reporting import MEDIA_TYPES
from workbench.api.texts import open_texts


@pytest.fixture
def server():
    """A stand-in that has judged the comparison `release`."""
    with StandIn(model) as stand_in:
        old, new, _ = campaigns()
        workbench.compare(old, new, name="release", repeats=0, **served(stand_in))
        stand_in.requests.clear()
        yield stand_in


def counts(found):
    return {theme.title: (theme.baseline_wins, theme.candidate_wins) for theme in found.themes}


def codes(found):
    return {notice.code for notice in found.warnings}


def refusal(name, **settings):
    with pytest.raises(workbench.WorkbenchError) as raised:
        workbench.explain(name, **settings)
    return raised.value.code


def test_three_planted_faults_are_recovered_and_no_figure_changes(server, home):
    before, quote = workbench.show("release").to_dict(), explain_job("release", home, {}).quote()
    found = workbench.explain("release")
    assert (found.state, found.untagged, counts(found)) == ("complete", 0, PLANTED)
    assert {theme.title: set(theme.duels) for theme in found.themes} == campaigns()[2]
    assert codes(found) == {"model_labelled"}
    assert "Invents refund terms: 14 losses, 1 win" in repr(found)
    written = workbench.show("release").duels_frame().set_index("duel").justifications
    quotes = [quote for theme in found.themes for quote in theme.quotes]
    assert len(quotes) == 32
    assert all(quote.text in written[quote.duel] and "[loser]" not in quote.text for quote in quotes)
    assert workbench.show("release").to_dict() == before
    shown = [text for seen in server.requests for *_, text in justifications(seen.user)]
    assert all(re.fullmatch(r"\[loser\] [a-z ]+\. A customer would prefer \[winner\]\.", text) for text in shown)
    assert len(shown) == 64
    assert workbench.explain("release").to_dict() == found.to_dict() == workbench.show(found.name).to_dict()
    assert len(server.requests) == quote.calls == 3


def test_what_the_model_invents_is_left_out_and_counted(tmp_path):
    def inventive(system, user, form):
        if "T1 |" not in user:
            return "Here they are:\n1. **Is rude** | The loser is rude.\n2. Is late | Unused."
        return (
            "D1 | T1 | said  SOMETHING rude\nD1 | T1 | rude\nD2 | T1 | insulted my dog\nD9 | T1 | x\nD3 | T7 | x\nOK!"
        )

    imported(["B said something rude."] * 3 + ["", "1", "[[Exhibit A]]"])
    found = by_files("release", tmp_path, inventive)
    assert counts(found) == {"Is rude": (2, 0)}
    assert [quote.text for quote in found.themes[0].quotes] == ["said something rude"]
    assert found.to_dict()["left_out"] == {"quotes": 1, "duels": 1, "themes": 1, "lines": 1}
    assert found.untagged == 4
    assert {"tags_left_out", "duels_passed_over", "no_justification"} <= codes(found)
    assert "unknown_replies" not in codes(found)


def test_one_limit_covers_both_steps_and_run_resumes_them(server):
    found = workbench.explain("release", max_calls=2)
    assert (found.state, len(server.requests)) == ("partial", 2)
    assert found.summary.startswith("Unfinished")
    assert counts(workbench.run(listing().explanations[0].name)) == PLANTED
    assert len(server.requests) == 3


def test_a_budget_too_small_for_a_call_spends_nothing(server):
    found = workbench.explain("release", budget=0.000001, price=(1, 1))
    assert (found.state, server.requests) == ("sealed", [])
    assert "budget" in codes(found)


def test_it_goes_by_batch(monkeypatch):
    imported(["B is rude."] * 3)
    with StandIn(model) as stand_in:
        for name, value in stand_in.environment.items():
            monkeypatch.setenv(name, value)
        assert counts(workbench.explain("release", judge="openai:m", batch=True)) == {"Is rude": (3, 0)}


def test_five_hundred_verdicts_take_under_a_tenth_as_many_calls(home):
    imported(["B is rude."] * 500)
    assert explain_job("release", home, {"judge": "offline:m"}).quote().calls == 26


def test_a_reply_without_themes_is_no_finding(tmp_path):
    imported(["B is rude."])
    found = by_files("release", tmp_path, lambda *_: "I cannot say.")
    assert (found.state, found.themes) == ("partial", [])
    assert "no_themes" in codes(found)
    assert by_files("release", tmp_path, seed=1).themes


def test_refusals():
    imported(["B is rude."])
    imported([""], "silent")
    assert refusal("release") == refusal("release", judge="simulated") == "no_judge"
    assert refusal("release", judge=["offline:a", "offline:b"]) == "bad_judge"
    assert refusal("silent", judge="offline:m") == "nothing_to_explain"
    assert refusal("release", judge="offline:m", draws=2) == "bad_setting"
    assert not listing().explanations


def test_it_travels_with_its_comparison_and_a_bundles_address_is_not_trusted(server, tmp_path):
    found = workbench.explain("release")
    bundle, elsewhere = workbench.show("release").report(tmp_path / "release.zip"), tmp_path / "elsewhere"
    assert len(workbench.verify(bundle).studies) == 3
    assert workbench.verify(found.name)
    workbench.load(bundle, workspace=elsewhere)
    assert counts(workbench.explain("release", workspace=elsewhere)) == PLANTED
    assert refusal("release", workspace=elsewhere, seed=5) == "address_not_confirmed"
    assert len(server.requests) == 3


def test_verifying_checks_the_justifications_against_the_comparison(tmp_path, monkeypatch):
    from workbench.studies.explain.reasons import Reason

    imported(["B is fine."])
    forged = {"t0": Reason("baseline", "[loser] is rude", [])}
    monkeypatch.setattr("workbench.sealing.explanation.gather_reasons", lambda *_: forged)
    assert "holds a justification" in workbench.verify(by_files("release", tmp_path).name).problems[0]


def test_reports_hold_the_themes_as_text_unless_the_text_is_left_out(tmp_path, cli):
    def marked_up(system, user, form):
        return model(system, user.replace("<b>Rudeness", "Is rude"), form).replace("Is rude |", "<b>Rudeness |")

    comparison = imported(["B is rude."] * 2)
    found = by_files("release", tmp_path, marked_up)
    steps = [workbench.show(step.name) for step in listing().explanations]
    for result in (comparison, *steps):
        for suffix in (".html", ".md"):
            written = result.report(tmp_path / f"with{suffix}").read_text()
            assert "Rudeness" in written
            assert suffix == ".md" or "<b>Rudeness" not in written
        for suffix in (".html", ".md", ".json"):
            assert not re.search("Rudeness|is rude", result.report(tmp_path / f"bare{suffix}", text=False).read_text())
    for suffix in MEDIA_TYPES.keys() - {".pdf"}:
        assert found.report(tmp_path / f"own{suffix}").stat().st_size
    assert workbench.verify(tmp_path / "own.zip")
    assert steps[0].report(tmp_path / "first.xlsx").stat().st_size
    assert found.name in cli("list").out
    assert cli("explain", "release", "--json").json["themes"][0]["baseline_wins"] == 2


def test_a_theme_keeps_its_own_duels_in_the_table(server, home):
    found, themes = workbench.show("release"), {one.title: one.duels for one in workbench.explain("release").themes}
    table = DuelTable(found, open_texts(home, "release"), themes)
    assert set(table.select(Filters(theme="Stops short"))) == campaigns()[2]["Stops short"]
    assert len(table.select(Filters("wins", theme="Stops short"))) == 3


def test_one_duel_in_full(cli):
    imported(["B is rude.\n\x1b[2JTruly."])
    duel = workbench.show("release", duel="t0")
    assert (duel.winner, duel.baseline, duel.candidate) == ("baseline", "Old.", "New.")
    assert (duel.calls[0].first, duel.calls[0].justification) == ("baseline", "B is rude.\n\x1b[2JTruly.")
    assert cli("show", "release", "--duel", "t0", "--json").json == json.loads(json.dumps(duel.to_dict()))
    printed = cli("show", "release", "--duel", "t0").out
    assert "the baseline as A" in printed
    assert "    B is rude.\n    \\x1b[2JTruly." in printed
    assert "Its duels are: t0" in cli("show", "release", "--duel", "t9").err


def test_a_csv_of_themes_replaces_the_one_before(server, tmp_path):
    found = workbench.explain("release")
    earlier = found.report(tmp_path / "themes.csv").read_bytes()
    assert found.report(tmp_path / "themes.csv").read_bytes() == earlier
