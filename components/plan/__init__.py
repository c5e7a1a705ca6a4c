"""The parts of the Plan page, and the projected climate on the What-if page."""
