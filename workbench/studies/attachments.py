"""Which of a study's attachments may hold the text of its tasks."""

from workbench.protocol import Protocol
from workbench.studies.audits.archive import GAINS
from workbench.studies.audits.design import ASKED
from workbench.studies.comparison.bridge import BRIDGED
from workbench.studies.members import MEMBERS

_FREE_OF_TEXT = ("items", "verdicts", GAINS, ASKED, BRIDGED, MEMBERS)
"""Any other attachment is taken to hold text, so that a new one cannot leak by oversight."""


def may_hold_text(protocol: Protocol, part: str) -> bool:
    return part not in _FREE_OF_TEXT or (protocol.study, part) == ("archive", ASKED)
