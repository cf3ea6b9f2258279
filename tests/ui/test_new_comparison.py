import io
import re
import zipfile

import pytest

import workbench
from tests.builders import campaign, verdicts, write_jsonl
from workbench.api.bundles import load
from workbench.store import Store

OLD, NEW = campaign("old", 6, reference="new answer"), campaign("new", 6, reference="new answer")


def sealed_in(home):
    with Store(home, create=False) as store:
        return [store.sealed(entry.name) for entry in store.studies()]


def with_files(screen, old=OLD, new=NEW):
    return screen.upload("Baseline file", "old.jsonl", old, run=False).upload("Candidate file", "new.jsonl", new)


def test_the_page_seals_what_the_command_would_and_stores_nothing_before(visit, home, tmp_path):
    screen = with_files(visit("new"), new=NEW[:5]).set("selectbox", "Judge", "simulated")
    assert "5 tasks pair up, with 1 left over" in screen.text
    assert "To ask 20 calls, at no cost." in screen.text
    assert "With 5 tasks, a true difference of about" in screen.text
    assert "About 111 tasks usually let a candidate as good as the baseline pass no-regression" in screen.text
    assert not home.exists()

    screen.click("Seal the comparison")
    files = write_jsonl(tmp_path / "old.jsonl", OLD), write_jsonl(tmp_path / "new.jsonl", NEW[:5])
    same = workbench.seal(*files, judge="simulated", require="no-regression", workspace=tmp_path / "other")
    assert [(one.name, one.seal) for one in sealed_in(home)] == [(same.name, same.seal)]
    assert "can no longer be changed" in screen.text
    assert not screen.app.file_uploader and not screen.app.text_area


def test_a_rubric_that_names_a_file_stays_text_and_the_request_is_blind(visit, tmp_path):
    secret = tmp_path / "secret.txt"
    secret.write_text("words from the server")
    old = [row | {"model": "falcon-9", "output": "I am falcon-9", "trace": "hidden thought"} for row in OLD]
    screen = with_files(visit("new"), old).set("selectbox", "Judge", "simulated", run=False)
    screen.set("text_area", "What the judge looks for", str(secret))
    request = screen.app.code[-1].value
    assert str(secret) in request and "I am" in request
    assert not any(words in request for words in ("words from the server", "falcon-9", "hidden thought"))
    assert "falcon-9 (6 in old, 0 in new)" in screen.text


def test_columns_are_mapped_for_each_file_with_a_preview(visit):
    odd = "Nr;Frage;Antwort\n" + "".join(f"t{n};Question {n}?;Ja {n}\n" for n in range(6))
    screen = visit("new").upload("Baseline file", "alt.csv", odd, run=False).upload("Candidate file", "neu.jsonl", NEW)
    assert "Choose the column below" in screen.text and "--field" not in screen.text
    assert list(screen.app.dataframe[0].value) == ["Nr", "Frage", "Antwort"]
    for field, column in (("Task id", "Nr"), ("Prompt", "Frage"), ("Output", "Antwort")):
        screen.set("selectbox", field, column, run=field == "Output")
    assert "6 tasks pair up" in screen.text
    assert screen.app.dataframe[0].value["Output"][0] == "Ja 0"


def test_the_mapper_offers_the_parts(visit):
    old = [row | {"found": ["A passage"], "rubric": "Exact"} for row in OLD]
    screen = visit("new").upload("Baseline file", "old.jsonl", old).set("selectbox", "Context", "found")
    read = screen.app.dataframe[0].value
    assert (read["Context"][0], read["Task rubric"][0]) == ("A passage", "Exact")


def test_two_campaigns_are_picked_from_one_file_and_verdicts_are_imported(visit, home):
    rows = [row | {"version": word} for word in ("one", "two", "three") for row in campaign(word, 6)]
    screen = visit("new").set("toggle", "One file", True).upload("Both campaigns", "all.jsonl", rows)
    screen.set("selectbox", "The candidate", "three", run=False)
    screen.set("segmented_control", "Where the verdicts", "Verdicts made elsewhere")
    screen.upload("Verdicts", "verdicts.jsonl", verdicts([5] * 6)).click("Seal the comparison")
    (sealed,) = sealed_in(home)
    assert (sealed.baseline_name, sealed.candidate_name) == ("one", "three")
    assert workbench.show(sealed.name).gain.mean == 5
    assert "imported" in screen.text


def test_an_amendment_begins_with_the_sealed_settings_and_keeps_the_verdicts(visit, home):
    chosen = {"rubric_text": "Be brief.", "scale": "0,1,3,9", "seed": 4, "anchor": 70, "redact": "Ada", "draws": 2}
    parent = workbench.compare(OLD, NEW, judge="simulated", judge_option="noise=3", predict="gain>=1", **chosen)
    screen = visit("new", amends=parent.name, rescore="1")
    assert "24 verdicts on the very same questions" in screen.text
    screen.click("Seal the comparison")
    before, after = (one.protocol.model_dump() for one in sorted(sealed_in(home), key=lambda one: one.protocol.rescore))
    assert {key for key in before if before[key] != after[key]} == {"rescore", "amends", "preregistered"}


def test_a_chain_is_offered_where_the_baseline_was_a_candidate(visit, home):
    first = workbench.compare(OLD, NEW, judge="simulated", anchor=50, name="first")
    screen = with_files(visit("new"), NEW, campaign("newer", 6, reference="new answer"))
    screen.set("selectbox", "Judge", "simulated", run=False).set("checkbox", "Continue that comparison", True)
    screen.click("Seal the comparison")
    (anchor,) = [one.protocol.anchor for one in sealed_in(home) if one.name != "first"]
    assert (anchor.parent.name, anchor.value) == ("first", first.score.calibrated.mean)


@pytest.mark.parametrize(
    ("kind", "label", "value", "said"),
    [
        ("text_input", "Lowest score", "1", "give both the lowest and the highest"),
        ("text_area", "What the judge looks for", " ", "The rubric is empty"),
    ],
)
def test_a_bad_setting_is_explained_and_cannot_be_sealed(visit, kind, label, value, said):
    screen = with_files(visit("new")).set("selectbox", "Judge", "simulated", run=False).set(kind, label, value)
    assert said in screen.text
    assert not screen.all("button", "Seal")


def test_a_guessed_scale_is_queried_where_the_scores_fall_well_short_of_it(visit):
    old, new = ([row | {"score": 2 + place % 4} for place, row in enumerate(rows)] for rows in (OLD, NEW))
    screen = with_files(visit("new"), old, new[:5]).set("selectbox", "Judge", "simulated")
    assert "The scale 0 to 10 is a guess, and no score is above 5." in screen.text
    assert "count as missing (a box in step 1" in screen.text
    screen.set("text_input", "Lowest score", "1", run=False).set("text_input", "Highest score", "5")
    assert "scores from 1 to 5" in screen.text and "is a guess" not in screen.text


def zipped(code):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for task in ("t0", "t1"):
            archive.writestr(f"{task}/main.sh", code)
    return data.getvalue()


def test_zipped_projects_meet_the_operators_probes_only_when_asked(visit, configure, home, tmp_path):
    protocol = tmp_path / "probes.toml"
    protocol.write_text('judge = "openai:m"\nprobe = ["runs=sh main.sh"]\n')
    configure(protocol=protocol, allow_probes=True, unsandboxed=True)
    screen = visit("new").upload("Baseline file", "old.zip", zipped("exit 0"), run=False)
    screen.upload("Briefs kept", "tasks.csv", "task_id,prompt\nt0,Do it\nt1,Do it again\n", run=False)
    screen.upload("Candidate file", "new.zip", zipped("exit 3"))
    assert not screen.all("button", "Seal")
    screen.click("Run the probes").click("Seal the comparison")
    (probe,) = workbench.show(sealed_in(home)[0].name).probes.probes
    assert (probe.name, probe.baseline_pass_rate, probe.candidate_pass_rate) == ("runs", 1, 0)


def test_an_amendment_does_not_take_over_the_address_in_a_bundle(visit, tmp_path):
    theirs = {"judge": "openai-compatible:m", "base_url": "http://127.0.0.1:9/theirs", "api_key_env": "SOME_KEY"}
    load(workbench.seal(OLD, NEW, name="sent", workspace=tmp_path / "theirs", **theirs).report(tmp_path / "sent.zip"))
    screen = visit("new", amends="sent")
    values = [screen.all("text_input", label)[0].value for label in ("Model", "Address", "Environment")]
    assert values == ["m", "", ""]


def amended(home):
    return next(one.protocol for one in sealed_in(home) if one.protocol.amends)


def test_the_usual_points_follow_an_amended_range(visit, home):
    workbench.compare(campaign("old", scores=[3] * 6), NEW, judge="simulated", name="guessed")
    screen = visit("new", amends="guessed").set("text_input", "Lowest score", "1", run=False)
    screen.set("text_input", "Highest score", "5").click("Seal the comparison")
    assert amended(home).scale == (0, 0.08, 0.2, 0.4)


def test_an_anchor_that_is_absent_must_be_chosen_again(visit, home, tmp_path):
    theirs = {"judge": "simulated", "workspace": tmp_path / "theirs"}
    workbench.compare(OLD, NEW, anchor=50, name="first", **theirs)
    second = workbench.compare(NEW, campaign("newer", 6), anchor="first", name="second", **theirs)
    load(second.report(tmp_path / "second.zip"))
    screen = visit("new", amends="second")
    assert "Nothing is named 'first'" in screen.text and not screen.all("button", "Seal")
    screen.set("selectbox", "The gain is added to", "A number")
    assert "give the number" in screen.text and not screen.all("button", "Seal")
    screen.set("text_input", "Anchor", "55").click("Seal the comparison")
    assert amended(home).anchor.value == 55


def test_a_protocol_s_columns_and_rules_hold_in_the_form_as_in_the_command(visit, configure, home, tmp_path):
    protocol = tmp_path / "protocol.toml"
    protocol.write_text(
        'field = ["score=Grade", "category=Desk"]\nanchor = "40"\nmin-self-agreement = 0.9\nrequire-audit = "damage"'
    )
    configure(protocol=protocol)
    old, new = (campaign(word, 6, score=1, Grade=grade, Desk="a") for word, grade in (("old", 80), ("new", 70)))
    screen = with_files(visit("new"), old, new).set("segmented_control", "Where the verdicts", "Scores only")
    screen.upload("The baseline, re-scored", "again.jsonl", campaign("old", 6, score=1, Grade=65))
    assert "self-agreement of 0.9 or more; an unflagged damage audit" in screen.text
    screen.click("Seal the comparison")
    found = workbench.show(sealed_in(home)[0].name)
    assert (found.drift.judge.mean, found.drift.system.mean, found.score.anchor) == (-15, 5, 40)


def test_a_folder_is_read_again_when_a_file_in_it_changes(visit, tmp_path):
    for task in ("t0", "t1"):
        (tmp_path / "work" / task).mkdir(parents=True)
        (tmp_path / "work" / task / "main.py").write_text("print(1)")
    screen = visit("new").set("segmented_control", "Where the baseline", "A path")
    screen.set("text_input", "Path of the baseline", str(tmp_path / "work"))
    (tmp_path / "work" / "t0" / "more.py").write_text("print(2)")
    assert screen.run().app.dataframe[0].value["Files"][0] == "main.py, more.py"


def test_a_mapping_serves_both_files_and_a_decimal_comma_is_read(visit, home):
    old, new = ("Nr;Frage;Antwort\n" + "".join(f"t{n};Q{n}?;{word} {n}\n" for n in range(6)) for word in ("Ja", "Nie"))
    screen = visit("new").upload("Baseline file", "alt.csv", old, run=False).upload("Candidate file", "neu.csv", new)
    for field, column in (("Task id", "Nr"), ("Prompt", "Frage"), ("Output", "Antwort")):
        screen.set("selectbox", field, column, run=False)
    screen.set("selectbox", "Judge", "simulated", run=False).set("text_input", "Tolerance", "1,000")
    assert "6 tasks pair up" in screen.text and not screen.all("button", "Seal")
    screen.set("text_input", "Tolerance", "0,50").click("Seal the comparison")
    assert sealed_in(home)[0].protocol.gate.tolerance == 0.5


def test_a_stored_campaign_keeps_its_range(visit):
    workbench.seal(OLD, campaign("new", scores=[3] * 6), judge="simulated", range="1,5", name="first")
    screen = visit("new").set("segmented_control", "Where the baseline", "From the workspace")
    screen.set("selectbox", "Stored baseline", "candidate", run=False).set("selectbox", "Judge", "simulated", run=False)
    screen.upload("Candidate file", "newer.jsonl", campaign("newer", 6))
    assert "as they did in first" in screen.text and "scores from 1 to 5" in screen.text


def test_swapped_campaigns_are_not_said_to_stand_in_the_files_order(visit, home, tmp_path):
    rows = [row | {"version": word} for word in ("one", "two") for row in campaign(word, 6)]
    screen = visit("new").set("toggle", "One file", True).upload("Both campaigns", "all.jsonl", rows)
    assert "The first is the baseline" in screen.text
    screen.set("selectbox", "The baseline", "two", run=False).set("selectbox", "The candidate", "one", run=False)
    screen.set("selectbox", "Judge", "simulated").click("Seal the comparison")
    path = write_jsonl(tmp_path / "all.jsonl", rows)
    workbench.seal(f"{path}#two", f"{path}#one", judge="simulated", name="command")
    assert [(one.baseline_name, "The first is" in str(one.notices)) for one in sealed_in(home)] == [("two", False)] * 2


def test_an_amended_rubric_is_named_on_the_form_the_pages_and_the_reports(visit, home, tmp_path):
    workbench.compare(OLD, NEW, judge="simulated", rubric_text="Be brief.", name="first")
    screen = visit("new", amends="first").set("text_area", "What the judge looks for", "Be thorough.")
    said = [screen.text]
    screen.click("Seal the comparison")
    found = workbench.run(next(one.name for one in sealed_in(home) if one.protocol.amends))
    said += [visit("overview").text, visit("results", comparison=found.name).text]
    said += [found.report(tmp_path / name).read_text() for name in ("r.md", "r.html")]
    assert [bool(re.search(r"What change[sd].{0,80}rubric", text)) for text in said] == [True] * 5
