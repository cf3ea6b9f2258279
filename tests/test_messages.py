import ast
import json
import pickle
import re

from tests.conftest import ROOT
from workbench import WorkbenchError
from workbench.cli import COMMANDS
from workbench.messages import (
    command,
    flag_of,
    for_python,
    from_record,
    in_app,
    joined,
    setting,
    to_record,
    with_labels,
)
from workbench.settings import settings_of

ADVICE = "Give " + setting("price", "IN,OUT") + ", " + setting("wait", False) + " or " + setting("max_calls", 5) + "."


def test_each_front_end_has_its_own_wording():
    assert ADVICE == "Give --price IN,OUT, --no-wait or --max-calls 5."
    assert for_python(ADVICE) == 'Give price="IN,OUT", wait=False or max_calls=5.'
    assert with_labels(ADVICE, {"price": "Price", "max_calls": "Most calls"}) == (
        "Give “Price”, --no-wait or “Most calls”."
    )


def test_users_text_that_looks_like_a_flag_is_left_alone():
    message = "The judge wrote 'use --draws'. Raise " + setting("draws") + "."
    assert for_python(message) == "The judge wrote 'use --draws'. Raise draws."
    assert with_labels(message, {"draws": "Draws"}) == "The judge wrote 'use --draws'. Raise “Draws”."


def test_mentions_survive_joining_storing_and_pickling():
    message = joined(" ", [ADVICE, in_app("Then " + command("run", "a b") + ".", "Then press Run.")])
    for copy in (message, from_record(json.loads(json.dumps(to_record(message)))), pickle.loads(pickle.dumps(message))):
        assert copy.endswith("--max-calls 5. Then `workbench run 'a b'`.")
        assert with_labels(copy, {}).endswith("--max-calls 5. Then press Run.")


def test_an_error_names_keywords():
    error = pickle.loads(pickle.dumps(WorkbenchError("bad_setting", ADVICE)))
    assert str(error) == error.message == for_python(ADVICE)
    assert "--" not in repr(error)
    assert error.text == ADVICE


def _texts(tree):
    """Every string in a module but its docstrings, and but the flags that `setting` is told of."""
    told = {id(node.value) for node in ast.walk(tree) if isinstance(node, ast.Expr | ast.keyword)}
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and id(node) not in told:
            yield node.value


def test_no_message_below_the_front_ends_spells_out_a_setting_s_flag():
    names = {one.name for command in COMMANDS for one in settings_of(command)}
    flag = re.compile(rf"(?<![\w-])(?:{'|'.join(map(flag_of, names))})(?![\w-])")
    # These build a mention by hand, or hold the reasons that the first release stored with its calls.
    exempt = ("judges/prices.py", "judges/reply.py", "importers/fields.py", "importers/scores.py")
    spelt = [
        f"{path.relative_to(ROOT)}: {text}"
        for path in (ROOT / "workbench").rglob("*.py")
        if not {"cli", "ui"} & set(path.relative_to(ROOT).parts) and not path.as_posix().endswith(exempt)
        for text in _texts(ast.parse(path.read_text(encoding="utf-8")))
        if " " in text and flag.search(text)
    ]
    assert spelt == []


def test_no_mention_is_lost_in_an_f_string():
    lost = [
        f"{path.relative_to(ROOT)}:{node.lineno}"
        for path in (ROOT / "workbench").rglob("*.py")
        if "cli" not in path.parts
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.FormattedValue)
        and ast.unparse(node.value).startswith(("setting(", "command(", "in_app("))
    ]
    assert lost == []
