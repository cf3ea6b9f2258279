"""The parts of the Audits page."""
