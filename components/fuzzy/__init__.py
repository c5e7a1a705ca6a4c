"""The parts of the Fuzzy rules page."""
