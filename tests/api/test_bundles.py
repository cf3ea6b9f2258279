import hashlib
import json
import zipfile

import pytest

import workbench
from tests.builders import G, campaign, codes, judged, likes, served
from tests.standin import StandIn
from workbench.api.chains import chain_ending_in
from workbench.bundles.layout import with_digest

CALLS = "studies/1/calls.jsonl"
LABEL = {"task_id": "t0", "reviewer": "first reviewer", "winner": "tie"}


@pytest.fixture(scope="module")
def server():
    with StandIn(likes("new")) as running:
        yield running


@pytest.fixture
def found(server):
    new = campaign("new", trace="PRIVATE reasoning", owner="PRIVATE team")
    return workbench.compare(campaign("old"), new, name="release", repeats=2, labels=[LABEL], **served(server))


@pytest.fixture
def bundle(found, tmp_path):
    return found.report(tmp_path / "release.zip")


def members(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def rewrite(path, changes, forge=False):
    """`forge` also mends the manifest, as a careful cheat would."""
    files = members(path)
    files |= {name: change(files.get(name, "")) for name, change in changes.items()}
    if forge:
        manifest = json.loads(files["manifest.json"])
        manifest["files"] = {
            name: "sha256:" + hashlib.sha256(files[name].encode()).hexdigest() for name in manifest["files"]
        }
        files["manifest.json"] = json.dumps(manifest)
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)


def first_call(change):
    def edit(text):
        first, *rest = text.splitlines()
        row = json.loads(first)
        del row["digest"]
        change(row)
        return "\n".join([json.dumps(with_digest(row)), *rest])

    return {CALLS: edit}


def test_a_bundle_verifies_with_no_workspace_and_loads_whole(found, bundle, tmp_path):
    elsewhere = tmp_path / "elsewhere"
    assert workbench.verify(bundle, workspace=elsewhere).studies[0].summary == found.summary
    assert not elsewhere.exists()
    for _ in range(2):
        assert workbench.load(bundle, workspace=elsewhere).to_dict() == found.to_dict()
    again = workbench.show("release", workspace=elsewhere).report(tmp_path / "again.zip")
    assert again.read_bytes() == bundle.read_bytes()


def test_withheld_fields_stay_out_unless_asked_for(found, bundle, tmp_path):
    assert "PRIVATE" not in "".join(members(bundle).values())
    whole = found.report(tmp_path / "whole.zip", withheld=True)
    assert "PRIVATE reasoning" in "".join(members(whole).values())
    assert workbench.verify(whole).verified


def test_one_edited_reply_fails_and_is_named(bundle, cli):
    rewrite(bundle, {CALLS: lambda text: text.replace("stand-in's verdict", "stand-in's view", 1)})
    task = json.loads(members(bundle)[CALLS].splitlines()[0])["trial"]["item"]
    ran = cli("verify", bundle)
    assert ran.status == 1
    assert f"{CALLS}, line 1, the call for task {task}, was changed" in ran.out
    assert cli("load", bundle).status == 1


@pytest.mark.parametrize(
    ("changes", "problem"),
    [
        (first_call(lambda row: row["verdict"].update(value="tie")), "a verdict that its reply does not give"),
        (first_call(lambda row: row.update(raw=row["raw"].replace("_clear", "_slight"))), "differs from the server's"),
        (first_call(lambda row: row.update(request=row["request"].replace("answer", "reply"))), "holds a request"),
        (first_call(lambda row: row["trial"].update(draw=9)), "was not planned"),
        (first_call(lambda row: row.update(trial=None)), "line 1, is damaged"),
        ({CALLS: lambda text: text + text}, "cannot have been made"),
        ({CALLS: lambda text: text.split("\n", 1)[1]}, "states"),
        ({"studies/1/findings.json": lambda text: text.replace('"wins": 8', '"wins": 9')}, "duels.wins as 9"),
        ({"studies/1/protocol.json": lambda text: text.replace("5.0", "6.0")}, "does not match its seal"),
        ({"studies/1/items.json": lambda text: text.replace("false", "true")}, "items of release"),
        ({"notes.txt": lambda _: "Trust me."}, "notes.txt was added"),
    ],
)
def test_edits_with_mended_digests_are_still_found(bundle, changes, problem):
    rewrite(bundle, changes, forge=True)
    assert problem in " ".join(workbench.verify(bundle).problems)


def test_an_edited_submission_fails(bundle):
    paths = [name for name in members(bundle) if name.startswith("campaigns/")]
    rewrite(bundle, {paths[1]: lambda text: text.replace("answer 3", "answer 33")}, forge=True)
    assert "The campaign candidate is not the one that was sealed." in workbench.verify(bundle).problems


def test_what_is_no_bundle_or_a_newer_one_is_bad_input(bundle, tmp_path, cli):
    (tmp_path / "text.zip").write_text("Not a zip.")
    rewrite(bundle, {"manifest.json": lambda text: text.replace('"format": 2', '"format": 3')})
    assert [cli("verify", path).status for path in (tmp_path / "text.zip", tmp_path / "absent.zip", bundle)] == [2] * 3


def test_a_loaded_bundle_calls_nobody_until_the_address_is_given_again(bundle, server, tmp_path):
    elsewhere, before = tmp_path / "elsewhere", len(server.requests)
    workbench.load(bundle, workspace=elsewhere)
    with pytest.raises(workbench.WorkbenchError, match="base_url"):
        workbench.run("release", again=True, workspace=elsewhere)
    assert len(server.requests) == before
    later = workbench.run("release", again=True, base_url=server.base_url, workspace=elsewhere)
    assert [sitting.finished for sitting in later.sittings] == [True, True]
    # Brought home again, it adds its new sitting.
    assert len(workbench.load(later.report(tmp_path / "back.zip")).sittings) == 2


def test_a_name_that_is_taken_is_not_overwritten(bundle, tmp_path):
    elsewhere = tmp_path / "elsewhere"
    own = judged(G, name="release", workspace=elsewhere)
    loaded = workbench.load(bundle, workspace=elsewhere)
    assert (loaded.name, "renamed" in codes(loaded)) == ("release-2", True)
    assert workbench.show("release", workspace=elsewhere).gain == own.gain


def answered(name, favourite, workspace):
    with StandIn(likes(favourite)) as judge:
        return workbench.run(name, base_url=judge.base_url, workspace=workspace)


def test_a_chain_follows_the_run_that_it_was_anchored_to(server, home, tmp_path):
    theirs, old, new = tmp_path / "theirs", campaign("old", scores=[50] * 8), campaign("new")
    for workspace, favourite in ((theirs, "new"), (home, "old")):
        workbench.seal(old, new, name="v2", workspace=workspace, **served(server))
        answered("v2", favourite, workspace)
    last = workbench.compare(new, campaign("next"), name="v3", anchor="v2", workspace=theirs, **served(server))
    for name, expected in (("v3", ["v3"]), ("v2", ["v2-2", "v3"])):
        workbench.load(workbench.show(name, workspace=theirs).report(tmp_path / f"{name}.zip"))
        own, loaded = workbench.history().chains
        assert [[one.comparison for one in chain.releases] for chain in (own, loaded)] == [["v2"], expected]
        assert chain_ending_in(home, (workbench.show("v3"))) == loaded
        assert loaded.releases[-1].calibrated == last.score.calibrated


def test_verdicts_that_differ_from_ours_are_counted_and_ours_are_kept(server, home, tmp_path):
    theirs = tmp_path / "theirs"
    sealed = workbench.seal(campaign("old"), campaign("new"), name="r", repeats=0, **served(server))
    workbench.load(sealed.report(tmp_path / "sealed.zip"), workspace=theirs)
    ours = answered("r", "new", home)
    loaded = workbench.load(answered("r", "old", theirs).report(tmp_path / "theirs.zip"))
    assert loaded.gain == ours.gain
    assert loaded.warnings[0].code == "verdicts_differ" and "16 verdicts" in loaded.warnings[0].message
    assert "verdicts_differ" not in codes(workbench.load(ours.report(tmp_path / "ours.zip")))


def test_a_bundle_loads_after_its_name_was_sealed_again(server, tmp_path):
    theirs, old, new = tmp_path / "theirs", campaign("old"), campaign("new")
    workbench.load(workbench.seal(old, new, name="r", **served(server)).report(tmp_path / "r.zip"), workspace=theirs)
    done = answered("r", "new", theirs)
    other = workbench.seal(old, new, name="r", seed=1, **served(server))
    for _ in range(2):
        loaded = workbench.load(done.report(tmp_path / "done.zip"))
        assert (loaded.name, loaded.seal, loaded.gain) == ("r-2", done.seal, done.gain)
    assert workbench.show("r").seal == other.seal and workbench.verify("r-2")
