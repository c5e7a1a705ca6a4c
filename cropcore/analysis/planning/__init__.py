"""Questions that look past this season: a switch of crops, a later climate, and how past forecasts did."""
