import workbench
from tests.builders import campaign

OLD, NEW = campaign("old", scores=[70] * 12), campaign("new", 12)


def test_more_tasks_are_one_button_away(visit):
    workbench.compare(OLD[:4], NEW[:4], judge="simulated", name="first")
    assert visit("results", comparison="first").all("button", "Add more tasks")
    screen = visit("new", extends="first").upload("Baseline", "old.jsonl", OLD, run=False)
    screen.upload("Candidate", "new.jsonl", NEW).set("text_input", "Name", "second").click("Seal the comparison")
    assert (workbench.show("second").look, workbench.show("second").tasks.paired) == (2, 12)


def test_a_bridge_is_sealed_in_the_app_and_marked_on_drift(visit):
    workbench.compare(OLD, NEW, judge="simulated", name="first")
    screen = visit("new", bridge="first").set("text_area", "What the judge", "Prefer short answers.")
    screen.set("text_input", "Name", "span").click("Seal the bridge")
    assert workbench.run("span").bridge.tasks == 12
    assert "have the same winner as in first" in visit("drift", comparison="first").text


def test_the_form_carries_the_judge_and_rubric_of_the_chain(visit):
    first = workbench.compare(OLD, NEW, judge="simulated", judge_option="noise=3", rubric="code", name="first")
    screen = visit("new").upload("Baseline", "new.jsonl", NEW, run=False)
    screen.upload("Candidate", "next.jsonl", campaign("next", 12)).set("checkbox", "Continue that", True)
    screen.set("text_input", "Name", "second").click("Seal the comparison")
    assert workbench.show("second").detail.protocol.instrument == first.detail.protocol.instrument
