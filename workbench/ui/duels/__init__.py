"""The parts of the Duels page."""
