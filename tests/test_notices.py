import re
from pathlib import Path

import workbench
from workbench.notices import KINDS, Notice


def test_every_code_that_the_source_spells_out_is_declared():
    """Codes that are put together at run time are checked by `only_declared_warnings` in conftest.py."""
    source = "".join(path.read_text("utf-8") for path in Path(workbench.__file__).parent.rglob("*.py"))
    raised = set(re.findall(r'(?:\bNotice|remarks\.add)\(\s*"(\w+)"', source))
    assert len(raised) > 60
    assert raised - KINDS.keys() == set()


def test_an_unknown_code_is_a_warning_that_may_quote_text():
    kind = Notice("from_a_later_release", "Something new.").kind
    assert (kind.severity, kind.may_quote, kind.folded) == ("warning", True, False)
