"""Crop yield forecasts for India's districts."""
