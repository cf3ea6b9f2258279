"""Studies that follow one of the first release redact as it did, and still keep their terms out of the seal."""

import workbench
from tests.release.support import RELEASES
from workbench.api.amending import settings_to_amend
from workbench.redaction import sealed_terms
from workbench.store import Store, workspace_folder


def test_an_audit_of_a_released_comparison_has_its_terms_and_seals_only_their_digest(tmp_path, monkeypatch):
    release = next(one for one in RELEASES if one.folder.name == "release-0.1-full")
    monkeypatch.setenv("WORKBENCH_HOME", str(release.unpack(tmp_path / "files") / "workspace"))
    workbench.audit("padding", "first", judge="simulated", sample=2, redact="Ada", name="later")
    with Store(workspace_folder()) as store:
        old, new = store.sealed("first"), store.sealed("later")
    assert "Pebble" in old.text and "Pebble" not in new.text and "Ada" not in new.text
    assert new.protocol.rules is None
    assert set(sealed_terms(new.protocol, new.attachments).hidden) == {*old.protocol.redact, "Ada"}
    assert settings_to_amend(workspace_folder(), "first").settings.redact == ("Pebble", "Project Lantern")
    assert workbench.verify("later").verified
