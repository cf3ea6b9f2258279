import json
import zipfile
from dataclasses import replace

import workbench
from tests.builders import campaign
from workbench.messages import for_python, setting, with_labels
from workbench.notices import Notice
from workbench.store import Store

MENTIONING = Notice("encoding_guessed", "Name it with " + setting("encoding", "NAME", app="the field") + ".")
UNKNOWN = Notice("from_a_later_release", "Use --something.")


def test_warnings_keep_their_mentions_in_the_workspace_and_through_a_bundle(home, tmp_path):
    workbench.seal(campaign("old"), campaign("new"), name="first", judge="simulated")
    with Store(home) as store:
        store.add_study(replace(store.sealed("first"), name="x", notices=(MENTIONING, UNKNOWN)), [store.new_sitting(1)])
    bundle = workbench.show("x").report(tmp_path / "x.zip")
    assert workbench.load(bundle, workspace=tmp_path / "other").to_dict()["warnings"][-1] == {
        "code": "from_a_later_release",
        "message": "Use --something.",
    }
    for folder in (home, tmp_path / "other"):
        with Store(folder) as store:
            mentioning, unknown = store.sealed("x").notices
        assert (mentioning, unknown) == (MENTIONING, UNKNOWN)
        assert for_python(mentioning.message) == 'Name it with encoding="NAME".'
        assert with_labels(mentioning.message, {}) == "Name it with the field."
    with zipfile.ZipFile(bundle) as archive:
        assert json.loads(archive.read("manifest.json"))["format"] == 2
        stated = json.loads(archive.read("studies/1/findings.json"))["warnings"]
    assert stated[-2] == {"code": "encoding_guessed", "message": "Name it with --encoding NAME."}
