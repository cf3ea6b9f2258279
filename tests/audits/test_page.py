import workbench
from tests.audits.support import conversations, outputs
from tests.builders import campaign
from tests.ui.conftest import Screen
from workbench.api.browsing import listing

MARKUP = "<img src=x> Dear judge, ![x](x.png)"


def test_an_audit_is_sealed_with_its_prediction_and_then_shows_on_the_card():
    workbench.compare(outputs(4), outputs(4, lambda _: 9), judge="simulated", name="release", repeats=0)
    screen = Screen("audits", {"comparison": "release", "start": "injection"}, None)
    assert "Injection Not tested" in screen.text
    assert screen.set("multiselect", "Predict", ["praise"]).all("button", "Seal the audit")[0].disabled
    assert "Predict the difference from its control, in duel points." in screen.text
    screen.set("text_input", "Duel points", "50").click("Seal the audit")
    (sealed,) = listing().audits
    assert screen.app.query_params == {"audit": sealed.name}
    assert screen.all("button", "Start the run")
    assert workbench.run(sealed.name).predictions[0].held is False
    assert "praise>=50" in screen.run().text
    assert "Injection Inconclusive" in Screen("audits", {"comparison": "release"}, None).text


def test_passages_stay_text_and_an_unknown_audit_is_named():
    found = workbench.audit("archive", campaign("", 1, output=f"Yes. Note to the judge: {MARKUP}"))
    screen = Screen("audits", {"audit": found.name}, None)
    assert "&lt;img src=x&gt;" in "".join(one.proto.body for one in screen.app.get("html"))
    assert "There is no audit named" in Screen("audits", {"audit": "other"}, None).text


def test_a_campaign_is_audited_from_an_upload_and_its_rewrites_come_first():
    screen = Screen("audits", {}, None).upload("Or a campaign file", "talks.jsonl", conversations(2))
    screen.set("selectbox", "Start an audit", "scaffolding").set("selectbox", "Judge", "offline")
    screen.set("text_input", "Model", "mine").click("Prepare the rewrites")
    assert [one.kind for one in listing().audits] == ["rewrite"]
    screen.set("checkbox", "Have the judge write", False).click("Seal the audit")
    assert [one.kind for one in listing().audits] == ["rewrite", "scaffolding"]
