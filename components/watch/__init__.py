"""The parts of the Crop watch page."""
