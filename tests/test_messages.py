import json
import pickle

from workbench import WorkbenchError
from workbench.messages import command, for_python, from_record, in_app, joined, setting, to_record, with_labels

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
