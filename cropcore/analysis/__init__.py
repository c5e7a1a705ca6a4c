"""Explanations, accuracy, what-if, outlook and insurance: numbers only."""
