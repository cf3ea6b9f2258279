import pytest

import workbench
from tests.builders import campaign, judged, write_jsonl
from tests.housekeeping.support import dump, holding, kill_at
from workbench.api.cache import analysed
from workbench.runner.control import RunFiles
from workbench.store import Store


def compared(old, new, **settings):
    rows = (campaign(word, scores=[50] * 8, reference="r") for word in (old, new))
    return workbench.compare(*rows, judge="simulated", **settings)


def comparisons(**search):
    return [one.name for one in workbench.listing(**search).comparisons]


def test_old_names_still_open_and_the_same_commands_still_resume(cli):
    first, second = compared("a", "b", name="1.2"), compared("b", "c", anchor="1.2")
    assert cli("rename", "1.2", "spring").status == 0
    workbench.rename(second, "summer")
    assert (workbench.show("1.2").name, workbench.show("spring").seal) == ("spring", first.seal)
    assert compared("a", "b", name="1.2").name == "spring"
    assert compared("b", "c", anchor="1.2").name == "summer"
    assert comparisons() == ["spring", "summer"]
    assert len(workbench.history().chains) == 1 and workbench.verify("1.2")
    assert workbench.audit("padding", "1.2").comparison == "spring"
    assert "renamed to spring" in cli("delete", "1.2", "--yes").err
    assert "already named summer" in cli("rename", "spring", "summer").err
    assert cli("rename", "spring", "a/b").status == 2
    assert compared("x", "y", name="1.2").seal == workbench.show("1.2").seal != first.seal


def test_a_renamed_campaign_shows_in_its_studies(home, tmp_path):
    old, new = (write_jsonl(tmp_path / f"{word}.jsonl", campaign(word, reference="r")) for word in ("old", "new"))
    workbench.compare(old, new, judge="simulated", name="new")
    assert analysed(home, "new").candidate == "new"
    with pytest.raises(workbench.WorkbenchError, match="both named"):
        workbench.rename("new", "v2")
    workbench.rename("new", "v2", kind="campaign")
    assert analysed(home, "new").candidate == "v2" and workbench.verify("new")
    for source in (new, "new"):
        assert workbench.compare(old, source, judge="simulated", name="new").candidate == "v2"
    assert [one["name"] for one in workbench.listing().campaigns] == ["old", "v2"]


def test_a_deleted_comparison_stays_an_attempt_and_its_text_goes_with_its_campaigns(home, cli):
    judged([-5] * 8, name="bad")
    assert analysed(home, "bad").gain.mean == -5
    asked = cli("delete", "bad")
    assert asked.status == 2 and "16 calls" in asked.err and "as an attempt" in asked.err
    assert "bad depends on it" in cli("delete", "baseline", "--yes").err
    assert cli("delete", "bad", "--yes").status == 0
    again = judged([5] * 8, name="bad")
    assert [(one.name, one.verdict) for one in again.attempts] == [("bad", "baseline_better")]
    assert analysed(home, "bad").gain.mean == 5
    for name in ("bad", "baseline", "candidate"):
        workbench.delete(name)
    assert holding(home, "answer 3") == [] and not workbench.listing().campaigns


@pytest.mark.parametrize(
    "depend",
    [
        lambda: compared("b", "c", anchor="first"),
        lambda: compared("a", "b", amends="first", seed=5),
        lambda: workbench.audit("padding", "first"),
        lambda: workbench.bridge("first", rubric_text="Another rubric."),
    ],
)
def test_deleting_is_refused_while_a_study_depends_on_it(depend):
    compared("a", "b", name="first")
    other = depend()
    workbench.rename("first", "renamed")
    with pytest.raises(workbench.WorkbenchError, match=f"{other.name} depends on it"):
        workbench.delete("renamed")
    workbench.delete(other)
    assert workbench.verify("renamed")
    assert workbench.delete("renamed").done


def test_a_ranked_comparison_goes_only_after_its_ranking(tmp_path):
    base, *others = (write_jsonl(tmp_path / f"{word}.jsonl", campaign(word, reference="r")) for word in "abc")
    ranking = workbench.rank(base, others, judge="simulated")
    with pytest.raises(workbench.WorkbenchError, match="depends on it"):
        workbench.delete(comparisons()[0])
    workbench.rename(comparisons()[0], "renamed")
    workbench.forget("a", task="t1")
    assert workbench.verify(ranking.name)
    assert workbench.rank(base, others, judge="simulated").seal == ranking.seal
    assert len(comparisons()) == 2
    workbench.delete(ranking)
    assert workbench.delete("renamed").done


def test_a_running_study_is_left_alone_and_a_kill_changes_nothing(home, cli):
    judged([5] * 8, name="first")
    before = dump(home)
    with Store(home) as store, RunFiles(store, store.sealed("first")).exclusive():
        assert cli("delete", "first", "--yes").status == cli("rename", "first", "x").status == 3
    kill_at("prune_probe_results", "workbench.delete('first')")
    kill_at("rename_study", "workbench.rename('first', 'x')")
    assert dump(home) == before


def test_search_looks_at_names_campaigns_and_judges(cli):
    judged([5] * 8, name="Refund-100%")
    compared("a", "b", name="tone")
    workbench.rename("tone", "voice")
    assert comparisons(search="refund") == comparisons(search="%") == ["Refund-100%"]
    assert comparisons(search="SIMULATED tone") == ["voice"]
    assert "Nothing matches" in cli("list", "--search", "zebra").out
    assert [one["name"] for one in cli("list", "--search", "voi", "--json").json["comparisons"]] == ["voice"]


@pytest.mark.parametrize("kind", ["study", "campaign"])
def test_none_is_no_new_name(home, kind):
    compared("old", "new", name="baseline")
    before = dump(home)
    with pytest.raises(workbench.WorkbenchError, match="a name has 1 to"):
        workbench.rename("baseline", None, kind=kind)
    assert dump(home) == before


def test_a_ranking_s_old_name_still_duels_its_top_two():
    workbench.rank(*(campaign(word) for word in "abc"), judge="simulated", name="three")
    workbench.rename("three", "trio")
    assert workbench.compare("three").seal == workbench.compare("trio").seal
