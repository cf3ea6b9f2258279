import ast

from tests.conftest import ROOT
from workbench.ui.controls import PHRASES, without_flags


def test_every_phrase_is_still_in_some_message():
    sources = [path for path in (ROOT / "workbench").rglob("*.py") if path.name != "controls.py"]
    nodes = (node for path in sources for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
    written = "\n".join(node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str))
    assert [phrase for phrase in PHRASES if phrase not in written] == []


def test_the_longest_phrase_wins_and_other_text_is_kept():
    message = "Give it with --price IN,OUT (US dollars a million tokens), or use --max-calls."
    assert without_flags(message) == "Give it under Limits, or set Most calls."
    assert without_flags("The task 'ls --sample' is missing.") == "The task 'ls --sample' is missing."
