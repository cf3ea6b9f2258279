"""Pairing, the seal, names and amendments."""

import pytest

import workbench
from tests.builders import G, campaign, codes, judged, likes, served, verdicts, write_jsonl
from tests.standin import StandIn

OLD, NEW = campaign("old", scores=[70] * 8), campaign("new")


def seal(old=OLD, new=NEW, **settings):
    return workbench.seal(old, new, **{"judge": "simulated"} | settings)


def rows(*ids):
    return [{"task_id": task_id, "prompt": "Well?", "output": "Yes."} for task_id in ids]


def test_ids_pair_as_text_and_the_rest_are_named():
    found = seal(rows(1, 2, "x"), rows("1", "02", "x"))
    assert (found.tasks.paired, found.tasks.unpaired) == (2, 2)
    said = " ".join(notice.message for notice in found.warnings if notice.code == "unpaired")
    assert "(2)" in said and "(02)" in said


@pytest.mark.parametrize("ids_on_one_side", [False, True])
def test_files_without_ids_pair_by_trimmed_prompt_and_never_by_row(ids_on_one_side):
    old = [{"prompt": "One? ", "output": "1"}, {"prompt": "Two?", "output": "2"}]
    new = [{"prompt": "Two?", "output": "2"}, {"prompt": "One?", "output": "1"}]
    if ids_on_one_side:
        new = [row | {"task_id": number} for number, row in enumerate(new)]
    assert list(workbench.compare(old, new, judge="simulated").duels_frame().identical) == [True, True]


def test_uneven_samples_are_all_judged():
    new = [row | {"sample": sample, "output": f"try {sample}"} for row in campaign("new", 2) for sample in range(3)]
    found = seal(campaign("old", 2), new)
    assert found.tasks.paired == 6
    assert "uneven_samples" in codes(found)


@pytest.mark.parametrize(
    "change",
    [
        {"scale": "0,1,2,3"},
        {"anchor": 50},
        {"rubric": "code"},
        {"judge": ["simulated", "simulated:second"]},
        {"judge_option": {"placement": "system"}},
        {"draws": 2},
        {"seed": 1},
        {"redact": "Zephyr"},
        {"predict": "gain>=1"},
        {"require": "better"},
        {"new": campaign("newer")},
        {"new": campaign("new", trace="Because.")},
    ],
)
def test_every_decision_is_in_the_seal(change):
    assert seal(**change).seal != seal().seal


def test_names_and_ways_of_running_are_not_in_the_seal():
    assert seal(name="mine", concurrency=3, range="0,100", scale=[0, 2, 5, 10]).seal == seal().seal


@pytest.mark.parametrize(
    ("scores", "ends"), [([0.2, 1], (0, 1)), ([0.2, 7], (0, 10)), ([3, 11], (0, 100)), (None, (0, 100))]
)
def test_the_range_is_the_first_that_holds_every_score(scores, ends):
    found = seal(campaign("old", 2, scores), campaign("new", 2))
    assert found.range == ends
    assert found.scale == pytest.approx([ends[1] * share for share in (0, 0.02, 0.05, 0.1)])


def test_a_name_is_free_until_it_has_a_verdict_and_then_refused_with_the_differences():
    seal(name="release", draws=3)
    seal(name="release", draws=2)
    workbench.run("release")
    with pytest.raises(workbench.WorkbenchError, match=r"draws, from 2 to 4.*amends=.release"):
        seal(name="release", draws=4)
    assert seal(name="release", draws=2).state == "complete"


def test_an_amendment_names_its_parent_and_keeps_verdicts_on_the_same_requests():
    with StandIn(likes("new")) as server:
        parent = seal(name="parent", repeats=0, **served(server))
        early = seal(amends="parent", seed=1, **served(server))
        workbench.run("parent")
        late = workbench.compare(OLD, NEW, amends="parent", scale="0,1,3,9", repeats=2, **served(server))
        assert len(server.requests) == 16 + 4
        workbench.compare(OLD, NEW, amends="parent", rubric="code", repeats=0, **served(server))
        assert len(server.requests) == 16 + 4 + 16
    assert (parent.preregistered, early.preregistered, late.preregistered) == (True, True, False)
    assert late.gain.mean == 3
    assert any("parent, after verdicts were in" in notice.message for notice in late.warnings)
    assert workbench.verify(late.name).verified


def test_two_comparisons_share_no_replies():
    with StandIn() as server:
        for name in ("one", "two"):
            workbench.compare(OLD, NEW, name=name, repeats=0, **served(server))
        assert len(server.requests) == 32


def test_a_stored_campaign_is_immutable_and_a_reused_name_must_be_told_apart(tmp_path):
    path = write_jsonl(tmp_path / "v2.jsonl", NEW)
    name = judged(G, new=path).name
    assert seal(new="v2").tasks.paired == 8
    write_jsonl(path, campaign("edited", 5))
    seal(new=path)
    assert workbench.show(name).tasks.paired == 8
    with pytest.raises(workbench.WorkbenchError, match=r"v2@\w{8}, v2@\w{8}") as refusal:
        seal(new="v2")
    assert seal(new=refusal.value.message.split()[-1].rstrip(".")).tasks.paired == 5


def test_one_campaign_can_be_picked_from_a_file_of_several(tmp_path):
    path = write_jsonl(tmp_path / "all.jsonl", [row for word in "abc" for row in campaign(word, version=word)])
    with pytest.raises(workbench.WorkbenchError, match="FILE#NAME"):
        seal(str(path), None)
    found = seal(f"{path}#c", f"{path}#a")
    assert (found.baseline, found.candidate) == ("c", "a")


def test_a_judge_of_a_campaign_s_family_is_pointed_out():
    new = campaign("new", model="claude-sonnet-5-6")
    assert "same_family" in codes(seal(new=new, judge="anthropic:claude-haiku-5-5"))
    assert "same_family" not in codes(seal(new=new, judge="openai:gpt-6-luna"))


def test_a_protocol_file_gives_the_same_seal_and_flags_win(tmp_path):
    (tmp_path / "rubric.md").write_bytes(b"\xef\xbb\xbfBe right.\r\nBe brief.\r\n")
    path = tmp_path / "protocol.toml"
    path.write_text(
        'judge = "simulated"\nrubric = "rubric.md"\ndraws = 3\nstop-early = true\n[judge-option]\nnoise = 2'
    )
    expected = seal(rubric="Be right.\nBe brief.", draws=2, stop_early=True, judge_option="noise=2")
    assert workbench.seal(OLD, NEW, protocol=path, draws=2).seal == expected.seal


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("drawz = 2", "Did you mean draws"),
        ("draws = ", "not valid TOML"),
        ("unsandboxed = true", "no setting 'unsandboxed'"),
        ('[[probe]]\nname = "test"\ncommand = "true"', "allow_probes=True"),
    ],
)
def test_a_protocol_file_is_checked_and_starts_nothing_by_itself(tmp_path, text, message):
    (tmp_path / "protocol.toml").write_text(text)
    with pytest.raises(workbench.WorkbenchError, match=message):
        seal(protocol=tmp_path / "protocol.toml")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"judge": None}, "Name a judge"),
        ({"judge": "gpt-6-luna"}, "openai:MODEL"),
        ({"judge": "openai:"}, "needs a model"),
        ({"judge": "openai-compatible:m"}, "needs base_url"),
        ({"judge": "openai:m", "base_url": "http://127.0.0.1:1/v1"}, "OPENAI_BASE_URL"),
        ({"judge": "openai-compatible:m", "base_url": "http://me:secret@127.0.0.1/v1"}, "no password"),
        ({"judge": "ollama:m", "api_key_env": "sk-live-123"}, "never a key"),
        ({"judge": "anthropic:m", "judge_option": "temperature=0"}, "only for these judges"),
        ({"judge": ["human", "simulated"]}, "cannot sit in a jury"),
        ({"judge": "reference"}, "needs references"),
        ({"judge_option": "nois=1"}, "Did you mean noise"),
        ({"scale": "0,5,2,10"}, "scale: a tie is worth 0"),
        ({"scale": "0,2,5"}, "T,S,C,D"),
        ({"scale": "0,2,5,nan"}, "finite"),
        ({"range": "10,0"}, "LOW must be below HIGH"),
        ({"range": "0,10"}, "the score 70 lies outside 0 to 10"),
        ({"anchor": 120}, "outside the range"),
        ({"anchor": "nowhere"}, "Nothing is named 'nowhere'"),
        ({"draws": 0}, "draws: "),
        ({"predict": "praise>=15"}, "can only predict `gain`"),
        ({"rubric": "absent.md"}, "no file absent.md"),
        ({"name": "a/b"}, "no slash"),
        ({"concurrency": 0}, "concurrency: "),
        ({"stop_earl": True}, "Did you mean stop_early"),
        ({"new": rows("x")}, "no task in common"),
        ({"new": rows("t1", "t1")}, "t1"),
        ({"old": [{"task_id": 1, "output": "a"}], "new": [{"task_id": 1, "output": "b"}]}, 'tasks="FILE"'),
    ],
)
def test_bad_input_is_refused_with_the_fix_and_stores_nothing(home, settings, message):
    with pytest.raises(workbench.WorkbenchError, match=message):
        seal(**settings)
    assert not home.exists()


def test_a_seat_column_under_another_name_is_never_read_as_repeats():
    rows = [
        {"task_id": row["task_id"], "order": row["first"], "verdict": row["verdict"]} for row in verdicts([-10] * 8)
    ]
    with pytest.raises(workbench.WorkbenchError, match=r'field=\{"first": "order"\}'):
        workbench.compare(OLD, NEW, verdicts=rows)
    assert workbench.compare(OLD, NEW, verdicts=rows, field="first=order").gain.mean == -10
    numbered = [row | {"order": int(row["order"] == "baseline")} for row in rows]
    assert "seat_assumed" in codes(workbench.compare(OLD, NEW, verdicts=numbered))


def test_a_stray_judge_does_not_erase_the_result():
    rows = verdicts(G)
    rows[0]["judge"] = None
    with pytest.raises(workbench.WorkbenchError, match=r"\(no name\) has 1 task"):
        workbench.compare(OLD, NEW, verdicts=rows)
    assert workbench.compare(OLD, NEW, verdicts=rows, field="judge=").gain.mean == 3.5


def test_a_guessed_range_that_the_scores_do_not_fill_is_pointed_out():
    stars = campaign("old", scores=[1, 3, 5])
    assert ["range_guessed" in codes(seal(stars, range=ends)) for ends in (None, "1,5")] == [True, False]


def test_an_anchor_is_a_comparison_where_one_has_that_name_and_otherwise_a_number():
    first = judged(G, OLD, NEW, name="2.1")
    assert judged(G, NEW, campaign("newer"), anchor="2.1").score.anchor == first.score.calibrated.mean == 73.5
    assert judged(G, NEW, campaign("newer"), anchor=2.1).score.anchor == 2.1
    for _ in range(2):  # the second time, the comparison itself has the name
        assert judged(G, NEW, campaign("newer"), anchor="80", name="80").score.anchor == 80
    with pytest.raises(workbench.WorkbenchError, match="Nothing is named 'nan'"):
        seal(anchor="nan")


@pytest.mark.parametrize("key", ["sk-made-up", "gsk_" + "madeUp12" * 6, "abcdef01" * 4, "made_up_" * 9])
def test_a_key_given_in_place_of_its_variable_is_neither_stored_nor_shown(key, home):
    server = {"base_url": "http://127.0.0.1:9/v1", "api_key_env": key}
    with pytest.raises(workbench.WorkbenchError, match="name of an environment variable") as sealing:
        seal(judge="openai-compatible:m", **server)
    assert not home.exists()
    found = seal(judge="openai-compatible:m", base_url=server["base_url"])
    with pytest.raises(workbench.WorkbenchError, match="name of an environment variable") as running:
        workbench.run(found, **server)
    assert key not in f"{sealing.value} {running.value}"


def test_an_amendment_keeps_the_votes_that_stop_a_gate_or_says_that_it_lacks_them():
    old, new = campaign("old", 24), campaign("new", 24)
    labels = [{"task_id": f"t{number}", "reviewer": "model", "winner": "baseline"} for number in range(24)]
    judged([5] * 24, old, new, name="parent", labels=labels)
    rescaled = judged([5] * 24, old, new, amends="parent", scale="0,1,3,9")
    assert (rescaled.human.labelled, workbench.gate(rescaled).decision) == (24, "undecided")
    assert "votes_not_kept" not in codes(rescaled) and workbench.verify(rescaled)
    edited = judged([5] * 24, old, [*new[:23], new[23] | {"output": "mended"}], amends="parent")
    reworded = judged([5] * 24, old, new, amends="parent", rubric="code")
    assert (edited.human.labelled, reworded.human) == (23, None)
    for found, lacking in ((edited, "lacks 1 vote "), (reworded, "lacks 24 votes ")):
        assert lacking in next(notice.message for notice in found.warnings if notice.code == "votes_not_kept")
