"""Using a bundle: from a question to forecasts with their bands."""
