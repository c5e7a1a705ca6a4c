"""The parts of the Advance estimate page."""
