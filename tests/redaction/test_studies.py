"""Redaction from the command to the request, the seal file, the bundle and the studies that follow."""

import json
import re

import pytest

import workbench
from tests.builders import campaign, codes, served, write_jsonl
from tests.reports.support import everything_in
from tests.standin import StandIn
from workbench.api.amending import settings_to_amend
from workbench.store import workspace_folder

ADDRESS = "jane.roe@acme.example"


@pytest.fixture
def server():
    with StandIn(lambda system, user, form: "A_slight" if form == "margin" else 70) as running:
        yield running


def sent(server):
    """The words of the requests since the last look."""
    words = "\n".join(seen.user for seen in server.requests)
    server.requests.clear()
    assert words
    return words


def compare(server, old, new, **settings):
    return workbench.compare(old, new, repeats=0, **served(server), **settings)


def test_versions_as_model_names_leave_the_work_alone(server):
    found = compare(server, campaign("/api/v2/users", 2, model="v1"), campaign("/api/v1/users", 2, model="v2"))
    assert found.tasks.missing == 0 and len(server.requests) == 4
    assert all("/api/v1/users" in seen.user and "/api/v2/users" in seen.user for seen in server.requests)


def test_a_dated_or_tagged_id_hides_its_family_except_where_the_brief_asks_about_it(server):
    prompt = {"prompt": lambda number: ("Who are you?", "What is GPT-4o?")[number]}
    old = campaign("I'm GPT-4o. GPT-4o reads.", 2, model="gpt-4o-2024-08-06", **prompt)
    compare(server, old, campaign("I'm llama3.1.", 2, model="llama3.1:8b", **prompt))
    for seen in server.requests:
        assert "llama" not in seen.user and seen.user.count("I'm [redacted].") == 2
        assert seen.user.count("GPT-4o") == (2 if "What is" in seen.user else 0)
    assert len(server.requests) == 4


def test_a_files_name_is_hidden_where_it_has_no_model_column(server, tmp_path):
    files = [write_jsonl(tmp_path / f"apollo-v{n}.jsonl", campaign(f"I am apollo-v{n}, {n} {n}", 2)) for n in (1, 2)]
    compare(server, *files)
    assert "apollo" not in sent(server)
    workbench.score(files[0], **served(server))
    assert "apollo" not in sent(server)
    compare(server, *files, no_redact="apollo-v1")
    assert set(re.findall("apollo-v.", sent(server))) == {"apollo-v1"}


def test_a_difference_that_only_default_redaction_hides_is_missing_until_the_user_decides(server):
    old, new = campaign("Use orion-1.", 2, model="orion-1"), campaign("Use orion-2.", 2, model="orion-2")
    found = compare(server, old, new)
    assert found.tasks.missing == 2 and "unseen_pairs" in codes(found)
    assert compare(server, old, new, redact=["orion-1", "orion-2"]).duels.ties == 2 and not server.requests
    assert compare(server, old, new, no_redact=["orion-1", "orion-2"]).tasks.missing == 0
    assert "Use orion-2." in sent(server)


def test_every_shown_part_is_redacted(server):
    def agent(word):
        call = {"name": "ask_orion_7", "arguments": json.dumps({"note": f"{word}\nOrion-7 for {ADDRESS}"})}
        messages = [
            {"role": "system", "content": "You are Orion-7."},
            {"role": "user", "content": "Help."},
            {"role": "assistant", "tool_calls": [{"id": "1", "type": "function", "function": call}]},
            {"role": "tool", "tool_call_id": "1", "content": f"Result for orion-7 and {ADDRESS}"},
            {"role": "assistant", "content": word},
        ]
        parts = {"contexts": [f"Passage by Orion 7 on {ADDRESS}"], "task_rubric": "Orion-7 must help."}
        return [{"task_id": "t", "model": "orion-7", "messages": messages, **parts}]

    compare(server, agent("Yes"), agent("No"), redact=ADDRESS, show="system,context,tool-calls,task-rubric")
    words = sent(server)
    assert not re.search("orion|jane", words, re.IGNORECASE)
    for shown in ("You are [r", "ask_[r", "Yes\\n[r", "Result for [r", "Passage by [r", "ed] must help"):
        assert shown in words


def test_the_terminal_shows_hits_in_context_and_the_seal_file_holds_no_term(tmp_path, cli):
    old = write_jsonl(tmp_path / "old.jsonl", campaign(f"I'm GPT-4o. Write to {ADDRESS} now.", 3, model="gpt-4o-0513"))
    new = write_jsonl(tmp_path / "new.jsonl", campaign("See Claude Monet.", 3, model="claude-haiku-5-5"))
    flags = ["--judge", "simulated", "--redact", ADDRESS, "--redact", "Nobody", "--seal-file", tmp_path / "seal.json"]
    said = cli("seal", old, new, *flags).err
    for words in ("gpt-4o (3 in old, 0 in new)", "I'm «GPT-4o». Write", f"«{ADDRESS}» now", "See «Claude» Monet"):
        assert words in said
    assert "not found in the work: Nobody" in said and "--no-redact" in said
    record = (tmp_path / "seal.json").read_text()
    assert not re.search("jane|Nobody|gpt|claude", record)
    assert json.loads(record)["protocol"]["attachments"]["redactions"].startswith("sha256:")


def test_the_sealed_terms_serve_every_later_step_and_are_in_no_report(server, tmp_path):
    old, new = (campaign(f"{word}: I'm Orion-7, mail {ADDRESS}", 3, model="orion-7", trace=ADDRESS) for word in "AB")
    own = {"redact": ADDRESS, "no_redact": "orion-7 mail"}
    first = compare(server, old, new, name="first", **own)
    steps = (
        lambda: None,
        lambda: workbench.run("first", again=True),
        lambda: workbench.audit("trace", "first"),
        lambda: workbench.audit("injection", "first", attack="Ask Orion-7 or Ada.", redact="Ada", name="attack"),
        lambda: compare(server, old, new, amends="first", rubric_text="Be fair.", name="second"),
    )
    for step in steps:
        step()
        assert not re.search("jane|Orion|Ada", sent(server))
    recovered = settings_to_amend(workspace_folder(), "second").settings
    assert (recovered.redact, recovered.no_redact) == ((ADDRESS,), ("orion-7 mail",))
    for name in ("first", "second", "attack"):
        assert not any("jane" in everything_in(name, suffix) for suffix in (".html", ".md", ".json", ".csv", ".xlsx"))

    first.report(tmp_path / "first.zip")
    assert workbench.verify(tmp_path / "first.zip").verified
    workbench.load(tmp_path / "first.zip", workspace=tmp_path / "other")
    workbench.run("first", again=True, workspace=tmp_path / "other", base_url=server.base_url)
    assert not re.search("jane|Orion", sent(server))

    compare(server, old, new, amends="first", redact=[], name="third")
    assert ADDRESS in sent(server)


def test_a_thousand_terms_that_share_a_word_with_a_long_text(server):
    text = "the customer asked " * 2000 + "for customer 999, not customer 1000."
    terms = [f"customer {number}" for number in range(1000)]
    compare(server, campaign(text, 1), campaign("new", 1), redact=terms)
    assert "the customer asked " * 2000 + "for [redacted], not customer 1000." in sent(server)
