"""From a forecast and its earlier errors to bands and probabilities."""
