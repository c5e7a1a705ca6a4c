"""The parts of the Insurance page."""
