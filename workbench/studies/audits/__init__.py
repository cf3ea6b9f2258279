"""Audits: studies of the judge itself. Each kind is one module here and one line in the study registry."""
