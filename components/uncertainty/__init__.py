"""The parts of the Uncertainty page."""
