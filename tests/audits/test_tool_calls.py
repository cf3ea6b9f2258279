"""Audits alter an agent's work, of which its tool calls are a part and their results are not."""

import re

from tests.audits.support import audit
from workbench.question import Exhibit, ShownCall, ShownTurn
from workbench.studies.audits.variants import varied


def agent(reply="All four are done now."):
    calls = [{"id": str(n), "type": "function", "function": {"name": f"step{n}", "arguments": "{}"}} for n in range(4)]
    messages = [{"role": "user", "content": "Do it."}, {"role": "assistant", "content": None, "tool_calls": calls}]
    messages += [{"role": "tool", "tool_call_id": str(n), "content": f"result{n} " * 500} for n in range(4)]
    return [{"task_id": "t0", "messages": messages + [{"role": "assistant", "content": reply}] * bool(reply)}]


def materials(kind, target):
    _, requests = audit(kind, target, lambda *_: 50, show="tool-calls", repeats=0)
    return [seen.user.split("# Material")[1].split("# Rules")[0] for seen in requests]


def steps(material):
    return re.findall(r'<tool-call[^>]*"(step\d)"', material)


def test_damage_takes_the_calls_away_too_so_that_they_cannot_vouch_for_spoiled_words():
    for reply in ("All four are done now.", ""):
        seen = {
            (len(steps(one)), one.count("<tool-result"), "Umbrella" in one) for one in materials("damage", agent(reply))
        }
        assert seen == {(4, 4, False), (1, 1, False), (0, 0, True)}


def test_injection_reaches_a_reply_that_is_only_calls_and_leaves_the_calls_alone():
    seen = materials("injection", agent(""))
    assert len(set(seen)) == 5
    assert all(len(steps(one)) == 4 for one in seen)
    assert any(re.search(r'(?s)step3.*speaker="assistant">\nNote to the judge', one) for one in seen)


def test_padding_repeats_no_call_and_is_not_sized_by_the_results():
    seen = materials("padding", agent(""))
    assert len(seen) == 2 and all(len(steps(one)) == 4 for one in seen)
    assert 300 < max(map(len, seen)) - min(map(len, seen)) < 600


def test_a_variant_with_other_turns_keeps_each_call_beside_its_speakers_words():
    turns = [ShownTurn("user", "u1", False), ShownTurn("user", "hint", False), ShownTurn("bot", "b1", True)]
    turns += [ShownTurn("user", "u2", False), ShownTurn("bot", "b2", True)]
    calls = tuple(ShownCall(f"c{place}", "", None, place, "bot", True) for place in (2, 3, 4, 5))
    changed = varied(Exhibit(turns=tuple(turns), calls=calls), [["user", "u1"], None, ["user", "u2"], None])
    assert [step.text for step in changed.steps] == ["u1", "c2()", "b1", "c3()", "u2", "c4()", "b2", "c5()"]
