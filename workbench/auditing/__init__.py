"""Sealing and running audits. What each audit asks and finds is in `studies/audits`."""
