"""Hides the names that would tell a judge whose work it reads: `names` chooses them, and `matching` finds them."""

from workbench.redaction.matching import REDACTED, Terms, redactor_of
from workbench.redaction.names import choose_terms
from workbench.redaction.sealed import as_attachment, redactor_for, sealed_terms
from workbench.redaction.tally import Tally

__all__ = ["REDACTED", "Tally", "Terms", "as_attachment", "choose_terms", "redactor_for", "redactor_of", "sealed_terms"]
